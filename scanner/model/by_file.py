"""A graph cut up by source file, with digests. They tell what an edit touched without a look inside any node."""

import hashlib
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from itertools import groupby
from operator import attrgetter

from msgspec import msgpack

from .edges import Edge
from .graph import Graph
from .nodes import Node


class ByFile:
    """Of a graph that no longer changes. What lies in no file is under the empty path."""

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.nodes = defaultdict[str, list[Node]](list)
        for path, nodes in groupby(graph.nodes.values(), attrgetter("path")):
            self.nodes[path or ""] += nodes
        self.node_digests = {path: _digest(nodes) for path, nodes in self.nodes.items()}

    @cached_property
    def edges(self) -> dict[str, list[Edge]]:
        """By the file of the node that they start at."""
        nodes, found = self.graph.nodes, defaultdict[str, list[Edge]](list)
        for source, edges in groupby(self.graph.edges, attrgetter("source")):
            found[nodes[source].path or "" if source in nodes else ""] += edges
        return found

    @cached_property
    def digests(self) -> dict[str, str]:
        """Of the nodes and edges together."""
        return self.node_digests | {
            path: self.node_digests.get(path, "") + _digest(edges) for path, edges in self.edges.items()
        }


def _digest(items: Sequence[object]) -> str:
    try:
        packed = msgpack.encode(items)
    except (OverflowError, UnicodeEncodeError):  # a number beyond 64 bits, or a file name that is not UTF-8
        packed = ascii(items).encode()
    return hashlib.sha256(packed).hexdigest()[:16]
