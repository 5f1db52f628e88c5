"""The work database: one SQLite file that any thread, and several processes, may use."""

import json
import sqlite3
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from filelock import FileLock
from pydantic import TypeAdapter
from sqlite_utils import Database

from glossweave.errors import InputError, Stopped
from glossweave.state.results import Spending, Usage
from glossweave.store.migrations import migrations
from glossweave.store.records import JobRecord, NewJob, Row, Source
from glossweave.terms.term import Term

DATABASE_NAME = "work.sqlite"
_ROW = TypeAdapter(Row)
_DOCUMENTS = "select target, name, job, position from documents join jobs on id = job where parsed"


class Written(NamedTuple):
    """An output file as we last left it."""

    digest: str
    inputs: str  # a digest of all that it was made from; empty if work remains
    entry: str  # its part of the lock file


class Store:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._lock = threading.RLock()
        try:
            if not folder.exists():
                folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                (folder / ".gitignore").write_text("*\n")
            with FileLock(folder / "work.guard"):
                self._open(folder / DATABASE_NAME)
        except (OSError, sqlite3.Error) as error:
            raise InputError(f"cannot use the work folder {folder}: {error}") from None

    def _open(self, path: Path) -> None:
        self._db = Database(sqlite3.connect(path, timeout=60, check_same_thread=False), execute_plugins=False)
        for pragma in ("auto_vacuum=full", "journal_mode=wal", "synchronous=normal", "foreign_keys=on"):
            self._db.execute(f"pragma {pragma}")
        migrations.apply(self._db)
        if len(migrations.applied(self._db)) > len(migrations.pending(Database(memory=True))):
            raise InputError(f"{path} was written by a newer glossweave: upgrade to open it")

    def close(self) -> None:
        self._db.close()

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        with self._lock:
            connection = self._db.conn
            if connection.in_transaction:
                yield connection
                return
            try:
                with connection:
                    # A transaction that reads first could not wait for another process's write.
                    connection.execute("begin immediate")
                    yield connection
            except sqlite3.OperationalError as error:
                raise Stopped(f"cannot write to the work folder {self.folder}: {error}") from None

    def _select(self, sql: str, *values: object) -> list[Any]:
        with self._lock:
            return self._db.conn.execute(sql, values).fetchall()

    def _write(self, sql: str, *rows: Sequence[object]) -> None:
        with self.transaction() as connection:
            connection.executemany(sql, rows)

    # Jobs

    def add_job(self, job: NewJob, *, replace: bool = False) -> None:
        """A job that is already there is left as it is, so that it resumes."""
        id = job.record.id
        with self.transaction():
            if replace:
                self._write("delete from jobs where id = ?", (id,))
            if self.job(id):
                return
            self.save_job(job.record)
            documents = [
                (id, position, source.name, source.model_dump_json(exclude_defaults=True))
                for position, source in enumerate(job.sources)
            ]
            self._write("insert into documents values (?, ?, ?, ?, null)", *documents)
            self.add_terms(id, job.terms)
            self._write("insert into examples values (?, ?)", (id, json.dumps(job.examples)))

    def job(self, id: str) -> JobRecord | None:
        found = self._select("select record from jobs where id = ?", id)
        return JobRecord.model_validate_json(found[0][0]) if found else None

    def required_job(self, id: str) -> JobRecord:
        if record := self.job(id):
            return record
        raise InputError("this job is no longer in the work folder: start it again")

    def save_job(self, job: JobRecord) -> None:
        self._write(
            "insert into jobs values (?, ?, ?, ?, ?)"
            " on conflict (id) do update"
            " set touched = excluded.touched, parsed = excluded.parsed, record = excluded.record",
            (job.id, job.target, time.time(), job.parsed, job.model_dump_json()),
        )

    def finish_job(self, job: JobRecord, outputs: Sequence[bytes]) -> None:
        """Its replies go, since the good ones are in its rows and the rejected ones must not come back."""
        with self.transaction():
            self.save_job(job)
            placed = [(output, job.id, position) for position, output in enumerate(outputs)]
            self._write("update documents set output = ? where job = ? and position = ?", *placed)
            self._write("delete from replies where job = ?", (job.id,))
            self._write("delete from outlays where job = ?", (job.id,))
            self._write("update spending set settled = 1 where job = ?", (job.id,))

    def latest_documents(self, target: str | None = None) -> dict[tuple[str, str], tuple[str, int]]:
        """For each language and document name, the job that last worked on it and its position there."""
        found = self._select(
            f"{_DOCUMENTS} and coalesce(?, target) = target order by touched, position", target
        )
        return {(language, name): (job, position) for language, name, job, position in found}

    def latest_document(self, target: str, name: str) -> tuple[str, int] | None:
        found = self._select(
            f"{_DOCUMENTS} and target = ? and name = ? order by touched desc limit 1", target, name
        )
        return (found[0][2], found[0][3]) if found else None

    def drop_superseded_jobs(self, successor: JobRecord) -> list[str]:
        """Jobs whose every document a later job has taken over. Their spending passes to the successor."""
        with self.transaction():
            current = {job for job, _ in self.latest_documents(successor.target).values()}
            found = self._select(
                "select id from jobs where target = ? and parsed",
                successor.target,
            )
            stale = [id for (id,) in found if id not in current]
            self._write(
                "update spending set job = ?, settled = 1 where job = ?",
                *((successor.id, id) for id in stale),
            )
            self._write("delete from jobs where id = ?", *((id,) for id in stale))
        return stale

    def drop_other_jobs(self, job: JobRecord, name: str) -> list[str]:
        """Those into its language on the document of this name."""
        others = "id != ? and target = ? and id in (select job from documents where name = ?)"
        with self.transaction() as connection:
            found = connection.execute(
                f"delete from jobs where {others} returning id", (job.id, job.target, name)
            )
            return [id for (id,) in found]

    def drop_jobs_before(self, moment: float) -> list[str]:
        with self.transaction() as connection:
            return [
                id
                for (id,) in connection.execute("delete from jobs where touched < ? returning id", (moment,))
            ]

    # Documents and rows

    def sources(self, job: str) -> list[Source]:
        found = self._select("select source from documents where job = ? order by position", job)
        return [Source.model_validate_json(source) for (source,) in found]

    def examples(self, job: str) -> list[tuple[str, str]]:
        found = self._select("select pairs from examples where job = ?", job)
        return [(source, target) for (pairs,) in found for source, target in json.loads(pairs)]

    def output(self, job: str, position: int) -> bytes:
        return bytes(
            self._select("select output from documents where job = ? and position = ?", job, position)[0][0]
        )

    def rows(self, job: str) -> list[Row]:
        return [
            _ROW.validate_json(row)
            for (row,) in self._select("select row from rows where job = ? order by number", job)
        ]

    def save_rows(self, job: str, rows: Iterable[Row]) -> None:
        self._write(
            "insert or replace into rows values (?, ?, ?, ?)",
            *(
                (job, row.number, row.document, _ROW.dump_json(row, exclude_defaults=True).decode())
                for row in rows
            ),
        )

    # Chunks

    def add_chunks(self, job: str, chunks: Sequence[Sequence[int]]) -> list[int]:
        """Their ids, which are consecutive."""
        with self.transaction() as connection:
            insert = "insert into chunks (job, rows) values (?, ?)"
            return [connection.execute(insert, (job, json.dumps(rows))).lastrowid or 0 for rows in chunks]

    def chunk(self, job: str, id: int) -> list[int]:
        return list(
            json.loads(self._select("select rows from chunks where job = ? and id = ?", job, id)[0][0])
        )

    def save_gists(self, chunk: int, gists: Sequence[dict[str, str]]) -> None:
        self._write("update chunks set gists = ? where id = ?", (json.dumps(gists), chunk))

    def gists(self, job: str) -> list[dict[str, str]]:
        found = self._select("select gists from chunks where job = ? and gists not null order by id", job)
        return [gist for (gists,) in found for gist in json.loads(gists)]

    def drop_gists(self, job: str) -> None:
        self._write("update chunks set gists = null where job = ?", (job,))

    # Terms, in the order offered: replaying them gives the record and its conflicts.

    def terms(self, job: str) -> list[Term]:
        found = self._select("select term from terms where job = ? order by id", job)
        return [Term.model_validate_json(term) for (term,) in found]

    def add_terms(self, job: str, terms: Iterable[Term], *, replace: bool = False) -> None:
        with self.transaction():
            if replace:
                self._write("delete from terms where job = ?", (job,))
            rows = ((job, term.model_dump_json(exclude_defaults=True)) for term in terms)
            self._write("insert into terms (job, term) values (?, ?)", *rows)

    # The journal

    def reply(self, key: str) -> str | None:
        return next(
            (reply for (reply,) in self._select("select reply from replies where key = ?", key)), None
        )

    def add_reply(self, job: str, key: str, reply: str | None, step: str, spending: Spending) -> None:
        with self.transaction():
            if reply is not None:
                self._write("insert or replace into replies values (?, ?, ?)", (key, job, reply))
            self._write("insert into spending values (?, ?, ?, 0)", (job, step, spending.model_dump_json()))

    def usage(self, job: str, *, ever: bool = False) -> Usage:
        """What the job has spent since it last finished, or ever."""
        usage = Usage()
        for step, spent in self._select(
            "select step, spending from spending where job = ? and settled <= ?", job, ever
        ):
            usage.record(step, Spending.model_validate_json(spent))
        return usage

    # What runs have cost. A run counts against the cap until the last of its jobs is finished.

    def open_outlay(self, run: str, jobs: Sequence[str]) -> float:
        """Returns what the earlier runs of these jobs cost."""
        self._write("insert or ignore into outlays values (?, ?, 0)", *((run, job) for job in jobs))
        earlier = (self._select("select run, cost from outlays where job = ?", job) for job in jobs)
        return float(sum(dict(chain(*earlier)).values()))

    def save_outlay(self, run: str, cost: Callable[[], float]) -> None:
        with self.transaction():  # asked only now, so that the last write is the latest figure
            self._write("update outlays set cost = ? where run = ?", (cost(), run))

    # Output files

    def written(self, path: str) -> Written | None:
        found = self._select("select digest, inputs, entry from outputs where path = ?", path)
        return Written(*found[0]) if found else None

    def save_written(self, path: str, written: Written) -> None:
        self._write("insert or replace into outputs values (?, ?, ?, ?)", (path, *written))
