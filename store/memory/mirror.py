"""Keeps the database in step with the files and the log, reading only what changed."""

import os
import time
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from ...base.collector import collector_paused
from ...base.progress import Progress, counted
from ..personal.folder import is_store
from . import event_rows, places, tables
from .database import Database
from .events import Event
from .log_reader import read_log
from .model import Memory, dump
from .places import UNTRACKED, File, Place, Places
from .stamp import file_stamp

# An edit in place leaves its folder's stamp alone, so only a look at every file finds it. A small store gets that
# look on every read; a large one once in (files / FILES_A_SECOND) seconds, which keeps it under 1% of the time.
SMALL_STORE = 500
FILES_A_SECOND = 1000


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
            subjects, self._files_gained = read_log(self.database, self._places.log, progress), 0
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
        readings = self._places.read([(path, place) for path, place, _ in present])
        rows: dict[str, list[tuple[Any, ...]]] = defaultdict(list)  # by statement
        subjects: set[str] = set()
        for (path, place, stamp), reading in zip(present, readings, strict=True):
            key, subject = os.fsencode(path), ""
            if isinstance(reading.content, Event):
                subject = reading.content.subject
                rows[event_rows.ADD].append(event_rows.row(reading.content, key))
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
