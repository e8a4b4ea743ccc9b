"""What was believed at an earlier time, and the versions that a memory went through."""

import json
from collections.abc import Callable
from dataclasses import replace
from datetime import UTC, datetime, time

from ...base.dates import iso, parse_date
from ..errors import Misuse, NotFound
from .events import WORD_EVENTS, Event
from .fold import fold
from .markdown import split_tags
from .model import Json, Memory
from .store import Memories


def moment(text: str, of_day: time = time.max) -> str:
    """A date means its end, unless told otherwise. With no zone, times are UTC."""
    try:
        when = parse_date(text)
    except ValueError as error:
        raise Misuse(f"{error}.") from error
    return iso(when if isinstance(when, datetime) else datetime.combine(when, of_day, UTC))


def selection(tag: str | None, since: str | None, until: str | None) -> Callable[[Memory], bool] | None:
    """A test of a memory's tags and of when it was written. Both dates count in full. None if nothing is asked."""
    first, last = since and moment(since, time.min), until and moment(until)
    tags = {each.casefold() for each in split_tags([tag or ""])}

    def holds(memory: Memory) -> bool:
        when = memory.created  # by hand, it may be a date alone
        is_in_time = (not first or "" < first[: len(when)] <= when) and (not last or "" < when <= last)
        return is_in_time and tags <= {each.casefold() for each in memory.tags}

    return holds if tags or first or last else None


def one(memories: Memories, memory_id: str, when: str) -> Memory:
    with memories.reading():
        now = memories.get(memory_id)
        if then := _as_of(now, memories.events(now.id), moment(when)):
            return then
    raise NotFound(f"{now.id} was not written until {now.created[:19]}.", id=now.id)


def everything(memories: Memories, when: str, among: list[str] | None = None) -> list[Memory]:
    """The newest first. Only what has changed since is folded again, so the rest keep today's citations.

    `among` limits those that have not changed.
    """
    until = moment(when)
    later = "SELECT subject FROM events WHERE type != 'cited' AND type != 'anchored' AND at > ?2"
    chosen = "1" if among is None else "id IN (SELECT value FROM json_each(?1))"
    existed, values = "created != '' AND created <= ?2", (json.dumps(among), until)
    with memories.reading():
        same = memories.where(f"{chosen} AND {existed} AND id NOT IN ({later})", *values)
        altered = memories.where(f"id IN ({later}) AND {existed}", *values)
        found = [*same, *filter(None, (_as_of(now, memories.events(now.id), until) for now in altered))]
    return sorted(found, key=lambda memory: (memory.created, memory.id), reverse=True)


def history(memories: Memories, memory: Memory) -> list[Json]:
    """Every event but good citations and anchor upkeep, oldest first, with the words of each version."""
    shown = ("words", "replaced", "reason", "evidence", "verdict", "note", "target", "rule", "pool", "supersedes")
    shown += ("resembles", "other")
    return [
        {"type": event.type, "at": event.at, "by": event.by}
        | {name: event.data[name] for name in shown if name in event.data}
        for event in memories.events(memory.id)
        if event.type != "anchored" and event.data.get("verdict") != "useful"
    ]


def _as_of(now: Memory, events: list[Event], until: str) -> Memory | None:
    before = [event for event in events if event.at <= until]
    versions = [event for event in before if event.type in WORD_EVENTS]
    if not versions and not (now.created and now.created <= until):
        return None
    first = next((event for event in events if event.type in WORD_EVENTS), None)
    words = versions[-1].data["words"] if versions else first.data["words"] if first else now.words
    pins = [event.type == "promoted" for event in before if event.type in ("promoted", "unpinned")]
    pinned = pins[-1] if pins else now.pinned and all(event.type != "promoted" for event in events)
    marked = [event for event in versions if event.type != "observed"]
    anchors = list(marked[-1].data.get("marks", ())) if marked and words != now.words else now.anchors
    stored = Memory(**words, id=now.id, author=now.author, created=now.created, origin=now.origin, guard=now.guard)
    return fold(replace(stored, anchors=anchors, path=now.path, shared=now.shared, pinned=pinned), before)
