"""Reports on the memories from a thread of the child, so that a large store never holds up a scan."""

import threading
from collections.abc import Callable
from math import inf

from ....store.memory import anchors, present, settling
from ....store.memory.model import STATES
from ....store.memory.store import Memories
from ....store.project import Project
from ....store.snapshot import Snapshot
from ....store.team import adoption, distill
from ..memories import PinnedMemories
from .updates import Card, MemoriesChanged, Reviewed, Update, card_of, reporting

_MOST_COMPARED = 1000  # of the newest. An older memory shows its conflicts on its page


def all_memories(project: Project) -> MemoriesChanged:
    """The most cited first."""
    memories = Memories(project)
    with memories.reading(sweep=True):
        offers = {offer.memory.id: offer.kind for offer in adoption.offers(memories)}
        listed, problems = memories.listed(STATES), memories.problems()
        disputed = {each.id for pair in settling.unsettled(memories, _MOST_COMPARED).pairs for each in pair}
    unmerged = {memory.path for memory in listed if memory.unmerged}  # their cards say so
    cards = [card_of(memory, offers.get(memory.id, ""), memory.id in disputed) for memory in listed]
    return MemoriesChanged(cards, [problem for problem in problems if problem[0] not in unmerged])


def review(snapshot: Snapshot) -> Reviewed:
    memories = PinnedMemories(snapshot, patience=inf)
    with memories.reading(sweep=False):
        outdated = {memory.id: anchor.state for memory, anchor in anchors.stale(memories)}
        newest = memories.listed(newest=True, limit=_MOST_COMPARED)
        outdated |= {memory.id: "disagrees" for memory in newest if present.wrong_values(memories, memory)}
        return Reviewed(outdated, distill.proposals(memories), snapshot.version)


class MemoryFeed:
    def __init__(self, project: Project, send: Callable[[Update], None]) -> None:
        self._project, self._send = project, send
        self._woken, self._unread = threading.Event(), False
        self._snapshot: Snapshot | None = None
        self._sent: dict[str, Card] | None = None

    def start(self) -> None:
        self.memories_changed()
        threading.Thread(target=self._run, daemon=True).start()

    def memories_changed(self) -> None:
        self._unread = True
        self._woken.set()

    def code_changed(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._woken.set()

    def _run(self) -> None:
        while self._woken.wait():
            self._woken.clear()
            with reporting(self._send):
                if self._unread:
                    self._unread = False
                    self._send(self._news(all_memories(self._project)))
                if self._snapshot:
                    self._send(review(self._snapshot))

    def _news(self, now: MemoriesChanged) -> MemoriesChanged:
        before, self._sent = self._sent, {card.id: card for card in now.cards}
        if before is None:
            return now
        changed = [card for card in now.cards if before.get(card.id) != card]
        return now._replace(cards=changed, gone=before.keys() - self._sent.keys())
