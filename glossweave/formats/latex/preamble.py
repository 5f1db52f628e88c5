"""What a preamble needs to set the target language: letters, hyphenation and words such as "Figure"."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from glossweave.formats.latex.source import Source
from glossweave.formats.splice import Patch, newline_of
from glossweave.text import scripts
from glossweave.text.languages import Language

_FIRST, _LAST = "% glossweave: the language of this translation", "% glossweave: end"
_ADDED_EARLIER = re.compile(rf"{_FIRST}\s(?:(?!{_FIRST})[\s\S])*?{_LAST} ?\n")
_INPUT_ENCODING = re.compile(
    r"\\(?:usepackage\[(?!utf8)(\w++)\]\{inputenc\}|inputencoding\{(?!utf8)(\w++)\})"
)
_COMMENT = re.compile(r"(?<!\\)%.*")
_T1 = r"\ifnum\pdfstrcmp{\encodingdefault}{OT1}=0 \usepackage[T1]{fontenc}\fi"
# Other encodings lack these letters, which a name may have.
_FROM_T1 = (
    r"\@tfor\@tempa:=\DH\dh\DJ\dj\TH\th\NG\ng\guilsinglleft\guilsinglright\quotesinglbase"
    r"\do{\expandafter\DeclareTextSymbolDefault\@tempa{T1}}\DeclareTextAccentDefault{\k}{T1}"
)
_FONT_FILES = "Extension=.otf,UprightFont=*,BoldFont=*Bold,ItalicFont=*Italic,BoldItalicFont=*BoldItalic"
# FreeSerif has most other scripts in its upright face alone.
_ONE_FACE = "Extension=.otf,Renderer=HarfBuzz,AutoFakeBold,AutoFakeSlant"
# A character that pdfLaTeX lacks is otherwise an error.
_STAND_IN = r"\def\UTFviii@undefined@err#1{\@latex@warning{No glyph for \string#1}?}"
# Without this package, the AMS classes capitalise a title byte by byte.
_CAPITALS = r"\@ifundefined{uppercasenonmath}{}{\usepackage{textcase}}"
# The CJK package's characters do not survive a change of case.
_SAME_CASE = (
    r"\AtBeginDocument{\let\uppercasenonmath\@gobble\let\MakeUppercase\@firstofone"
    r"\let\MakeLowercase\@firstofone\let\MakeTextUppercase\@firstofone\let\MakeTextLowercase\@firstofone}"
)


class Script(NamedTuple):
    letters: str  # that its setup provides, as the inside of a character class
    pdftex: str  # empty if pdfLaTeX cannot set it
    xetex: str = ""  # empty if a font is all it needs
    luatex: str = ""


def _cjk(family: str, environment: str, xetex: str, luatex: str) -> Script:
    letters = rf"{scripts.HAN}{scripts.HANGUL}\u3000-\u30ff\uff00-\uffef"
    pdftex = (
        rf"{_T1}\usepackage{{CJKutf8}}"
        rf"\AtBeginDocument{{\csname {environment}\endcsname{{UTF8}}{{{family}}}}}"
        rf"\AtEndDocument{{\clearpage\csname end{environment}\endcsname}}"
    )
    return Script(letters, pdftex + _SAME_CASE, xetex, luatex)


_CTEX = r"\usepackage[scheme=plain,fontset=fandol]{ctex}"
_SCRIPTS = {
    "Latn": Script("", _T1),
    "vi": Script(r"\u01a0\u01a1\u01af\u01b0\u1ea0-\u1ef9", r"\usepackage[T1,T5]{fontenc}" + _FROM_T1),
    "Cyrl": Script(r"\u0400-\u04ff", r"\usepackage[T1,T2A]{fontenc}" + _FROM_T1),
    "Grek": Script(r"\u0370-\u03ff", r"\usepackage[LGR,T1]{fontenc}\usepackage{textalpha}"),
    "Hans": _cjk("gbsn", "CJK*", _CTEX, _CTEX),
    "Hant": _cjk("bsmi", "CJK*", _CTEX, _CTEX),
    "Jpan": _cjk(
        "min",
        "CJK*",
        r"\usepackage{xeCJK}\setCJKmainfont{HaranoAjiMincho-Regular.otf}",
        r"\usepackage{luatexja}",
    ),
    "Kore": _cjk("mj", "CJK", r"\usepackage{kotex}", r"\usepackage{kotex}"),
}


def _script(target: Language) -> Script | None:
    return _SCRIPTS.get(target.base) or _SCRIPTS.get(target.script)


def suits_pdflatex(target: Language) -> bool:
    return _script(target) is not None


def native_letters(target: Language) -> re.Pattern[str] | None:
    script = _script(target)
    return re.compile(f"[{script.letters}]") if script and script.letters else None


def preamble_patches(source: Source, target: Language) -> Iterator[Patch]:
    """Adds a few lines before `\\begin{document}`, and declares the UTF-8 that the file is written in."""
    for found in _INPUT_ENCODING.finditer(source.text, 0, source.begin_document or len(source.text)):
        yield Patch(*found.span(found.lastindex or 0), "utf8")
    if (end := source.begin_document) is None:
        return
    preamble = source.text[:end]
    yield from (Patch(*found.span(), "") for found in _ADDED_EARLIER.finditer(preamble))
    own = _COMMENT.sub("", _ADDED_EARLIER.sub("", preamble))
    lines = [
        _FIRST,
        r"\makeatletter",
        r"\usepackage{iftex}",
        *_lines(target, own),
        r"\makeatother",
        _LAST,
        "",
    ]
    yield Patch(end, end, newline_of(source.written).join(lines))


def _lines(target: Language, preamble: str) -> Iterator[str]:
    script, name = _script(target), re.sub("[^a-z]", "", target.name.partition("(")[0].lower())
    if script:
        yield from (r"\ifPDFTeX", f"  {script.pdftex}", f"  {_STAND_IN}", f"  {_CAPITALS}", r"\fi")
    else:
        yield r"\RequireLuaTeX"
    if script and script.xetex:
        if not re.search(r"ctex|xeCJK|luatexja|kotex", preamble):
            yield rf"\ifXeTeX{script.xetex}\fi\ifLuaTeX{script.luatex}\fi"
        return  # babel's words for these need a Unicode engine
    # Babel's .ini files make no character active, so labels and code keep working.
    tags = dict.fromkeys([target.tag, f"{target.base}-{target.script}", target.base])
    yield r"\@ifpackageloaded{polyglossia}{}{"
    bidi = "[bidi=basic]" if target.right_to_left else ""
    yield rf"  \@ifpackageloaded{{babel}}{{}}{{\usepackage{bidi}{{babel}}}}"
    if target.script == "Grek":  # in the encoding that babel would choose, Latin letters come out as Greek
        yield r"  \babeladjust{select.encoding=off}"
    choice = ""
    for tag in reversed(tags):
        choice = (
            rf"\IfFileExists{{babel-{tag}.ini}}{{\babelprovide[import={tag},main]{{{name}}}}}{{{choice}}}"
        )
    yield f"  {choice}"
    if target.script != "Latn" and not re.search(r"\\(?:setmainfont|babelfont)", preamble):
        faces = _FONT_FILES if script else _ONE_FACE
        for family in ("rm", "sf"):
            yield rf"  \ifPDFTeX\else\babelfont{{{family}}}[{faces}]{{FreeSerif}}\fi"
    yield "}"
