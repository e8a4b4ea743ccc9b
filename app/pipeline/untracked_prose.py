"""The graph for tracked files: without the words of files that git does not track. Readers still see those."""

import re
from collections.abc import Collection
from dataclasses import replace
from functools import cached_property

from msgspec import structs

from ...scanner.model import PROSE_KINDS, Finding, FunctionNode, Graph, Node, ProjectNode, StorageNode
from ...scanner.workspace.per_file import read_source
from ...scanner.workspace.tree import SourceTree

_OPENING_WORDS = 8


def without_untracked_prose(graph: Graph, tree: SourceTree, untracked: Collection[str]) -> Graph:
    """What untracked code does stays. Its comments, and untracked pages and scripts, go."""
    if not untracked:
        return graph
    private = _Private(tree, set(untracked))
    nodes = {
        node.id: structs.replace(node, summary=None) if node.summary and private.wrote_summary(node) else node
        for node in graph.nodes.values()
        if not (node.kind in PROSE_KINDS and node.path in private.paths)
    }
    for project in graph.of_kind(ProjectNode):
        if (project.provenance[0].file if project.provenance else "Cargo.toml") in private.paths:
            crates = (node.summary for node in nodes.values() if (node.kind, node.path) == ("crate", "Cargo.toml"))
            nodes[project.id] = structs.replace(project, summary=next(crates, None), provenance=[])
    edges = [edge for edge in graph.edges if edge.source in nodes and edge.target in nodes]
    return replace(graph, nodes=nodes, edges=edges, findings=list(map(private.without_reason, graph.findings)))


class _Private:
    def __init__(self, tree: SourceTree, paths: set[str]) -> None:
        self._tree, self.paths = tree, paths

    def wrote_summary(self, node: Node) -> bool:
        if node.path in self.paths:
            return True
        # A function's doc comment may be its trait's, and a key's is its enum's: both can stand in another file.
        if not isinstance(node, FunctionNode | StorageNode) or not self._untracked_code:
            return False
        opening = " ".join(_words(node.summary or "").partition(" REDACTED_")[0].split()[:_OPENING_WORDS])
        return opening in self._untracked_code and opening not in self._tracked_code

    def without_reason(self, finding: Finding) -> Finding:
        if not finding.accepted or finding.accepted.path not in self.paths:
            return finding
        reason = f"See {finding.accepted.path}, which git does not track."
        return replace(finding, accepted=structs.replace(finding.accepted, reason=reason))

    @cached_property
    def _untracked_code(self) -> str:
        return self._code(self.paths)

    @cached_property
    def _tracked_code(self) -> str:
        return self._code(self._tree.stamps.keys() - self.paths)

    def _code(self, paths: set[str]) -> str:
        return "\n".join(_words(read_source(self._tree, path)) for path in paths if path.endswith(".rs"))


def _words(text: str) -> str:
    return " ".join(re.findall(r"\w+", text))
