"""The placeholders of a message: found in its value, and kept out of a translation's prose."""

import html
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import count, groupby
from typing import Literal, NamedTuple

from glossweave.formats.splice import Code
from glossweave.formats.verbatim import find_verbatim, set_apart

# Invisible. It breaks up prose that would pass for a placeholder in a syntax that has no escape.
JOINER = "\u2060"
# XLIFF's inline elements stand in a value between these characters, which XML forbids.
ELEMENT_START, ELEMENT_END = "\x02", "\x03"
ELEMENT = "\x02[^\x02\x03]*+\x03"
ICU_QUOTED = r"'[{}<>#](?:[^']|'')*+'"
ICU_CHOICE = r"\{\s*+(?P<name>[\w.$]++)\s*+,\s*+(?P<type>plural|select|selectordinal)\s*+,"

_WIDTH = r"(?:\d+|\*)?(?:\.(?:\d+|\*))?(?:hh|ll|[hlLzjtq])?"
_PRINTF = rf"%(?:\d+\$|\([\w.-]+\))?[-+#0']*+{_WIDTH}[diuoxXeEfFgGcspr@]"
_DECLARED_PRINTF = rf"%(?:\d+\$|\([^()%]+\))?[-+#0' ]*+{_WIDTH}(?:[a-zA-Z@]|<PRI\w+>)"
_ARGUMENT = r"\{(?:'[^'\n]{1,50}'|\s*+[\w$.\[\]-]*+\s*+(?:[,:!|][^{}\n]{0,100}+)?)\}"
_VARIABLES = (
    r"\$t\((?:[^()]|\([^()]{0,200}+\)){1,300}+\)",  # i18next
    r"\{\{\{?[^{}]{1,200}+\}\}\}?|\{%[\s-][^{}]{1,200}+(?<=[^%]%)\}",  # i18next, Angular, Liquid
    r"%(?:\d+\$)?#@[\w.-]{1,100}+@",  # Apple's reference to a plural
    r"[%$]\{[^{}\s]{1,100}+\}|%<\w+>[-+#0\d.]*[a-zA-Z]?",  # Ruby, JavaScript
    r"%(?!(?:ll|hh)[dux]|[sd]\d)[a-zA-Z_][a-zA-Z0-9_.]{2,50}+%",  # Symfony
    rf"(?<![0-9]){_PRINTF}|{_PRINTF}(?![a-z])|%(?:L?[1-9](?!\d)|[nu](?![a-zA-Z]))",  # but not "50%off"; Qt
    r"\$[a-zA-Z_][a-zA-Z0-9_]*+\$?|\$[1-9](?![.,]?\d)",  # Chrome, shell
    r"@(?:\.[a-z]+)?:(?:[a-zA-Z0-9_-]++(?:\.[a-zA-Z0-9_-]++)*+|\([\w.-]++\)|\{'[^'\n]{1,100}'\})",  # Vue
    r"(?<![a-zA-Z0-9:]):[a-zA-Z][a-zA-Z0-9_]++",  # Laravel
    "\x02<(?:x|ph)\\s(?![^>]*(?:START_|CLOSE_|LINE_BREAK|TAG_))[^\x02\x03]*+\x03",  # XLIFF
    _ARGUMENT,
)
_MARKUP = (
    ELEMENT,
    r"<(?P<code>code|kbd|samp)>[^<>]{0,200}+</(?P=code)>|<!--[^<>]{0,200}?-->",
    rf"`(?:(?!'[\s;,])[^`\n\x02{JOINER}]){{1,200}}+`",  # but not from one `quotation' to the next
    rf"\[(?=[^\[\]\n]{{1,300}}+\]\([^()\s]++\))|\]\([^()\s\x02{JOINER}]++\)",  # a Markdown link
    r"\x1b\[[\d;]*+m",  # a terminal's colour
    r"[\r\n\t][\r\n\t ]*+|[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]",
)
_TAG = r"""</?[a-zA-Z0-9][\w:.-]*+(?:\s(?:"[^"<]*+"|'[^'<]*+'|[^<>\x02])*+)?/?>"""
_SURE_TAG = re.compile(r"(?i)</|/>|<[^<>=]*+=|<(?:\d+|br|hr|p|li|b|i|u|em|strong)>")
_ENTITY = r"&(?:[a-zA-Z][a-zA-Z0-9]{1,30}|#\d{1,7}|#[xX][0-9a-fA-F]{1,6});"
_DATE_FIELD = r"%[-_0^:]?[a-zA-Z]"
_TELLS_DATE = re.compile(r"(?<!\d)%[-_0^:]?[YyHIMBbAam](?![a-zA-Z]{2})")
_POSITIONAL = re.compile(r"%%|%(?=[-+#0,' ]*+(?!\d+\$)[\d.*]*+(?:[a-lo-zA-Z@]|<PRI))")
_TO_FULL_WIDTH = 0xFEE0


