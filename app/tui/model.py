"""Everything that the screen shows, and how each update from the watcher changes it."""

from collections.abc import Callable, Generator
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING

from ...scanner.model import Finding, Node
from ...scanner.model.traces import Trace
from ...store.accepted import mark_accepted
from ...store.history.facts import FactChange, changed_facts
from ...store.history.ledger import Change
from ...store.memory import neighbours
from ...store.memory.model import Memory
from ...store.memory.store import Memories
from ...store.queries.code import Code
from ...store.snapshot import Snapshot
from ...store.team.adoption import offer_for
from ...store.team.distill import Proposal
from ...store.vault import layout
from ..services.live.updates import (
    UNDECIDED,
    Card,
    Compared,
    Comparing,
    Failed,
    MemoriesChanged,
    Reviewed,
    Scanned,
    Scanning,
    Settled,
    Traced,
    Update,
    card_of,
)
from ..services.memories import PinnedMemories
from .delta import Delta, counted_edges
from .names import Names
from .review import ReviewState

if TYPE_CHECKING:
    from ...store.queries.explain import Reply

INACTIVE = ("retired", "forgotten")


class Model:
    def __init__(self, snapshot: Snapshot, key: Callable[[str], str]) -> None:
        self.project, self.snapshot = snapshot.project, snapshot
        self.key = key  # from a binding's id to its key, for texts that name one
        self.names, self.edge_count = Names(snapshot), len(counted_edges(snapshot))
        self.scanning: Scanning | None = Scanning()
        self.scanned: Scanned | None = None
        self.failure: str | None = None
        self.settled = Settled([], False, [], "", [])
        self.review = ReviewState()
        self.latest = Delta()  # of the last scan that changed anything
        self.session = Delta()  # since the baseline
        self._baseline = snapshot
        self._earlier: list[Change] = []
        self._at_base: dict[str, Node] = {}
        self.cards: dict[str, Card] | None = None  # None until the watcher has read the store, which can take a while
        self.recalled: int | None = None
        self._undecided = 0
        self.reviewed = Reviewed({}, [])
        self.memory_problems: list[tuple[str, str]] = []
        self._memories: Memories | None = None
        self.show_inactive = self.show_plumbing = False
        self.can_trace = False  # whether a watcher is there to ask
        self.traced: dict[str, Traced] = {}  # by node
        self.subject: str | None = None  # the node whose traces the screen shows
        self.outdated_trace: str | None = None  # it stays on the screen until the one for the new sources comes
        self.code: Code | None = None  # until a view or a key needs it
        self.code_failure: str | None = None
        self.replies: dict[str, Reply] = {}  # by question
        self.personal = True  # whether personal memories are shown

    @property
    def stale(self) -> str | None:
        """Why the screen may not match the sources."""
        if self.failure or self.scanned is None:
            return self.failure
        broken = next((problem for problem in self.snapshot.problems if problem.is_unparsed), None)
        if broken is None:
            return self.snapshot.stale
        return f"{broken.path} {'is absent' if broken.kind == 'absent' else 'does not parse'}"

    @property
    def lacks_vault(self) -> bool:
        """And a watcher is there to make one."""
        return self.can_trace and not layout.is_wanted(self.project)

    @property
    def changes(self) -> list[Change]:
        recent = {change.id for change in self.settled.changes}
        return self.settled.changes + [change for change in self._earlier if change.id not in recent]

    @property
    def undecided(self) -> int:
        """Conflicts, offers from pools and proposals."""
        return self._undecided + len(self.reviewed.proposals)

    @property
    def memories(self) -> Memories:
        self._memories = self._memories or PinnedMemories(self.snapshot)
        return self._memories

    @contextmanager
    def quick_read(self) -> Generator[Memories]:
        """Reads memories without checking every file for changes, which the watcher does."""
        with self.memories.reading(sweep=False):
            yield self.memories

    def finding(self, finding_id: str) -> Finding | None:
        known = (*self.snapshot.findings, *self.settled.upgrades, *self.review.findings)
        return next((finding for finding in known if finding.id == finding_id), None)

    def findings_at(self, row_id: str) -> list[Finding]:
        """The row's own, or those that one change in behaviour raises. Two changes are never accepted as one."""
        if finding := self.finding(row_id.removeprefix("finding:")):
            return [finding]
        raised = [found for item in self.review.at(row_id) if (found := self.review.findings_of(item))]
        return raised[0] if len(raised) == 1 else []

    def changed_facts(self, node: Node) -> list[FactChange]:
        """Since this sitting began; or else since the base, for a change that a scan before it had found."""
        earlier = filter(None, (self._baseline.nodes.get(node.id), self._at_base.get(node.id)))
        return next(filter(None, (changed_facts(each, node) for each in earlier)), list[FactChange]())

    def trace(self, function_id: str) -> Trace | None:
        return self.traced[function_id].trace if function_id in self.traced else None

    def proposal(self, row_id: str) -> Proposal | None:
        return next((each for each in self.reviewed.proposals if row_id == f"proposal:{each.id}"), None)

    def apply(self, update: Update) -> bool:
        """Whether the panes have to be drawn again."""
        match update:
            case Scanning():
                self.scanning = update
                return False
            case Scanned():
                redraw = bool(update.snapshot or self.failure or self.scanned is None)
                self.scanning, self.scanned, self.failure = None, update._replace(snapshot=None), None
                if update.snapshot:
                    self._set_snapshot(update.snapshot)
                    self.traced = {id: each for id, each in self.traced.items() if id == self.subject}
                    self.outdated_trace = self.subject
                return redraw
            case Traced():
                self.traced[update.node_id] = update
                self.outdated_trace = None if self.outdated_trace == update.node_id else self.outdated_trace
                return update.node_id == self.subject
            case Comparing():
                self.review.is_comparing = True
                return False
            case Compared():
                return self.review.apply(update, self.snapshot)
            case Failed():
                self.scanning, self.failure = None, update.message
            case Settled():
                self._at_base |= update.at_base
                if update.looked:
                    self._earlier, update = update.changes, update._replace(changes=[], looked=False)
                elif update == self.settled:
                    return False
                self.settled = update
            case MemoriesChanged():
                self.memory_problems = update.problems
                self._merge_cards(update.cards, update.gone)
            case Reviewed() if update != self.reviewed:
                self.reviewed = update
            case _:
                return False
        return True

    def update_memory(self, memory: Memory) -> None:
        """Shows the user's own change at once, before the watcher reports it."""
        with self.quick_read() as store:
            cards: list[Card] = []
            for each in (memory, *neighbours.candidates(store, memory)):  # their conflicts come and go with it
                offer = offer_for(store, each)
                cards.append(card_of(each, offer.kind if offer else "", bool(neighbours.of(store, each).rivals)))
        self._merge_cards(cards, set())

    def drop_proposal(self, proposal: Proposal) -> None:
        others = [each for each in self.reviewed.proposals if each.id != proposal.id]
        self.reviewed = self.reviewed._replace(proposals=others)

    def reread_acceptances(self) -> None:
        self.review.reread_acceptances(self.snapshot)
        findings = mark_accepted(self.project, self.snapshot.findings)
        self.settled = self.settled._replace(upgrades=mark_accepted(self.project, self.settled.upgrades))
        self._set_snapshot(
            Snapshot(self.project, replace(self.snapshot.graph, findings=findings), stale=self.snapshot.stale)
        )

    def reset_baseline(self) -> None:
        self._baseline, self.latest, self.session, self._earlier = self.snapshot, Delta(), Delta(), []
        self.settled = self.settled._replace(changes=[])

    def _merge_cards(self, cards: list[Card], gone: set[str] | None) -> None:
        """New ones go on top, and the rest keep their places."""
        known, given = {} if gone is None else self.cards or {}, {card.id: card for card in cards}
        self.cards = {id: card for id, card in given.items() if id not in known} | known | given
        for id in gone or ():
            self.cards.pop(id, None)
        flags = [card.flag for card in self.cards.values() if card.state not in INACTIVE]
        self.recalled, self._undecided = len(flags), sum(map(flags.count, UNDECIDED))

    def _set_snapshot(self, snapshot: Snapshot) -> None:
        previous, self.snapshot, self._memories = self.snapshot, snapshot, None
        self.names, self.edge_count = Names(snapshot), len(counted_edges(snapshot))
        if not previous.nodes:  # the first scan: everything is there, and nothing is new
            self._baseline = snapshot
        elif delta := Delta.between(previous, snapshot):
            self.latest = delta
            self.session = delta if previous is self._baseline else Delta.between(self._baseline, snapshot)
