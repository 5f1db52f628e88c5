"""What JSON and YAML locale files share: strings in a tree of keys."""

import re
from abc import abstractmethod
from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import replace
from functools import cached_property
from typing import Self

from glossweave.errors import InputError
from glossweave.formats.base import ParseOptions
from glossweave.formats.json_strings import Node, Path
from glossweave.formats.locales import messages, plurals
from glossweave.formats.locales.entries import (
    ByKey,
    Catalog,
    Entry,
    Finished,
    at_line,
    language_of,
    patched,
    unique,
)
from glossweave.formats.locales.members import Members
from glossweave.formats.locales.messages import Message
from glossweave.formats.locales.placeholders import Syntax
from glossweave.formats.locales.plural_keys import Family, families, stem
from glossweave.formats.splice import Lines, Patch
from glossweave.formats.verbatim import find_verbatim

_NOT_PROSE = re.compile(
    r"#[0-9a-fA-F]{3,8}|ltr|rtl|[a-z]{2}[-_][A-Z]{2}|[/#][a-z][\w/.#?=&-]*|[a-z\d]+(?:_[a-z\d]+)+"
    r"|[\w-]+\.(?:png|jpe?g|gif|svg|webp|ico|pdf|html?|css|js|json|mp[34])"
    r"|(?=.*(?:YY|yy|MM|DD|dd|HH|mm))(?:([YyMDdEHhmsaA])\1*+(?![a-zA-Z])|[-/.,: ])++"  # a date pattern
)
_LANGUAGE_KEY = re.compile(r"[a-z]{2,3}(?:[-_][A-Za-z0-9]{2,4}){0,2}")


