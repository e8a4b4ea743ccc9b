"""Reads and writes memories' files and events. They are the truth: a read first brings the mirror up to date."""

import json
import os
import sqlite3
import threading
from collections.abc import Callable, Collection, Generator, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

from ...base.atomic import write_atomically
from ...base.progress import Progress, counted
from ..errors import Failure, Misuse, NotFound, Refused
from ..project import Project
from ..text import printable
from ..version import check_usable
from . import tables
from .code import CodeView
from .database import Database
from .events import Event, append
from .mirror import Mirror
from .model import RECALLED, Actor, Memory, load, new_id, timestamp
from .places import UNTRACKED, File, Places

T = TypeVar("T")


class _ThreadState(threading.local):
    mirror: Mirror | None = None
    view: CodeView | None = None
    is_refreshed = False
    changed: set[str] | None = None  # the ids that the current `writing` has changed
    before: tuple[Memory, ...] = ()  # see `Memories.keep_before`


class MemoryStorage:
    def __init__(self, project: Project) -> None:
        check_usable(project)
        self.project = project
        self.places = Places(project)
        self.progress: Progress | None = None
        self._thread = _ThreadState()

    def counted(self, what: str, items: Collection[T]) -> Iterator[T]:
        return counted(self.progress, what, items)

    def find(self, memory_id: str) -> Memory | None:
        with self.reading():
            found = self.where("id = ?", printable(memory_id))
            if found and not self.are_current(found):
                found = self.where("id = ?", memory_id)
            return next(iter(found), None)

    def get(self, memory_id: str) -> Memory:
        """By its id, or by a start of it that no other shares. It may be pasted with the quotes around it."""
        with self.reading():
            if memory := self.find(memory_id):
                return memory
            start = "nod_" + printable(memory_id).strip(" \t\r\n`'\"()[],.:").lower().removeprefix("nod_")
            found = self.where("id >= ? AND id < ? LIMIT 2", start, start + "~") if len(start) >= 8 else []
            if len(found) > 1:
                raise Misuse(f"Several ids start with {start}. Give more of it.")
            if not found or not (memory := self.find(found[0].id)):
                causes = (f"{path}: {why}" for path, why in self.problems() if Path(path).stem == start)
                usual = "`search` and `list` show ids" if len(start) >= 8 else "Give at least four digits of an id"
                advice = next(causes, usual)
                raise NotFound(f"There is no memory {memory_id}. {advice}.", id=memory_id)
            return memory

    def listed(
        self,
        states: Sequence[str] = RECALLED,
        kind: str | None = None,
        shared: bool | None = None,
        newest: bool = False,
        limit: int | None = None,
        offset: int = 0,
    ) -> list[Memory]:
        """The most cited first, or the newest."""
        condition, values = _filter(states, kind, shared)
        order = f"ORDER BY {'' if newest else 'citations DESC, '}created DESC, id"
        page = f"SELECT id FROM memories WHERE {condition} {order} LIMIT ? OFFSET ?"
        return self.where(f"id IN ({page}) {order}", *values, -1 if limit is None else limit, offset)

    def count(self, states: Sequence[str] = RECALLED, kind: str | None = None, shared: bool | None = None) -> int:
        condition, values = _filter(states, kind, shared)
        return self.ask(lambda database: database.value(f"SELECT count(*) FROM memories WHERE {condition}", *values))

    def where(self, condition: str, *values: object) -> list[Memory]:
        query = f"SELECT memory FROM memories WHERE {condition}"
        return self.ask(lambda database: [load(row) for row in database.column(query, *values)])

    def with_ids(self, ids: Iterable[str]) -> list[Memory]:
        return self.where("id IN (SELECT value FROM json_each(?))", json.dumps(list(ids)))

    def in_conflict(self) -> list[Memory]:
        return self.where("conflict ORDER BY id")

    def keyed(self, keys: Iterable[int | str], at_least: int = 1) -> list[Memory]:
        """Those that have at least so many of these keys. `tables._keys` says what a key is."""
        owners = "SELECT id FROM keys WHERE key IN (SELECT value FROM json_each(?)) GROUP BY id HAVING count(*) >= ?"
        return self.where(f"id IN ({owners}) ORDER BY created, id", json.dumps(list(keys)), at_least)

    def copies(self, memory_id: str) -> list[Memory]:
        """What each file with this id says: the rule, the shared copy, the personal one."""
        return self.ask(lambda database: tables.stored_copies(database, memory_id))

    def events(self, subject: str) -> list[Event]:
        return self.ask(lambda database: tables.events_where(database, "subject = ?", printable(subject)))

    def events_of_type(self, event_type: str) -> list[Event]:
        """Of any type but `cited`, of which there are too many."""
        return self.ask(lambda database: tables.events_where(database, "type = ? AND type != 'cited'", event_type))

    def position(self) -> list[Any]:
        """Which mirror this is, and the number of its last change to what is recalled."""
        return self.ask(lambda each: [each.get_meta("token"), each.value("SELECT max(number) FROM changes") or 0])

    def ids_changed_since(self, number: int) -> list[str]:
        return self.column("SELECT id FROM changes WHERE number > ?", number)

    def changed_since(self, number: int, step: str = "") -> Iterator[Memory]:
        """Only those that are recalled, the oldest first. With `step`, they are counted under that name."""
        changed = "id IN (SELECT id FROM changes WHERE number > ?)"
        condition, values = _filter(RECALLED, None, None)
        ids = self.column(
            f"SELECT id FROM memories WHERE {condition} AND {changed} ORDER BY created, id", *values, number
        )
        for batch in tables.batches(self.counted(step, ids) if step else ids):
            found = (memory for memory in self.with_ids(batch) if memory.recalled)
            yield from sorted(found, key=lambda each: (each.created, each.id))

    def problems(self) -> list[tuple[str, str]]:
        """Files and log lines that could not be used in full, each with the cause."""
        rows = self.ask(lambda database: database.rows("SELECT path, message FROM problems ORDER BY path, line"))
        return [(os.fsdecode(path), message) for path, message in rows]

    def are_current(self, memories: Iterable[Memory]) -> bool:
        """False if one of their files changed since it was mirrored. Every file is then checked again."""
        if self.ask(lambda _: all(map(self._mirror.is_current, memories))):
            return True
        self.refresh(sweep=True)
        return False

    def column(self, query: str, *values: object) -> list[Any]:
        return self.ask(lambda database: database.column(query, *values))

    def ask(self, question: Callable[[Database], T]) -> T:
        """Runs a query on the mirror, which is made again if it is damaged."""
        with self.reading():
            try:
                return question(self._mirror.database)
            except (sqlite3.DatabaseError, ValueError, TypeError, KeyError) as error:  # a damaged cache
                self.rebuild(error)
                return question(self._mirror.database)

    @contextmanager
    def reading(self, sweep: bool | None = None) -> Generator[None]:
        """Looks at the disk once for all the reads inside."""
        if not self._thread.is_refreshed:
            self.refresh(sweep=sweep)
        with self._without_refreshing():
            yield

    def refresh(self, *, sweep: bool | None = None) -> None:
        self._catch_up(sweep)

    def rebuild(self, cause: Exception | None = None) -> None:
        self._mirror.database.start_over(cause)
        self.refresh()

    def new_event(self, subject: str, event_type: str, actor: Actor, shared: bool = False, **data: Any) -> Event:
        seen = self.ask(lambda database: database.value("SELECT max(lamport) FROM events WHERE subject = ?", subject))
        return Event(new_id("evt"), subject, event_type, (seen or 0) + 1, timestamp(), str(actor), data, shared)

    def commit(self, files: dict[Path, str | None] | None = None, events: Sequence[Event] = ()) -> None:
        """Inside `writing`: writes the files, then the events, then removes the files given as None."""
        files = (files or {}) | {self.places.event_file(event): event.file_text() for event in events if event.shared}
        for path in files:
            if self.places.of(path) not in UNTRACKED and not path.resolve().is_relative_to(self.project.root):
                raise Refused(f"{path} is behind a link that leaves the project. Put the file or folder itself there.")
        if any(self.places.of(path) == "everywhere" for path in files):
            with suppress(OSError):  # the write will say why
                self.places.folders["everywhere"].mkdir(0o700, parents=True)
        with ExitStack() as undo:  # a change that reports failure must not have half happened
            for path, text in self.counted("Writing memories", files.items()):
                if text is not None:
                    before = path.read_bytes() if path.is_file() else None
                    write_atomically(path, text)
                    undo.callback(_put_back, path, before)
            if personal := [event for event in events if not event.shared]:
                append(self.places.log, personal)
            undo.pop_all()
        for path in (path for path, text in files.items() if text is None):
            path.unlink(missing_ok=True)
        self._catch_up(False, files)
        if self._thread.changed is not None:
            self._thread.changed.update(event.subject for event in events)

    @contextmanager
    def _without_refreshing(self) -> Generator[None]:
        was, self._thread.is_refreshed = self._thread.is_refreshed, True
        try:
            yield
        finally:
            self._thread.is_refreshed = was
            self._thread.view = self._thread.view if was else None

    @property
    def _mirror(self) -> Mirror:
        if self._thread.mirror is None:
            database = Database(self.project.cache / tables.FILE_NAME, tables.SCHEMA)
            self._thread.mirror = Mirror(database, self.places)
        return self._thread.mirror

    def _catch_up(self, sweep: bool | None, written: Iterable[Path] = ()) -> list[str]:
        try:
            files: list[File] = [(str(path), self.places.of(path)) for path in written]
            return self._mirror.catch_up(sweep=sweep, written=files, progress=self.progress)
        except (sqlite3.DatabaseError, ValueError, TypeError, KeyError) as error:
            self._mirror.database.start_over(error)
        try:
            return self._mirror.catch_up(progress=self.progress)
        except sqlite3.OperationalError as error:
            self._mirror.database.start_over(error)
            return self._mirror.catch_up()


def _put_back(path: Path, content: bytes | None) -> None:
    with suppress(Failure, OSError):
        path.unlink() if content is None else write_atomically(path, content)


def _filter(states: Sequence[str], kind: str | None, shared: bool | None) -> tuple[str, list[object]]:
    given = {name: value for name, value in {"kind": kind, "shared": shared}.items() if value is not None}
    tests = [f"state IN ({', '.join('?' * len(states))})", *(f"{name} = ?" for name in given)]
    return " AND ".join(tests), [*states, *given.values()]
