"""The syntax of gettext's PO files: records with the spans of their parts."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from glossweave.errors import InputError
from glossweave.formats.splice import Span

_WIDTH = 79
_WRAPPED = re.compile(rf".{{1,{_WIDTH - 2}}}\Z|.{{1,{_WIDTH - 3}}} |[^ ]++ ?| ")
_LINE = re.compile(r"[^\r\n]*+(?:\r\n?|\n|\Z)")
_STRING = r'"((?:[^"\\]++|\\.)*+)"'
_STATEMENT = re.compile(
    rf"(msgctxt|msgid_plural|msgid|msgstr(?:\s*\[\s*\d+\s*\])?)?\s*+((?:{_STRING}\s*+)++)(?:#.*)?"
)
_FOLLOWS = {"msgctxt": ("",), "msgid": ("", "msgctxt"), "msgid_plural": ("msgid",), "msgstr": ("msgid",)}
_ESCAPES = dict(zip('ntrabfv"\\', '\n\t\r\a\b\f\v"\\', strict=True))
_ESCAPED = str.maketrans({sign: f"\\{letter}" for letter, sign in _ESCAPES.items()})
_ESCAPE = re.compile(r"((?:\\[0-7]{1,3}|\\x[0-9a-fA-F]{1,2})+)|\\(.)")


@dataclass
class Record:
    start: int
    line: int = 0  # of its msgid
    end: int = 0  # before its last line break
    body_start: int = 0  # after its comments
    msgstr_start: int = 0
    obsolete: bool = False
    comments: list[str] = field(default_factory=list)
    fields: dict[str, list[str]] = field(default_factory=dict)

    def __getitem__(self, keyword: str) -> str:
        return "".join(self.fields.get(keyword, ()))

    @property
    def identity(self) -> tuple[str | None, str]:
        return self["msgctxt"] if "msgctxt" in self.fields else None, self["msgid"]

    @property
    def is_header(self) -> bool:
        return self.identity == (None, "") and not self.obsolete

    @property
    def is_plural(self) -> bool:
        return "msgid_plural" in self.fields

    @property
    def msgstrs(self) -> list[str]:
        return [self[keyword] for keyword in self.fields if keyword.startswith("msgstr")]

    @property
    def flags(self) -> list[str]:
        return [
            flag.strip() for line in self.comments if line.startswith("#,") for flag in line[2:].split(",")
        ]

    @property
    def msgstr_span(self) -> Span:
        return self.msgstr_start, self.end


def records(source: str) -> list[Record]:
    found: list[Record] = []
    record, keyword = None, ""
    for number, start, text in _lines(source):
        obsolete = text.startswith("#~") and text[2:3] != "|" and bool(text[2:].strip())
        statement = _STATEMENT.fullmatch(text[2:].lstrip() if obsolete else text)
        is_comment = not statement and text[0] == "#"
        if not statement and not is_comment:
            raise InputError(f"line {number}: not a PO comment, keyword or string")
        named = re.sub(r"\s", "", statement[1] or "") if statement else ""
        if record is None or (keyword.startswith("msgstr") and (is_comment or named in ("msgctxt", "msgid"))):
            record, keyword = Record(start), ""
            found.append(record)
        if not statement:
            record.comments += [] if keyword else [text]
            continue
        if not _may_follow(named, keyword):
            raise InputError(f"line {number}: {named or 'a string'} is out of place")
        record.body_start = record.body_start if keyword else start
        record.msgstr_start = start if named in ("msgstr", "msgstr[0]") else record.msgstr_start
        record.line = number if named == "msgid" else record.line
        keyword, record.obsolete, record.end = named or keyword, obsolete, start + len(text)
        record.fields.setdefault(keyword, []).extend(map(_unescaped, re.findall(_STRING, statement[2])))
    if record and keyword and not keyword.startswith("msgstr"):
        raise InputError(f"line {record.line or number}: the entry has no msgstr")
    return [record for record in found if record.fields]


def _lines(source: str) -> Iterator[tuple[int, int, str]]:
    for number, line in enumerate(_LINE.finditer(source), 1):
        if text := line[0].strip(" \t\r\n"):
            yield number, line.start() + line[0].index(text[0]), text


def _may_follow(keyword: str, previous: str) -> bool:
    if "[" in keyword:
        index = int(keyword[7:-1][:9])
        return previous == (f"msgstr[{index - 1}]" if index else "msgid_plural")
    return previous in _FOLLOWS[keyword] if keyword else bool(previous)


def _unescaped(text: str) -> str:
    def meaning(escape: re.Match[str]) -> str:
        if escape[2]:
            return _ESCAPES.get(escape[2], escape[2])
        codes = [int(code[1:], 16) if code[0] == "x" else int(code, 8) for code in escape[1].split("\\")[1:]]
        return bytes(code % 256 for code in codes).decode(errors="replace")

    return _ESCAPE.sub(meaning, text)


def quoted(value: str) -> str:
    return f'"{value.translate(_ESCAPED)}"'


def statement(keyword: str, value: str, wrap: bool = True) -> list[str]:
    """Its lines, broken as gettext breaks them: after line breaks and at spaces."""
    lines = []
    for paragraph in re.findall(r"[^\n]*\n|[^\n]+", value):
        lines += (
            _WRAPPED.findall(escaped) if (escaped := paragraph.translate(_ESCAPED)) and wrap else [escaped]
        )
    if len(lines) <= 1 and (not wrap or len(f'{keyword} "{"".join(lines)}"') <= _WIDTH):
        return [f'{keyword} "{"".join(lines)}"']
    return [f'{keyword} ""', *(f'"{line}"' for line in lines)]


def with_fields(header: str, fields: Mapping[str, str]) -> str:
    """The text of a header with these fields set. A new one goes where gettext puts it."""
    lines = header.removesuffix("\n").split("\n") if header else []
    for name, value in fields.items():
        names = [line.partition(":")[0].lower() for line in lines]
        if name.lower() in names:
            lines[names.index(name.lower())] = f"{name}: {value}"
        else:
            is_early = name == "Language" and "mime-version" in names
            lines.insert(names.index("mime-version") if is_early else len(lines), f"{name}: {value}")
    return "\n".join([*lines, ""])


def without_fuzzy(comments: Sequence[str]) -> list[str]:
    """Also without the earlier msgid that a fuzzy entry remembers."""
    kept = []
    for line in comments:
        flags = [flag.strip() for flag in line[2:].split(",")] if line.startswith("#,") else []
        if "fuzzy" in flags:
            kept += [", ".join(["#", *(flag for flag in flags if flag != "fuzzy")])] * (len(flags) > 1)
        elif not line.startswith("#|"):
            kept.append(line)
    return kept
