"""One contract before and after a change, as the upgrade and abi rules read it."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

from ..model import (
    ContractNode,
    Edge,
    ErrorNode,
    Evidence,
    FunctionNode,
    Graph,
    Node,
    Provenance,
    RaisesEdge,
    ReadsEdge,
    StorageNode,
    WritesEdge,
    only,
)
from .decoding import sdk_major

E = TypeVar("E", bound=Edge)


class Index:
    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.members: dict[str, list[Node]] = defaultdict(list)
        self.incoming: dict[str, list[Edge]] = defaultdict(list)
        self.outgoing: dict[str, list[Edge]] = defaultdict(list)
        for node in graph.nodes.values():
            if isinstance(node, FunctionNode | StorageNode):
                self.members[node.contract].append(node)
        for edge in graph.edges:
            self.incoming[edge.target].append(edge)
            self.outgoing[edge.source].append(edge)


@dataclass(frozen=True)
class Version:
    index: Index
    contract: ContractNode

    @property
    def graph(self) -> Graph:
        return self.index.graph

    @property
    def sdk(self) -> int | None:
        return sdk_major(self.graph, self.contract)

    @property
    def unseen_exports(self) -> str:
        """What may export functions that the source does not show; empty if nothing does."""
        return " or ".join(self.contract.unseen_exports)

    @cached_property
    def functions(self) -> dict[str, FunctionNode]:
        return {node.title: node for node in only(FunctionNode, self.index.members[self.contract.id])}

    @cached_property
    def callable(self) -> dict[str, FunctionNode]:
        """A constructor does not run again on upgrade, and only the host calls the other `__` functions."""
        return {name: node for name, node in self.functions.items() if not name.startswith("__")}

    @cached_property
    def keys(self) -> list[StorageNode]:
        return only(StorageNode, self.index.members[self.contract.id])

    @cached_property
    def errors(self) -> list[ErrorNode]:
        """Those that it raises or returns, and those that its crate declares."""
        sources = [f"crate:{self.contract.crate}", *(node.id for node in self.functions.values())]
        ids = {edge.target for source in sources for edge in self.index.outgoing[source]}
        ids |= {each for node in self.functions.values() for each in node.types.values()}
        return only(ErrorNode, map(self.graph.nodes.get, sorted(ids)))

    def uses(self, node: Node, *kinds: type[E]) -> list[E]:
        """Edges into `node` from this contract's functions."""
        own = {function.id for function in self.functions.values()}
        return [edge for edge in self.index.incoming[node.id] if isinstance(edge, kinds) and edge.source in own]

    def readers(self, key: StorageNode) -> set[str]:
        return self.users(self.uses(key, ReadsEdge))

    def setters(self, key: StorageNode) -> set[str]:
        """The functions that give it a value. Removing it is no such write."""
        return self.users(edge for edge in self.uses(key, WritesEdge) if edge.note != "`remove`")

    def users(self, edges: Iterable[Edge]) -> set[str]:
        return {self.graph.nodes[edge.source].title for edge in edges}

    def raised(self, edges: Iterable[RaisesEdge], variants: Iterable[str]) -> Iterator[Evidence]:
        """The line where each function raises one of these variants."""
        wanted = list(variants)
        for edge in edges:
            if not edge.sites:
                yield from self.evidence([edge], "raises it")
            elif name := next((each for each in wanted if each in edge.sites), None):
                yield Evidence(*edge.sites[name], f"`{self.graph.nodes[edge.source].title}` raises `{name}`")

    def evidence(self, edges: Iterable[Edge], what: str) -> Iterator[Evidence]:
        """The line that acts, for each function."""
        for edge in {edge.source: edge for edge in edges}.values():
            function = self.graph.nodes[edge.source]
            site = edge.provenance[-1] if edge.provenance else Provenance()
            if path := site.file or function.path:
                yield Evidence(path, site.line or function.line or 1, f"`{function.title}` {what}")


@dataclass(frozen=True)
class Upgrade:
    old: Version
    new: Version
    baseline: str  # names the old version in messages


def upgrades(old: Graph, new: Graph, baseline: str) -> Iterator[Upgrade]:
    """Each contract that both graphs hold. A contract's name is not on the ledger, so it may have changed."""
    before, after = Index(old), Index(new)
    was, now = own_contracts(old), own_contracts(new)
    gone = [node for node in was.values() if node.id not in now]
    fresh = [node for node in now.values() if node.id not in was]
    earlier = was | {node.id: match for node in fresh if (match := _renamed(node, gone, fresh))}
    claimed = {earlier[node.id].id for node in fresh if node.id in earlier}
    earlier |= _alike(
        [Version(before, node) for node in gone if node.id not in claimed],
        [Version(after, node) for node in fresh if node.id not in earlier],
    )
    for contract in now.values():
        if contract.id in earlier:
            yield Upgrade(Version(before, earlier[contract.id]), Version(after, contract), baseline)


def named(functions: Iterable[str]) -> str:
    names = [f"`{name}`" for name in sorted(set(functions))]
    if len(names) > 8:
        names[7:] = [f"{len(names) - 7} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def own_contracts(graph: Graph) -> dict[str, ContractNode]:
    return {node.id: node for node in graph.of_kind(ContractNode) if node.is_own}


def _renamed(contract: ContractNode, gone: list[ContractNode], fresh: list[ContractNode]) -> ContractNode | None:
    def identities(node: ContractNode) -> tuple[object, ...]:
        return (node.crate, node.title), node.crate, node.title

    for at, identity in enumerate(identities(contract)):
        matches, candidates = ([node for node in side if identities(node)[at] == identity] for side in (gone, fresh))
        if len(matches) == len(candidates) == 1:
            return matches[0]
    return None


def _alike(gone: list[Version], fresh: list[Version]) -> dict[str, ContractNode]:
    """By new id, those renamed along with their crate: one went and one came, and they alone share most functions."""

    def share_most(old: Version, new: Version) -> bool:
        return 2 * len(old.callable.keys() & new.callable.keys()) > len(old.callable.keys() | new.callable.keys())

    pairs = [(old.contract, new.contract) for old in gone for new in fresh if share_most(old, new)]
    partners = Counter(node.id for pair in pairs for node in pair)
    return {new.id: old for old, new in pairs if partners[old.id] == partners[new.id] == 1}
