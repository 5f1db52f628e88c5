"""The translations of text that has left a file which this run does not cover."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from glossweave.errors import InputError
from glossweave.files import PIPED, read_bytes, read_if_there
from glossweave.formats import get_format
from glossweave.formats.base import ParseOptions
from glossweave.history.alignment import Alignment, Trace
from glossweave.history.lining_up import line_up
from glossweave.history.lock import Lock
from glossweave.history.outputs import OutputFile, retired_in, version_of
from glossweave.history.stored import StoredRuns
from glossweave.history.versions import Origin, Version
from glossweave.store.records import Listing


def left_elsewhere(
    outputs: Sequence[OutputFile],
    lock: Lock,
    stored: StoredRuns,
    latest: Mapping[tuple[str, str], Listing],
    wanted: Collection[str],
) -> Iterator[Version]:
    """Versions that hold only what their source has lost. `wanted` are the digests of the texts sought."""
    options = outputs[0].original.options
    tag = options.target.tag
    covered = {name for output in outputs for name in (output.name, output.renamed_from)}
    holders = {output for text in wanted for output in lock.holders.get((tag, text), ())} - covered
    for output in sorted(
        holders, key=lambda output: (lock.heads[output].moved, output)
    ):  # the newer copy first
        if not lock.heads[output].source.startswith(PIPED) and lock.may_read(output):
            with suppress(InputError):  # a file that cannot be read has nothing to give
                yield _left_in(output, lock, options)
    # The work on a file that is gone may never have reached its output.
    for (to, name), listing in latest.items():
        is_file = not name.startswith((PIPED, "text:", "text#"))
        if to == tag and is_file and not lock.place(name).exists() and (version := stored.version(listing)):
            yield version


def _left_in(output: str, lock: Lock, options: ParseOptions) -> Version:
    entries = lock.entries(output)
    head = entries[-1]
    if not lock.place(output).exists():
        return Version(Origin.MOVED, [], head.style, head.memory, output, retired_in(head))
    options = replace(options, keys=head.keys)
    data = read_if_there(lock.place(head.source))
    source = get_format(head.format).parse(data, options) if data else None
    entry, reading = line_up(entries, read_bytes(lock.place(output)), options, source)
    version = version_of(entry, reading, Origin.MOVED, output)
    today = [Trace.of(segment) for segment in source.segments] if source else []
    stayed = set(Alignment([item.trace for item in version.items], today).same.values())
    return replace(version, items=[item for index, item in enumerate(version.items) if index not in stayed])
