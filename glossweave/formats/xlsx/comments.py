"""A sheet's notes and threaded comments."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from glossweave.formats.layouts import Layouts
from glossweave.formats.office.package import number
from glossweave.formats.office.rich_text import plain_text, slot_for, text_runs
from glossweave.formats.part import Part
from glossweave.formats.splice import Patch
from glossweave.formats.xlsx.strings import String, escaped
from glossweave.formats.xml_events import Element, escape_text
from glossweave.formats.xml_part import XmlReader, retagged


def read_notes(member: str, layouts: Layouts, data: bytes) -> Part:
    """Excel also stores each thread as a note, for older programs. That copy is not translated again."""
    reader = XmlReader(data, member, layouts)
    copies = set(_thread_copies(reader.root))
    for comment in reader.root.find_all("comment"):
        if comment not in copies and (text := comment.child("text")):
            string, line = String(text, reader.source), reader.lines.at(text.start)
            if slot := string.slot(layouts, line=line, part=member, description=string.readings):
                reader.slots.append(slot)
    return reader.part([comment.attributes.get("ref") for comment in reader.root.find_all("comment")])


def read_threads(member: str, layouts: Layouts, data: bytes) -> Part:
    reader = XmlReader(data, member, layouts)
    for text in reader.root.find_all("text"):
        span, line = (text.inner_start, text.inner_end), reader.lines.at(text.start)
        runs = list(text_runs(text.text))
        if slot := slot_for(
            runs, span, layouts, lambda runs: escape_text(plain_text(runs)), line=line, part=member
        ):
            reader.slots.append(slot)
    return replace(reader.part(), structure=[one.attributes.get("ref") for one in reader.root.elements])


def moved_mentions(source: Element, output: Element) -> Iterator[Patch]:
    """A mention is a position in its comment. If the name is no longer there, it becomes plain text."""
    for before, after in zip(source.elements, output.elements, strict=True):
        old, new, mentions = before.child("text"), after.child("text"), after.child("mentions")
        if not (old and new and mentions):
            continue
        starts = [(one, number(one, "startIndex")) for one in mentions.elements]
        moved = [(one, new.text.find(old.text[at : at + number(one, "length")])) for one, at in starts]
        if any(at < 0 for _, at in moved):
            yield Patch(mentions.start, mentions.end, "")
        elif old.text != new.text:
            yield from (retagged(one, {"startIndex": str(at)}) for one, at in moved)


def thread_texts(source: Element, output: Element) -> dict[str, list[tuple[str, str]]]:
    """The source and the translation of each comment, by cell."""
    texts: dict[str, list[tuple[str, str]]] = {}
    for before, after in zip(source.elements, output.elements, strict=True):
        if (old := before.child("text")) and (new := after.child("text")):
            texts.setdefault(before.attributes.get("ref", ""), []).append((old.text, new.text))
    return texts


def updated_copies(texts: Mapping[str, list[tuple[str, str]]], notes: Element) -> Iterator[Patch]:
    for comment in _thread_copies(notes):
        for element in list(comment.find_all("t"))[:1]:
            # The comments follow a notice of Excel's, so they are looked for from the end.
            rest, done = element.text, []
            for old, new in reversed(texts.get(comment.attributes.get("ref", ""), [])):
                if old and old in rest:
                    rest, _, after = rest.rpartition(old)
                    done += [after, escaped(new)]
            if done:
                yield Patch(
                    element.inner_start, element.inner_end, escape_text(rest + "".join(reversed(done)))
                )


def _thread_copies(notes: Element) -> Iterator[Element]:
    threads = {
        index for index, author in enumerate(notes.find_all("author")) if author.text.startswith("tc=")
    }
    return (comment for comment in notes.find_all("comment") if number(comment, "authorId", -1) in threads)
