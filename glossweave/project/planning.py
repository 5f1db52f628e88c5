"""From the files of one language to the plan of their run."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from glossweave.digests import digest
from glossweave.errors import naming
from glossweave.files import PIPED, STREAM, read_bytes
from glossweave.formats import canonical_format, format_name_of
from glossweave.history.lock import Lock
from glossweave.history.moves import left_elsewhere
from glossweave.history.orders import Orders
from glossweave.history.outputs import OutputFile
from glossweave.history.plan import Brought, Plan, plan
from glossweave.history.stored import StoredRuns
from glossweave.history.versions import Original
from glossweave.memory.tmx import read_tmx
from glossweave.project.anchors import keep_linked_anchors
from glossweave.project.config import Project
from glossweave.project.links import Links
from glossweave.project.pages import in_its_place
from glossweave.project.targets import Target
from glossweave.run.rows import parse_options, parse_source
from glossweave.setup import Setup
from glossweave.store.archive import Archive
from glossweave.store.records import Source, Written
from glossweave.text.languages import Language, optional_language


@dataclass(frozen=True)
class Task:
    """The files of one language, and their plan."""

    outputs: Mapping[Target, OutputFile]
    plan: Plan
    inputs: str = ""  # a digest of all that the outputs are made from


def files_for(names: Sequence[str], language: Language) -> list[Path]:
    return [Path(name.replace("{lang}", language.tag)) for name in names if name]


def read_target(
    target: Target,
    data: bytes,
    project: Project,
    lock: Lock,
    links: Links,
    orders: Orders,
    written: Written | None = None,
) -> OutputFile:
    """Parse a source, and read what its output and the lock file hold of its translation."""
    options = parse_options(project, optional_language(project.source_language), target.language)
    options = replace(options, keys=target.keys)
    piped = target.source == STREAM
    with naming("standard input" if piped else target.source):
        by_name = target.output if piped and target.output.suffix else target.source
        source = Source(
            name=f"{PIPED}{digest(data, length=8)}" if piped else lock.name(target.source),
            format=canonical_format(target.format or format_name_of(by_name)),
            data=in_its_place(target, data, project, links),
            included=dict(target.included),
            keys=list(target.keys),
            generator=links.generator(target),
        )
        original = Original(source, parse_source(source, options, project), options)
    if target.keys and not original.document.segments:
        original.notes.append(f"{target.source}: `keys` matches none of its strings")
    output = OutputFile(
        target.output, lock.block_name(target.output, target.source, target.language.tag), original, lock
    )
    output.read(written, orders, bilingual=project.bilingual)
    return output


def plan_files(
    outputs: Sequence[OutputFile],
    project: Project,
    setup: Setup,
    lock: Lock,
    archive: Archive,
    orders: Orders,
) -> Plan:
    options = outputs[0].original.options
    stored, latest = StoredRuns(archive), archive.latest()
    for output in outputs:
        stored.attach(output.original, latest.get((options.target.tag, output.original.source.name)))
    keep_linked_anchors(outputs)
    examples = []
    for path in files_for(project.tmx, options.target):
        data = read_bytes(path)
        with naming(path):
            examples += read_tmx(data, options.source, options.target)
    brought = Brought(setup.glossary or files_for(project.glossary, options.target), examples)
    elsewhere = partial(left_elsewhere, outputs, lock, stored, latest)
    return plan([output.original for output in outputs], setup, brought, orders, lock, elsewhere)
