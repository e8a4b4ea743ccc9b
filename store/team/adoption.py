"""What a pool offers that only a person here may take: its rules, and changes to what the vault holds."""

from dataclasses import dataclass, field
from typing import Literal, cast

from ..errors import Refused
from ..memory import rules, saving
from ..memory.conflicts import heads
from ..memory.events import Event
from ..memory.fold import version_events
from ..memory.model import Actor, Guard, Json, Memory
from ..memory.permissions import require
from ..memory.sharing import public_copy
from ..memory.store import Memories
from .event_filter import DECISIONS, VERSIONS, WITHDRAWALS

_FROM_POOLS = """id IN (SELECT subject FROM events WHERE source = x'' AND type != 'cited' AND instr(data, '"via"'))"""


@dataclass
class Offer:
    memory: Memory
    kind: Literal["rule", "update", "withdrawn"]
    origin: str
    words: Json  # what the memory would say
    guard: Guard
    reason: str = ""  # why it was withdrawn
    events: list[str] = field(default_factory=list[str])
    competing: list[str] = field(default_factory=list[str])  # teammates' versions, which the answer replaces

    @property
    def sentence(self) -> str:
        name = self.memory.id
        take, decline = f"`adopt {name}`", f"`adopt {name} --decline`"
        return {
            "rule": f"A rule from {self.origin}. It is advice until {take} makes it a rule here.",
            "update": f"{self.origin} has another version. {take} takes it, and {decline} keeps ours.",
            "withdrawn": f"{self.origin} withdrew this rule: {self.reason}. "
            f"It holds here until `rule unpin {name}` lifts it; {decline} keeps it.",
        }[self.kind]

    def to_json(self) -> Json:
        fields = {"id": self.memory.id, "offer": self.kind, "origin": self.origin, "message": self.sentence}
        return fields | self.words | {"guard": vars(self.guard)}


def offers(memories: Memories) -> list[Offer]:
    with memories.reading():
        found = memories.where(f"state IN ('active', 'promoted') AND {_FROM_POOLS} ORDER BY created, id")
        return [offer for memory in found if (offer := offer_for(memories, memory))]


def offer_for(memories: Memories, memory: Memory) -> Offer | None:
    if not memory.recalled or memory.conflict or not (memory.shared or memory.advice):
        return None
    events = memories.events(memory.id)
    answered = {each for event in events if event.type == "answered" for each in _strings(event.data.get("events"))}
    # An edit made here to what a pool brought is hidden once git brings the tracked file, so it is offered too.
    arrival = next((copy.origin for copy in memories.copies(memory.id) if not copy.shared), "")
    edited_here = arrival.startswith("pool:")
    events = [each for each in events if each.shared or "via" in each.data or (edited_here and each.type == "edited")]
    waiting = [event for event in events if not event.shared and event.id not in answered]
    if not waiting:
        return None
    open_ids, origin = [event.id for event in waiting], str(waiting[0].data.get("via", arrival))

    def last_if_open(*types: str) -> Event | None:
        last = [event for event in events if event.type in types][-1:]
        return next((event for event in last if event.id in open_ids), None)

    decision, published = last_if_open(*DECISIONS), last_if_open("offered", "published")
    offer = Offer(memory, "update", origin, memory.words, memory.guard, events=open_ids)
    if memory.pinned and decision and decision.type in WITHDRAWALS:
        offer.kind, offer.reason = "withdrawn", decision.data.get("reason") or f"it was {decision.type}"
        return offer
    if memory.pinned and published and not published.data["rule"] and _was_a_rule(events):
        offer.kind, offer.reason = "withdrawn", "it was unpinned"
        return offer
    if memory.shared:
        versions = [event for event in events if event.type in VERSIONS]
        had = [memory.words, *(event.data["words"] for event in versions if event.shared)]
        newer = [tip for tip in heads(versions) if tip.id in open_ids and tip.data["words"] not in had]
        offer.words = newer[-1].data["words"] if newer else memory.words
        offer.competing = [tip.id for tip in newer if not tip.data.get("foreign")]
        offer.guard = Guard(**published.data["guard"]) if published and published.data["rule"] else memory.guard
    if memory.advice and published:
        offer.kind = "rule"
        return offer
    return offer if (offer.words, offer.guard) != (memory.words, memory.guard) else None


def adopt(memories: Memories, memory_id: str, actor: Actor, guard: Guard | None = None) -> Memory:
    """`guard` replaces the one that is offered: paths differ from one repository to the next."""
    require(actor, "adopt")
    with memories.changing(memory_id) as memory:
        if not (offer := offer_for(memories, memory)):
            if memory.advice:  # declined before
                return rules.promote(memories, memory.id, actor, guard)
            raise Refused(f"No pool offers anything for {memory.id}. `adopt` lists what is waiting.")
        if offer.kind == "withdrawn":
            raise Refused(offer.sentence)
        guard = rules.checked_guard(memories, guard or offer.guard)
        if memory.shared:
            saving.edit(memories, memory.id, actor, **offer.words, guard=guard)
        if offer.kind == "rule":
            rules.promote(memories, memory.id, actor, guard)
        return _answered(memories, offer, actor)


def decline(memories: Memories, memory_id: str, actor: Actor) -> Memory:
    """It is offered again only when its project changes it."""
    require(actor, "adopt")
    with memories.changing(memory_id) as memory:
        if not (offer := offer_for(memories, memory)):
            raise Refused(f"No pool offers anything for {memory.id}. `adopt` lists what is waiting.")
        return _answered(memories, offer, actor)


def _answered(memories: Memories, offer: Offer, actor: Actor) -> Memory:
    """For the whole team, if the memory is the team's."""
    memory = memories.get(offer.memory.id)
    if offer.competing and not memory.conflict:
        ours = [tip.id for tip in heads(version_events(memory, memories.events(memory.id)))]
        words = public_copy(memories, memory).words
        memories.record(memory.id, "edited", actor, True, words=words, parents=ours + offer.competing)
    memories.record(memory.id, "answered", actor, memory.shared, origin=offer.origin, events=offer.events)
    return memory


def _was_a_rule(events: list[Event]) -> bool:
    return any(event.type in ("offered", "published") and event.data.get("rule") for event in events)


def _strings(value: object) -> list[str]:
    return [each for each in cast(list[object], value) if isinstance(each, str)] if isinstance(value, list) else []
