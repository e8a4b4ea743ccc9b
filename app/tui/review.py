"""The changes in behaviour since the base, and which of them the user has read."""

import hashlib
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from ...scanner.model import Finding, FunctionNode
from ...scanner.model.changes import Cause
from ...store.accepted import mark_accepted
from ...store.lineage.read_marks import read_marks
from ...store.snapshot import Snapshot
from ..services.lineage.bases import HEAD, Base
from ..services.live.updates import Compared

PREFIX, GROUP_PREFIX = "behaviour:", "reach:"


class Item(NamedTuple):
    """One thing to read: what an edit changes, or an entry point that came or went."""

    id: str  # of its row
    functions: tuple[str, ...]
    cause: Cause | None = None
    is_added: bool = False

    @property
    def group(self) -> str:
        """The row that it lies under, with all that reaches the same entry points."""
        return GROUP_PREFIX + " ".join(self.functions)


class ReviewState:
    def __init__(self) -> None:
        self.base: Base = HEAD
        self.compared: Compared | None = None  # None until the first comparison with this base
        self.items: dict[str, Item] = {}  # the most urgent first
        self.read = set[str]()
        self.is_comparing = False

    def pick(self, base: Base) -> None:
        self.base, self.compared, self.items = base, None, {}

    def apply(self, update: Compared, snapshot: Snapshot) -> bool:
        """Whether it is news."""
        if update.base != self.base:
            return False
        self.is_comparing = False
        if update.failure and self.compared:  # the last good result stays
            update = self.compared._replace(failure=update.failure)
        earlier, self.compared = (self.compared, self.read), update
        causes = update.review.comparison.causes
        items = [Item(PREFIX + each.changes[0].id, tuple(sorted(each.functions)), each) for each in causes]
        harmful = sum(each.is_harmful for each in causes)
        came = [Item(f"{PREFIX}added:{id}", (id,), is_added=True) for id in update.added]
        went = [Item(f"{PREFIX}removed:{id}", (id,)) for id in update.removed]
        self.items = {item.id: item for item in items[:harmful] + came + went + items[harmful:]}
        with suppress(OSError):  # marking says why
            self.read = set(read_marks(snapshot.project))
        return earlier != (self.compared, self.read)

    @property
    def since(self) -> str:
        has_no_commit = self.compared and not (self.compared.commit or self.compared.failure)
        return "you opened this" if has_no_commit else self.base.name

    @property
    def caveat(self) -> str:
        return self.compared.caveat if self.compared else ""

    @property
    def is_complete(self) -> bool:
        return bool(self.compared and not self.caveat)

    @property
    def findings(self) -> list[Finding]:
        return self.compared.review.findings if self.compared else []

    @property
    def lost(self) -> list[Item]:
        """Those that are not accepted. Reading one does not settle it."""
        return [each for each in self.items.values() if each.cause and each.cause.lost and not self.is_accepted(each)]

    def at(self, row_id: str) -> list[Item]:
        if row_id.startswith(GROUP_PREFIX):
            return [each for each in self.items.values() if each.group == row_id]
        return [self.items[row_id]] if row_id in self.items else []

    def reaching(self, function_id: str) -> list[Item]:
        return [each for each in self.items.values() if function_id in each.functions]

    def findings_of(self, item: Item) -> list[Finding]:
        """A lost protection, a changed event, or both."""
        if not (item.cause and item.cause.is_harmful and self.compared):
            return []
        found = (self.compared.review.finding_of(each) for each in item.cause.changes)
        return list({each.id: each for each in found if each}.values())

    def is_accepted(self, item: Item) -> bool:
        return bool(found := self.findings_of(item)) and all(each.accepted for each in found)

    def is_read(self, item: Item, snapshot: Snapshot) -> bool:
        return self.is_accepted(item) or marks_of(item, snapshot) <= self.read

    def reread_acceptances(self, snapshot: Snapshot) -> None:
        if self.compared:
            review = replace(self.compared.review, findings=mark_accepted(snapshot.project, self.findings))
            self.compared = self.compared._replace(review=review)


def marks_of(item: Item, snapshot: Snapshot) -> set[str]:
    """They outlast moved lines and renamed locals. A new entry point's lasts until its code is edited."""
    node = snapshot.nodes.get(item.functions[0])
    code = (node.body_hash, node.reach_hash) if isinstance(node, FunctionNode) else None
    parts = [(each.id, each.harms, each.follows) for each in item.cause.changes] if item.cause else [(item.id, code)]
    return {hashlib.sha256(repr(each).encode()).hexdigest()[:16] for each in parts}
