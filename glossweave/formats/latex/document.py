"""One LaTeX file: a main file with its preamble, or one that it includes."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import PureWindowsPath

from glossweave.formats.base import ParseOptions, RenderOptions, Translations
from glossweave.formats.encoding import decode
from glossweave.formats.latex.characters import beyond_pdflatex
from glossweave.formats.latex.kept import kept_in_code
from glossweave.formats.latex.pieces import Argument
from glossweave.formats.latex.preamble import native_letters, preamble_patches, suits_pdflatex
from glossweave.formats.latex.reader import Reader
from glossweave.formats.latex.scanner import Scanner
from glossweave.formats.latex.source import Source
from glossweave.formats.layouts import Layouts
from glossweave.formats.limits import count_marks
from glossweave.formats.part import changes
from glossweave.formats.splice import Patch, Span, skeleton, splice
from glossweave.text import markup
from glossweave.text.languages import language

_GERMAN = re.compile(
    r"^[^%\n]{0,80}\[[\w, ]{0,80}?n?(?:german|austrian)\]|\\usepackage\{n?german\}", re.MULTILINE
)
_FOR_UNICODE_ENGINE = re.compile(r"^[^%\n]{0,200}(?:fontspec|polyglossia|ctex|xeCJK|luatexja)", re.MULTILINE)
_FILE_NAME = re.compile(r"[^,\s](?:[^,]*[^,\s])?")
_NO_PROSE = re.compile(r"\.(?:tikz|pgf|\w+_tex|\w+_t|bbl|ind|sty|cls|def|cfg|aux|txt|dat|csv|lua)$")
_AS_IS = RenderOptions()


class Paper:
    links: Collection[tuple[str, str]] = ()

    def __init__(self, data: bytes, options: ParseOptions) -> None:
        self._decoded, self._target = decode(data, options.encoding), options.target
        count_marks(self._decoded.text, "\\{$&~%")
        self._source = source = Source(self._decoded.text)
        is_german = options.source.base == "de" if options.source else bool(_GERMAN.search(source.text))
        scanner, layouts = Scanner(source, german=is_german), Layouts(options.layout)
        if layouts.reading_back:
            scanner.macros.guessed = {name for cut in layouts.known.values() for name in cut.commands.split()}
        else:
            scanner.macros.guess(source)
        self._reader = reader = Reader(scanner, layouts, native_letters(options.target))
        body = source.begin_document or (source.end if source.has_class else 0)
        reader.read_titles(0, body, with_inputs=source.begin_document is None)
        reader.read(Argument("M", body, source.end))
        for what, position in kept_in_code(source, scanner.macros, body):
            reader.kept[what].append(position)
        self._slots = layouts.settle(source.written, reader.slots)
        self.segments = [slot.segment for slot in self._slots]
        self.structure = reader.structure
        self.skeleton = skeleton(source.written, self._slots)
        self._inputs = list(self._find_inputs())

    @property
    def includes(self) -> list[str]:
        return list(dict.fromkeys(path for command, path, _ in self._inputs if command != "includeonly"))

    def render(self, translations: Translations, options: RenderOptions = _AS_IS) -> bytes:
        patches = list(self._redirected(options.included))
        if options.included or changes(self.segments, translations):
            patches += preamble_patches(self._source, self._target)
            for message in self._font_warnings(translations):
                options.warn(message)
        for what, places in self._reader.kept.items():
            others = f" (and {len(places) - 1} more)" if places[1:] else ""
            options.warn(f"line {self._source.lines.at(min(places))}{others}: {what} was not translated")
        return self._decoded.encode(splice(self._source.written, self._slots, translations, patches))

    def _find_inputs(self) -> Iterator[tuple[str, str, Span]]:
        """Each command that names a file of prose, with the file's path and where the name stands."""
        for piece in self._reader.inputs:
            argument = piece.arguments[-1]
            for name in _FILE_NAME.finditer(self._source.text, argument.start, argument.end):
                path = name[0].strip('"')
                if re.search(r"[\\#|%{]", path) or PureWindowsPath(path).anchor:
                    self._reader.kept["a file whose name is not a plain relative path"].append(piece.start)
                elif not _NO_PROSE.search(path):
                    yield piece.name, path if path.endswith((".tex", ".ltx")) else f"{path}.tex", name.span()

    def _redirected(self, included: Mapping[str, str]) -> Iterator[Patch]:
        for _, path, (start, end) in self._inputs:
            if included.get(path, path) == path:
                continue
            written = self._source.text[start:end].strip('"')
            name = included[path] if written == path else included[path].removesuffix(".tex")
            yield Patch(start, end, f'"{name}"' if " " in name else name)

    def _font_warnings(self, translations: Translations) -> Iterator[str]:
        source, target = self._source, self._target
        if not suits_pdflatex(target):
            if source.begin_document is not None:
                yield f"pdfLaTeX cannot set {target.name}: compile the translation with lualatex"
        elif not _FOR_UNICODE_ENGINE.search(source.text, 0, source.begin_document or 0):
            prose = markup.plain("".join(filter(None, translations)))
            if lacking := beyond_pdflatex(prose, native_letters(target)):
                yield f"pdfLaTeX cannot set {' '.join(lacking[:20])}: use lualatex and a font with them"


def find_includes(data: bytes) -> Sequence[str]:
    """The paths are as TeX reads them: from the main file's folder, whichever file names them."""
    return Paper(data, ParseOptions(language("en"))).includes
