"""The graph as tracked files hold it: without what a comment or a blank line would change.

Readers never miss any of it, since their graph comes from the sources.
"""

from dataclasses import replace
from typing import Any, cast

from ...scanner.model import Edge, Graph, Json, Node

_LEFT_OUT = frozenset(("line", "endLine", "sites", "contentHash", "summaryFrom"))


def without_lines(graph: Graph) -> Graph:
    """A copy. Findings stay as they are: only notes show them, and by file alone."""
    nodes = {node.id: _node(node) for node in graph.nodes.values()}
    edges = [
        Edge(edge.source, edge.target, edge.kind, edge.note, _data(edge.data), _trail(edge.provenance))
        for edge in graph.edges
    ]
    return replace(graph, nodes=nodes, edges=edges)


def _node(node: Node) -> Node:
    summary = None if node.data.get("summaryFrom") == "comment" else node.summary
    return Node(node.id, node.kind, node.title, node.path, None, summary, _data(node.data), _trail(node.provenance))


def _data(data: Json) -> Json:
    return {name: _value(value) for name, value in data.items() if name not in _LEFT_OUT}


def _value(value: Any) -> Any:
    if isinstance(value, dict):
        return _data(cast(Json, value))
    return _records(value) if isinstance(value, list) else value


def _records(items: Any) -> list[Any]:
    """Those that only their lines told apart become one."""
    kept: list[Any] = []
    for item in items:
        if not isinstance(item, dict):
            kept.append(item)
        elif (bare := _data(cast(Json, item))) == item or bare not in kept:
            kept.append(bare)
    return kept


def _trail(steps: list[Json]) -> list[Json]:
    """The files that it passes through."""
    kept: list[Json] = []
    for step in steps:
        bare = step.copy()
        bare.pop("line", None)
        if not kept or kept[-1] != bare:
            kept.append(bare)
    return kept
