"""The earlier translations that lie in stored runs."""

from glossweave.history.versions import Origin, Original, Stored, Version
from glossweave.run.rows import by_document
from glossweave.run.work import Row
from glossweave.store.archive import Archive, Deleted, SavedRun
from glossweave.store.records import Listing
from glossweave.text.languages import language


class StoredRuns:
    """Reads each run once, however many documents it had."""

    def __init__(self, archive: Archive) -> None:
        self._archive = archive
        self._runs: dict[str, tuple[SavedRun, dict[int, list[Row]]]] = {}

    def version(self, listing: Listing) -> Version | None:
        if listing.run not in self._runs:
            if not (saved := self._archive.run(listing.run)):
                return None
            try:
                self._runs[listing.run] = saved, by_document(saved.rows(), language(listing.target))
            except Deleted:
                return None
        saved, rows = self._runs[listing.run]
        return Version(
            Origin.STORED,
            [Stored(row.segment, row.work) for row in rows[listing.position]],
            style=saved.record.recipe["style"],
            retired=[Stored(*removed) for removed in saved.start.removed.get(listing.name, ())],
            run=saved,
        )

    def attach(self, original: Original, listing: Listing | None) -> None:
        """Add a run's translations to the document's versions."""
        if listing and (version := self.version(listing)) and version.run:
            record = version.run.record
            if record.for_text or record.undelivered.get(listing.name) in original.bases:
                version.origin = Origin.UNWRITTEN
            original.versions.append(version)
