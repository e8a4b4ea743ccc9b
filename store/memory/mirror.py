"""Keeps the database in step with the files and the log, reading only what changed."""

import os
import time
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from operator import itemgetter
from typing import Any, BinaryIO

from ...base.collector import collector_paused
from ...base.progress import Progress, counted
from ..personal.folder import is_store
from . import places, tables
from .database import Database
from .events import Event, parse_event
from .model import Memory, dump
from .places import UNTRACKED, Place, Places
from .stamp import file_stamp

# An edit in place leaves its folder's stamp alone, so only a look at every file finds it. A small store gets that
# look on every read; a large one once in (files / FILES_A_SECOND) seconds, which keeps it under 1% of the time.
SMALL_STORE = 500
FILES_A_SECOND = 1000
_ADD_EVENT = "INSERT OR IGNORE INTO events"
_TAIL_BYTES = 512
_EVENTS_A_BATCH = 200_000
_LINES_A_REPORT = 10_000

File = tuple[str, Place]


class Mirror:
    def __init__(self, database: Database, where: Places) -> None:
        self.database = database
        self._places = where
        self._files_gained = 0  # in the current transaction

    def catch_up(
        self, *, sweep: bool | None = None, written: Iterable[File] = (), progress: Progress | None = None
    ) -> list[str]:
        """Returns the memories whose words are new to the events.

        `sweep` forces or forbids the look at every file of a large store. `written` are files that the caller has
        just changed under the lock, which spares a listing of their folders.
        """
        self.database.reopen_if_replaced()
        files = dict(written)
        known = {os.fsdecode(path): rest for path, *rest in self.database.rows("SELECT * FROM folders")}
        own = {place: os.path.join(self._places.folders[place], "") for place in UNTRACKED}
        if any(not (path + os.sep).startswith(own.get(place, "")) for path, (place, _) in known.items()):
            self.database.start_over(None)  # it mirrors a store that this folder no longer uses
            return self.catch_up(sweep=sweep, progress=progress)
        folders = {os.path.dirname(path): (place, file_stamp(os.path.dirname(path))) for path, place in files.items()}
        count, swept = self.database.get_meta("files") or 0, self.database.get_meta("swept") or 0
        swept_lately = 0 <= time.time() - swept < count / FILES_A_SECOND
        due = count > SMALL_STORE and sweep is None and not swept_lately
        everything = not files and (sweep or due or count <= SMALL_STORE)
        waiting: list[File] = [(str(folder), place) for place, folder in self._places.folders.items()]
        waiting += [(path, place) for path, (place, _) in known.items() if (path, place) not in waiting]
        for folder, place in waiting:
            stamp, was = file_stamp(folder), known.get(folder, (place, ""))[1]
            if folder not in folders and stamp != was:
                folders[folder] = place, stamp
            elif not (everything or place == "rules"):
                continue
            changed, subfolders = self._list(folder, place)
            files |= dict.fromkeys(changed, place)
            waiting.extend((path, place) for path in subfolders if path not in known)
        if not (files or folders or due or file_stamp(self._places.log) != (self.database.get_meta("log") or "")):
            return []
        with self.database.transaction(), collector_paused():
            subjects, self._files_gained = self._read_log(progress), 0
            for batch in tables.batches(counted(progress, "Reading memories", files.items())):
                subjects |= self._drop_files(batch) | self._read_files(batch)
            self.database.set_meta("files", (self.database.get_meta("files") or 0) + self._files_gained)
            rows = [(os.fsencode(path), *seen) for path, seen in folders.items()]
            self.database.many("INSERT OR REPLACE INTO folders VALUES (?, ?, ?)", rows)
            if everything:
                self.database.set_meta("swept", time.time())
            return tables.refold(self.database, counted(progress, "Applying their events", sorted(subjects)))

    def is_current(self, memory: Memory) -> bool:
        stamp = self.database.value("SELECT stamp FROM files WHERE path = ?", os.fsencode(memory.path))
        return stamp == file_stamp(memory.path)

    def _list(self, folder: str, place: Place) -> tuple[list[str], list[str]]:
        """The files here that came, went or changed, and the folders here."""
        now: dict[bytes, str] = {}
        subfolders: list[str] = []
        if os.path.islink(folder):
            now[os.fsencode(folder)] = file_stamp(folder)  # read as a file, to be reported
        elif place in UNTRACKED or os.path.realpath(folder).startswith(self._places.root):
            # In a container, HOME is often another user's.
            absent = (OSError,) if place == "everywhere" else (FileNotFoundError, NotADirectoryError)
            with suppress(*absent), os.scandir(folder) as entries:
                for entry in (each for each in entries if not each.name.startswith(".")):
                    if entry.is_dir(follow_symlinks=False):
                        # The store of a project in a folder called `memories` lies in that of the root.
                        if place != "personal" or not (is_store(folder) or is_store(entry.path)):
                            subfolders.append(entry.path)
                    elif places.is_listed(place, entry.name):
                        now[os.fsencode(entry.path)] = file_stamp(entry.path)
        own = os.fsencode(folder)
        was: dict[bytes, str] = dict(self.database.rows("SELECT path, stamp FROM files WHERE folder = ?", own))
        return [os.fsdecode(path) for path in sorted(was | now) if was.get(path) != now.get(path)], subfolders

    def _drop_files(self, files: list[File]) -> set[str]:
        """Returns the subjects that they had."""
        database, paths = self.database, [os.fsencode(path) for path, _ in files]
        known = database.rows(f"SELECT subject, path FROM files WHERE path IN ({','.join('?' * len(paths))})", *paths)
        for table in ("files", "contents", "problems"):
            database.many(f"DELETE FROM {table} WHERE path = ?", [(path,) for _, path in known])
        database.many("DELETE FROM events WHERE subject = ? AND source = ?", known)
        self._files_gained -= len(known)
        return {subject for subject, _ in known} - {""}

    def _read_files(self, files: list[File]) -> set[str]:
        roots = self._places.folders
        present: list[tuple[str, Place, str]] = [
            (path, place, stamp) for path, place in files if (stamp := file_stamp(path))
        ]
        readings = [places.read(path, place, roots[place]) for path, place, _ in present]
        rows: dict[str, list[tuple[Any, ...]]] = defaultdict(list)  # by statement
        subjects: set[str] = set()
        for (path, place, stamp), reading in zip(present, readings, strict=True):
            key, subject = os.fsencode(path), ""
            if isinstance(reading.content, Event):
                subject = reading.content.subject
                rows[_ADD_EVENT].append(tables.event_row(reading.content, key))
            elif reading.content:
                subject = reading.content.id
                rows["INSERT INTO contents"].append((key, dump(reading.content)))
            if reading.problem:
                rows["INSERT INTO problems"].append((key, 0, reading.problem))
            folder = key if path == str(roots[place]) else os.path.dirname(key)
            rows["INSERT INTO files"].append((key, folder, place, stamp, subject))
            subjects.add(subject)
        for statement, values in rows.items():
            self.database.insert(statement, values)
        self._files_gained += len(present)
        return subjects - {""}

    def _read_log(self, progress: Progress | None) -> set[str]:
        database, log = self.database, self._places.log
        stamp = file_stamp(log)
        if stamp == (database.get_meta("log") or ""):
            return set()
        subjects: set[str] = set()
        with open(log if stamp and not log.is_symlink() else os.devnull, "rb") as file:
            offset, lines = database.get_meta("offset") or 0, database.get_meta("lines") or 0
            # The log only grows. If what we read last is no longer there, it was rewritten, and is read again.
            if database.get_meta("log") and database.get_meta("tail") != _tail(file, offset):
                subjects.update(database.column("SELECT DISTINCT subject FROM events WHERE source = ?", tables.LOG))
                database.rows("DELETE FROM events WHERE source = ?", tables.LOG)
                offset = lines = 0
            database.rows("DELETE FROM problems WHERE path = ? AND line > ?", os.fsencode(log), lines)
            damaged: list[tuple[bytes, int, str]] = []

            source = bytearray(tables.LOG)  # `sqlite3` looks for an adapter each time it binds `bytes`

            def rows() -> Iterator[tuple[Any, ...]]:
                nonlocal offset, lines
                file.seek(offset)
                for number, line in enumerate(file, lines + 1):
                    if progress and not number % _LINES_A_REPORT:
                        progress("Reading events, in KiB", offset >> 10, os.fstat(file.fileno()).st_size + 1024 >> 10)
                    if line.endswith(b"\n"):
                        offset, lines = offset + len(line), number
                    try:
                        if not line.isspace():
                            event = parse_event(line)
                            subjects.add(event.subject)
                            yield tables.event_row(event, source)
                    except ValueError as error:
                        damaged.append((os.fsencode(log), number, f"line {number} was passed over: {error}"))

            unread = rows()
            while batch := sorted(islice(unread, _EVENTS_A_BATCH), key=itemgetter(0)):  # in order, they go in faster
                database.insert(_ADD_EVENT, batch)
            database.many("INSERT INTO problems VALUES (?, ?, ?)", damaged)
            for name, value in {"log": stamp, "offset": offset, "lines": lines, "tail": _tail(file, offset)}.items():
                database.set_meta(name, value)
        return subjects


def _tail(file: BinaryIO, offset: int) -> str:
    file.seek(max(offset - _TAIL_BYTES, 0))
    return f"{os.fstat(file.fileno()).st_ino}-{zlib.crc32(file.read(min(offset, _TAIL_BYTES)))}"
