"""The lock file: what was written from what, so that a fresh clone pays nothing and keeps hand fixes.

Blocks are sorted and every segment and term has a line of its own, so git merges it. docs/updates.md
describes the format, which later releases must go on reading.
"""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, TypeAdapter

from glossweave.errors import InputError
from glossweave.job.creation import Memory
from glossweave.job.inheritance import Trace
from glossweave.project.files import PIPED, read_text, write_atomically
from glossweave.store.records import Stage
from glossweave.terms.term import Term

VERSION = 1
_HEAD = f"# Written by glossweave. Commit it with your translations.\nglossweave-lock {VERSION}"


@dataclass
class Extras:
    key: str = ""
    model: str | None = None  # where it is not the file's usual one
    layout: str = ""
    order: list[str] = field(default_factory=list)  # the translation's marks, if not in the source's order
    declined: list[str] = field(default_factory=list)
    revised: bool = False  # from a person's text
    outdated: str = ""
    text: str = ""  # the translation, where it cannot be read from the output


@dataclass
class Line:
    trace: Trace
    codes: str  # digests: of the source's markup, of the translation as written, and of what precedes it
    written: str
    frame: str
    stage: Stage | Literal["gap"]
    extras: Extras


class Entry(BaseModel):
    """One output file."""

    source: str
    language: str
    format: str
    memory: str
    source_language: str | None = None
    model: str = ""
    style: str = ""
    aim: Stage = "draft"  # a segment below this stage is unfinished
    anchors: list[str] = []
    bilingual: bool = False
    moved: bool = False  # its source is gone, and its text lives on in other files
    sealed: str = ""  # the digest of an output that cannot be read back
    end: str = ""  # the digest of what follows the last segment
    lines: list[Line] = []

    @property
    def frames(self) -> list[str]:
        return [*(line.frame for line in self.lines), self.end]

    def dump(self) -> str:
        model = next(
            iter(Counter(line.extras.model for line in self.lines if line.extras.model).most_common(1)), ("",)
        )[0]
        about = self.model_copy(update={"model": model}).model_dump_json(
            exclude={"lines", "end"}, exclude_defaults=True
        )
        rows = [about]
        for line in self.lines:
            extras = _EXTRAS.dump_python(line.extras, exclude_defaults=True) | {"key": line.trace.key}
            extras = {name: v for name, v in extras.items() if v and (name, v) != ("model", model)}
            digests = (line.trace.text, line.trace.sketch, line.codes, line.written, line.frame)
            rows.append(
                " ".join([*(one or "-" for one in digests), line.stage, *([_json(extras)] if extras else [])])
            )
        return "\n".join([*rows, f"end {self.end or '-'}"])

    @classmethod
    def head(cls, text: str) -> "Entry":
        """Without its lines."""
        return cls.model_validate_json(text.partition("\n")[0])

    @classmethod
    def parse(cls, text: str) -> "Entry":
        _, *rows, end = text.split("\n")
        entry = cls.head(text)
        entry.end = end.removeprefix("end ").strip("-")
        for row in rows:
            source, sketch, codes, written, frame, stage, *rest = row.split(" ", 6)
            extras = _EXTRAS.validate_json(rest[0]) if rest else Extras()
            extras.model = extras.model or entry.model
            trace = Trace(source, sketch, extras.key)
            entry.lines.append(
                Line(
                    trace,
                    codes.strip("-"),
                    written.strip("-"),
                    frame.strip("-"),
                    _STAGE.validate_python(stage),
                    extras,
                )
            )
        return entry


_EXTRAS = TypeAdapter(Extras)
_STAGE: TypeAdapter[Stage | Literal["gap"]] = TypeAdapter(Stage | Literal["gap"])