@dataclass(frozen=True)
class Syntax:
    """What is known of the program that reads a message."""

    # How a brace is written: as it is, as a look-alike where nothing escapes it, doubled, or in ICU's quotes.
    braces: Literal["plain", "wide", "doubled", "quoted"] = "plain"
    # What an apostrophe does before a brace. "java" doubles them all.
    apostrophes: Literal["plain", "unknown", "java"] = "plain"
    printf: bool = False  # the file declares it a printf string
    numbered: bool = False  # its printf understands %2$s
    doubled: str = ""  # signs that are written twice
    html: bool = False
    date: bool = False
    pound: bool = False  # `#` is the count
    wide: str = ""  # further signs that only a look-alike can stand for
    pipes: bool = False  # `|` may set plural forms apart
    tags: bool = True  # angle brackets are markup
    usage: bool = False  # even one word in angle brackets may be prose, as in a command's help
    elements: str = ""  # how the file's own inline elements begin, as a pattern
    variables: str = ""  # a pattern for the library's own placeholders
    in_order: str = ""  # a pattern for those that must keep their order

    @property
    def look_alikes(self) -> dict[int, int]:
        return {ord(sign): ord(sign) + _TO_FULL_WIDTH for sign in self.wide + "{}" * (self.braces == "wide")}

    def fitted(self, value: str) -> "Syntax":
        """With what the value itself shows."""
        if not re.search(r"[%&{}<\]]", value):
            return self
        fitted = replace(self, html=self.html or bool(re.search(_ENTITY, value)))
        worded = "<[^<>]*+>" if self.usage else r"<[^<> ]++ [^<>]*+>"  # such as <no name>
        if re.search(worded, value) and not (fitted.html or _SURE_TAG.search(value)):
            fitted = replace(fitted, tags=False)
        rest = value.replace("%%", " ")
        if not self.printf and _TELLS_DATE.search(re.sub(r"%\w{3,}%|://\S+", "", rest)):
            fitted = replace(fitted, date=True)
        pieces = read(rest, fitted)
        prose = JOINER.join(piece for piece in pieces if isinstance(piece, str))
        formatted = any(isinstance(piece, Token) and re.fullmatch(_PRINTF, piece.markup) for piece in pieces)
        if "%" not in self.doubled + prose and (formatted or rest != value):
            fitted = replace(fitted, doubled=self.doubled + "%")
        if Token("[") in pieces and not re.search(r"[\[\]]", prose):
            fitted = replace(fitted, wide="[]")
        has_own_braces = re.search("[{}]", prose) and not re.search(f"{ICU_CHOICE}|[｛｝]", value)
        if self.braces == "wide" and has_own_braces:
            fitted = replace(fitted, braces="plain")
        return fitted


class Token(NamedTuple):
    markup: str
    variable: bool = False  # the program puts a value here
    positional: int = 0  # how many values it takes by position, as `%s` and `{}` do
    counts: str = ""  # the plural choice whose number it shows
    side: Literal["", "(", ")", "alone"] = ""  # of a pair, where its markup does not tell


Piece = str | Token


def has_arguments(values: Iterable[str]) -> bool:
    """Whether any holds `{name}`, so that a stray brace would be an error."""
    return any(
        isinstance(piece, Token) and re.fullmatch(_ARGUMENT, piece.markup)
        for value in values
        if "{" in value
        for piece in read(value, Syntax())
    )


