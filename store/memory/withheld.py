"""Keeps uncommitted words out of shared event files, so that words which are taken back never reach git.

The event's file holds a placeholder, and a copy of the event in the personal log holds the words.
"""

from collections.abc import Callable, Collection
from dataclasses import replace

from .events import WORD_EVENTS, Event
from .model import Json, MemoryFields, digest

PARTS = ("words", "replaced", "reason", "evidence", "rule")
_NOT_KEPT = "These words are in the memory's file, or in git, or were never committed."
_PLACEHOLDER = MemoryFields("Not kept here", _NOT_KEPT).words


def withheld_parts(event: Event) -> list[str]:
    named = str(event.data.get("withheld", "")).split()
    return [name for name in PARTS if name in named]


def withhold(event: Event, parts: Collection[str], *, in_file: bool = False) -> Event:
    """The event as its tracked file holds it. With `in_file`, a digest finds the words in the memory's file."""
    data = {name: value for name, value in event.data.items() if name not in parts}
    data["withheld"] = " ".join(sorted({*withheld_parts(event), *parts}))
    if "words" in parts:
        data.pop("digest", None)
        data["words"] = _PLACEHOLDER
        if in_file:
            data["digest"] = digest(event.data["words"])
    return replace(event, data=data)


def has_words(event: Event) -> bool:
    return event.data.get("words", _PLACEHOLDER) != _PLACEHOLDER


def is_live_version(event: Event) -> bool:
    """Whether a version can compete, or go to a pool: its words are known here, and were not taken back."""
    return has_words(event) and ("digest" in event.data or "words" not in withheld_parts(event))


def personal_copy(event: Event) -> Event:
    """The withheld parts, as an event for the personal log. On a branch that lacks `event`, it has no effect."""
    data = {name: event.data[name] for name in PARTS if name in event.data} | {"of": event.id, "tracked": True}
    kind = "observed" if event.type in WORD_EVENTS else "withheld"
    return replace(event, id=f"{event.id[:70]}-kept", type=kind, data=data, shared=False)


def first_version(event: Event) -> list[Event]:
    """What to record for `event`. Its words are in one tracked file only, so an edit by hand leaves none behind."""
    return [personal_copy(event), withhold(event, ["words"], in_file=True)] if event.shared else [event]


def with_withheld_parts(events: list[Event], in_files: Callable[[str], list[Json]]) -> list[Event]:
    """Each with what it withholds, as far as this clone knows it. `in_files` gives the words of a memory's files."""
    partial = {event.id: event for event in events if event.shared and withheld_parts(event)}
    if not partial:
        return events
    whole: list[Event] = []
    for event in events:
        if not event.shared and (owner := partial.get(str(event.data.get("of")))):
            owner.data |= {name: event.data[name] for name in PARTS if name in event.data}
        else:
            whole.append(event)
    for event in (each for each in partial.values() if "digest" in each.data and not has_words(each)):
        logged = [each.data[name] for each in events for name in ("words", "replaced") if name in each.data]
        known = {digest(words): words for words in (*logged, *in_files(event.subject))}
        if words := known.get(str(event.data["digest"])):
            event.data["words"], event.words_from_file = words, words not in logged
    return whole
