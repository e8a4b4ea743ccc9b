"""The graph as one build has it, for comparing like with like."""

from collections.abc import Iterable

from ...base.features import Label
from ..model import ErrorNode, FunctionNode, Graph, Json, Node, StorageNode, TypeNode
from .signatures import source_signature, spec_signatures
from .versions import Index, Version

_OF_CONTRACTS = FunctionNode | StorageNode  # a type may be labelled by a library's features, so it always stays


def named_builds(nodes: Iterable[Node]) -> Label:
    """The builds, other than the default, in which some of these nodes differ. The simplest come first."""
    found: set[tuple[str, ...]] = set()
    for node in nodes:
        if isinstance(node, _OF_CONTRACTS | TypeNode | ErrorNode):
            labels = [node.label, *(each.label for each in node.under_features), node.removed_by]
            found.update(tuple(build) for label in labels for build in label)
    return [list(build) for build in sorted(found, key=lambda build: (len(build), build))]


def as_built(graph: Graph, build: list[str]) -> Graph:
    kept = (node for node in graph.nodes.values() if not isinstance(node, _OF_CONTRACTS) or node.is_built(build))
    nodes = {node.id: _node_as_built(node, build) for node in kept}
    edges = [edge for edge in graph.edges if edge.source in nodes and edge.target in nodes]
    return Graph(nodes, [edge for edge in edges if edge.is_built(build)])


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
    differences = [each for each in node.under_features if each.is_built(build)]
    return node.with_difference(differences[-1]) if differences else node  # the last is that of the fullest build
