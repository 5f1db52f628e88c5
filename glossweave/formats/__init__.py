"""Which format reads which file. A format's module is imported on first use and exports `Format`s."""

from importlib import import_module
from pathlib import Path, PurePath

from glossweave.errors import InputError
from glossweave.formats.base import Format, ParseOptions
from glossweave.formats.locales import recognition
from glossweave.text.languages import language

# name: (module, its attribute, extensions)
_FORMATS = {
    "text": ("text", "TEXT", ".txt .text"),
    "lines": ("text", "LINES", ""),
    "markdown": ("markdown", "MARKDOWN", ".md .markdown .mdown .mkd"),
    "mdx": ("markdown", "MDX", ".mdx"),
    "navigation": ("markdown.navigation", "NAVIGATION", ""),
    "notebook": ("notebook", "NOTEBOOK", ".ipynb"),
    "html": ("html", "HTML", ".html .htm .xhtml"),
    "epub": ("epub", "EPUB", ".epub"),
    "docx": ("docx", "DOCX", ".docx"),
    "pptx": ("pptx", "PPTX", ".pptx"),
    "xlsx": ("xlsx", "XLSX", ".xlsx"),
    "csv": ("tables.csv", "CSV", ".csv"),
    "tsv": ("tables.csv", "TSV", ".tsv"),
    "pdf": ("pdf", "PDF", ".pdf"),
    "srt": ("subtitles", "SRT", ".srt"),
    "vtt": ("subtitles", "VTT", ".vtt"),
    "ass": ("subtitles", "ASS", ".ass .ssa"),
    "latex": ("latex", "LATEX", ".tex .ltx"),
    "rst": ("rst", "RST", ".rst"),
    "json": ("locales.json", "JSON", ".json .arb"),
    "yaml": ("locales.yaml", "YAML", ".yaml .yml"),
    "po": ("locales.po", "PO", ".po .pot"),
    "xliff": ("locales.xliff", "XLIFF", ".xlf .xliff"),
    "android": ("locales.android", "ANDROID", ".xml"),
    "strings": ("locales.apple_strings", "STRINGS", ".strings"),
    "stringsdict": ("locales.stringsdict", "STRINGSDICT", ".stringsdict"),
    "xcstrings": ("locales.xcstrings", "XCSTRINGS", ".xcstrings"),
    "properties": ("locales.properties", "PROPERTIES", ".properties"),
    "resx": ("locales.resx", "RESX", ".resx .resw"),
    "qt": ("locales.qt", "QT", ".ts"),
    "fluent": ("locales.fluent", "FLUENT", ".ftl"),
}
EXTENSIONS = {suffix: name for name, (_, _, suffixes) in _FORMATS.items() for suffix in suffixes.split()}

_CONVERT_TO = {
    "DOCX or Markdown": ".adoc",
    "DOCX": ".doc .odt .rtf .pages",
    "PPTX": ".ppt .odp",
    "XLSX": ".xls .ods",
    "EPUB": ".mobi .azw .azw3 .fb2",
    "SRT": ".sub",
    "JSON, PO or XLIFF": ".mo",
}


def canonical_format(name: str) -> str:
    """An extension names its format too: md is markdown."""
    name = EXTENSIONS.get(f".{name.lower()}", name.lower())
    if name not in _FORMATS:
        raise InputError(f"unknown format {name!r}: choose from {', '.join(_FORMATS)}")
    return name


def get_format(name: str) -> Format:
    module, attribute, _ = _FORMATS[canonical_format(name)]
    found: Format = getattr(import_module(f"{__name__}.{module}"), attribute)
    return found


def is_ours(file: Path) -> bool:
    """Whether a file that was found in a folder has a format of ours. TypeScript and layout XML have none."""
    suffix = file.suffix.lower()
    if suffix not in recognition.AMBIGUOUS:
        return suffix in EXTENSIONS
    with file.open("rb") as opened:
        head = opened.read(recognition.HEAD_BYTES)
    return recognition.holds_strings(file, head) and (suffix != ".xml" or _has_words(file))


def _has_words(resources: Path) -> bool:
    """Most of Android's resource files hold colours, sizes and references. A broken one is reported later."""
    try:
        return bool(
            get_format("android").parse(resources.read_bytes(), ParseOptions(language("en"))).segments
        )
    except InputError:
        return True


def format_name_of(path: PurePath) -> str:
    suffix = path.suffix.lower()
    if not suffix:
        return "text"
    if suffix in EXTENSIONS:
        return EXTENSIONS[suffix]
    for better, suffixes in _CONVERT_TO.items():
        if suffix in suffixes.split():
            raise InputError(f"{suffix} files are not supported: convert it to {better} first")
    raise InputError(f"{suffix} files are not supported: if it is text, choose a reader with --format")
