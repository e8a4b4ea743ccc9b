"""What a table is made of."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from ...scanner.model import ContractNode, Node
from ..queries.overview import main_first
from ..queries.statements import Fact
from ..queries.wording import some
from ..snapshot import Snapshot

Cell = list[Fact]
PARTIAL = "Some of its code was not seen through, so rows may be missing."


class Column(NamedTuple):
    title: str
    inline: bool = False  # its facts are names, which share a line
    placed: bool = False  # its facts say little without their `file:line`
    most: int | None = None  # of its names, so many are shown at first

    def joined(self, names: Iterable[str]) -> str:
        return some(names, self.most) if self.most else ", ".join(names)


@dataclass(frozen=True, slots=True)
class Entry:
    """A row. Its cells are made on demand, since a list shows only the name and the gist."""

    key: str  # unique in its table and contract, and the same after an edit
    name: Fact
    gist: str
    cells: Callable[[], list[Cell]]


@dataclass(frozen=True, slots=True)
class Table:
    id: str
    title: str
    subject: str  # heads the column of names
    columns: tuple[Column, ...]
    note: str  # what a reader must know to rely on it
    entries: Callable[[Snapshot, ContractNode], list[Entry]]

    def by_contract(
        self, snapshot: Snapshot, contracts: Iterable[ContractNode] | None = None
    ) -> list[tuple[ContractNode, list[Entry]]]:
        """Of the project's own contracts, unless others are named. Those with no row are left out."""
        chosen = (each for each in main_first(snapshot) if not each.external) if contracts is None else contracts
        return [(contract, entries) for contract in chosen if (entries := self.entries(snapshot, contract))]


def named(node: Node, remark: str = "") -> Fact:
    return Fact(f"`{node.title}`{remark}", node.id, node.path, node.line)


def distinct(facts: Iterable[Fact]) -> Cell:
    """The first with each text."""
    found: dict[str, Fact] = {}
    for fact in facts:
        found.setdefault(fact.text, fact)
    return list(found.values())
