"""A project's memories, as every caller opens them: storage, the lock around a change, and the code they are about."""

import os
from collections.abc import Callable, Generator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

from ..errors import Failure
from ..lock import locked
from ..project import Project
from . import tables, uncommitted, withheld
from .code import Code, CodeView
from .events import WORD_EVENTS, Event
from .model import Actor, Memory, timestamp
from .storage import MemoryStorage

_HAND = Actor("person", "by hand")

OnChange = Callable[["Memories", set[str], Sequence[Memory]], None]


class Memories(MemoryStorage):
    def __init__(self, project: Project, code: Code | None = None, on_change: OnChange | None = None) -> None:
        """Once the lock is free, `on_change` gets the ids that a `writing` changed, and what `keep_before` kept."""
        super().__init__(project)
        self.code = code or Code(project.root)
        self._on_change = on_change

    @property
    def view(self) -> CodeView:
        """The code as it is now; the same one throughout a `reading` or `writing`."""
        view = self._thread.view or CodeView(self.code)
        self._thread.view = view if self._thread.is_refreshed else None
        return view

    @contextmanager
    def writing(self) -> Generator[None]:
        """Holds the project's lock, so that what is read inside is still true when it is acted on."""
        outer = self._thread.changed
        changed = self._thread.changed = set[str]() if outer is None else outer
        if outer is None:
            self._thread.before = ()
        try:
            with locked(self.project), self._without_refreshing():
                self.refresh(sweep=False)
                yield
        finally:
            self._thread.changed = outer
        if outer is None and changed and self._on_change:
            self._on_change(self, changed, self._thread.before)

    @contextmanager
    def changing(self, memory_id: str) -> Generator[Memory]:
        """`writing`, for one memory. It is looked up first, as taking the lock makes folders."""
        with self.reading(sweep=False):
            memory_id = self.get(memory_id).id
        with self.writing():
            memory = self.get(memory_id)
            self.keep_before(memory)
            yield memory

    def keep_before(self, memory: Memory) -> None:
        """Inside `writing`: the memory as it is before the change, for `on_change`."""
        self._thread.before += (memory,)

    def record(self, subject: str, event_type: str, actor: Actor, shared: bool = False, **data: Any) -> Event:
        with self.writing():
            event = self.new_event(subject, event_type, actor, shared, **data)
            self.commit(events=[event])
            return event

    def refresh(self, *, sweep: bool | None = None) -> None:
        if unrecorded := self._catch_up(sweep):
            self._keep_hand_edits(unrecorded)

    def _keep_hand_edits(self, subjects: list[str]) -> None:
        """Puts words found in a file into the personal log, so that the next edit by hand cannot lose them."""
        with (
            suppress(Failure, OSError),
            locked(self.project),
            self._without_refreshing(),
        ):  # a read-only store can still be read
            subjects = sorted({*subjects, *self._catch_up(False)})  # a writer may have been about to log them
            self.commit(events=[event for subject in subjects if (event := self._observation(subject))])
            uncommitted.after_hand_edits(self, subjects)

    def _observation(self, subject: str) -> Event | None:
        memory, events = next(iter(self.where("id = ?", subject)), None), self.events(subject)
        if memory is None or not tables.is_unrecorded(memory, events):
            return None
        for event in events:
            if event.words_from_file and event.data["words"] == memory.words:
                return withheld.personal_copy(event)
        earlier = [{"replaced": event.data["words"]} for event in events if event.type in WORD_EVENTS]
        event = self.new_event(subject, "observed", _HAND)
        event.data = {"words": memory.words, "tracked": memory.shared, **(earlier[-1] if earlier else {})}
        event.at = min(event.at, timestamp(os.path.getmtime(memory.path)))
        return event
