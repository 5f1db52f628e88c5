"""gettext's PO and POT files."""

import hashlib
import re
from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import replace
from functools import cached_property
from typing import Self

from glossweave.formats.base import ParseOptions
from glossweave.formats.locales import messages, plurals
from glossweave.formats.locales.entries import (
    ByKey,
    Catalog,
    Entry,
    Finished,
    at_line,
    language_of,
    patched,
    serves,
    unique,
)
from glossweave.formats.locales.placeholders import Syntax
from glossweave.formats.locales.plurals import Rule
from glossweave.formats.locales.po_file import Record, records, statement, with_fields, without_fuzzy
from glossweave.formats.splice import Patch

_NUMBERED = Syntax(printf=True, numbered=True, doubled="%")
_BY_POSITION = Syntax(printf=True, doubled="%")
_SYNTAX_OF_FLAG = {
    **dict.fromkeys(["c", "objc", "php", "java-printf", "awk", "perl", "tcl"], _NUMBERED),
    **dict.fromkeys(["python", "javascript", "ruby", "lua", "go"], _BY_POSITION),
    **dict.fromkeys(["python-brace", "csharp", "c++", "rust"], Syntax("doubled")),
    "java": Syntax("quoted", "java"),
}
_NEW_HEADER = "MIME-Version: 1.0\nContent-Type: text/plain; charset=UTF-8\nContent-Transfer-Encoding: 8bit\n"


