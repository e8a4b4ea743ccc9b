"""The graph as tracked files hold it: without what a comment or a blank line would change.

Findings stay as they are: only notes show them, and by file alone.
"""

from collections.abc import Callable, Iterator, Mapping
from typing import TypeVar, cast

from msgspec import structs

from ...base.data import distinct
from ...scanner.model import (
    AuthCheck,
    BuildDifference,
    CallsEdge,
    DecisionNode,
    DocNode,
    Edge,
    ErrorNode,
    FunctionNode,
    Node,
    Provenance,
    RaisesEdge,
    ScriptNode,
    TestCase,
    TestsEdge,
    TokenFlow,
    UnknownCall,
)
from ..snapshot import E, N, Snapshot

_MOST_COPIES = 15_000
_Item = TypeVar("_Item")
_Placed = TypeVar("_Placed", AuthCheck, UnknownCall, TokenFlow, BuildDifference, TestCase)


class Lineless(Snapshot):
    """A view of `whole`. Nodes and edges are copied when asked for: an edit needs few, and all would fill memory."""

    def __init__(self, whole: Snapshot, wikilinks: dict[str, str]) -> None:
        super().__init__(whole.project, whole.graph, whole.version)
        self._whole, self._nodes, self.edge = whole, _Nodes(whole.nodes), _remembering(_edge)
        self.wikilinks = wikilinks

    @property
    def nodes(self) -> dict[str, Node]:
        return cast(dict[str, Node], self._nodes)

    @property
    def edges(self) -> list[Edge]:
        return list(map(self.edge, self._whole.edges))

    def of_kind(self, *kinds: type[N]) -> list[N]:
        return [cast(N, self._nodes[node.id]) for node in self._whole.of_kind(*kinds)]

    def outgoing(self, node_id: str, kind: type[E] = Edge, *more: type[E]) -> list[E]:
        return cast(list[E], list(map(self.edge, self._whole.outgoing(node_id, kind, *more))))

    def incoming(self, node_id: str, kind: type[E] = Edge, *more: type[E]) -> list[E]:
        return cast(list[E], list(map(self.edge, self._whole.incoming(node_id, kind, *more))))


class _Nodes(Mapping[str, Node]):
    def __init__(self, whole: dict[str, Node]) -> None:
        self._whole, self._copy = whole, _remembering(_node)

    def __getitem__(self, node_id: str) -> Node:
        return self._copy(self._whole[node_id])

    def __iter__(self) -> Iterator[str]:
        return iter(self._whole)

    def __len__(self) -> int:
        return len(self._whole)


def _remembering(copy: Callable[[_Item], _Item]) -> Callable[[_Item], _Item]:
    """By identity, which holds while the whole graph lives."""
    copies: dict[int, _Item] = {}

    def remembered(item: _Item) -> _Item:
        if (known := copies.get(id(item))) is None:
            if len(copies) >= _MOST_COPIES:
                copies.clear()
            known = copies[id(item)] = copy(item)
        return known

    return remembered


def _node(node: Node) -> Node:
    node = structs.replace(node, line=None, provenance=_trail(node.provenance))
    node.under_features = _records([structs.replace(each, end_line=None) for each in node.under_features])
    if isinstance(node, FunctionNode):
        node.summary = None if node.summary_from == "comment" else node.summary
        node.summary_from = node.end_line = None
        node.authority, node.unknown_calls = _records(node.authority), _records(node.unknown_calls)
        node.authorized_calls = _records(node.authorized_calls)
    elif isinstance(node, ErrorNode):
        node.lines = {}
    elif isinstance(node, DocNode | DecisionNode | ScriptNode):
        node.content_hash = None
    return node


def _edge(edge: Edge) -> Edge:
    edge = structs.replace(edge, provenance=_trail(edge.provenance))
    if isinstance(edge, CallsEdge):
        edge.sites, edge.flows = None, edge.flows and _records(edge.flows)
    elif isinstance(edge, RaisesEdge):
        edge.sites = None
    elif isinstance(edge, TestsEdge):
        edge.cases = _records(edge.cases)
    return edge


def _records(records: list[_Placed]) -> list[_Placed]:
    """Those that only their lines told apart become one."""
    return distinct([structs.replace(record, line=None) for record in records]) if records else []


def _trail(steps: list[Provenance]) -> list[Provenance]:
    """The files that it passes through."""
    trail: list[Provenance] = []
    for step in steps:
        if (placed := structs.replace(step, line=None)) not in trail[-1:]:
            trail.append(placed)
    return trail
