"""Versions that compete after a merge: in events, between conflict markers, and between two files of one memory."""

from ...base.data import distinct, reached
from .events import Event
from .model import WORDS, Guard, Json, Memory
from .withheld import is_live_version


def heads(versions: list[Event]) -> list[Event]:
    """The versions that no edit has replaced. More than one means that edits were concurrent."""
    replaced = {parent for event in versions for parent in event.data.get("parents", ())}
    return [event for event in versions if event.id not in replaced and event.type != "observed"]


def latest(versions: list[Event]) -> list[Json]:
    """The words of the heads. One that only repeats what another line of edits went through does not compete."""
    tips = [tip for tip in heads(versions) if is_live_version(tip)]
    if len(tips) > 1:
        by_id = {event.id: event for event in versions if event.type != "observed"}
        tips = [tip for tip in tips if not _is_overtaken(tip, tips, by_id)] or tips
    return distinct([tip.data["words"] for tip in tips])


def competing(memory: Memory, duplicates: list[Memory], versions: list[Event]) -> list[Json]:
    """`duplicates` are the other files with its id in its store: a rule's text is in memories/ too."""
    if len(versions) < 2 and not (duplicates or memory.conflict):
        return []
    newest = latest(versions)
    marked = [side for copy in (memory, *duplicates) for side in copy.conflict]
    # Words that are none of the competing versions were merged by someone, which settles it.
    edited = newest if len(newest) > 1 and (marked or memory.words in newest) else []
    recorded = [event.data[name] for event in versions for name in ("words", "replaced") if name in event.data]
    for duplicate in (each for each in duplicates if not each.unmerged):
        if memory.words in recorded:
            is_new = duplicate.words in newest or duplicate.words not in recorded
        else:  # an edit by hand outdates a rule's text in memories/, but not a file beside it
            is_new = duplicate.pinned == memory.pinned
        if (is_new and duplicate.words != memory.words) or (duplicate.pinned and duplicate.guard != memory.guard):
            marked += sides([memory, duplicate] if duplicate.pinned else [memory], duplicate.words)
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
    parts = {name: distinct([each for guard in guards for each in getattr(guard, name)]) for name in vars(Guard())}
    if not all(guard.applies_to for guard in guards):  # one of them applies everywhere
        parts["applies_to"] = []
    return Guard(**parts)


def _is_overtaken(tip: Event, tips: list[Event], by_id: dict[str, Event]) -> bool:
    """Whether another line of edits had these words, and went on from them."""
    own = {*ancestors(tip, by_id), *(each.id for each in tips)}
    return any(event.data["words"] == tip.data["words"] for event in by_id.values() if event.id not in own)


def ancestors(version: Event, by_id: dict[str, Event]) -> list[str]:
    """The ids of the versions that it replaces, directly or not, nearest first."""
    return list(reached([version.id], lambda each: by_id[each].data.get("parents") if each in by_id else None))
