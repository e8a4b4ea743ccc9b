"""A node's neighbours, and the words for how they are related."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Generic, TypeVar

from msgspec import structs

from ...scanner.model import (
    CallsEdge,
    ContractNode,
    DefinesEdge,
    Edge,
    FunctionNode,
    Graph,
    IncludesEdge,
    Node,
    only,
    source,
)
from ..snapshot import Snapshot
from .wording import labelled, short_id

# Every kind of edge, read from its source and from its target, in the order that they are shown.
LABELS = {
    "defines": ("defines", "defined in"),
    "writes": ("writes", "written by"),
    "reads": ("reads", "read by"),
    "extends": ("extends", "extended by"),
    "calls": ("calls", "called by"),
    "emits": ("emits", "emitted by"),
    "raises": ("raises", "raised by"),
    "imports": ("imports", "imported by"),
    "depends_on": ("depends on", "needed by"),
    "deployed_as": ("deployed as", "deployment of"),
    "deploys": ("deploys", "deployed by"),
    "tests": ("tests", "tested by"),
    "documents": ("documents", "documented in"),
    "mentions": ("mentions", "mentioned in"),
    "includes": ("includes", "part of"),
    "served": ("served", "served by"),
    "modified": ("modified", "modified by"),
    "derives_from": ("derives from", "carried on by"),
}
_ORDER = {kind: at for at, kind in enumerate(LABELS)}


N = TypeVar("N", bound=Node)
E = TypeVar("E", bound=Edge, covariant=True)


@dataclass(frozen=True, slots=True)
class Link(Generic[E]):
    node: Node  # the other end
    edge: E
    outgoing: bool

    @property
    def is_inferred(self) -> bool:
        return isinstance(self.edge, IncludesEdge) and self.edge.inferred

    @property
    def label(self) -> str:
        return LABELS.get(self.edge.kind, (self.edge.kind, self.edge.kind))[0 if self.outgoing else 1]

    def with_features(self, text: str) -> str:
        """With the Cargo features that the link needs, or else the function that it comes from."""
        return labelled(text, self.edge if self.outgoing or self.edge.features else self.node)


def links_from(snapshot: Snapshot, node_id: str, kind: type[E] = Edge, *more: type[E]) -> list[Link[E]]:
    edges = snapshot.outgoing(node_id, kind, *more)
    return [Link(node, edge, True) for edge in edges if (node := snapshot.nodes.get(edge.target))]


def links_to(snapshot: Snapshot, node_id: str, kind: type[E] = Edge, *more: type[E]) -> list[Link[E]]:
    edges = snapshot.incoming(node_id, kind, *more)
    return [Link(node, edge, False) for edge in edges if (node := snapshot.nodes.get(edge.source))]


def links(snapshot: Snapshot, node_id: str) -> list[Link[Edge]]:
    """Outgoing links, then incoming ones, with those of one label together."""
    found = links_from(snapshot, node_id) + links_to(snapshot, node_id)
    return sorted(found, key=lambda link: (not link.outgoing, _ORDER.get(link.edge.kind, len(_ORDER))))


def ends(found: Iterable[Link[Edge]], kind: type[N] = Node) -> list[N]:
    """The distinct nodes that the links lead to."""
    return only(kind, {link.node.id: link.node for link in found}.values())


def functions_of(snapshot: Snapshot, contract_id: str) -> list[FunctionNode]:
    functions = ends(links_from(snapshot, contract_id, DefinesEdge), FunctionNode)
    return sorted(functions, key=lambda function: (function.path or "", function.line or 0))


def touched(snapshot: Snapshot, contracts: Iterable[ContractNode], kind: type[N]) -> list[N]:
    """The keys, assets, events or errors that the contracts' own entry points touch."""
    functions = (function for contract in contracts for function in functions_of(snapshot, contract.id))
    targets = dict.fromkeys(edge.target for function in functions for edge in snapshot.outgoing(function.id))
    return only(kind, map(snapshot.nodes.get, targets))


def trail(edge: Edge) -> list[tuple[str, int | None]]:
    """The calls from the entry point down to the line that acts."""
    return [(step.file, step.line) for step in edge.provenance if step.file]


def site(edge: Edge) -> tuple[str | None, int | None]:
    """The line that acts."""
    return steps[-1] if (steps := trail(edge)) else (None, None)


def placed(link: Link[E], path: str | None, line: int | None) -> Link[E]:
    """The same link at another call site. An edge that stands for several calls has the trail of only one."""
    if not path or site(link.edge) == (path, line):
        return link
    return replace(link, edge=structs.replace(link.edge, provenance=[source(path, line)]))


def at_method(call: Link[CallsEdge], method: str) -> Link[CallsEdge]:
    return placed(call, *(call.edge.sites or {}).get(method, (None, None)))


def calls_to(snapshot: Snapshot, function: FunctionNode) -> list[Link[CallsEdge]]:
    """From other contracts' entry points. The graph has them as edges to the function's contract."""
    calls = links_to(snapshot, function.contract, CallsEdge)
    calling = (c for c in calls if isinstance(c.node, FunctionNode) and function.title in c.edge.methods)
    return [at_method(call, function.title) for call in calling]


def callees(snapshot: Snapshot, function_id: str) -> list[str]:
    """Ids of the entry points of other contracts that it calls. The graph may lack some of them."""
    calls = (call for call in snapshot.outgoing(function_id, CallsEdge) if call.target.startswith("contract:"))
    return [f"function:{short_id(call.target)}.{method}" for call in calls for method in call.methods]


def neighbourhood(snapshot: Snapshot, node_id: str, hops: int = 1) -> Graph:
    """The nodes within `hops` links in either direction, and every edge among them."""
    near = frontier = {node_id}
    for _ in range(hops):
        frontier = {link.node.id for each in frontier for link in links(snapshot, each)} - near
        if not frontier:
            break
        near = near | frontier
    nodes = {node.id: node for node in snapshot.nodes.values() if node.id in near}
    return Graph(nodes, [edge for edge in snapshot.edges if edge.source in near and edge.target in near])
