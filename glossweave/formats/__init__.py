"""Which format reads which file. A format's module is imported on first use and exports `Format`s."""

from importlib import import_module
from pathlib import PurePath

from glossweave.errors import InputError
from glossweave.formats.base import Format

# name: (module, its attribute, extensions)
_FORMATS = {
    "text": ("text", "TEXT", ".txt .text"),
    "lines": ("text", "LINES", ""),
    "markdown": ("markdown", "MARKDOWN", ".md .markdown .mdown .mkd"),
    "mdx": ("markdown", "MDX", ".mdx"),
    "notebook": ("notebook", "NOTEBOOK", ".ipynb"),
    "html": ("html", "HTML", ".html .htm .xhtml"),
    "epub": ("epub", "EPUB", ".epub"),
    "docx": ("docx", "DOCX", ".docx"),
    "pdf": ("pdf", "PDF", ".pdf"),
    "srt": ("subtitles", "SRT", ".srt"),
    "vtt": ("subtitles", "VTT", ".vtt"),
    "json": ("locales.json", "JSON", ".json .arb"),
    "yaml": ("locales.yaml", "YAML", ".yaml .yml"),
    "po": ("locales.po", "PO", ".po .pot"),
    "xliff": ("locales.xliff", "XLIFF", ".xlf .xliff"),
}
ARCHIVES = ("epub", "docx")
EXTENSIONS = {suffix: name for name, (_, _, suffixes) in _FORMATS.items() for suffix in suffixes.split()}

_CONVERT_TO = {
    "DOCX or Markdown": ".pptx .ppt .tex .rst .adoc",
    "DOCX": ".doc .odt .rtf .pages",
    "EPUB": ".mobi .azw .azw3 .fb2",
    "SRT": ".ass .ssa .sub",
    "JSON, PO or XLIFF": ".csv .tsv .xlsx .xls .ods .properties .strings .resx .xml .mo",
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
