"""Ties between memories and code, and whether they still hold."""

import json
from collections import defaultdict
from collections.abc import Iterable

from msgspec import Struct

from ...base.data import grouped
from ..errors import Failure
from .code import FOLLOWED, HELPER, Code, CodeView, Marked, is_node, marks_in_text
from .events import Event
from .fold import fold
from .model import Actor, Json, Memory
from .permissions import require
from .store import Memories
from .tables import ANCHORED, ANCHORED_SHARED

CHANGED = "the code changed since this was written"
GONE = "the code that this was written about is gone"
_SCANNER = Actor("check", "anchors")


class AnchorState(Struct, frozen=True):
    target: str  # where the code is now
    state: str  # current, changed or gone; unchecked where the graph was not at hand, or hides its code
    written: str  # as the memory names it
    change: str = ""  # what behaves differently, where the earlier code is at hand
    maybe: str = ""  # for code that is gone: what it was probably renamed to

    def to_json(self) -> Json:
        moved = {"was": self.written} if self.written != self.target else {}
        told = {name: value for name, value in (("change", self.change), ("maybe", self.maybe)) if value}
        return {"target": self.target, "state": self.state, **moved, **told}

    @property
    def detail(self) -> str:
        return self.change or (self.maybe and f"it may now be {self.maybe}")


def states(memories: Memories, memory: Memory) -> list[AnchorState]:
    """A project that cannot be scanned just now does not hide its memories."""
    with memories.reading():
        try:
            return _states(memories, memories.view, memory)
        except Failure:
            return _states(memories, CodeView(Code(memories.project.root)), memory)


def renewed(memories: Memories, memory: Memory, anchor: AnchorState) -> Json:
    """The anchor's mark, taken again from the code as it is. The new name that it offered is accepted."""
    view, target = memories.view, anchor.maybe or anchor.target
    moved = {"now": target} if target != anchor.written else {}
    found = {"found": "yes"} if anchor.written not in memory.anchors else {}
    return {**(view.mark(target) or {}), **view.details(target), **moved, **found}


def warning(found: list[AnchorState]) -> str | None:
    """Of the anchor that has the most to say."""
    outdated = [each for each in found if each.state in ("changed", "gone")]
    if not outdated:
        return None
    first = min(outdated, key=lambda each: (each.state != "changed", not each.detail))
    name = f"in `{first.target.partition(':')[2]}`, " if first.change and found[1:] else ""
    return (CHANGED if first.state == "changed" else GONE) + (first.detail and f": {name}{first.detail}")


def places(memories: Memories, memory: Memory) -> list[tuple[str, bool]]:
    """Where each anchor's code is, or last was, and whether it is gone. No code is followed."""
    with memories.reading():
        try:
            return _places(memories.view, memory)
        except Failure:
            return _places(CodeView(Code(memories.project.root)), memory)


def about(memories: Memories, target: str) -> list[Memory]:
    """What is recalled about a node or a file. An entry point has what was said of the helpers that it runs."""
    with memories.reading():
        if not memories.column("SELECT 1 FROM keys WHERE key = ? LIMIT 1", ANCHORED):
            return []
        view = memories.view
        node = view.snapshot.node(target) if is_node(target) else None
        path = None if is_node(target) else target
        if node and node.kind in ("module", "doc", "script"):  # these stand for a whole file
            path = node.path
        wanted = {node.id if node else target}
        if node and node.kind == "function":
            wanted |= {HELPER + each.name for each in view.snapshot.routines if node.id in each.reached_by}
        marks = [view.mark(each) or {} for each in (*wanted, *filter(None, [path]))]
        keys = {*wanted, path, *(mark.get(name) for mark in marks for name in ("hash", "path"))}

        def is_about(memory: Memory) -> bool:
            now = [place for place, is_gone in places(memories, memory) if not (is_gone and node)]
            paths = [*now, *((view.mark(each) or {}).get("path") for each in now)]
            return bool(wanted.intersection(now)) or (path is not None and path in paths)

        if node and not path:  # of the anchors in its files, only one whose code is gone can have been renamed to it
            keys = keys - {mark.get("path") for mark in marks} | _lost_anchor_keys(memories, marks)
        found = [memory for memory in memories.keyed(f"@{key}" for key in keys if key) if memory.recalled]
        return sorted(filter(is_about, found), key=lambda memory: (memory.precedence, -memory.useful))


