"""From this project into its folder of a pool: what a person chose, and what has happened to it since."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from ...scanner.model import Run
from ..errors import Refused
from ..lineage.runs import Runs
from ..memory.conflicts import ancestors, heads
from ..memory.events import Event
from ..memory.model import Memory
from ..memory.sharing import require_settled
from ..memory.store import Memories
from ..memory.withheld import is_live_version
from .contents import DuplicateIndex, PoolMemory, as_memory, event_path
from .event_filter import DECISIONS, VERSIONS, description, sanitised
from .exchange import Exchange, Transfer, transfer_kind
from .pools import PoolPath
from .remote import MAX_FILE_BYTES


@dataclass
class Choice:
    memories: list[Memory] = field(default_factory=list[Memory])
    runs: list[Run] = field(default_factory=list[Run])


def choose(
    memories: Memories,
    namespace: str,
    ids: Sequence[str] = (),
    *,
    rules: bool = False,
    shared: bool = False,
    runs: bool = False,
) -> Choice:
    """What is named must be fit to publish. `rules`, `shared` and `runs` take all of that sort that is."""
    recorded = Runs(memories.project)
    choice = Choice(
        [memories.get(each) for each in ids if not each.startswith("run")],
        [recorded.get(each) for each in ids if each.startswith("run")],
    )
    for memory in choice.memories:
        _require_publishable(memory, namespace)
    if arrived := [run for run in choice.runs if run.origin]:
        raise Refused(f"{arrived[0].id} came from {arrived[0].origin}, and is not this clone's to publish.")
    for memory in memories.listed(shared=True) if rules or shared else ():
        fit = not memory.conflict and memory.kind != "session_summary" and not _is_foreign(memory, namespace)
        if fit and (shared or memory.pinned):
            choice.memories.append(memory)
    if runs:
        choice.runs += [run for run in recorded.all() if not run.origin]
    return choice


def _require_publishable(memory: Memory, namespace: str) -> None:
    if _is_foreign(memory, namespace):
        raise Refused(f"{memory.id} came from {memory.origin}, and only that project publishes it.")
    if memory.kind == "session_summary":
        raise Refused(f"{memory.id} is a session summary, which means nothing elsewhere. Save its lesson as a fact.")
    if not memory.shared:
        raise Refused(f"{memory.id} is personal. `stellar-memory share {memory.id}` shows it to you, and shares it.")
    if not memory.published:
        require_settled(memory)


def _is_foreign(memory: Memory, namespace: str) -> bool:
    return memory.origin.startswith("pool:") and not memory.origin.endswith(f"/{namespace}")


class Sender:
    """Use inside `writing`."""

    def __init__(self, exchange: Exchange, choice: Choice) -> None:
        self._exchange, self._memories, self._choice = exchange, exchange.memories, choice
        self._chosen = {memory.id for memory in choice.memories}
        self.files: dict[PoolPath, str | None] = {}
        self.to_record: list[Event] = []  # here, before the push: an event must never be in the pool alone
        self.sent: list[Transfer] = []

    def plan(self) -> None:
        exchange = self._exchange
        published = {
            event.subject for event in self._memories.events_of_type("published") if exchange.is_publication(event)
        }
        there = {subject for namespace, subject in exchange.contents.memories if namespace == exchange.namespace}
        for subject in self._memories.counted("Choosing what to send", sorted(self._chosen | published | there)):
            key = exchange.namespace, subject
            held = exchange.contents.memories.get(key) or PoolMemory(*key)
            try:
                if not held.is_erased:
                    self._plan_memory(held, subject in self._chosen or subject in published)
            except ValueError as error:
                exchange.summary.held_back[subject] = f"Not sent: {error}."
        runs = Runs(self._memories.project)
        for run in {run.id: run for run in self._choice.runs}.values():
            if exchange.contents.runs.get((exchange.namespace, run.id), (0,))[0] >= run.revision:
                continue
            if len(text := runs.public_text(run)) > MAX_FILE_BYTES:
                exchange.summary.held_back[run.id] = f"Not sent: it is over {MAX_FILE_BYTES // 1024} KiB."
                continue
            self.files["projects", exchange.namespace, "runs", run.file_name] = text
            self.sent.append(Transfer(run.id, run.title, "run"))

    def _plan_memory(self, held: PoolMemory, is_chosen: bool) -> None:
        exchange, memory, known = self._exchange, self._memories.find(held.id), self._memories.events(held.id)
        if memory is None:
            self._plan_erasure(held, known)
            return
        ours: list[Event] = []
        drafts: list[Event] = []
        if memory.shared and (is_chosen or exchange.is_published(held, known)):
            if _is_foreign(memory, exchange.namespace) or (not held.events and self._is_held_back(memory)):
                return
            shared = [event for event in known if event.shared]
            drafts += exchange.unrecorded_edit(memory, shared)
            if is_chosen:
                drafts += self._publication(memory, shared)
            shared += drafts
            ours += _tips(shared) + [each for each in shared if each.type in DECISIONS or exchange.is_publication(each)]
        if replica := exchange.replica(held.id, exchange.namespace):  # a teammate's, which git had not brought yet
            logged = exchange.logged(held.id)
            by_hand = [] if memory.shared or memory.conflict else exchange.unrecorded_edit(replica, logged)
            drafts += by_hand
            local = _tips(logged + by_hand) + [event for event in logged if event.type in DECISIONS]
            ours += [event for event in local if "via" not in event.data]
        there = held.event_ids
        new = [sanitised(event, self._memories.project.root) for event in ours if event.id not in there]
        self.to_record += drafts
        self.files |= {event_path(held.namespace, event): event.file_text() for event in new}
        if new:
            self.sent.append(Transfer(held.id, memory.title, transfer_kind(memory, new, not held.events)))

    def _is_held_back(self, memory: Memory) -> bool:
        """Whether a memory that the pool lacks is not to be sent: it is withdrawn, or the pool has a duplicate."""
        if not memory.recalled:
            return True
        if duplicate := self._in_pool.duplicate_of(memory):
            self._exchange.summary.held_back[memory.id] = (
                f"Not sent: {duplicate.id} from {duplicate.origin} says this already."
            )
            return True
        self._in_pool.add(replace(memory, origin=self._exchange.pool.origin(self._exchange.namespace)))
        return False

    def _plan_erasure(self, held: PoolMemory, known: list[Event]) -> None:
        """Its text leaves the pool's tip, and a tombstone takes its place."""
        if held.events and (erasures := [event for event in known if event.type == "erased" and event.shared]):
            last = max(event.lamport for event in (*held.events, *erasures))
            data = {"reason": "erased", "erased": True}
            tombstone = replace(erasures[-1], type="forgotten", lamport=last + 1, data=data)
            tombstone = sanitised(tombstone, self._memories.project.root)
            self.files |= {event_path(held.namespace, event): None for event in held.events}
            self.files[event_path(held.namespace, tombstone)] = tombstone.file_text()
            self.sent.append(Transfer(held.id, "", "tombstone"))

    def _publication(self, memory: Memory, shared: list[Event]) -> list[Event]:
        """A `published` event, if there is none yet, or if its guard, anchors or standing as a rule have changed."""
        now, earlier = description(memory, self._exchange.pool.name), [*filter(self._exchange.is_publication, shared)]
        if earlier and (memory.conflict or earlier[-1].data == now):
            return []
        return [self._memories.new_event(memory.id, "published", self._exchange.actor, True, **now)]

    @cached_property
    def _in_pool(self) -> DuplicateIndex:
        index, contents = DuplicateIndex(), self._exchange.contents
        for held in contents.memories.values():
            memory = as_memory([*contents.checked(held)], self._exchange.pool.origin(held.namespace))
            if memory and memory.recalled:
                index.add(memory)
        return index


def _tips(events: list[Event]) -> list[Event]:
    """The current versions, each naming all that came before it. Words that were edited away are not sent."""
    versions = {event.id: event for event in events if event.type in VERSIONS}
    tips = filter(is_live_version, heads([*versions.values()]))
    return [replace(tip, data=tip.data | {"parents": ancestors(tip, versions)}) for tip in tips]
