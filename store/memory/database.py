"""A SQLite file in the user's cache. It holds nothing that cannot be made again, so damage only costs time."""

import os
import sqlite3
from collections.abc import Generator, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import chain
from pathlib import Path
from typing import Any

_WAIT_SECONDS = 300  # another process may be reading a large store for the first time
_ROWS_A_STATEMENT = 100


class Database:
    def __init__(self, path: Path | None, schema: str) -> None:
        """With no path, or one that cannot be written, it lives in memory."""
        self._path, self._schema = path, schema
        self._open_or_start_over()

    def _open_or_start_over(self) -> None:
        try:
            self._open()
        except (sqlite3.Error, OSError, ValueError) as error:
            self.start_over(error)

    def _open(self) -> None:
        if self._path:
            self._path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        self._connection = sqlite3.connect(self._path or ":memory:", timeout=_WAIT_SECONDS, isolation_level=None)
        self._file = self._inode()
        self._connection.execute("PRAGMA synchronous = OFF")
        self._connection.execute("PRAGMA cache_size = -20000")  # KiB, and used only by the first read of a large store
        if not self.value("PRAGMA user_version"):
            token = f"INSERT OR IGNORE INTO meta VALUES ('token', '{os.urandom(8).hex()}')"
            meta = "CREATE TABLE IF NOT EXISTS meta (name TEXT PRIMARY KEY, value)"
            self._connection.execute("PRAGMA page_size = 16384")
            self._connection.executescript(
                f"BEGIN IMMEDIATE; {meta}; {token}; {self._schema}; PRAGMA user_version = 1; COMMIT"
            )

    def _inode(self) -> int | None:
        with suppress(OSError):
            return self._path.stat().st_ino if self._path else None

    def reopen_if_replaced(self) -> None:
        """Another process may have replaced the file, or someone deleted the cache."""
        if self._inode() != self._file:
            self._connection.close()
            self._open_or_start_over()

    def start_over(self, cause: Exception | None = None) -> None:
        """An empty database: on disk after damage, in memory when the disk is what fails."""
        with suppress(AttributeError):
            self._connection.close()
        disk = ("SQLITE_FULL", "SQLITE_READONLY", "SQLITE_CANTOPEN", "SQLITE_IOERR", "SQLITE_BUSY")
        if self._path and not getattr(cause, "sqlite_errorname", "").startswith(disk):
            with suppress(sqlite3.Error, OSError):
                Path(f"{self._path}-journal").unlink(missing_ok=True)
                self._path.unlink(missing_ok=True)
                return self._open()
        self._path = None
        return self._open()

    def is_whole(self) -> bool:
        try:
            return self.value("PRAGMA integrity_check(1)") == "ok"
        except (sqlite3.Error, ValueError):
            return False

    def rows(self, query: str, *values: object) -> list[Any]:
        return self._connection.execute(query, values).fetchall()

    def each(self, query: str, *values: object) -> Iterator[Any]:
        return self._connection.execute(query, values)

    def column(self, query: str, *values: object) -> list[Any]:
        return [row[0] for row in self.rows(query, *values)]

    def value(self, query: str, *values: object) -> Any:
        return next(iter(self.column(query, *values)), None)

    def many(self, statement: str, rows: Any) -> None:
        self._connection.executemany(statement, rows)

    def insert(self, statement: str, rows: Sequence[Sequence[object]]) -> None:
        """`statement` ends before VALUES. Many rows in one statement go in twice as fast as one in each."""
        for start in range(0, len(rows), _ROWS_A_STATEMENT):
            some = rows[start : start + _ROWS_A_STATEMENT]
            places = ",".join([f"({','.join('?' * len(some[0]))})"] * len(some))
            self._connection.execute(f"{statement} VALUES {places}", [*chain.from_iterable(some)])

    def get_meta(self, name: str) -> Any:
        return self.value("SELECT value FROM meta WHERE name = ?", name)

    def set_meta(self, name: str, value: object) -> None:
        self.rows("INSERT OR REPLACE INTO meta VALUES (?, ?)", name, value)

    @contextmanager
    def transaction(self) -> Generator[None]:
        self._connection.execute("BEGIN IMMEDIATE")
        with self._connection:
            yield

    def __del__(self) -> None:
        with suppress(AttributeError, sqlite3.Error):
            self._connection.close()
