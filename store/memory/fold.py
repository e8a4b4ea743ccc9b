"""A memory's state: its file, and a fold over its events. The same set of events gives the same state anywhere."""

from collections.abc import Sequence

from . import conflicts
from .events import WORD_EVENTS, Event
from .model import Guard, Json, Memory, digest


def fold(stored: Memory, events: list[Event], other_copies: Sequence[Memory] = ()) -> Memory | None:
    """`stored` is what the file says, and `events` are in Lamport order. None once the memory is erased."""
    memory = stored.but(marks={}, ended=[], published=[], apart_from={})
    for event in events:
        data = event.data
        if memory.everywhere and event.type == "edited":  # no file says which anchors the edit dropped
            memory.marks = {}
        if marks := data.get("marks"):
            marks = _upkeep(memory, marks) if data.get("upkeep") else marks
            memory.marks |= marks
            memory.ended = [target for target in memory.ended if target not in marks]
        if event.type in ("confirmed", "promoted", "edited") and "via" not in data:  # a person here has read it
            memory.waiting = ""
        match event.type:
            case "cited":
                _apply_citation(memory, event)
            case "saved" if "supersedes" in data:
                memory.supersedes = str(data["supersedes"])
            case "held" | "released":
                memory.waiting = str(data.get("resembles", ""))
            case "reconciled":
                memory.apart_from[str(data.get("other"))] = str(data.get("texts"))
            case "confirmed" | "unconfirmed":
                memory.confirmed = event.type == "confirmed"
            case "retired" | "reaffirmed" | "forgotten" | "restored":
                _apply_decision(memory, event)
            case "offered":
                memory.advice = data.get("rule") is True and not memory.pinned
            case "published":
                memory.published = sorted({*memory.published, str(data.get("pool", ""))})
            case "anchor_ended":
                memory.ended.append(str(data.get("target")))
            case "erased" if digest(memory.words) in str(data.get("digests")):
                return None
            case _:
                pass
    # An anchor that was taken out of the file is no longer one, unless it was found in hand-written text.
    if not memory.everywhere:  # its file names none
        memory.marks = {name: mark for name, mark in memory.marks.items() if name in memory.anchors or "found" in mark}
    memory.state = "forgotten" if memory.tombstone else "retired" if memory.retirement else "active"
    if memory.pinned and memory.state == "active":
        memory.state = "promoted"
    _apply_versions(memory, events, [copy for copy in other_copies if copy.shared == memory.shared])
    return memory


def version_events(memory: Memory, events: list[Event]) -> list[Event]:
    """The events that made its versions. For a shared memory, only those that every clone has."""
    return [event for event in events if event.type in WORD_EVENTS and event.shared == memory.shared]


def _apply_versions(memory: Memory, events: list[Event], duplicates: list[Memory]) -> None:
    versions = version_events(memory, events)
    if not memory.shared:  # the log also notes what was seen of the shared copy
        versions = [event for event in versions if not event.data.get("tracked")]
    known = any(event.data["words"] == memory.words for event in versions)
    memory.version = len(versions) if known else len(versions) + 1
    times = [event.at for event in events if event.type in WORD_EVENTS]
    memory.created = memory.created or min(times, default="")
    memory.updated = versions[-1].at if versions and known else max(times, default=memory.created)
    memory.conflict = conflicts.competing(memory, duplicates, versions)
    if guards := [Guard(**side["guard"]) for side in memory.conflict if "guard" in side]:
        memory.guard = conflicts.strictest(guards)


def _apply_decision(memory: Memory, event: Event) -> None:
    """A rule is lifted in the vault, never through a pool; and another project never overrules this one."""
    name = "retirement" if event.type in ("retired", "reaffirmed") else "tombstone"
    current: Json | None = getattr(memory, name)
    supersedes_for_me = "successor" in event.data and "via" not in event.data
    if memory.pinned and not event.shared and not supersedes_for_me:
        return
    if event.data.get("foreign") and current and "via" not in current:
        return
    setattr(memory, name, _decision(event) if event.type in ("retired", "forgotten") else None)


def _apply_citation(memory: Memory, event: Event) -> None:
    verdict = event.data.get("verdict")
    if verdict == "useful":
        memory.useful += 1
        memory.streak += 1
        memory.last_used = max(memory.last_used, event.at)
    elif verdict in ("unhelpful", "untrue"):
        setattr(memory, verdict, getattr(memory, verdict) + 1)
        memory.streak = 0


def _decision(event: Event) -> Json:
    why = {name: str(event.data.get(name, "")) for name in ("reason", "evidence")}
    successor = {"superseded_by": str(event.data["successor"])} if "successor" in event.data else {}
    via = {"via": str(event.data["via"])} if "via" in event.data else {}
    return {**why, **via, "by": event.by, "at": event.at, **successor}


def _upkeep(memory: Memory, marks: dict[str, Json]) -> dict[str, Json]:
    """A scan's notes on a mark must not undo the newer mark of a teammate whose counter was lower."""

    def is_of(held: Json, mark: Json) -> bool:
        return all(held[name] == mark.get(name) for name in ("hash", "reach", "does") if name in held)

    return {target: mark for target, mark in marks.items() if is_of(memory.marks.get(target, {}), mark)}
