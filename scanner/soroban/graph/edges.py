"""The edges of one entry point: one for each target and verb, with the shortest chain of calls as its evidence."""

from typing import TypeVar

from ...flow.effects import Effect
from ...flow.steps import Step
from ...model import Edge, Graph, source
from ..contract import Entry

E = TypeVar("E", bound=Edge)


class Edges:
    def __init__(self, graph: Graph, entry: Entry) -> None:
        self._graph, self._entry = graph, entry
        self._made: dict[tuple[str, type[Edge], str | None], Edge] = {}

    def to(self, target: str, kind: type[E], effect: Effect[Step], note: str | None = None) -> E:
        edge = self._made.get((target, kind, note))
        if not isinstance(edge, kind):
            edge = self._made[target, kind, note] = kind(self._entry.node.id, target, note)
            self._graph.edges.append(edge)
        if not edge.provenance or len(effect.chain) < len(edge.provenance):
            edge.provenance = [source(*site) for site in effect.chain]
        return edge
