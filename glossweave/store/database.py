"""The work database: one SQLite file that any thread, and several processes, may use."""

import sqlite3
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock
from sqlite_utils import Database

from glossweave.errors import GlossweaveError, InputError, Stopped
from glossweave.store.base import Key
from glossweave.store.migrations import migrations

DATABASE_NAME = "work.sqlite"
IGNORE_ALL = "*\n"  # the .gitignore of a folder that we made
_PRAGMAS = ("auto_vacuum=full", "journal_mode=wal", "synchronous=normal", "secure_delete=on")
_UNDER = "from items where key > ?1 || '/' and key < ?1 || '0'"  # 0 is the character after the slash


class FolderStore:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._lock = threading.Lock()
        try:
            if not folder.exists():
                folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                (folder / ".gitignore").write_text(IGNORE_ALL)
            with FileLock(folder / "work.guard"):
                self._open(folder / DATABASE_NAME)
        except (OSError, sqlite3.OperationalError) as error:
            raise InputError(f"cannot use the work folder {folder}: {error}") from None
        except sqlite3.Error as error:
            raise self.failure(error) from None

    def _open(self, path: Path) -> None:
        self._connection = sqlite3.connect(path, timeout=60, check_same_thread=False)
        database = Database(self._connection, execute_plugins=False)
        for pragma in _PRAGMAS:
            database.execute(f"pragma {pragma}")
        migrations.apply(database)
        if len(migrations.applied(database)) > len(migrations.pending(Database(memory=True))):
            raise InputError(f"{path} was written by a newer glossweave: upgrade to open it")

    def close(self) -> None:
        with self._lock:
            self._connection.close()

    def get(self, key: Key) -> str | None:
        with self._connected() as connection:
            found = connection.execute("select value from items where key = ?", ["/".join(key)]).fetchone()
        return found[0] if found else None

    def under(self, prefix: Key) -> dict[Key, str]:
        with self._connected() as connection:
            found = connection.execute(f"select key, value {_UNDER}", ["/".join(prefix)])
            return {tuple(key.split("/")[len(prefix) :]): value for key, value in found}

    def write(self, values: Mapping[Key, str | None]) -> None:
        rows = [("/".join(key), value, time.time()) for key, value in values.items()]
        with self._connected() as connection, connection:
            connection.execute("begin immediate")
            connection.executemany("delete from items where key = ?", (r[:1] for r in rows if r[1] is None))
            connection.executemany(
                "insert or replace into items values (?, ?, ?)", (row for row in rows if row[1] is not None)
            )

    def written_before(self, prefix: Key, moment: float) -> list[Key]:
        with self._connected() as connection:
            found = connection.execute(f"select key {_UNDER} and touched < ?2", ["/".join(prefix), moment])
            return [tuple(key.split("/")[len(prefix) :]) for (key,) in found]

    def erase_deleted(self) -> None:
        """Empty the write-ahead log, where deleted text would linger."""
        with self._connected() as connection:
            connection.execute("pragma wal_checkpoint(truncate)")

    def failure(self, error: sqlite3.Error) -> GlossweaveError:
        if isinstance(error, sqlite3.OperationalError):
            return Stopped(f"cannot write to the work folder {self.folder}: {error}")
        return InputError(
            f"the work folder {self.folder} is damaged ({error}):"
            f" `glossweave clean --work-dir {self.folder}` empties it, and finished files stay"
        )

    @contextmanager
    def _connected(self) -> Iterator[sqlite3.Connection]:
        try:
            with self._lock:
                yield self._connection
        except sqlite3.Error as error:
            raise self.failure(error) from None
