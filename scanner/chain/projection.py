"""The graph as one build has it, for comparing like with like."""

from collections.abc import Iterable
from dataclasses import replace

from ...base.features import Label, is_built, label_of
from ..model import Graph, Json, Node, without_none
from .signatures import source_signature, spec_signatures
from .versions import Index, Version

_OF_CONTRACTS = ("function", "storage")  # a type may be labelled by a library's features, so it always stays


def named_builds(nodes: Iterable[Node]) -> Label:
    """The builds, other than the default, in which some of these nodes differ. The simplest come first."""
    found: set[tuple[str, ...]] = set()
    for node in nodes:
        if node.kind in (*_OF_CONTRACTS, "type", "error"):
            labels = [*map(label_of, [node.data, *node.data.get("underFeatures", ())]), node.data.get("removedBy", ())]
            found.update(tuple(build) for label in labels for build in label)
    return [list(build) for build in sorted(found, key=lambda build: (len(build), build))]


def as_built(graph: Graph, build: list[str]) -> Graph:
    kept = (node for node in graph.nodes.values() if node.kind not in _OF_CONTRACTS or is_built(node.data, build))
    nodes = {node.id: _node_as_built(node, build) for node in kept}
    edges = [edge for edge in graph.edges if edge.source in nodes and edge.target in nodes]
    return Graph(nodes, [edge for edge in edges if is_built(edge.data, build)])


def as_deployed(source: Version, interface: Json) -> Version:
    """The contract in the build whose functions are most like the deployed ones."""
    builds = named_builds(source.index.members[source.contract.id])
    if not builds:
        return source
    deployed = {(name, *each.names) for name, each in spec_signatures(interface).items()}

    def distance(version: Version) -> int:
        own = {(name, *source_signature(version.graph, node).names) for name, node in version.functions.items()}
        return len(own ^ deployed)

    versions = (Version(Index(as_built(source.graph, each)), source.contract) for each in [list[str](), *builds])
    return min(versions, key=distance)


def _node_as_built(node: Node, build: list[str]) -> Node:
    differences: list[Json] = [each for each in node.data.get("underFeatures", ()) if is_built(each, build)]
    if not differences:
        return node
    last = differences[-1]  # that of the fullest build
    place = {name: last[name] for name in ("path", "line") if name in last}
    return replace(node, data=without_none(node.data | last), **place)
