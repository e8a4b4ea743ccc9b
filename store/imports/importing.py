"""From drafts into the personal store. An `imported` event ties each memory to its place, so twice is harmless."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal, NamedTuple

from ...base.data import without_empty
from ..errors import Misuse, Refused
from ..memory import saving
from ..memory.code import marks_in_text
from ..memory.conflicts import heads
from ..memory.events import Event
from ..memory.fold import version_events
from ..memory.markdown import render
from ..memory.model import Actor, Json, Memory, MemoryFields, digest, new_id
from ..memory.permissions import require
from ..memory.similarity import Relation, fingerprint, relation
from ..memory.store import Memories
from ..memory.validation import checked
from ..scrub import scrub
from .drafts import Draft
from .sources import Source

_AUTHOR = "import"  # whoever runs it did not write the text

Status = Literal["new", "updated", "unchanged", "duplicate", "refused", "gone"]


class Item(NamedTuple):
    status: Status
    title: str
    source: str
    id: str = ""
    kind: str = ""
    created: str = ""
    anchors: Sequence[str] = ()
    note: str = ""


class Imported(NamedTuple):
    items: list[Item]
    scrubbed: Counter[str]


def import_sources(memories: Memories, sources: list[Source], actor: Actor, dry_run: bool = False) -> Imported:
    require(actor, "import")
    with memories.reading(sweep=True):
        plan = _Plan(memories, actor)
        drafts = [(source, draft) for source in sources for draft in source.drafts]
        ready = [plan.prepare(*each) for each in memories.counted("Reading", drafts)]  # before the lock: it may scan
    with memories.reading() if dry_run or not drafts else memories.writing():
        plan.decide([each for each in ready if each], sources)
        # A new file comes after its events, so that a superseded record is never recalled.
        for files, events in ((plan.changed, plan.events), (plan.added, list[Event]())):
            if (files or events) and not dry_run:
                memories.commit(files, events)
    items = [each._replace(id="") if dry_run and each.status == "new" else each for each in plan.items]
    return Imported(items, plan.scrubbed)


class _Ready(NamedTuple):
    source: Source
    draft: Draft
    entry: MemoryFields  # as it may be stored
    marks: dict[str, Json]
    scrubbed: Counter[str]


class _Plan:
    def __init__(self, memories: Memories, actor: Actor) -> None:
        self._memories, self._actor = memories, actor
        self.items: list[Item] = []
        self.scrubbed = Counter[str]()
        self.events: list[Event] = []
        self.changed: dict[Path, str | None] = {}
        self.added: dict[Path, str | None] = {}
        self._planned: dict[int, list[MemoryFields]] = {}  # by fingerprint
        self._met: set[str] = set()  # the memories that a draft still stands for

    def prepare(self, source: Source, draft: Draft) -> _Ready | None:
        try:
            entry, scrubbed = checked(replace(draft.entry, author=_AUTHOR))
        except (Misuse, Refused) as error:
            title = " ".join(scrub(draft.entry.title).text.split())[:80]
            self.items.append(Item("refused", title, source.name, note=str(error)))
            return None
        view = self._memories.view
        marks = {target: mark for target in entry.anchors if (mark := view.mark(target))}
        marks |= marks_in_text(view, entry.text) if view.has_graph else {}
        return _Ready(source, draft, replace(entry, anchors=[*marks]), view.taken(marks), scrubbed)

    def decide(self, ready: list[_Ready], sources: list[Source]) -> None:
        memories = self._memories
        last = {event.subject: event for event in memories.events_of_type("imported")}
        known = {memory.id: memory for memory in memories.with_ids(last)}
        earlier = sorted((event for event in last.values() if event.subject in known), key=lambda event: event.at)
        by_words = {str(each.data.get("digest")): known[each.subject] for each in earlier}
        by_place = {(str(each.data.get("source")), str(each.data.get("part"))): each for each in earlier}
        erased = str([event.data.get("digests") for event in memories.events_of_type("erased")])
        self._met = {by_words[words].id for each in ready if (words := digest(each.entry.words)) in by_words}
        for each in memories.counted("Importing", ready):
            before = by_place.get((each.source.key, each.draft.part))
            if memory := by_words.get(digest(each.entry.words)):
                self._report("unchanged", each, memory.id)
            elif digest(each.entry.words) in erased:
                self._report("refused", each, note="It was erased.")
            elif before and before.subject not in self._met:
                self._take(each, known[before.subject], str(before.data.get("digest")))
            else:
                self._take(each)
        whole = {source.key: source for source in sources if not source.problems}
        for event in earlier:
            memory, source = known[event.subject], whole.get(str(event.data.get("source")))
            if source and memory.recalled and memory.id not in self._met:
                note = f"The file no longer says this. If it does not hold, `retire {memory.id}`."
                self.items.append(Item("gone", memory.title, source.name, memory.id, note=note))

    def _take(self, ready: _Ready, old: Memory | None = None, imported: str = "") -> None:
        """`old` came from the same place. It is rewritten only if nobody has touched it since."""
        is_untouched = old and digest(old.words) == imported and not (old.shared or old.confirmed or old.everywhere)
        is_updated = old and is_untouched and not old.conflict and (old.recalled or ready.draft.ended)
        entry = replace(ready.entry, id=old.id if old and is_updated else new_id("nod"))
        try:
            saving.refuse_if_forgotten(self._memories, entry)
        except Refused as refusal:
            return self._report("refused", ready, note=str(refusal))
        if not is_updated and (same := saving.duplicate_of(self._memories, entry) or self._planned_twin(entry)):
            self._met.add(same.id)
            return self._report("duplicate", ready, same.id)
        self._planned.setdefault(fingerprint(entry), []).append(entry)
        self.scrubbed += ready.scrubbed
        data: Json = {"words": entry.words, "marks": ready.marks, "scrubbed": ready.scrubbed}
        if old and is_updated:
            parents = [event.id for event in heads(version_events(old, self._memories.events(old.id)))]
            anchors = [*dict.fromkeys((*old.live_anchors, *entry.anchors))]
            self._record(entry, "edited", **data, replaced=old.words, parents=parents)
            self.changed[Path(old.path)] = render(replace(entry, created=old.created, extra=old.extra, anchors=anchors))
            self._met.add(old.id)
        else:
            self._record(entry, "saved", **data, supersedes=old and old.id)
            self.added[self._memories.places.vacant_file("personal", entry.id)] = render(entry)
        self._record(entry, "imported", source=ready.source.key, part=ready.draft.part, digest=digest(entry.words))
        return self._report("updated" if is_updated else "new", ready, entry.id, self._standing(ready, entry))

    def _standing(self, ready: _Ready, entry: MemoryFields) -> str:
        """Keeps it out of recall where it must be, and says why."""
        if status := ready.draft.ended:
            self._record(entry, "retired", reason=f"its record says: {status}")
            return f"Retired, as its status is: {status}"
        for event in (held := saving.hold_if_near_forgotten(self._memories, entry, self._actor)):
            self._record(entry, event.type, **event.data)
        return "It resembles a forgotten memory, so it waits for `settle`." if held else ""

    def _planned_twin(self, entry: MemoryFields) -> MemoryFields | None:
        alike = self._planned.get(fingerprint(entry), ())
        return next((other for other in alike if relation(entry, other) is Relation.SAME), None)

    def _record(self, entry: MemoryFields, event_type: str, **data: Any) -> None:
        event = self._memories.new_event(entry.id, event_type, self._actor, **without_empty(data))
        if self.events and self.events[-1].subject == entry.id:
            event.lamport = self.events[-1].lamport + 1
        self.events.append(event)

    def _report(self, status: Status, ready: _Ready, memory_id: str = "", note: str = "") -> None:
        entry = ready.entry
        self.items.append(
            Item(status, entry.title, ready.source.name, memory_id, entry.kind, entry.created, entry.anchors, note)
        )
