"""What a pool holds. Every file is written once, so two states of a pool join as a set union.

projects/<project>/memories/<memory id>/<event id>.json
projects/<project>/runs/<run id>.<revision>.json
"""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from ..memory.conflicts import latest
from ..memory.events import Event, parse_event
from ..memory.model import ID, Guard, Json, Memory
from ..memory.similarity import Relation, fingerprint, relation
from ..text import printable
from .event_filter import DECISIONS, TYPES, VERSIONS, WITHDRAWALS, sanitised
from .pools import NAME, PoolPath

_RUN_FILE = re.compile(r"(run_[0-9a-f]{16})\.([0-9]{1,9})\.json")


@dataclass
class PoolMemory:
    """One memory in one project's folder."""

    namespace: str
    id: str
    events: list[Event] = field(default_factory=list[Event])

    @property
    def event_ids(self) -> set[str]:
        """Of those that it holds, and of the versions that they replace."""
        return {each for event in self.events for each in (event.id, *event.data.get("parents", ()))}

    @property
    def is_erased(self) -> bool:
        return any(event.data.get("erased") is True for event in self.events)


class PoolContents:
    def __init__(self, files: Mapping[PoolPath, bytes], unread: Mapping[PoolPath, str], root: Path) -> None:
        self.memories: dict[tuple[str, str], PoolMemory] = {}
        self.runs: dict[tuple[str, str], tuple[int, PoolPath]] = {}  # by project and id: the last revision
        self.problems: dict[PoolPath, str] = {path: why for path, why in unread.items() if path[0] == "projects"}
        self.files, self._root = files, root
        for path in sorted(path for path in files if path[0] == "projects"):
            try:
                self._take(path)
            except ValueError as error:
                self.problems[path] = str(error)

    def checked(self, held: PoolMemory, wanted: Callable[[Event], bool] = lambda _: True) -> Iterator[Event]:
        """Scrubbing is slow, so an event is checked only when it is wanted."""
        for event in filter(wanted, held.events):
            try:
                yield sanitised(event, self._root)
            except ValueError as error:
                self.problems[event_path(held.namespace, event)] = str(error)

    def complaints(self) -> list[str]:
        shown = ((printable("/".join(path))[:200].replace("\n", " "), why) for path, why in self.problems.items())
        return [f"The pool's {path} was passed over: {why}." for path, why in sorted(shown)]

    def _take(self, path: PoolPath) -> None:
        match path:
            case _, project, "memories", subject, _ if NAME.fullmatch(project) and ID.fullmatch(subject):
                event = parse_event(self.files[path])
                if event_path(project, event) != path:
                    raise ValueError("its ids are not those in its path")
                if event.type in TYPES:
                    self.memories.setdefault((project, subject), PoolMemory(project, subject)).events.append(event)
            case _, project, "runs", name if NAME.fullmatch(project) and (found := _RUN_FILE.fullmatch(name)):
                key, revision = (project, found[1]), (int(found[2]), path)
                self.runs[key] = max(self.runs.get(key, revision), revision)
            case _:
                raise ValueError("its path is not one that `sync` writes")


def event_path(namespace: str, event: Event) -> PoolPath:
    return "projects", namespace, "memories", event.subject, f"{event.id}.json"


def in_order(events: list[Event]) -> list[Event]:
    return sorted(events, key=lambda event: (event.lamport, event.id))


def as_memory(events: list[Event], origin: str) -> Memory | None:
    """What checked events from a pool say. None if its words or its description are missing."""
    events = in_order(events)
    words = latest([event for event in events if event.type in VERSIONS])
    descriptions = [event.data for event in events if event.type in ("published", "offered")]
    if not words or not descriptions:
        return None
    fields: Json = {name: descriptions[-1][name] for name in ("author", "created", "run", "anchors")}
    fields |= {"id": events[0].subject, "origin": origin, "guard": Guard(**descriptions[-1]["guard"])}
    decided = [event.type for event in events if event.type in DECISIONS]
    state = decided[-1] if decided and decided[-1] in WITHDRAWALS else "active"
    return Memory(**words[-1], **fields, advice=descriptions[-1]["rule"], state=state)


def says_the_same(new: Memory, old: Memory) -> bool:
    """A rule says more than a memory with its words, and an episode of another run is more evidence."""
    if (new.advice or new.pinned) and (new.guard != old.guard or not (old.advice or old.pinned)):
        return False
    other_run = new.kind == "episode" and new.run != old.run
    return new.id != old.id and not other_run and relation(new, old) is Relation.SAME


class DuplicateIndex:
    """Finds a duplicate of a memory without comparing it with all the others."""

    def __init__(self) -> None:
        self._by_words: dict[int, list[Memory]] = {}

    def add(self, memory: Memory) -> None:
        self._by_words.setdefault(fingerprint(memory), []).append(memory)

    def duplicate_of(self, memory: Memory) -> Memory | None:
        alike = self._by_words.get(fingerprint(memory), ())
        return next((other for other in alike if says_the_same(memory, other)), None)