def _lost_anchor_keys(memories: Memories, near: list[Json]) -> set[str]:
    """Anchors that name no code now. Those last seen in other files than `near`'s are left out."""
    view, files = memories.view, json.dumps([f"@{mark['path']}" for mark in near if "path" in mark])
    names = memories.column("SELECT DISTINCT key FROM keys WHERE key GLOB '@*:*'")
    lost = json.dumps([key for key in names if not view.holds(key[1:])])
    among = "key IN (SELECT value FROM json_each(?))"
    query = f"SELECT DISTINCT key FROM keys WHERE {among} AND id IN (SELECT id FROM keys WHERE {among})"
    return {key[1:] for key in memories.column(query, lost, files)}


def by_file(memories: Memories) -> dict[str, list[Memory]]:
    """Recalled memories by the file or folder where their anchors were last seen. Needs no graph."""

    def paths(memory: Memory) -> Iterable[str]:
        last_seen = (
            memory.marks.get(name, {}).get("path", "" if is_node(name) else name) for name in memory.live_anchors
        )
        return dict.fromkeys(filter(None, last_seen))

    return grouped((path, memory) for memory in memories.keyed([ANCHORED]) if memory.recalled for path in paths(memory))


def shared_by_node(memories: Memories) -> dict[str, list[Memory]]:
    """For tracked notes, so it reads only what every clone has: shared files and shared events."""
    found: dict[str, list[Memory]] = defaultdict(list)
    with memories.reading():
        for each in memories.keyed([ANCHORED_SHARED]):
            memory = fold(memories.copies(each.id)[0], [event for event in memories.events(each.id) if event.shared])
            if memory and memory.recalled:
                targets = (place for place, is_gone in places(memories, memory) if not is_gone)
                for target in dict.fromkeys(targets):
                    found[target].append(memory)
    return dict(found)


def stale(memories: Memories) -> list[tuple[Memory, AnchorState]]:
    with memories.reading():
        anchored = [memory for memory in memories.keyed([ANCHORED]) if memory.recalled]
        found = ((each, state) for each in anchored for state in _states(memories, memories.view, each))
        return [(each, state) for each, state in found if state.state in ("changed", "gone")]


def end_gone(memories: Memories, actor: Actor) -> list[tuple[Memory, AnchorState]]:
    """The memories stay in recall: only their ties to code that no longer exists end."""
    require(actor, "edit")
    gone = [(memory, state) for memory, state in stale(memories) if state.state == "gone"]
    if gone:
        with memories.writing():
            for memory, state in gone:
                memories.record(memory.id, "anchor_ended", actor, memory.shared, target=state.written)
    return gone


def follow(memories: Memories) -> None:
    """Logs where anchored code was renamed to, before an edit hides that, and finds anchors in hand-written text."""
    with memories.reading():
        view = memories.view
        found: dict[str, Json] = {}
        searches, hand_edits = memories.events_of_type("anchored"), memories.events_of_type("observed")
        searched_at = {event.subject: event.lamport for event in searches if "text" in event.data}
        by_hand = {event.subject for event in hand_edits if event.lamport > searched_at.get(event.subject, 0)}
        anchored = {memory.id: memory for memory in memories.keyed([ANCHORED])}
        for memory_id in sorted(by_hand | anchored.keys()):
            if memory := anchored.get(memory_id) or memories.find(memory_id):
                marks = _moves(view, memory)
                if memory_id in by_hand:
                    named = marks_in_text(view, memory.text).items()
                    known = {*memory.anchors, *memory.marks, *memory.ended}
                    marks |= view.taken({name: {**mark, "found": "yes"} for name, mark in named if name not in known})
                    found[memory_id] = {"marks": marks, "text": True, "upkeep": True}
                elif marks:
                    found[memory_id] = {"marks": marks, "upkeep": True}
    if found:
        with memories.writing():
            events = [memories.new_event(each, "anchored", _SCANNER, **data) for each, data in found.items()]
            memories.commit(events=events)


