"""PowerPoint presentations: each slide with its charts, SmartArt, notes and comments, then the templates."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial

from glossweave.errors import InputError
from glossweave.formats.base import Format, ParseOptions, RenderOptions
from glossweave.formats.layouts import Layouts
from glossweave.formats.office.drawing import CHART_STRINGS, chart_labels, placeholder_of
from glossweave.formats.office.drawings import Drawings
from glossweave.formats.office.package import OfficeDocument, Package, read_labels
from glossweave.formats.office.text_styles import Template
from glossweave.formats.xlsx import Workbook
from glossweave.formats.xml_events import Element
from glossweave.formats.xml_part import tree_of
from glossweave.text import markup
from glossweave.text.languages import Language


def parse(data: bytes, options: ParseOptions) -> OfficeDocument:
    package, layouts = Package(data, "PPTX"), Layouts(options.layout)
    root = package.tree(package.main)
    if root.local != "presentation":
        raise InputError("not a PowerPoint presentation")
    drawings = Drawings(package, layouts, options.target, defaults=root.child("defaultTextStyle"))
    template = cache(lambda member: Template(package.tree(member)))
    used: dict[str, Sequence[Template]] = {}  # each layout and master, with those that it inherits from
    for number, slide in enumerate(dict.fromkeys(_slides(package, root)), 1):
        chain = package.related(slide, "slideLayout")[:1]
        chain += [master for layout in chain for master in package.related(layout, "slideMaster")[:1]]
        templates = list(map(template, chain))
        used |= {name: templates[index + 1 :] for index, name in enumerate(chain)}
        drawings.read(slide, f"slide {number}", templates)
        for name in package.related(slide, "notesSlide", "comments"):
            drawings.read(name, f"notes of slide {number}")
    for name, inherited in used.items():
        drawings.read(name, name, inherited, skip=_is_prompt)
    drawings.read(package.main, package.main)
    for name in package.related("", "core-properties"):
        if name not in drawings.parts:
            drawings.parts[name] = package.parse(
                name, partial(read_labels, ("title", "subject"), name, layouts)
            )
    document = drawings.document()
    data_of_charts = _ChartData(package, drawings.charts, options.target)
    return replace(document, finishes=[*document.finishes, data_of_charts.translate])


def _slides(package: Package, presentation: Element) -> Iterator[str]:
    listed = presentation.child("sldIdLst")
    for entry in listed.elements if listed else ():
        if not (slide := package.referred_to(package.main, entry)):
            raise InputError("damaged: it lists a slide that it does not hold")
        yield slide


def _is_prompt(element: Element) -> bool:
    """Whether this is a template's "Click to add text", which no slide shows."""
    placeholder = placeholder_of(element) if element.local == "sp" else None
    return placeholder is not None and placeholder.attributes.get("type") != "ftr"


class _ChartData:
    """Translates the embedded workbooks from which charts take their labels again when they are edited."""

    def __init__(self, package: Package, charts: Sequence[str], target: Language) -> None:
        self._package, self._charts = package, charts
        self._workbook = cache(partial(_workbook, package, target))

    def translate(self, members: dict[str, bytes], options: RenderOptions) -> None:
        for chart in self._charts:
            labels = zip(_labels(self._package.tree(chart)), _labels(tree_of(members[chart])), strict=True)
            changed = {old: new for old, new in labels if old != new}
            holders = self._package.relationships(chart).values()
            for source in (one for one in holders if changed and one.role in ("package", "oleObject")):
                workbook = self._workbook(source.member) if source.member else None
                if workbook and source.member:
                    members[source.member] = _with_labels(workbook, changed)
                if not workbook or changed.keys() - {one.text for one in workbook.cells}:
                    options.warn(f"{chart}: editing this chart's data may bring back labels of the source")


def _workbook(package: Package, target: Language, member: str) -> Workbook | None:
    try:
        return Workbook(package.read(member), ParseOptions(target), within=package)
    except InputError:
        return None


def _with_labels(workbook: Workbook, labels: Mapping[str, str]) -> bytes:
    texts = [
        markup.escape(labels[one.text].strip()) if one.text in labels else None for one in workbook.cells
    ]
    return workbook.render([*texts, *[None] * (len(workbook.segments) - len(texts))])


def _labels(chart: Element) -> list[str]:
    return [label.text for holder in chart.find_all(*CHART_STRINGS) for label in chart_labels(holder)]


PPTX = Format(parse, binary=True)