class Tree(Catalog):
    default_count = ""  # how a nested plural would show its number

    def __init__(self, data: bytes, options: ParseOptions) -> None:
        super().__init__(data, options)
        self._lines = Lines(self.source)
        self.root, self.tree = self._read(self.source)
        self._places: dict[str, tuple[Node | None, Family | None]] = {}

    @abstractmethod
    def find_nodes(self, source: str) -> tuple[str, list[Node]]:
        """The text without what could be mistaken for a separator, and its nodes."""

    @abstractmethod
    def quote(self, node: Node, value: str) -> str: ...

    @abstractmethod
    def name_of(self, node: Node) -> Path | None:
        """The path that names this string, or None if it is no message."""

    @abstractmethod
    def description(self, node: Node) -> str: ...

    @abstractmethod
    def language_patches(self) -> Iterator[Patch]: ...

    def is_setting(self, node: Node) -> bool:
        """Whether the target file decides this value, even though it is no text."""
        return False

    @cached_property
    def strings(self) -> list[Node]:
        return [node for node in self.tree.nodes if node.value is not None and self.name_of(node) is not None]

    @cached_property
    def syntax(self) -> Syntax:
        return messages.file_syntax([node.value or "" for node in self.strings])

    @property
    def structure(self) -> object:
        leaves = [node for node in self.tree.nodes if node.style not in ("{", "[")]
        others = [(node.path, self.source[node.start : node.end]) for node in leaves if node.value is None]
        return {stem(node.path) for node in leaves if node.value is not None}, others

    def read_entries(self) -> list[Entry]:
        plural = {family.path: family for family in families(self.strings) if self._is_plural(family)}
        family_of = {node: family for family in plural.values() for node in family.members.values()}
        places: dict[Path | Node, tuple[Node | None, Family | None]] = {}
        for node in self.strings:
            family = family_of.get(node)
            if family:  # i18next's `files` shares its key with `files_one`
                places[family.path] = places.get(family.path, (None,))[0], family
            elif node.path in plural and self.tree.at[node.path] is node:
                places[node.path] = node, plural[node.path]
            else:
                places[node] = node, None
        keys = [self._key(place) if isinstance(place, Node) else _key(place) for place in places]
        self._places = dict(zip(unique(keys), places.values(), strict=True))
        return [self._entry(key, *place) for key, place in self._places.items()]

    def read_finished(self) -> Finished:
        finished, target = Finished(), self.options.target
        rare = [case.name for case in plurals.cases(target) if case.rare]
        # Each key is listed both as a form and by itself, since only the source says which it is.
        for family in families(self.strings, target):
            members = family.members
            values = {name: members[name].value or "" for name in plurals.CATEGORIES if name in members}
            also = rare if values.get("other") or values.get("many") else []
            if family.style == "nested" and self._is_plural(family):
                also = [*also, ""]  # a person may have made a plural of what is one string in the source
            finished.add(
                Entry(_key(family.path), messages.finished_messages(values, self.syntax), (0, 0), 0), also
            )
        shared = {family.path for family in families(self.strings) if family.style != "nested"}
        for key, node in zip(unique([self._key(node) for node in self.strings]), self.strings, strict=True):
            message = messages.message(node.value or "", self._syntax_of(node), target, strict=False)
            entry = Entry(key, {"": message}, (node.start, node.end), self._lines.at(node.start))
            finished.add(entry, () if node.path in shared else None)
        return finished

    def write(self, translations: ByKey, existing: Self | None, dropped: Set[str]) -> str:
        finished = existing.read_finished() if existing else Finished()
        patches = list(self.language_patches())
        kept, translated = set(), set()
        for entry in self.entries:
            if entry.segments and entry.key not in translations:
                continue
            forms, (node, family) = translations.get(entry.key, {}), self._places[entry.key]
            values = entry.values(forms, Finished() if entry.key in dropped else finished)
            if node:
                patches.append(Patch(node.start, node.end, self.quote(node, values.pop(""))))
            if family:
                patches += family.patches(self.tree, values, self.quote)
            if existing and forms and (place := family or node):
                translated.add(place.path)
                kept |= (
                    {place.path}
                    if all(entry.kept(slot, forms, finished) for slot in entry.messages)
                    else set()
                )
        text = patched(self.source, patches)
        if not existing:
            return text
        return self._with_additions(text, existing.tree, kept, translated, existing._left_out(dropped))

    def belongings(self, node: Node) -> Sequence[Path]:
        """The members that go when this string goes."""
        return [node.path]

    def _left_out(self, dropped: Set[str]) -> set[Path]:
        """The members of this target file that hold dropped keys, and the containers that they empty."""
        nodes = [node for node in self.strings if self._key(node) in dropped]
        for family in families(self.strings, self.options.target):
            nodes += family.members.values() if _key(family.path) in dropped else ()
        gone = {path for node in nodes for path in self.belongings(node)}
        touched = _with_parents(gone)
        worded = _with_parents(
            node.path for node in self.strings if node.path not in gone and _is_prose(node)
        )
        for node in self.tree.nodes:  # each comes after what it holds
            path = node.path
            # What an array's item holds besides its words, such as an id, goes with them.
            emptied = path not in worded and path and isinstance(path[-1], int)
            if path in touched and (
                emptied or all(each.path in gone for each in self.tree.children.get(path, []))
            ):
                gone.add(path)
        return gone

    def _with_additions(
        self, text: str, theirs: Members, kept: set[Path], translated: set[Path], gone: set[Path]
    ) -> str:
        """Takes over what a person added to the target file, or set differently there."""
        _, ours = self._read(text)
        replaced, leftovers = set(), set(gone)
        worded = _with_parents(node.path for node in theirs.nodes if _is_prose(node))
        for path, node in theirs.at.items():
            mine, original = ours.at.get(path), self.tree.at.get(path)
            if mine is None:
                # Nothing says who wrote an item without words, so the source decides.
                is_filler = path and isinstance(path[-1], int) and path[:-1] in ours.at and path not in worded
                leftovers |= {path} if is_filler or (original and original.value == node.value) else set()
            elif (mine.style == "{") != (node.style == "{") and path in kept:
                replaced.add(path)
            elif mine.style == "*" != node.style or (self.is_setting(mine) and stem(path) not in translated):
                differs = text[mine.start : mine.end] != theirs.source[node.start : node.end]
                replaced |= {path} if differs else set()
        return patched(text, list(ours.taking(theirs, replaced, leftovers)))

    def _read(self, source: str) -> tuple[Node | None, Members]:
        source, nodes = self.find_nodes(source)
        top = [node for node in nodes if len(node.path) == 1]
        if not top or not all(
            node.style == "{" and self._is_language(str(node.path[0]), len(top)) for node in top
        ):
            return None, Members(source, nodes)
        if len({node.path for node in top}) > 1:
            line = Lines(source).at((top[1].key or (0, 0))[0])
            raise InputError(f"line {line}: the file holds several languages; give each its own file")
        return top[0], Members(source, [node._replace(path=node.path[1:]) for node in nodes if node.path])

    def _is_language(self, key: str, among: int) -> bool:
        found = language_of(key) if _LANGUAGE_KEY.fullmatch(key) else None
        if found is None:
            return False
        source, target = self.options.source, self.options.target
        # `app`, `nav`, `faq` and `id` are keys more often than languages.
        likely = (
            len(re.split("[-_]", key)[0]) == 2 and (among > 1 or source is None) and key not in ("id", "to")
        )
        return likely or re.split("[-_]", key)[0] in ("en", target.base, source and source.base)

    def _is_plural(self, family: Family) -> bool:
        return family.is_plural(self.tree, [self.options.target, self.options.source or self.options.target])

    def _key(self, node: Node) -> str:
        return _key(self.name_of(node) or ())

    def _syntax_of(self, node: Node) -> Syntax:
        is_html = any(str(part) == "html" or str(part).endswith("_html") for part in node.path[-2:])
        return replace(self.syntax, html=True) if is_html else self.syntax

    @cached_property
    def _referred_to(self) -> set[str]:
        return set(re.findall(r"\$t\((?:[\w-]+:)?(?:[\w-]+\.)*+([\w-]+)", self.source))

    def _entry(self, key: str, node: Node | None, family: Family | None) -> Entry:
        nodes = [*([node] if node else []), *(family.members.values() if family else [])]
        span = min(each.start for each in nodes), max(each.end for each in nodes)
        line = self._lines.at(span[0])
        found: dict[str, Message] = {}
        if node and _NOT_PROSE.fullmatch(node.value or ""):
            found[""] = messages.locked(node.value or "")
        elif node:
            with at_line(line):
                found[""] = messages.message(node.value or "", self._syntax_of(node), self.options.target)
        if family:
            nested = family.style == "nested"
            cases = family.cases(
                self.options.target, lambda n: bool(n.anchor) or n.path[-1] in self._referred_to
            )
            values = {name: member.value or "" for name, member in family.members.items()}
            count = self.default_count if nested else "{{count}}"
            found |= messages.plural_messages(values, cases, self._syntax_of(family.general), count)
            nodes += [self.tree.at[family.path]] if nested else []
        return Entry(key, found, span, line, " ".join(map(self.description, nodes)))


def _is_prose(node: Node) -> bool:
    text = node.value or ""
    is_address = any(end - start == len(text) for start, end, _ in find_verbatim(text))
    return any(map(str.isalpha, text)) and not (is_address or _NOT_PROSE.fullmatch(text))


def _with_parents(paths: Iterable[Path]) -> set[Path]:
    return {path[:length] for path in paths for length in range(len(path) + 1)}


def _key(path: Sequence[str | int]) -> str:
    """`menu.items[0]`. A key that is a sentence is hidden, since it says what its value says."""
    key = ""
    for part in path:
        if isinstance(part, str) and re.fullmatch(r"[^.\[\]#\\]+", part):
            key += "." * bool(key) + part
        else:
            key += "[{}]".format(re.sub(r"[\]\\]", r"\\\g<0>", str(part)))
    return f"#{key}" if re.search(r"\s|://", key) or not key else key