class Lock:
    """Blocks are kept as text until they are needed, since most runs need few."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.blocks: dict[tuple[str, ...], str] = {}
        self._holders: dict[str, dict[str, list[str]]] = {}
        if path.exists():
            self._read(read_text(path))

    def _read(self, text: str) -> None:
        lines: list[str] | None = None
        blocks: dict[tuple[str, ...], list[str]] = {}
        for number, line in enumerate(re.split(r"\r\n?|\n", text), 1):
            word, _, rest = line.partition(" ")
            if line.startswith(("<<<<<<<", "=======", ">>>>>>>")):
                raise InputError(
                    f"{self.path}: line {number}: a merge conflict; resolve it as you did in the translation"
                )
            if word == "glossweave-lock" and rest.strip() != str(VERSION):
                raise InputError(f"{self.path} was written by a newer glossweave: upgrade to read it")
            if not line.strip() or word in ("#", "glossweave-lock"):
                continue
            if word in ("file", "memory") and (names := _names(rest)):
                lines = blocks.setdefault((word, *names), [])
                lines.clear()
            elif lines is None:
                raise InputError(f"{self.path}: line {number}: this is not a glossweave lock file")
            else:
                lines.append(line.rstrip(" "))
        self.blocks = {name: "\n".join(lines) for name, lines in blocks.items()}

    @property
    def outputs(self) -> list[str]:
        return [name[1] for name in self.blocks if name[0] == "file"]

    def place(self, name: str) -> Path:
        return self.path.parent / name

    @cached_property
    def translations(self) -> dict[tuple[str, str], list[str]]:
        """The outputs of each source and language, as they were when this was first asked."""
        found = defaultdict(list)
        for output in self.outputs:
            with suppress(ValueError):  # a damaged block is named when its own file is translated
                about = Entry.head(self.text_of(output))
                found[about.source, about.language].append(output)
        return dict(found)

    def holders(self, language: str) -> dict[str, list[str]]:
        """The outputs in this language that translate a source text, by its digest."""
        if language not in self._holders:
            found = self._holders[language] = {}
            for (_, to), outputs in self.translations.items():
                for output in outputs if to == language else ():
                    for text in {row.partition(" ")[0] for row in self.text_of(output).split("\n")[1:-1]}:
                        found.setdefault(text, []).append(output)
        return self._holders[language]

    def orphans(self, paths: Iterable[str], language: str) -> list[str]:
        """The outputs whose source has gone from one of these folders."""
        roots = [Path(path).resolve() for path in paths if Path(path).is_dir()]
        return [
            output
            for (source, to), outputs in (self.translations.items() if roots else ())
            if to == language
            and not source.startswith(PIPED)
            and not (path := self.place(source)).exists()
            and any(map(path.resolve().is_relative_to, roots))
            for output in outputs
        ]

    def text_of(self, output: str) -> str:
        return self.blocks.get(("file", output), "")

    def entry(self, text: str, output: str) -> Entry:
        try:
            return Entry.parse(text)
        except ValueError:
            raise InputError(f"{self.path}: the block of {output} is damaged; restore it from git") from None

    def memory(self, language: str, name: str) -> Memory | None:
        if not (block := self.blocks.get(("memory", language, name))):
            return None
        brief, *terms = block.split("\n")
        try:
            return Memory(
                brief=json.loads(brief)["brief"], terms=[Term.model_validate_json(term) for term in terms]
            )
        except (ValueError, KeyError):
            raise InputError(
                f"{self.path}: the terms for {language} are damaged; restore them from git"
            ) from None

    def set_memory(self, language: str, name: str, memory: Memory) -> None:
        terms = sorted(term.model_dump_json(exclude_defaults=True, exclude={"seen"}) for term in memory.terms)
        self.blocks["memory", language, name] = "\n".join([_json({"brief": memory.brief}), *terms])

    def save(self) -> None:
        blocks = [
            f"{kind} {_json(names)}\n{self.blocks[kind, *names]}" for kind, *names in sorted(self.blocks)
        ]
        write_atomically(self.path, "\n\n".join([_HEAD, *blocks]).encode() + b"\n")


def _names(text: str) -> list[str]:
    try:
        names = json.loads(text)
    except ValueError:
        return []
    return [str(name) for name in names] if isinstance(names, list) else []


def _json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))
