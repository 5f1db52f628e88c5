"""The drawings of a presentation or a workbook, with the charts and SmartArt in them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial

from glossweave.formats.base import RenderOptions, Translations
from glossweave.formats.layouts import Layouts
from glossweave.formats.office.boxes import Boxes
from glossweave.formats.office.drawing import Drawing, add_links
from glossweave.formats.office.package import Finish, OfficeDocument, Package
from glossweave.formats.office.saving import as_edited
from glossweave.formats.office.skipped import Skipped
from glossweave.formats.office.text_styles import Template
from glossweave.formats.part import Part
from glossweave.formats.xml_events import Element
from glossweave.formats.xml_part import patched
from glossweave.text import markup
from glossweave.text.languages import Language


@dataclass
class Drawings:
    """Reads parts in the order that they are asked for, each once."""

    package: Package
    layouts: Layouts
    target: Language
    skip: Callable[[Element], bool] = lambda element: False
    defaults: Element | None = None  # the presentation's text style
    parts: dict[str, Part] = field(default_factory=dict)
    charts: list[str] = field(default_factory=list)
    _boxes: dict[str, tuple[str, Sequence[Template]]] = field(default_factory=dict)
    _drawn: dict[str, tuple[Part, list[str]]] = field(default_factory=dict)
    _skipped: Skipped = field(default_factory=Skipped)

    def read(
        self,
        member: str,
        place: str,
        templates: Sequence[Template] = (),
        skip: Callable[[Element], bool] | None = None,
    ) -> None:
        """`place` names the part for the user. `templates` are its layout and master."""
        if not self._add(member, skip or self.skip):
            return
        self._boxes[member] = place, templates
        related = partial(self.package.related, member)
        for chart in related("chart", "chartEx"):
            self.charts += [chart] if self._add(chart, self.skip) else []
            for shapes in self.package.related(chart, "chartUserShapes"):
                self._add(shapes, self.skip)
        data = [name for name in related("diagramData") if self._add(name, self.skip)]
        # SmartArt is stored twice: as data, and as the shapes that were last drawn from it.
        for name in related("diagramDrawing") if not self.layouts.reading_back else ():
            if name not in self._drawn:
                self._drawn[name] = self._parse(name, Layouts(), self.skip), data
                self._boxes[name] = f"{place}, SmartArt", ()
        if related("oleObject", "package"):
            self._skipped.add("embedded files are not translated", place)

    def document(self) -> "DrawingsDocument":
        finishes: list[Finish] = [self._fit, partial(add_links, self.package)]
        return DrawingsDocument(self.package, self.parts, (), self._skipped.notes(), finishes, self._drawn)

    def _add(self, member: str, skip: Callable[[Element], bool]) -> bool:
        if is_new := member not in self.parts:
            self.parts[member] = self._parse(member, self.layouts, skip)
        return is_new

    def _parse(self, member: str, layouts: Layouts, skip: Callable[[Element], bool]) -> Part:
        return self.package.parse(
            member, lambda data: Drawing(data, self.package, member, layouts, self.target, skip).read()
        )

    def _fit(self, members: dict[str, bytes], options: RenderOptions) -> None:
        for member, (place, templates) in self._boxes.items():
            if members[member] != self.package.read(member):
                boxes = Boxes(self.target, place, options.warn, templates, self.defaults)
                members[member] = patched(members[member], partial(boxes.patches, self.package.tree(member)))


@dataclass(frozen=True)
class DrawingsDocument(OfficeDocument):
    # The drawn shapes of SmartArt, each with the parts that may hold its data.
    drawn: Mapping[str, tuple[Part, Sequence[str]]] = field(default_factory=dict)

    @property
    def skeleton(self) -> list[str]:
        return list(map(as_edited, super().skeleton))

    def spliced(self, translations: Translations, options: RenderOptions) -> dict[str, bytes]:
        members, by_part = super().spliced(translations, options), self.by_part(translations)
        for name, (shapes, data) in self.drawn.items():
            exact = {
                segment.text: text
                for part in data
                for segment, text in zip(self.parts[part].segments, by_part[part], strict=True)
                if text is not None
            }
            # Where the shapes are formatted differently from the data, they get the words alone.
            words = {
                markup.plain(source): markup.escape(markup.plain(text)) for source, text in exact.items()
            }
            texts = [exact.get(one.text) or words.get(markup.plain(one.text)) for one in shapes.segments]
            members[name] = shapes.translated(texts, options)
        return members