def _moves(view: CodeView, memory: Memory) -> dict[str, Json]:
    marks: dict[str, Json] = {}
    for target in memory.live_anchors:
        was = memory.marks.get(target, {})
        place = _place(view, target, was) if view.has_graph else None
        if place and (now := view.mark(place)) is not None and (mark := _kept_up(view, target, place, was, now)) != was:
            marks[target] = mark
    return marks


def _kept_up(view: CodeView, target: str, place: str, was: Json, now: Json) -> Json:
    """The mark, with all that will help to find its code later. What it says of that code's behaviour stays."""
    mark = {**(was or now), **{name: now[name] for name in ("path", "twins") if name in now}}
    mark |= {"now": place} if place != was.get("now", target) else {}
    if is_node(place) and now.get("hash") != mark.get("seen", mark.get("hash")) and "hash" in now:
        mark["seen"] = now["hash"]
    if place.startswith(FOLLOWED) and "does" not in mark and not _is_edited(mark, now):
        mark |= view.details(place)
    if not is_node(place) and "hash" not in now and view.folders.is_outdated(place, mark):
        mark |= view.details(place)
    return mark


def _place(view: CodeView, target: str, was: Json) -> str | None:
    place = view.locate(target, was)
    if place is None and not was and len(meanings := view.meanings(target)) == 1:  # a bare name, written by hand
        return meanings[0]
    return place


def _places(view: CodeView, memory: Memory) -> list[tuple[str, bool]]:
    def place_of(target: str, was: Json) -> tuple[str, bool]:
        place = _place(view, target, was) if view.has_graph else was.get("now", target)
        return place or was.get("now", target), place is None

    return [place_of(target, memory.marks.get(target, {})) for target in memory.live_anchors]


def _states(memories: Memories, view: CodeView, memory: Memory) -> list[AnchorState]:
    return [_state(memories, view, memory, target) for target in memory.live_anchors]


def _state(memories: Memories, view: CodeView, memory: Memory, target: str) -> AnchorState:
    was = memory.marks.get(target, {})
    last = was.get("now", target)
    if not view.has_graph:
        return AnchorState(last, "unchecked", target)
    place = _place(view, target, was)
    marked = Marked(tuple(dict.fromkeys([last, target])), was, lambda: _marking(memories, memory, target))
    if place is None:
        if view.may_hide(was):
            return AnchorState(last, "unchecked", target)
        if any(each.is_unparsed and each.path == was.get("path") for each in view.snapshot.problems):
            return AnchorState(last, "changed", target, change=f"{was['path']} does not parse or is absent")
        marked = marked._replace(candidates=view.candidates(last, was) if "hash" in was else [])
        verdict = view.judge.verdict(marked, None) if marked.candidates and view.judge else None
        if marked.candidates and view.judge and not verdict:
            view.undecided.add(memory.id)
        return AnchorState(last, "gone", target, maybe=verdict.detail if verdict else "")
    is_edited = _is_edited(was, view.mark(place) or {})
    if "does" not in was or not place.startswith(FOLLOWED):
        return AnchorState(place, "changed" if is_edited else "current", target)
    if view.judge and (verdict := view.judge.verdict(marked, place)):
        return AnchorState(place, verdict.state, target, verdict.detail)
    view.undecided.add(memory.id)
    return AnchorState(place, "changed" if is_edited else "unchecked", target)


def _is_edited(was: Json, now: Json) -> bool:
    return any(was[name] != now[name] for name in ("hash", "reach") if name in was and name in now)


def _marking(memories: Memories, memory: Memory, target: str) -> Event | None:
    """The first event that has what the mark says of the code."""
    was = memory.marks[target]
    marks = ((event, event.data.get("marks", {}).get(target, {})) for event in memories.events(memory.id))
    return next((event for event, mark in marks if all(mark.get(n) == was.get(n) for n in ("hash", "does"))), None)
