"""A graph as Mermaid, as Graphviz dot and as a tree. Titles come from the repository, so each format escapes them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from ...scanner.model import (
    AssetNode,
    ContractNode,
    DeployedAsEdge,
    DeploymentNode,
    Edge,
    ErrorNode,
    EventNode,
    FunctionNode,
    Graph,
    Node,
    StorageNode,
)
from ..snapshot import Snapshot
from .authority import who_may_call
from .links import ends, functions_of, links
from .lookup import find_contracts, side_role
from .wording import label, one_line, place, signature, some, upgrade_phrase

MERMAID_MOST_EDGES = 500  # its renderer refuses more, and more than 50,000 characters
MERMAID_MOST_CHARS = 50_000
_DETAILS = (
    (ContractNode, DeploymentNode, AssetNode, FunctionNode, StorageNode, EventNode, ErrorNode),
    (ContractNode, DeploymentNode, AssetNode, StorageNode),
    (ContractNode, DeploymentNode),
)
_MERMAID_SHAPES = {"contract": ("[[", "]]"), "storage": ("[(", ")]"), "function": ("(", ")"), "asset": ("([", "])")}
_DOT_SHAPES = {"contract": "component", "storage": "cylinder", "function": "ellipse", "asset": "hexagon"}


def architecture(snapshot: Snapshot) -> Graph:
    """The most detailed view of the contracts that Mermaid will still draw."""
    view = Graph()
    for kinds in _DETAILS:
        view = _only_kinds(snapshot, kinds)
        if len(_distinct(view)) <= MERMAID_MOST_EDGES and len(mermaid(view)) <= MERMAID_MOST_CHARS:
            break
    return view


def _only_kinds(snapshot: Snapshot, kinds: tuple[type[Node], ...]) -> Graph:
    """Only these kinds; what a hidden function does is drawn from its contract."""
    nodes = {node.id: node for node in snapshot.nodes.values() if isinstance(node, kinds)}
    edges: list[Edge] = []
    for edge in snapshot.edges:
        source = snapshot.nodes.get(edge.source)
        if source and edge.target in nodes:
            start = source.contract if isinstance(source, FunctionNode) and source.id not in nodes else source.id
            if start in nodes:
                edges.append(type(edge)(start, edge.target))
    linked = {end for edge in edges for end in (edge.source, edge.target)}
    shown = (node for node in nodes.values() if node.id in linked or isinstance(node, ContractNode | DeploymentNode))
    return Graph({node.id: node for node in shown}, edges)


def _distinct(graph: Graph) -> list[tuple[str, str, str]]:
    edges = (edge for edge in graph.edges if edge.source in graph.nodes and edge.target in graph.nodes)
    return list(dict.fromkeys((edge.source, edge.kind, edge.target) for edge in edges))


def mermaid(graph: Graph) -> str:
    names = {node_id: f"n{at}" for at, node_id in enumerate(graph.nodes)}
    lines = ["graph TD"]
    for node in graph.nodes.values():
        start, end = _MERMAID_SHAPES.get(node.kind, ("[", "]"))
        lines.append(f'  {names[node.id]}{start}"{_entities(label(node))}"{end}')
    lines += [f"  {names[source]} -->|{_entities(kind)}| {names[target]}" for source, kind, target in _distinct(graph)]
    return "\n".join(lines)


def _entities(text: str) -> str:
    return re.sub(r'["#&<>`|%\\;]', lambda found: f"#{ord(found[0])};", one_line(text, 100)) or " "


def dot(graph: Graph) -> str:
    lines = ["digraph stellar_memory {", "  rankdir=LR;"]
    for node in graph.nodes.values():
        shape = _DOT_SHAPES.get(node.kind, "box")
        lines.append(f"  {_quoted(node.id)} [label={_quoted(one_line(label(node), 100))}, shape={shape}];")
    lines += [f"  {_quoted(a)} -> {_quoted(b)} [label={_quoted(kind)}];" for a, kind, b in _distinct(graph)]
    return "\n".join([*lines, "}"])


def _quoted(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n") + '"'


@dataclass
class _Branch:
    text: str
    children: "list[_Branch]" = field(default_factory=list["_Branch"])

    def lines(self) -> Iterator[str]:
        yield self.text
        for child in self.children:
            first, rest = ("└── ", "    ") if child is self.children[-1] else ("├── ", "│   ")
            for at, line in enumerate(child.lines()):
                yield (rest if at else first) + line


def tree(snapshot: Snapshot) -> str:
    """Each contract, its entry points, and what each of those does."""
    contracts = [_contract_branch(snapshot, contract) for contract in find_contracts(snapshot, None)]
    return "\n".join(_Branch(snapshot.name, contracts).lines())


def _contract_branch(snapshot: Snapshot, contract: ContractNode) -> _Branch:
    about = [place(contract.path, contract.line), side_role(contract), upgrade_phrase(contract)]
    functions = [
        _Branch(signature(function), [_Branch(f"who: {who_may_call(function)}"), *_effects(snapshot, function)])
        for function in functions_of(snapshot, contract.id)
    ]
    heading = f"{label(contract)} ({', '.join(filter(None, about))})"
    return _Branch(heading, _effects(snapshot, contract, DeployedAsEdge) + functions)


def _effects(snapshot: Snapshot, node: Node, kind: type[Edge] = Edge) -> list[_Branch]:
    found = [link for link in links(snapshot, node.id) if link.outgoing and isinstance(link.edge, kind)]
    return [
        _Branch(f"{verb}: {some(map(label, ends(link for link in found if link.label == verb)), 100)}")
        for verb in dict.fromkeys(link.label for link in found)
    ]


def focused_tree(snapshot: Snapshot, node: Node, near: Graph) -> str:
    """From `node` outwards, each of the nodes in `near` opened once, where it is closest."""
    root = _Branch(f"{label(node)} ({node.id})")
    queue, opened = [(node, root)], {node.id}
    for here, branch in queue:
        groups: dict[str, _Branch] = {}
        for verb, other_id in dict.fromkeys((link.label, link.node.id) for link in links(snapshot, here.id)):
            if other_id in near.nodes and (here is node or other_id not in opened):
                other = near.nodes[other_id]
                child = _Branch(f"{label(other)}  {place(other.path, other.line)}".rstrip())
                groups.setdefault(verb, _Branch(verb)).children.append(child)
                if other_id not in opened:
                    opened.add(other_id)
                    queue.append((other, child))
        branch.children = list(groups.values())
    return "\n".join(root.lines())
