"""Ties between memories and code, and whether they still hold."""

import json
from collections import defaultdict
from collections.abc import Iterable

from msgspec import Struct

from ...base.data import grouped
from ..errors import Failure
from .code import HELPER, Code, CodeView, is_node, marks_in_text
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
    state: str  # current, changed or gone; unchecked where the graph was not at hand
    written: str  # as the memory names it

    def to_json(self) -> Json:
        moved = {"was": self.written} if self.written != self.target else {}
        return {"target": self.target, "state": self.state, **moved}


def states(memories: Memories, memory: Memory) -> list[AnchorState]:
    """A project that cannot be scanned just now does not hide its memories."""
    with memories.reading():
        try:
            return _states(memories.view, memory)
        except Failure:
            return _states(CodeView(Code(memories.project.root)), memory)


def renewed(memories: Memories, memory: Memory, anchor: AnchorState) -> Json:
    """The anchor's mark, taken again from the code as it is."""
    moved = {"now": anchor.target} if anchor.target != anchor.written else {}
    found = {"found": "yes"} if anchor.written not in memory.anchors else {}
    return {**(memories.view.mark(anchor.target) or {}), **moved, **found}


def warning(found: list[AnchorState]) -> str | None:
    seen = {each.state for each in found}
    return CHANGED if "changed" in seen else GONE if "gone" in seen else None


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
            now = [each.target for each in states(memories, memory) if each.state != "gone" or not node]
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
                targets = (state.target for state in states(memories, memory) if state.state != "gone")
                for target in dict.fromkeys(targets):
                    found[target].append(memory)
    return dict(found)


def stale(memories: Memories) -> list[tuple[Memory, AnchorState]]:
    with memories.reading():
        anchored = [memory for memory in memories.keyed([ANCHORED]) if memory.recalled]
        found = ((each, state) for each in anchored for state in _states(memories.view, each))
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
                    marks |= {target: {**mark, "found": "yes"} for target, mark in named if target not in known}
                    found[memory_id] = {"marks": marks, "text": True}
                elif marks:
                    found[memory_id] = {"marks": marks}
    if found:
        with memories.writing():
            events = [memories.new_event(each, "anchored", _SCANNER, **data) for each, data in found.items()]
            memories.commit(events=events)


def _moves(view: CodeView, memory: Memory) -> dict[str, Json]:
    marks: dict[str, Json] = {}
    for target in memory.live_anchors:
        was = memory.marks.get(target, {})
        state = _state(view, target, was)
        if state.state in ("current", "changed") and (now := view.mark(state.target)) is not None:
            moved = {"now": state.target} if state.target != was.get("now", target) else {}
            mark = {**(was or now), **moved, **({"path": now["path"]} if "path" in now else {})}
            if mark != was:
                marks[target] = mark
    return marks


def _states(view: CodeView, memory: Memory) -> list[AnchorState]:
    return [_state(view, target, memory.marks.get(target, {})) for target in memory.live_anchors]


def _state(view: CodeView, target: str, was: Json) -> AnchorState:
    if not view.has_graph:
        return AnchorState(was.get("now", target), "unchecked", target)
    place = view.locate(target, was)
    if place is None and not was and len(meanings := view.meanings(target)) == 1:  # a bare name, written by hand
        place = meanings[0]
    if place is None:
        return AnchorState(was.get("now", target), "gone", target)
    now = view.mark(place) or {}
    changed = any(was[name] != now[name] for name in ("hash", "reach") if name in was and name in now)
    return AnchorState(place, "changed" if changed else "current", target)
