"""A graph as bytes, in parts, so that a reader unpacks only those that it uses, and a scan packs each only once."""

import marshal
from collections.abc import Callable
from functools import cache, cached_property
from itertools import chain, groupby
from operator import attrgetter
from typing import Any, Generic, NamedTuple, TypeVar

from msgspec import convert, msgpack, to_builtins

from .model import AnyEdge, AnyNode, Edge, Finding, Graph, NamedConstant, Node, Problem, Routine
from .model.invariants import Invariant

Parts = dict[str, bytes]  # the nodes may be in several, "nodes 0", "nodes 1" and so on, and so may the edges
T = TypeVar("T")

_MARSHALLED = b"\xc1"  # no MessagePack starts with it
_NODES, _EDGES = list[AnyNode], list[AnyEdge]
_SMALL_PARTS: dict[str, Callable[[Graph], object]] = {
    "findings": lambda graph: graph.findings,
    "problems": lambda graph: graph.problems,
    "constants": lambda graph: graph.constants,
    "invariants": lambda graph: graph.invariants,
    "behind": lambda graph: graph.behind,
    "calls": lambda graph: (graph.calls_resolved, graph.calls_unresolved),
}


class Run(NamedTuple, Generic[T]):
    """One part: nodes of one file that follow each other in the graph, or edges that start at such nodes."""

    items: list[T]
    packed: bytes


def pack(graph: Graph) -> Parts:
    large = {"nodes": list(graph.nodes.values()), "edges": graph.edges, "routines": graph.routines}
    return {name: _pack(part) for name, part in large.items()} | _small_parts(graph)


def _small_parts(graph: Graph) -> Parts:
    return {name: _pack(part(graph)) for name, part in _SMALL_PARTS.items()}


def _node_runs(graph: Graph, earlier: list[Run[Node]]) -> list[Run[Node]]:
    by_first = {run.items[0].id: run for run in earlier if run.items}

    def run_of(nodes: list[Node]) -> Run[Node]:
        known = by_first.get(nodes[0].id)
        return known if known and known.items == nodes else Run(nodes, _pack(nodes))

    return [run_of(list(nodes)) for _, nodes in groupby(graph.nodes.values(), attrgetter("path"))]


def _edge_runs(graph: Graph, earlier: list[Run[Edge]]) -> list[Run[Edge]]:
    """Steps after the scanner mostly append edges, so the earlier runs stay as far as the graph starts with them."""
    kept, at = list[Run[Edge]](), 0
    for run in earlier:
        if graph.edges[at : at + len(run.items)] != run.items:
            break
        kept.append(run)
        at += len(run.items)
    rest, last = list[list[Edge]](), None
    for source, edges in groupby(graph.edges[at:], attrgetter("source")):
        if (path := (graph.nodes[source].path or "") if source in graph.nodes else "") != last:
            rest.append([])
        rest[-1] += edges
        last = path
    return kept + [Run(edges, _pack(edges)) for edges in rest]


def _pack(part: object) -> bytes:
    try:
        return msgpack.encode(part)
    except (OverflowError, UnicodeEncodeError):  # a number beyond 64 bits, or a file name that is not UTF-8
        return _MARSHALLED + marshal.dumps(to_builtins(part))


def _unpack(raw: bytes, shape: Any) -> Any:
    if raw.startswith(_MARSHALLED):
        return convert(marshal.loads(raw[1:]), shape)
    return _decoder(shape).decode(raw)


@cache
def _decoder(shape: Any) -> "msgpack.Decoder[Any]":
    return msgpack.Decoder(shape)


class PackedGraph:
    def __init__(self, parts: Parts) -> None:
        self.parts = parts

    @staticmethod
    def of(graph: Graph, earlier: "PackedGraph | None" = None) -> "PackedGraph":
        """Packed as `graph` is now, a file's nodes or edges in a part. It shares their objects, so unpacks nothing.

        `graph` may be `earlier.whole()` after some changes. A node, an edge or a routine of that must then have been
        replaced, never changed in place, and no node moved to another file.
        """
        nodes = _node_runs(graph, earlier.node_runs if earlier else [])
        edges = _edge_runs(graph, earlier.edge_runs if earlier else [])
        routines = earlier.parts["routines"] if earlier and earlier.routines == graph.routines else None
        parts = {f"nodes {at}": run.packed for at, run in enumerate(nodes)}
        parts |= {f"edges {at}": run.packed for at, run in enumerate(edges)}
        packed = PackedGraph(parts | {"routines": routines or _pack(graph.routines)} | _small_parts(graph))
        packed.node_runs, packed.edge_runs = nodes, edges
        packed.nodes, packed.edges, packed.routines = graph.nodes, graph.edges, graph.routines
        packed.findings, packed.problems = graph.findings, graph.problems
        return packed

    @cached_property
    def node_runs(self) -> list[Run[Node]]:
        return [Run(_unpack(raw, _NODES), raw) for name, raw in self.parts.items() if name.startswith("nodes")]

    @cached_property
    def edge_runs(self) -> list[Run[Edge]]:
        return [Run(_unpack(raw, _EDGES), raw) for name, raw in self.parts.items() if name.startswith("edges")]

    @cached_property
    def nodes(self) -> dict[str, Node]:
        return {node.id: node for run in self.node_runs for node in run.items}

    @cached_property
    def edges(self) -> list[Edge]:
        return list(chain.from_iterable(run.items for run in self.edge_runs))

    @cached_property
    def findings(self) -> list[Finding]:
        return _unpack(self.parts["findings"], list[Finding])

    @cached_property
    def problems(self) -> list[Problem]:
        return _unpack(self.parts["problems"], list[Problem])

    @cached_property
    def routines(self) -> list[Routine]:
        return _unpack(self.parts["routines"], list[Routine])

    @cached_property
    def invariants(self) -> list[Invariant]:
        return _unpack(self.parts["invariants"], list[Invariant])

    @cached_property
    def constants(self) -> list[NamedConstant]:
        return _unpack(self.parts["constants"], list[NamedConstant])

    @cached_property
    def behind(self) -> dict[str, list[str]]:
        return _unpack(self.parts["behind"], dict[str, list[str]])

    def whole(self) -> Graph:
        resolved, unresolved = _unpack(self.parts["calls"], tuple[int, int])
        edges, routines = [*self.edges], [*self.routines]
        parts = self.nodes, edges, self.findings, self.problems, routines, resolved, unresolved
        return Graph(*parts, self.invariants, self.constants, self.behind)
