"""New memories and new versions. Saving never overwrites; an edit names its memory and keeps what it replaces."""

from collections import Counter
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from msgspec import Struct, field

from ...base.data import without_empty
from ..errors import Failure, Misuse, Refused
from . import lifecycle, neighbours, summaries
from .code import given_marks, marks_in_text
from .conflicts import heads, words_of
from .events import Event
from .fold import version_events
from .markdown import render
from .model import Actor, Guard, Json, Memory, MemoryFields, new_id, timestamp
from .permissions import may, require
from .sharing import public_copy
from .similarity import Relation, fingerprint, relation, says_nothing_new
from .store import Memories
from .uncommitted import take_back
from .validation import checked
from .withheld import first_version


class Saved(Struct):
    id: str
    status: str  # saved or duplicate
    scrubbed: Counter[str] = field(default_factory=Counter[str])
    anchors: list[str] = field(default_factory=list[str])
    message: str = ""
    may_replace: list[Json] = field(default_factory=list[Json])
    restates: list[str] = field(default_factory=list[str])
    waiting: bool = False

    def to_json(self) -> Json:
        extra = {"anchors": self.anchors, "scrubbed": dict(self.scrubbed), "message": self.message}
        extra |= {"may_replace": self.may_replace, "restates": self.restates, "waiting": self.waiting or None}
        return {"id": self.id, "status": self.status, **without_empty(extra)}


def save(
    memories: Memories,
    draft: MemoryFields,
    actor: Actor,
    shared: bool = False,
    supersedes: str | None = None,
    anyway: bool = False,
) -> Saved:
    """`anyway` keeps a duplicate. What a person had forgotten is refused even so.

    A person's `supersedes` retires that memory. An agent's only ranks the new one above it, and flags both.
    """
    require(actor, "share" if shared else "save")
    if draft.kind == summaries.KIND and not draft.extra:
        draft = replace(draft, extra=summaries.place(memories.project))
    entry, scrubbed = checked(replace(draft, author=draft.author or str(actor)))
    view = memories.view  # before the lock: it may have to scan
    marks = given_marks(view, entry.anchors)
    with suppress(Failure):  # a project that cannot be scanned costs the anchors in the text, never the memory
        marks |= marks_in_text(view, entry.text)
    marks = view.taken(marks)
    entry = replace(entry, id=new_id("nod"), anchors=list(marks), created=timestamp())
    if shared:
        entry = public_copy(memories, entry)
    with memories.writing():
        old = memories.get(supersedes) if supersedes else None
        retired = old if may(actor, "retire") else None
        if retired:
            lifecycle.require_retirable(retired)
        refuse_if_forgotten(memories, entry)
        if not anyway and (duplicate := duplicate_of(memories, entry, besides=retired.id if retired else "")):
            return Saved(duplicate.id, "duplicate", message=_already_there(duplicate, shared))
        path = memories.places.folders["shared" if shared else "personal"] / f"{entry.id}.md"
        data = {"words": entry.words, "marks": marks, "scrubbed": scrubbed, "supersedes": old and old.id}
        events = first_version(memories.new_event(entry.id, "saved", actor, shared, **without_empty(data)))
        if retired:  # a personal memory replaces a shared one for its owner alone
            why = {"reason": f"superseded by {entry.id}", "successor": entry.id}
            events.append(memories.new_event(retired.id, "retired", actor, retired.shared and shared, **why))
        if actor.source != "person":
            events += hold_if_near_forgotten(memories, entry, actor)
        memories.commit({path: render(entry)}, events)
        return _reply(memories, memories.get(entry.id), scrubbed, actor)


def _reply(memories: Memories, memory: Memory, scrubbed: Counter[str], actor: Actor) -> Saved:
    near = neighbours.of(memories, memory)
    saved = Saved(memory.id, "saved", scrubbed, memory.anchors, waiting=bool(memory.waiting))
    saved.may_replace = [{"id": each.id, "title": each.title} for each in near.rivals]
    saved.restates = [each.id for each in near.restatements]
    said = [f'It may replace {each.id} "{each.title}".' for each in near.rivals]
    if near.rivals and actor.source == "person":
        pair = f"settle {memory.id} {near.rivals[0].id}"
        said.append(f"`{pair}` retires the older one; add --both if both hold.")
    elif near.rivals:
        said.append("Both are recalled, with a warning, until a person settles it.")
    if near.restatements:
        said.append(f"It says much what {', '.join(saved.restates)} says, so recall shows them as one.")
    if memory.waiting:
        said.append(f"It resembles {memory.waiting}, which a person had forgotten, so it is out of automatic recall")
        said.append(f"until a person runs `stellar-memory settle {memory.id}`.")
    saved.message = " ".join(said)
    return saved


