"""One round of a sync: who takes part, and what came of it."""

from dataclasses import dataclass, field

from ...base.data import without_empty
from ..memory import tables
from ..memory.conflicts import heads
from ..memory.events import Event
from ..memory.model import Actor, Json, Memory
from ..memory.store import Memories
from .contents import PoolContents, PoolMemory, in_order
from .event_filter import DECISIONS, VERSIONS
from .pools import Pool


@dataclass
class Transfer:
    id: str
    title: str
    what: str  # memory, rule, run, change or tombstone
    origin: str = ""

    def to_json(self) -> Json:
        return without_empty(vars(self))


@dataclass
class Summary:
    pool: str
    project: str
    sent: list[Transfer] = field(default_factory=list[Transfer])
    received: list[Transfer] = field(default_factory=list[Transfer])
    held_back: dict[str, str] = field(default_factory=dict[str, str])  # by id: why it was not sent, or did not land
    problems: list[str] = field(default_factory=list[str])

    def to_json(self) -> Json:
        moved = {name: [each.to_json() for each in getattr(self, name)] for name in ("sent", "received")}
        held_back = [{"id": each, "reason": why} for each, why in self.held_back.items()]
        return {"pool": self.pool, "project": self.project, **moved, "held_back": held_back, "problems": self.problems}


@dataclass
class Exchange:
    memories: Memories
    actor: Actor
    pool: Pool
    contents: PoolContents
    summary: Summary
    dry_run: bool = False

    @property
    def namespace(self) -> str:
        return self.summary.project

    def logged(self, subject: str) -> list[Event]:
        """Its events in the personal log, even those that the vault has too."""
        condition = "subject = ? AND source = ?"
        return self.memories.ask(lambda database: tables.events_where(database, condition, subject, tables.LOG))

    def is_publication(self, event: Event) -> bool:
        return event.shared and event.type == "published" and event.data.get("pool") == self.pool.name

    def is_published(self, held: PoolMemory, known: list[Event]) -> bool:
        """Whether this project published it. A pool could name any id, so it must also hold one of our events."""
        there = held.event_ids
        proofs = (self.is_publication(event) or (event.shared and event.id in there) for event in known)
        return held.namespace == self.namespace and any(proofs)

    def replica(self, subject: str, namespace: str) -> Memory | None:
        """The personal copy of a memory that came from that project's folder of the pool."""
        origin = self.pool.origin(namespace)
        return next((each for each in self.memories.copies(subject) if not each.shared and each.origin == origin), None)

    def unrecorded_edit(self, copy: Memory, events: list[Event]) -> list[Event]:
        """The edit that would record words which reached a file by hand, or through git's merge."""
        tips = heads([event for event in events if event.type in VERSIONS])
        if copy.conflict or (tips and all(tip.data["words"] == copy.words for tip in tips)):
            return []
        data = {"words": copy.words, "parents": [tip.id for tip in tips]}
        return [self.memories.new_event(copy.id, "edited" if tips else "saved", self.actor, copy.shared, **data)]


def transfer_kind(memory: Memory, events: list[Event], is_new: bool) -> str:
    decisions = [event.type for event in in_order(events) if event.type in DECISIONS]
    if decisions and decisions[-1] == "forgotten":
        return "tombstone"
    if not is_new:
        return "change"
    return "rule" if memory.pinned or memory.advice else "memory"