def read(value: str, syntax: Syntax) -> list[Piece]:
    """The prose, unescaped, and the placeholders."""
    pieces: list[Piece] = []
    position = 0
    for start, end, kind in _scan(value, syntax):
        text = value[start:end]
        pieces += [value[position:start], _unescape(text) if kind == "escape" else _token(text, kind, syntax)]
        position = end
    pieces.append(value[position:])
    table = {ord(JOINER): None, **{wide: sign for sign, wide in syntax.look_alikes.items()}}
    return [piece.translate(table) if isinstance(piece, str) else piece for piece in merged(pieces)]


def merged(pieces: Iterable[Piece]) -> list[Piece]:
    """With neighbouring prose joined."""
    result: list[Piece] = []
    for is_prose, run in groupby(filter(None, pieces), lambda piece: isinstance(piece, str)):
        neighbours = list(run)
        result += ["".join(map(str, neighbours))] if is_prose else neighbours
    return result


def _scan(value: str, syntax: Syntax) -> Iterator[tuple[int, int, str]]:
    """An address takes in the variables inside it, and ends where markup begins."""
    found = [(*match.span(), match.lastgroup or "") for match in _pattern(syntax).finditer(value)]
    signs = list(value)
    for start, end, kind in found:
        if value[start] not in ":@&$#%" or value[start + 1 : start + 2] == "(":
            signs[start:end] = ("x" if kind == "variable" and value[start] != ELEMENT_START else " ") * (
                end - start
            )
    hidden = "".join(signs)
    found += [
        (start, end, "address")
        for start, end, _ in find_verbatim(hidden)
        if "{" not in hidden[start : start + 2]
    ]
    position = 0
    for start, end, kind in sorted(found, key=lambda span: (span[0], -span[1])):
        if start >= position:
            yield start, end, kind
            position = end


@cache
def _pattern(syntax: Syntax) -> re.Pattern[str]:
    escapes = [re.escape(sign * 2) for sign in syntax.doubled + "{}" * (syntax.braces == "doubled")]
    escapes += [_ENTITY] * syntax.html
    escapes += ["''", rf"(?!'\{{\w+\}}'){ICU_QUOTED}"] * (syntax.braces == "quoted")
    variables = [own for own in (syntax.variables, syntax.in_order) if own]
    variables += [_DECLARED_PRINTF] * syntax.printf + [_DATE_FIELD] * syntax.date + ["#"] * syntax.pound
    variables += [r"'\{\w+\}'"] * (syntax.braces == "quoted")
    variables += [r"\{(?:[^{}]|\{[^{}]*+\})*+\}"] * (syntax.braces == "doubled")
    groups = {
        "escape": escapes,
        "variable": [*variables, *_VARIABLES],
        "markup": [*_MARKUP, *[_TAG] * syntax.tags],
    }
    return re.compile("|".join(f"(?P<{name}>{'|'.join(group)})" for name, group in groups.items() if group))


def _unescape(text: str) -> Piece:
    if text[0] == "&":
        sign = html.unescape(text)
        return sign if sign != text and (sign.isprintable() or sign == "\xa0") else Token(text)
    prose = text[0] if len(text) == 2 else text[1:-1].replace("''", "'")
    return prose if prose.isprintable() else Token(text)


def _token(text: str, kind: str, syntax: Syntax) -> Token:
    if syntax.in_order and re.fullmatch(syntax.in_order, text):
        return Token(text, variable=True, positional=1)
    # In an undeclared string, %20d is more likely a part of an address, and %name% is Symfony's.
    formats = _PRINTF if kind == "variable" else r"%[sd]"
    is_declared = syntax.printf or (syntax.numbered and kind == "variable" and text[0] == "%" != text[-1])
    formatted = is_declared or (not syntax.date and text[-1] != "%" and re.search(formats, text))
    by_position = _POSITIONAL.findall(text).count("%") if formatted else 0
    return Token(text, kind == "variable", by_position or len(re.findall(r"\{(?:[:!][^{}]*)?\}", text)))