class Po(Catalog):
    declares_charset = True

    def __init__(self, data: bytes, options: ParseOptions) -> None:
        super().__init__(data, options)
        self.all_records = records(self.source)
        self.header = next((record for record in self.all_records if record.is_header), None)
        live = [
            record for record in self.all_records if record.identity != (None, "") and not record.obsolete
        ]
        self.records = dict(zip(unique([_key(record) for record in live]), live, strict=True))
        self._language = language_of(self._field("Language"))
        # A catalog in another language serves as a template.
        self.is_target = self._language is None or serves(self._language, options.target)

    @cached_property
    def rule(self) -> Rule:
        # A template's rule is that of the source language, or none.
        is_settled = self.is_target and (self._language or any(any(r.msgstrs) for r in self.records.values()))
        return plurals.gettext_rule(self.options.target, self._field("Plural-Forms") if is_settled else "")

    @property
    def structure(self) -> object:
        return [(record.identity, record["msgid_plural"]) for record in self.records.values()]

    def read_entries(self) -> list[Entry]:
        entries = []
        # Some projects use ids as msgids, and keep the source text in a catalog of its own language.
        source = self.options.source.base if self.options.source else "en"
        from_msgstr = not self.is_target and self._language and self._language.base == source
        for key, record in self.records.items():
            texts = [record["msgid"], record["msgid_plural"]]
            notes = [line[2:] for line in record.comments if line.startswith("#.")]
            if from_msgstr and all(record.msgstrs) and "fuzzy" not in record.flags:
                notes += [texts[0]] * (texts[0] != record.msgstrs[0])
                texts = [record.msgstrs[0], record.msgstrs[-1]]
            with at_line(record.line):
                if record.is_plural:
                    values = dict(zip(["one", "other"], texts, strict=True))
                    found = messages.plural_messages(values, self.rule.slots, self._syntax_of(record))
                else:
                    found = {"": messages.message(texts[0], self._syntax_of(record), self.options.target)}
            description = "; ".join(filter(None, [record["msgctxt"], " ".join(notes).strip()]))
            entries.append(Entry(key, found, record.msgstr_span, record.line, description))
        return entries

    def read_finished(self) -> Finished:
        finished = Finished()
        for key, record in self.records.items() if self.is_target else ():
            if "fuzzy" in record.flags:
                continue
            syntax, names = self._syntax_of(record), [slot.name for slot in self.rule.slots]
            if record.is_plural:
                found = messages.finished_messages(dict(zip(names, record.msgstrs, strict=False)), syntax)
            else:
                found = {"": messages.message(record["msgstr"], syntax, self.options.target, strict=False)}
            is_whole = not record.is_plural or len(found) == len(names)
            finished.add(Entry(key, found, record.msgstr_span, record.line), None if is_whole else ())
        return finished

    def write(self, translations: ByKey, existing: Self | None, dropped: Set[str]) -> str:
        present = existing if existing and existing.is_target else self
        finished = present.read_finished()
        patches = [self._header_patch(present)]
        for entry in self.entries:
            record, forms = self.records[entry.key], translations.get(entry.key, {})
            before = present.records.get(entry.key) if present.is_target else None
            msgstrs = None
            if forms or (translations and not entry.segments and not (before and any(before.msgstrs))):
                msgstrs = self._msgstrs(entry, forms, finished, present.rule, before)
            patches += self._record_patches(record, msgstrs, before, present)
        return patched(self.source, [*patches, *self._obsolete_patches(present)])

    def _msgstrs(
        self, entry: Entry, forms: Mapping[str, str], finished: Finished, rule: Rule, before: Record | None
    ) -> list[str]:
        is_whole = before and len(before.msgstrs) == len(rule.slots) and all(before.msgstrs)
        if before and is_whole and all(entry.kept(slot, forms, finished) for slot in entry.messages):
            return before.msgstrs
        values = entry.values(forms, finished)
        if "" in values:
            return [values[""]]
        return [values[(slot if rule == self.rule else self.rule.closest(slot)).name] for slot in rule.slots]

    def _record_patches(
        self, record: Record, msgstrs: Sequence[str] | None, before: Record | None, present: Self
    ) -> Iterator[Patch]:
        """Without a translation, what the target file has stays, a fuzzy one as fuzzy."""
        comments = without_fuzzy(record.comments) if msgstrs or before is not record else record.comments
        if before and before is not record:
            theirs = [line for line in before.comments if line[:2] in ("#", "# ") and line not in comments]
            comments = [*theirs, *comments]
            if msgstrs is None and "fuzzy" in before.flags:
                flags = "#, " + ", ".join(["fuzzy", *(flag for flag in record.flags if flag != "fuzzy")])
                earlier = [line for line in before.comments if line.startswith("#|")]
                comments = [*(line for line in comments if not line.startswith("#,")), flags, *earlier]
        if comments != record.comments:
            yield Patch(record.start, record.body_start, self._joined([*comments, ""]))
        count = len(present.rule.slots) if record.is_plural else 1
        msgstrs = msgstrs or [*(before.msgstrs if before else []), *[""] * count][:count]
        if before and msgstrs == before.msgstrs:
            yield Patch(*record.msgstr_span, self._joined(present._lines(*before.msgstr_span)))
            return
        keywords = [f"msgstr[{index}]" for index in range(count)] if record.is_plural else ["msgstr"]
        statements = [
            statement(*pair, "no-wrap" not in record.flags) for pair in zip(keywords, msgstrs, strict=True)
        ]
        yield Patch(*record.msgstr_span, self._joined([line for lines in statements for line in lines]))

    def _obsolete_patches(self, present: Self) -> Iterator[Patch]:
        """What the source no longer has becomes obsolete, as with msgmerge. Another language's goes."""
        if present is self and self.is_target:
            return
        previous_end = 0
        for record in self.all_records:
            if record.obsolete:
                yield Patch(previous_end, record.end, "")
            previous_end = record.end
        taken = {(None, ""), *(record.identity for record in self.records.values())}
        for record in present.all_records if present.is_target else ():
            if record.identity not in taken and any(record.msgstrs):
                taken.add(record.identity)
                comments = [line for line in record.comments if line[:2] not in ("#:", "#.", "#|")]
                body = [
                    line if record.obsolete else f"#~ {line}"
                    for line in present._lines(record.body_start, record.end)
                ]
                yield Patch(previous_end, previous_end, self._joined(["", "", *comments, *body]))

    def _header_patch(self, present: Self) -> Patch:
        owner = present if present.header else self
        header = owner.header
        fields = owner._settled(header["msgstr"] if header else _NEW_HEADER, present.rule)
        lines = without_fuzzy(header.comments) if header else []
        if header and fields == header["msgstr"]:
            lines += owner._lines(header.body_start, header.end)
        else:
            lines += ['msgid ""', *statement("msgstr", fields, wrap=False)]
        if self.header:
            return Patch(self.header.start, self.header.end, self._joined(lines))
        return Patch(0, 0, self._joined([*lines, "", ""]))

    def _settled(self, header: str, rule: Rule) -> str:
        is_own = self.is_target and self._language
        fields = {"Content-Type": "text/plain; charset=UTF-8", "Plural-Forms": rule.header}
        if self._field("Content-Type").upper().endswith("CHARSET=UTF-8"):
            del fields["Content-Type"]
        if not is_own:
            fields = {"Language": _gettext_name(self.options.target.tag), **fields}
        # A template's blanks, or the people who translated into another language. The values are msginit's.
        for name, blank, value in [
            ("Last-Translator", "FULL NAME", "Automatically generated"),
            ("Language-Team", "LANGUAGE", "none"),
        ]:
            if self._field(name).startswith(blank) or (self._field(name) and not self.is_target):
                fields[name] = value
        if self._field("PO-Revision-Date").startswith("YEAR") and self._field("POT-Creation-Date"):
            fields["PO-Revision-Date"] = self._field("POT-Creation-Date")
        return with_fields(header, fields)

    def _field(self, name: str) -> str:
        found = re.search(rf"(?im)^{name}:(.*)", self.header["msgstr"]) if self.header else None
        return found[1].strip() if found else ""

    @cached_property
    def _syntax(self) -> Syntax:
        """For entries that declare none. To gettext itself, braces and apostrophes are no syntax."""
        unflagged = [
            r["msgid"] for r in self.records.values() if not any("-format" in flag for flag in r.flags)
        ]
        return replace(messages.file_syntax(unflagged), pipes=False, usage=True)

    def _syntax_of(self, record: Record) -> Syntax:
        declared = [_SYNTAX_OF_FLAG.get(flag.removesuffix("-format")) for flag in record.flags]
        syntaxes = [syntax for syntax in declared if syntax]
        if not syntaxes:
            return self._syntax
        braced = max(syntaxes, key=lambda syntax: syntax.braces != "plain")
        return replace(max(syntaxes, key=lambda syntax: syntax.printf), braces=braced.braces, usage=True)

    def _lines(self, start: int, end: int) -> list[str]:
        return re.split(r"\r?\n", self.source[start:end])

    def _joined(self, lines: Sequence[str]) -> str:
        return self.newline.join(lines)


def _key(record: Record) -> str:
    return "#" + hashlib.sha256(ascii((record.identity, record["msgid_plural"])).encode()).hexdigest()[:16]


def _gettext_name(tag: str) -> str:
    names = {"zh-Hans": "zh_CN", "zh-Hant": "zh_TW", "sr-Latn": "sr@latin"}
    return names.get(tag, tag.replace("-", "_"))


PO = Po.format(holds_both_languages=True)
