"""Versions that compete after a merge: in events, between conflict markers, and between two files of one memory."""

from typing import TypeVar

from .events import Event
from .model import WORDS, Guard, Json, Memory
from .withheld import stands

T = TypeVar("T")


def heads(versions: list[Event]) -> list[Event]:
    """The versions that no edit has replaced. More than one means that edits were concurrent."""
    replaced = {parent for event in versions for parent in event.data.get("parents", ())}
    return [event for event in versions if event.id not in replaced and event.type != "observed"]


def latest(versions: list[Event]) -> list[Json]:
    """The words of the heads. One that only repeats what another line of edits went through does not compete."""
    tips = [tip for tip in heads(versions) if stands(tip)]
    if len(tips) > 1:
        by_id = {event.id: event for event in versions if event.type != "observed"}
        tips = [tip for tip in tips if not _is_overtaken(tip, tips, by_id)] or tips
    return distinct([tip.data["words"] for tip in tips])


def competing(memory: Memory, twins: list[Memory], versions: list[Event]) -> list[Json]:
    """`twins` are the other files with its id in its store: a rule's text is in memories/ too."""
    newest = latest(versions)
    marked = [side for copy in (memory, *twins) for side in copy.conflict]
    # Words that are none of the competing versions were merged by someone, which settles it.
    edited = newest if len(newest) > 1 and (marked or memory.words in newest) else []
    told = [event.data[name] for event in versions for name in ("words", "replaced") if name in event.data]
    for twin in (each for each in twins if not each.unmerged):
        if memory.words in told:
            is_news = twin.words in newest or twin.words not in told
        else:  # an edit by hand outdates a rule's text in memories/, but not a file beside it
            is_news = twin.pinned == memory.pinned
        if (is_news and twin.words != memory.words) or (twin.pinned and twin.guard != memory.guard):
            marked += sides([memory, twin] if twin.pinned else [memory], twin.words)
    return distinct([each for each in edited if each not in map(words_of, marked)] + marked)


def sides(copies: list[Memory], *others: Json) -> list[Json]:
    """Each one's words, with its guard where guards differ."""
    differ = any(copy.guard != copies[0].guard for copy in copies)
    found = [copy.words | ({"guard": vars(copy.guard)} if differ else {}) for copy in copies]
    return distinct(found + [words for words in others if words not in map(words_of, found)])


def words_of(side: Json) -> Json:
    return {name: side[name] for name in WORDS}


def strictest(guards: list[Guard]) -> Guard:
    """Until a person settles it, a rule blocks what any of its versions does."""
    joined = Guard(
        **{name: distinct([each for one in guards for each in getattr(one, name)]) for name in vars(Guard())}
    )
    joined.applies_to = joined.applies_to if all(one.applies_to for one in guards) else []
    return joined


def distinct(values: list[T]) -> list[T]:
    return [value for at, value in enumerate(values) if value not in values[:at]]


def _is_overtaken(tip: Event, tips: list[Event], by_id: dict[str, Event]) -> bool:
    own, waiting = {tip.id}, [tip]
    while waiting:
        parents = {each for each in waiting.pop().data.get("parents", ()) if each in by_id} - own
        own |= parents
        waiting += map(by_id.__getitem__, parents)
    own.update(each.id for each in tips)
    return any(event.data["words"] == tip.data["words"] for event in by_id.values() if event.id not in own)
