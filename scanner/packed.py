"""A graph as bytes, in parts, so that a reader unpacks only those that it uses."""

import gc
import marshal
from collections.abc import Callable
from functools import cached_property
from typing import Any

from .model import Edge, Finding, Graph, Node, Problem, Routine

Parts = dict[str, bytes]

_ROWS: dict[str, Callable[[Graph], Any]] = {
    "nodes": lambda g: [
        (n.id, n.kind, n.title, n.path, n.line, n.summary, n.data, n.provenance) for n in g.nodes.values()
    ],
    "edges": lambda g: [(e.source, e.target, e.kind, e.note, e.data, e.provenance) for e in g.edges],
    "findings": lambda g: [finding.to_json() for finding in g.findings],
    "problems": lambda g: [problem.to_json() for problem in g.problems],
    "routines": lambda g: [
        (r.name, r.path, r.line, r.end_line, r.body_hash, r.calls, r.reached_by) for r in g.routines
    ],
    "calls": lambda g: (g.calls_resolved, g.calls_unresolved),
}


def pack(graph: Graph) -> Parts:
    return {name: marshal.dumps(rows(graph)) for name, rows in _ROWS.items()}


def _unpack(raw: bytes) -> Any:
    collecting = gc.isenabled()
    gc.disable()  # or it walks the new objects over and over
    try:
        return marshal.loads(raw)
    finally:
        if collecting:
            gc.enable()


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
        return {fields[0]: Node(*fields) for fields in _unpack(self.parts["nodes"])}

    @cached_property
    def edges(self) -> list[Edge]:
        return [Edge(*fields) for fields in _unpack(self.parts["edges"])]

    @cached_property
    def findings(self) -> list[Finding]:
        return [Finding.from_json(raw) for raw in _unpack(self.parts["findings"])]

    @cached_property
    def problems(self) -> list[Problem]:
        return [Problem(**raw) for raw in _unpack(self.parts["problems"])]

    @cached_property
    def routines(self) -> list[Routine]:
        return [Routine(*fields) for fields in _unpack(self.parts["routines"])]

    def whole(self) -> Graph:
        resolved, unresolved = _unpack(self.parts["calls"])
        return Graph(self.nodes, [*self.edges], self.findings, self.problems, [*self.routines], resolved, unresolved)

    def repack(self, graph: Graph) -> Parts:
        """`whole()` after some changes. An edge or a routine must have been replaced, never changed in place."""
        same = {"edges": graph.edges == self.edges, "routines": graph.routines == self.routines}
        return {name: self.parts[name] if same.get(name) else marshal.dumps(_ROWS[name](graph)) for name in _ROWS}