def duplicate_of(memories: Memories, entry: MemoryFields, besides: str = "") -> Memory | None:
    """The same episode in another run is not a duplicate: it is more evidence."""
    for other in memories.keyed([fingerprint(entry)]):
        other_run = entry.kind in ("episode", "session_summary") and entry.run != other.run
        candidate = other.id not in (entry.id, besides) and not other_run
        if candidate and (other := memories.find(other.id)) and relation(entry, other) is Relation.SAME:
            return other
    return None


def refuse_if_forgotten(memories: Memories, entry: MemoryFields) -> None:
    for other in neighbours.forgotten_near(memories, entry):
        if says_nothing_new(entry, other):
            reason = (other.tombstone or {}).get("reason") or "no reason was given"
            raise Refused(
                f"This says what {other.id} said, and a person had that forgotten: {reason}. "
                f"They can undo it with `stellar-memory restore {other.id}`.",
                cause="forgotten",
                id=other.id,
            )


def hold_if_near_forgotten(memories: Memories, entry: MemoryFields, actor: Actor) -> list[Event]:
    """It may correct the forgotten memory, or say it again in other words. Only a person can tell."""
    near = neighbours.forgotten_near(memories, entry)
    return [memories.new_event(entry.id, "held", actor, resembles=other.id) for other in near[:1]]


def edit(memories: Memories, memory_id: str, actor: Actor, **changes: Any) -> Memory:
    """Any of title, what, learned, kind, tags, task_type, anchors and guard. New words vouch for the code as it is."""
    require(actor, "edit")
    changes = {name: value for name, value in changes.items() if value is not None}
    if not changes:
        raise Misuse("Nothing to change. Give a new title, what, learned, kind, tags, task type or anchors.")
    with memories.changing(memory_id) as old:
        if old.conflict and "what" not in changes:
            raise Refused(f"{old.id} has competing versions. Settle it first: `edit {old.id} --keep N`, or --what.")
        new, scrubbed = checked(replace(old, **changes))
        if new.text != old.text:
            refuse_if_forgotten(memories, new)
        marks = _marks(memories, old, new, changes.get("anchors"))
        new.anchors = list(marks)
        if new.shared:
            new = public_copy(memories, new)
        untouched = (new.words, new.anchors, new.guard) == (old.words, old.anchors, old.guard) and not old.conflict
        if untouched and without_empty(marks) == old.marks:
            return old
        parents = [event.id for event in heads(version_events(old, memories.events(old.id)))]
        replaced = public_copy(memories, old).words if old.shared else old.words
        data = {
            "words": new.words,
            "replaced": replaced,
            "parents": parents,
            "marks": without_empty(marks),
            "scrubbed": scrubbed,
        }
        events = [  # a side that was written by hand is in no event yet
            memories.new_event(old.id, "observed", actor, words=words_of(side), tracked=old.shared)
            for side in old.conflict
        ]
        edited = memories.new_event(old.id, "edited", actor, old.shared, **without_empty(data))
        if events:  # it comes after them, or one of them could pass for the last version
            edited.lamport += 1
        paths = [Path(copy.path) for copy in memories.copies(old.id) if copy.shared == old.shared]
        memories.commit(dict.fromkeys(paths, render(new)), [*events, edited])
        take_back(memories, old.id)
        return memories.get(old.id)


def settle(memories: Memories, memory_id: str, actor: Actor, keep: int) -> Memory:
    """Keeps version `keep` of a conflict, counted from 1. The others stay in history."""
    with memories.changing(memory_id) as memory:
        if not memory.conflict:
            raise Refused(f"{memory.id} has no conflict to settle.")
        if not 1 <= keep <= len(memory.conflict):
            raise Misuse(f"Keep a version from 1 to {len(memory.conflict)}. `get {memory.id}` shows them.")
        side = memory.conflict[keep - 1]
        guard = Guard(**side["guard"]) if "guard" in side else None
        return edit(memories, memory.id, actor, **words_of(side), guard=guard)


def _marks(memories: Memories, old: Memory, new: Memory, names: list[str] | None) -> dict[str, Json]:
    view = memories.view
    if names is not None:
        return view.taken(given_marks(view, names))
    marks = {target: old.marks.get(target, {}) for target in old.live_anchors}
    if new.text == old.text or not view.has_graph:
        return marks
    places = {view.locate(target, mark) or target: mark for target, mark in marks.items()}
    there = {target: mark for target in places if (mark := view.mark(target))}
    return places | view.taken(there | marks_in_text(view, new.text))


def _already_there(duplicate: Memory, wanted_shared: bool) -> str:
    advice = f"Cite it, or change it with `edit {duplicate.id}`."
    if duplicate.retirement:
        advice = (
            f"It was retired: {duplicate.retirement['reason']}. A person can undo that with `reaffirm {duplicate.id}`."
        )
    elif duplicate.waiting:
        advice = f"It is out of automatic recall until a person runs `settle {duplicate.id}`."
    elif wanted_shared and not duplicate.shared:
        advice = f"It is personal: `share {duplicate.id}` shares it."
    return f'Not saved: {duplicate.id} "{duplicate.title}" already says this. {advice}'
