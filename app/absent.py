"""A contract that the vault knows and this checkout does not show is not gone, and its notes must not say so."""

from collections.abc import Iterator

from ..scanner.model import Graph, Problem
from ..scanner.workspace.absent import emptied, gap_over, holds_no_code, not_shown
from ..scanner.workspace.tree import SourceTree
from ..store.project import Project
from ..store.vault import index
from .last_good import affected_paths, keep_last_good, last_written, places

_SMALL = 64  # bytes; a longer file is not opened just to see whether it is blank


def account_for_absent(project: Project, tree: SourceTree, graph: Graph) -> None:
    """Names the contracts that only the vault shows to be absent, and carries over what it knows of absent files."""
    blank = {path for path in tree.stamps if path.endswith(".rs") and tree.size(path) < _SMALL}
    blank = {path for path in blank if holds_no_code(tree, path)}
    hides = any(kind not in ("alias", "empty") for kind in tree.gaps.values())
    if not (blank or hides or any(problem.is_unparsed for problem in graph.problems)):
        return
    written = index.stored_graph(project)
    named = {problem.path for problem in graph.problems}
    graph.problems += {each.path: each for each in _lost(written, tree, blank) if each.path not in named}.values()
    if _knows_absent_code(written, tree, graph):
        affected = affected_paths(graph)
        keep_last_good(graph, last_written(project, lambda path: path in tree.stamps or affected(path)))
    if hides and any(_is_hidden(tree, node.path) for node in written.nodes.values()):
        _keep_hidden(graph, last_written(project, lambda path: path in tree.stamps or _is_hidden(tree, path)), tree)


def vault_knows_more(project: Project, tree: SourceTree, graph: Graph) -> bool:
    """Whether writing `graph` would drop or change what the vault says of code that is only absent."""
    is_partial = any(problem.is_unparsed for problem in graph.problems)
    return is_partial and _knows_absent_code(index.stored_graph(project), tree, graph)


def _knows_absent_code(written: Graph, tree: SourceTree, graph: Graph) -> bool:
    affected = affected_paths(Graph(problems=graph.problems))
    absent = affected_paths(Graph(problems=[problem for problem in graph.problems if problem.kind == "absent"]))
    known = {path for each in (*written.nodes.values(), *written.edges) for path in places(each.to_json())}
    return any(absent(path) or (path.endswith(".rs") and path not in tree.stamps and affected(path)) for path in known)


def _lost(written: Graph, tree: SourceTree, blank: set[str]) -> Iterator[Problem]:
    for node in (*written.of_kind("contract"), *written.of_kind("function")):
        if node.path is None or node.data.get("external") or node.data.get("testOnly"):
            continue
        if node.path in blank:
            yield emptied(node.path)
        elif _is_hidden(tree, node.path) and (gap := gap_over(tree, node.path)):
            yield not_shown(tree, gap)


def _is_hidden(tree: SourceTree, path: str | None) -> bool:
    gap = gap_over(tree, path) if path else None
    return gap is not None and tree.gaps[gap] not in ("alias", "empty")


def _keep_hidden(graph: Graph, written: Graph, tree: SourceTree) -> None:
    """Docs, tasks and tests that a sparse checkout or a submodule keeps off the disk. They stop no gate."""
    kept = {node.id: node for node in written.nodes.values() if _is_hidden(tree, node.path)}
    kept = {node_id: node for node_id, node in kept.items() if node_id not in graph.nodes}
    graph.nodes |= kept
    ends = ((edge, {edge.source, edge.target}) for edge in written.edges)
    graph.edges += [edge for edge, both in ends if not both.isdisjoint(kept) and both <= graph.nodes.keys()]
