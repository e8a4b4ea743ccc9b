"""Copies the lines that the personal log has gained into the mirror."""

import os
import zlib
from collections import defaultdict
from operator import itemgetter
from pathlib import Path
from typing import BinaryIO

from ...base.progress import Progress
from . import event_rows
from .database import Database
from .event_rows import CITED, Bundle, Row
from .events import parse_event
from .stamp import file_stamp
from .tables import LOG

_TAIL_BYTES = 512
_BYTES_A_REPORT = 1 << 21
_BYTES_A_BATCH = 1 << 27


def read_log(database: Database, log: Path, progress: Progress | None) -> set[str]:
    """Returns the subjects whose events changed."""
    stamp = file_stamp(log)
    if stamp == (database.get_meta("log") or ""):
        return set()
    subjects: set[str] = set()
    with open(log if stamp and not log.is_symlink() else os.devnull, "rb") as file:
        offset, number = database.get_meta("offset") or 0, database.get_meta("lines") or 0
        # The log only grows. If what we read last is no longer there, it was rewritten, and is read again.
        if database.get_meta("log") and database.get_meta("tail") != _tail(file, offset):
            subjects.update(database.column("SELECT DISTINCT subject FROM events WHERE source = ?", LOG))
            database.rows("DELETE FROM events WHERE source = ?", LOG)
            offset = number = 0
        database.rows("DELETE FROM problems WHERE path = ? AND line > ?", os.fsencode(log), number)
        batch, stored = _Batch(database, log), file.seek(offset)
        while lines := file.readlines(_BYTES_A_REPORT):
            batch.add(lines, number + 1)
            offset, number = file.tell(), number + len(lines)
            if not lines[-1].endswith(b"\n"):  # it may yet be finished, so it is read again next time
                offset, number = offset - len(lines[-1]), number - 1
                break
            if offset - stored > _BYTES_A_BATCH:
                subjects |= batch.store()
                batch, stored = _Batch(database, log), offset
            if progress and offset < (size := os.fstat(file.fileno()).st_size):
                progress("Reading events, in KiB", offset >> 10, (size >> 10) + 1)
        subjects |= batch.store()
        for name, value in {"log": stamp, "offset": offset, "lines": number, "tail": _tail(file, offset)}.items():
            database.set_meta(name, value)
    return subjects


class _Batch:
    def __init__(self, database: Database, log: Path) -> None:
        self._database, self._path = database, os.fsencode(log)
        self._rows: list[Row] = []
        self._bundles: dict[str, Bundle] = defaultdict(Bundle)
        self._damaged: list[tuple[bytes, int, str]] = []

    def add(self, lines: list[bytes], first: int) -> None:
        for number, line in enumerate(lines, first):
            try:
                event = parse_event(line)
                if event.type == CITED:
                    self._bundles[event.subject].add(event)
                else:
                    self._rows.append(event_rows.row(event, LOG))
            except ValueError as error:
                if not line.isspace():
                    self._damaged.append((self._path, number, f"line {number} was passed over: {error}"))

    def store(self) -> set[str]:
        """Returns its subjects."""
        rows = self._rows + [bundle.row(subject, LOG) for subject, bundle in self._bundles.items()]
        self._database.insert(event_rows.ADD, sorted(rows, key=itemgetter(0)))  # in order, they go in faster
        self._database.many("INSERT INTO problems VALUES (?, ?, ?)", self._damaged)
        return {row[0] for row in rows}


def _tail(file: BinaryIO, offset: int) -> str:
    file.seek(max(offset - _TAIL_BYTES, 0))
    return f"{os.fstat(file.fileno()).st_ino}-{zlib.crc32(file.read(min(offset, _TAIL_BYTES)))}"
