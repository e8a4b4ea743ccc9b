"""A graph cut up by source file, with digests. They tell what an edit touched without a look inside any node."""

import hashlib
from collections.abc import Callable
from functools import cached_property
from typing import Generic, TypeVar

from ..base.data import grouped
from ..scanner.model import Edge, Node
from ..scanner.packed import PackedGraph, Run

T = TypeVar("T")


class Filed(Generic[T]):
    """Nodes or edges by their file. What lies in none is under the empty path."""

    def __init__(self, runs: list[Run[T]], path_of: Callable[[T], str | None]) -> None:
        self._runs = grouped((path_of(run.items[0]) or "", run) for run in runs)
        self.digests = {
            path: hashlib.sha256(b"".join([run.packed for run in own])).hexdigest()[:16]
            for path, own in self._runs.items()
        }

    def of(self, path: str) -> list[T]:
        return [item for run in self._runs.get(path, ()) for item in run.items]


class ByFile:
    """Of a graph that `PackedGraph.of` packed."""

    def __init__(self, packed: PackedGraph) -> None:
        self._packed, self.graph = packed, packed.whole()
        self.nodes = Filed[Node](packed.node_runs, lambda node: node.path)

    @cached_property
    def edges(self) -> Filed[Edge]:
        """By the file of the node that they start at."""
        nodes = self.graph.nodes
        return Filed(self._packed.edge_runs, lambda edge: nodes[edge.source].path if edge.source in nodes else None)
