"""A graph as bytes, in parts, so that a reader unpacks only those that it uses."""

import marshal
from collections.abc import Callable
from functools import cached_property
from typing import Any

from msgspec import convert, msgpack, to_builtins

from .model import AnyEdge, AnyNode, Edge, Finding, Graph, NamedConstant, Node, Problem, Routine
from .model.invariants import Invariant

Parts = dict[str, bytes]

_MARSHALLED = b"\xc1"  # no MessagePack starts with it
_PARTS: dict[str, Callable[[Graph], object]] = {
    "nodes": lambda graph: list(graph.nodes.values()),
    "edges": lambda graph: graph.edges,
    "findings": lambda graph: graph.findings,
    "problems": lambda graph: graph.problems,
    "routines": lambda graph: graph.routines,
    "constants": lambda graph: graph.constants,
    "invariants": lambda graph: graph.invariants,
    "behind": lambda graph: graph.behind,
    "calls": lambda graph: (graph.calls_resolved, graph.calls_unresolved),
}


def pack(graph: Graph) -> Parts:
    return {name: _pack(part(graph)) for name, part in _PARTS.items()}


def _pack(part: object) -> bytes:
    try:
        return msgpack.encode(part)
    except (OverflowError, UnicodeEncodeError):  # a number beyond 64 bits, or a file name that is not UTF-8
        return _MARSHALLED + marshal.dumps(to_builtins(part))


def _unpack(raw: bytes, shape: Any) -> Any:
    if raw.startswith(_MARSHALLED):
        return convert(marshal.loads(raw[1:]), shape)
    return msgpack.decode(raw, type=shape)


class PackedGraph:
    def __init__(self, parts: Parts) -> None:
        self.parts = parts

    @staticmethod
    def of(graph: Graph) -> "PackedGraph":
        """Packed as `graph` is now. It goes on sharing that graph's objects, so nothing is unpacked."""
        packed = PackedGraph(pack(graph))
        packed.nodes, packed.edges, packed.routines = graph.nodes, graph.edges, graph.routines
        packed.findings, packed.problems = graph.findings, graph.problems
        return packed

    @cached_property
    def nodes(self) -> dict[str, Node]:
        return {node.id: node for node in _unpack(self.parts["nodes"], list[AnyNode])}

    @cached_property
    def edges(self) -> list[Edge]:
        return _unpack(self.parts["edges"], list[AnyEdge])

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
        """The cache of an earlier release, which the TUI opens on, lacks this part."""
        return _unpack(self.parts["invariants"], list[Invariant]) if "invariants" in self.parts else []

    @cached_property
    def constants(self) -> list[NamedConstant]:
        return _unpack(self.parts["constants"], list[NamedConstant]) if "constants" in self.parts else []

    @cached_property
    def behind(self) -> dict[str, list[str]]:
        return _unpack(self.parts["behind"], dict[str, list[str]]) if "behind" in self.parts else {}

    def whole(self) -> Graph:
        resolved, unresolved = _unpack(self.parts["calls"], tuple[int, int])
        edges, routines = [*self.edges], [*self.routines]
        parts = self.nodes, edges, self.findings, self.problems, routines, resolved, unresolved
        return Graph(*parts, self.invariants, self.constants, self.behind)

    def repack(self, graph: Graph) -> Parts:
        """`whole()` after some changes. An edge or a routine must have been replaced, never changed in place."""
        same = {"edges": graph.edges == self.edges, "routines": graph.routines == self.routines}
        return {name: self.parts[name] if same.get(name) else _pack(part(graph)) for name, part in _PARTS.items()}
