"""From a pool into the personal store. A pool never changes a tracked file: `adoption` offers that to a person."""

import os
from dataclasses import replace
from pathlib import Path

from msgspec import structs

from ..errors import Refused
from ..lineage.run import parse_run, render_run
from ..lineage.runs import Runs
from ..memory.conflicts import latest
from ..memory.events import Event
from ..memory.markdown import render
from ..memory.model import Json, Memory
from ..memory.saving import hold_if_near_forgotten, refuse_if_forgotten
from ..memory.similarity import fingerprint
from .contents import DuplicateIndex, PoolMemory, as_memory, in_order, says_the_same
from .event_filter import VERSIONS
from .exchange import Exchange, Transfer, transfer_kind


class Receiver:
    """Use inside `writing`. It looks at states, not at what is new, so it finishes what a killed sync began."""

    def __init__(self, exchange: Exchange) -> None:
        self._exchange, self._memories = exchange, exchange.memories
        self._events: list[Event] = []
        self._changed: dict[Path, str | None] = {}
        self._added: dict[Path, str | None] = {}
        self._arrivals = DuplicateIndex()

    def receive(self) -> None:
        exchange = self._exchange
        ours_first = sorted(exchange.contents.memories.values(), key=lambda each: each.namespace != exchange.namespace)
        for held in self._memories.counted("Reading the pool", ours_first):
            self._take(held)
        # A new file comes after its events, so that it is never recalled without its tombstone.
        for files, events in ((self._changed, self._events), (self._added, list[Event]())):
            if (files or events) and not exchange.dry_run:
                self._memories.commit(files, events)
        self._take_runs()

    def _take(self, held: PoolMemory) -> None:
        exchange, known = self._exchange, self._memories.events(held.id)
        origin, copies = exchange.pool.origin(held.namespace), self._memories.copies(held.id)
        if any(event.type == "erased" for event in known):
            return
        if replica := exchange.replica(held.id, held.namespace):
            self._update(held, replica)
        elif copies and copies[0].shared and (copies[0].origin == origin or exchange.is_published(held, known)):
            ids = {event.id for event in known}
            if new := [*exchange.contents.checked(held, lambda event: event.id not in ids)]:
                self._log(held, copies[0], new, tracked=True)
        elif copies or self._is_taken(held) or any(each.data.get("via", origin) != origin for each in known):
            if held.namespace != exchange.namespace:
                exchange.summary.held_back[held.id] = f"Not taken from {origin}: a memory here has its id."
        elif not any(event.shared or (event.type == "saved" and "via" not in event.data) for event in known):
            self._add_new(held, known)  # else it was written here, and its file was deleted

    def _add_new(self, held: PoolMemory, known: list[Event]) -> None:
        events = [*self._exchange.contents.checked(held)]
        if not (memory := self._as_memory(held, events)):
            return
        if why := self._reason_to_refuse(memory):
            self._exchange.summary.held_back[held.id] = f"Not taken from {memory.origin}: {why}"
            return
        self._arrivals.add(memory)
        self._added[self._home(held)] = render(memory)
        ids = {event.id for event in known}
        self._log(held, memory, [event for event in events if event.id not in ids], is_new=True)
        self._hold_if_near_forgotten(memory)

    def _hold_if_near_forgotten(self, memory: Memory) -> None:
        exchange = self._exchange
        for event in hold_if_near_forgotten(self._memories, memory, exchange.actor) if memory.recalled else ():
            self._events.append(event)
            exchange.summary.held_back[memory.id] = (
                f"Taken from {memory.origin}, but out of automatic recall: it resembles {event.data['resembles']}, "
                f"which was forgotten. If it is a correction, run `settle {memory.id}`."
            )

    def _reason_to_refuse(self, memory: Memory) -> str | None:
        here = (other for other in self._memories.keyed([fingerprint(memory)]) if says_the_same(memory, other))
        if duplicate := next(here, None) or self._arrivals.duplicate_of(memory):
            if duplicate.recalled:
                return f"{duplicate.id} says this already."
            return f"{duplicate.id} said this, and was {duplicate.state}."
        try:
            refuse_if_forgotten(self._memories, memory)
        except Refused as refusal:
            return f"{refusal.details['id']} said this, and was forgotten."
        return None

    def _update(self, held: PoolMemory, replica: Memory) -> None:
        logged = self._exchange.logged(held.id)
        ids = {event.id for event in logged}
        new = [*self._exchange.contents.checked(held, lambda each: each.id not in ids)]
        versions, arriving = ([event for event in events if event.type in VERSIONS] for events in (logged, new))
        # After a sync that stopped, the file may be ahead of its events or behind them. Other words are a person's.
        is_by_hand = all(event.data["words"] != replica.words for event in versions + arriving)
        if replica.unmerged or (not new and (is_by_hand or replica.words in latest(versions))):
            return
        if is_by_hand:
            by_hand = self._exchange.unrecorded_edit(replica, versions)
            self._events += by_hand
            versions += by_hand
        newest = latest(in_order(versions + arriving))
        updated = replica if replica.words in newest else replace(replica, **newest[-1])
        theirs = self._as_memory(held, logged + new) or replica
        if any(event.type == "published" for event in new):
            anchors = theirs.anchors if held.namespace == self._exchange.namespace else replica.anchors
            updated = replace(updated, guard=theirs.guard, anchors=anchors)
        if updated != replica:
            self._changed[Path(replica.path)] = render(updated)
        if updated.text != replica.text:
            self._hold_if_near_forgotten(updated)
        self._log(held, theirs, new)

    def _as_memory(self, held: PoolMemory, events: list[Event]) -> Memory | None:
        """Another project's anchors name code that is not here."""
        memory = as_memory(events, self._exchange.pool.origin(held.namespace))
        return replace(memory, anchors=[]) if memory and held.namespace != self._exchange.namespace else memory

    def _log(
        self, held: PoolMemory, memory: Memory, new: list[Event], *, is_new: bool = False, tracked: bool = False
    ) -> None:
        origin = self._exchange.pool.origin(held.namespace)
        tags: Json = {"via": origin} | ({"tracked": True} if tracked else {})
        if held.namespace != self._exchange.namespace:
            tags |= {"foreign": True, "marks": {}}
        for event in in_order(new):
            # `published` would say that this project published it.
            kind = "offered" if event.type == "published" else event.type
            self._events.append(replace(event, type=kind, data=event.data | tags))
        transfer = Transfer(held.id, memory.title, transfer_kind(memory, new, is_new), origin)
        self._exchange.summary.received.append(transfer)

    def _is_taken(self, held: PoolMemory) -> bool:
        """Its file name, which a memory with another id may have."""
        return self._home(held) in self._added or os.path.lexists(self._home(held))

    def _home(self, held: PoolMemory) -> Path:
        return self._memories.places.folders["personal"] / f"{held.id}.md"

    def _take_runs(self) -> None:
        exchange, runs = self._exchange, Runs(self._memories.project)
        for (namespace, run_id), (revision, path) in exchange.contents.runs.items():
            origin, here = exchange.pool.origin(namespace), runs.find(run_id)
            if here and (here.origin != origin or here.revision >= revision):  # a pool never rewrites a run made here
                continue
            try:
                run = parse_run(render_run(parse_run(exchange.contents.files[path])))
                if run.file_name != path[-1]:
                    raise ValueError("its ids are not those in its path")
            except ValueError as error:
                exchange.contents.problems[path] = str(error)
                continue
            run = structs.replace(run, origin=origin, project="" if namespace == exchange.namespace else namespace)
            if exchange.dry_run or runs.save(run):
                exchange.summary.received.append(Transfer(run.id, run.title, "run", origin))