def with_numbers(text: str, first: int) -> str:
    """`%s` as `%2$s`."""
    numbers = count(first)
    return _POSITIONAL.sub(lambda sign: sign[0] if sign[0] == "%%" else f"%{next(numbers)}$", text)


def write(parts: Sequence[str | Code], syntax: Syntax) -> str:
    """A value that holds these placeholders and no others."""
    written = ""
    for part in _broken_up(_addresses_apart(parts), syntax):
        text = _escape(part, syntax) if isinstance(part, str) else part.markup
        runs_on = syntax.braces == "quoted" and written[-1:] == text[:1] == "'"
        written += JOINER * runs_on + text
    # White space at an edge would be taken for layout, and gettext wants line breaks there to match.
    return JOINER * written[:1].isspace() + written + JOINER * written[-1:].isspace()


def _addresses_apart(parts: Sequence[str | Code]) -> list[str | Code]:
    """Unlike an address, a variable may touch the words beside it."""
    codes = iter([part for part in parts if isinstance(part, Code)])
    masked = [Code("", "_") if isinstance(p, Code) and p.markup.startswith(("{", "$")) else p for p in parts]
    return [part if isinstance(part, str) else next(codes) for part in set_apart(masked)]


def _broken_up(parts: Sequence[str | Code], syntax: Syntax) -> Iterator[str | Code]:
    """With a joiner in everything that would be read as syntax and is not one of the placeholders."""
    escaped = (
        syntax.doubled
        + syntax.wide
        + "{}" * (syntax.braces != "plain")
        + "<&" * syntax.html
        + "#" * syntax.pound
    )
    neutral = dict.fromkeys(map(ord, escaped + "'" * (syntax.braces == "quoted")), "\ufffd")
    texts = [part.translate(neutral) if isinstance(part, str) else part.markup for part in parts]
    starts = [0]
    for text in texts:
        starts.append(starts[-1] + len(text))
    codes = {starts[i]: starts[i + 1] for i, part in enumerate(parts) if isinstance(part, Code)}
    cuts = _cuts("".join(texts), codes, syntax)
    for start, part in zip(starts, parts, strict=False):
        if isinstance(part, str):
            yield "".join(JOINER * (index in cuts) + sign for index, sign in enumerate(part, start))
        else:
            yield from (JOINER, part) if start in cuts else (part,)


def _cuts(text: str, codes: dict[int, int], syntax: Syntax) -> set[int]:
    end_of_code = {index: end for start, end in codes.items() for index in range(start, end)}
    cuts: set[int] = set()
    position, pattern = 0, _dangers(syntax)
    while match := pattern.search(text, position):
        start, end = match.span()
        if match[0] == "[" and start not in codes:
            position = end  # a link is broken at its other end
            continue
        position = end_of_code.get(start, start + 1)
        if end > position or start not in end_of_code:
            cuts.add(position)
    return cuts


@cache
def _dangers(syntax: Syntax) -> re.Pattern[str]:
    """Placeholders, and what could begin one or change how the message is read."""
    openings = [r"\{\{|%%|\$t\(", _ENTITY, _TELLS_DATE.pattern, ICU_CHOICE]
    openings += ["<[a-zA-Z/!?]"] * syntax.tags
    openings += ["'['{}<]"] * (syntax.apostrophes == "unknown")
    return re.compile("|".join([_pattern(syntax).pattern, *openings]))


def _escape(prose: str, syntax: Syntax) -> str:
    prose = prose.translate(syntax.look_alikes)
    if syntax.html:
        prose = prose.replace("&", "&amp;").replace("<", "&lt;")
    for sign in syntax.doubled + "{}" * (syntax.braces == "doubled"):
        prose = prose.replace(sign, sign * 2)
    if syntax.braces != "quoted":
        return prose
    prose = re.sub("'" if syntax.apostrophes == "java" else r"'(?=['{}<>#|]|$)|(?<=['{}#])'", "''", prose)
    return re.sub(r"[{}#][{}#']*" if syntax.pound else r"[{}][{}']*", r"'\g<0>'", prose)
