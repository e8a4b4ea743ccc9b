"""While a manifest or a source file is broken or absent, what was known through it stays, marked stale."""

import posixpath
from collections.abc import Callable, Iterator
from typing import cast

from msgspec import structs

from ...base.secrets.redact import redact_data
from ...scanner.model import (
    PROSE_KINDS,
    ContractNode,
    DeploymentNode,
    Edge,
    FunctionNode,
    Graph,
    Json,
    Node,
    Problem,
    ProjectNode,
    Provenance,
)
from ...scanner.workspace.absent import emptied, gap_over, holds_no_code, not_shown
from ...scanner.workspace.tree import SourceTree
from ...scanner.workspace.visibility import is_skipped_file
from ...store.project import Project
from ...store.vault import index

_HIDES_NOTHING_KNOWN = "alias", "empty", "ignored"  # such a gap counts only where a manifest needs it
_CODE_KINDS = ContractNode.kind, FunctionNode.kind
_SMALL = 64  # bytes; a longer file is not opened just to see whether it is blank


def is_broken(graph: Graph) -> bool:
    return any(problem.is_unparsed for problem in graph.problems)


def why_stale(graph: Graph) -> str | None:
    paths = sorted({problem.path for problem in graph.problems if problem.is_unparsed})
    if not paths or not any(node.stale for node in graph.nodes.values()):
        return None
    named = ", ".join(paths[:3]) + (f" and {len(paths) - 3} more" if len(paths) > 3 else "")
    return f"{named} cannot be read in full, so some facts are the last good ones. `stellar-memory status` says why."


def last_written(project: Project, is_expected: Callable[[str], bool]) -> Graph:
    """The graph in index.json, for when there is no cache. It is untrusted, so paths are checked and secrets cut."""
    if index.legacy(project):  # the TypeScript tool's facts are not ours to carry on
        return Graph()
    graph = index.stored_graph(project)

    def has_expected_paths(raw: Json) -> bool:
        return all(_is_listable(path) and is_expected(path) for path in _files_named(raw))

    nodes = filter(has_expected_paths, redact_data([node.to_json() for node in graph.nodes.values()]))
    edges = filter(has_expected_paths, redact_data([edge.to_json() for edge in graph.edges]))
    return Graph({node.id: node for node in map(Node.from_json, nodes)}, list(map(Edge.from_json, edges)))


def _is_listable(path: str) -> bool:
    """Whether a scan could have listed it."""
    return not {"", ".", ".."} & {*path.split("/")} and "\\" not in path and not is_skipped_file(path)


def _files_named(value: object) -> Iterator[str]:
    """Every file that a node or an edge points to."""
    if isinstance(value, dict):
        for name, inner in cast(Json, value).items():
            yield from [str(inner)] if name in ("path", "file") and inner else _files_named(inner)
    elif isinstance(value, list):
        for inner in cast(list[object], value):
            yield from _files_named(inner)


def keep_last_good(graph: Graph, previous: Graph) -> None:
    """Bring back the nodes, edges and findings that `graph` lacks and that rest on a broken file."""
    broken = affected_paths(graph)

    def rests_on_broken(provenance: list[Provenance]) -> bool:
        return any(broken(step.file or None) for step in provenance)

    known = {(edge.source, edge.target, edge.kind) for edge in graph.edges}
    lost_edges = [edge for edge in previous.edges if (edge.source, edge.target, edge.kind) not in known]
    lost_edges = [edge for edge in lost_edges if not edge.target.startswith(("deployment:", "task:"))]
    through_broken = [edge for edge in lost_edges if rests_on_broken(edge.provenance)]
    reached = {edge.target for edge in through_broken if edge.source in graph.nodes}
    kept = {
        node.id
        for node in previous.nodes.values()
        if node.id not in graph.nodes
        and node.kind not in (*PROSE_KINDS, DeploymentNode.kind, ProjectNode.kind)  # no parse stands behind these
        and (broken(node.path) or rests_on_broken(node.provenance) or node.id in reached)
    }
    # A contract that has gone takes along members that are written in other files.
    kept |= {node.id for node in previous.nodes.values() if node.owner in kept} - graph.nodes.keys()
    # A function that lost an edge because its helper is broken is stale too.
    functions = {edge.source for edge in through_broken if edge.source.startswith("function:")}
    kept |= functions & previous.nodes.keys() & graph.nodes.keys()
    for node_id in sorted(kept):
        graph.nodes[node_id] = structs.replace(previous.nodes[node_id], stale=True)
    graph.edges += [
        edge
        for edge in lost_edges
        if edge.source in graph.nodes
        and edge.target in graph.nodes
        and (edge.source in kept or edge.target in kept or rests_on_broken(edge.provenance))
    ]
    found = {finding.id for finding in graph.findings}
    graph.findings += [
        finding
        for finding in previous.findings
        if finding.id not in found
        and (finding.node_id is None or finding.node_id in graph.nodes)
        and (finding.node_id in kept or broken(finding.path) or any(broken(step.path) for step in finding.evidence))
    ]


def affected_paths(graph: Graph) -> Callable[[str | None], bool]:
    """Whether a file is broken, absent, or reached only through one that is."""
    files = {problem.path for problem in graph.problems if problem.kind in ("syntax", "absent")}
    manifests = [problem.path for problem in graph.problems if problem.kind == "manifest"]
    folders = tuple(posixpath.join(posixpath.dirname(path), "") for path in manifests)
    folders += tuple(f"{problem.path}/" for problem in graph.problems if problem.kind == "absent")
    # A file whose `mod` line is in a broken file is out of reach too.
    below = tuple(_submodules_folder(path) for path in files if path.endswith(".rs"))
    reached = {node.path for node in graph.nodes.values()} | {routine.path for routine in graph.routines}

    def broken(path: str | None) -> bool:
        if path is None:
            return False
        return path in files or path.startswith(folders) or (path.startswith(below) and path not in reached)

    return broken


def _submodules_folder(path: str) -> str:
    """`src/` for `src/lib.rs`, and `src/pool/` for `src/pool.rs`."""
    name = posixpath.basename(path)
    return path.removesuffix(name) if name in ("lib.rs", "mod.rs", "main.rs") else f"{path.removesuffix('.rs')}/"


def account_for_absent(project: Project, tree: SourceTree, graph: Graph) -> None:
    """Reports contracts that the vault has and the tree hides, and keeps what the vault knows of absent files."""
    blank = {path for path in tree.stamps if path.endswith(".rs") and tree.size(path) < _SMALL}
    blank = {path for path in blank if holds_no_code(tree, path)}
    hides = any(kind not in _HIDES_NOTHING_KNOWN for kind in tree.gaps.values())
    if not is_broken(graph):
        paths = index.stored_paths(project) if blank or hides else ()
        lost = ((path in blank and kind in _CODE_KINDS) or _is_hidden(tree, path) for kind, path in paths or ())
        if paths is not None and not any(lost):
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
    if not any(problem.is_unparsed for problem in graph.problems):
        return False
    affected = affected_paths(Graph(problems=graph.problems))
    absent = affected_paths(Graph(problems=[problem for problem in graph.problems if problem.kind == "absent"]))
    known = {path for each in (*written.nodes.values(), *written.edges) for path in _files_named(each.to_json())}
    return any(absent(path) or (path.endswith(".rs") and path not in tree.stamps and affected(path)) for path in known)


def _lost(written: Graph, tree: SourceTree, blank: set[str]) -> Iterator[Problem]:
    for node in (*written.of_kind(ContractNode), *written.of_kind(FunctionNode)):
        if node.path is None or node.external or (isinstance(node, ContractNode) and node.test_only):
            continue
        if node.path in blank:
            yield emptied(node.path)
        elif _is_hidden(tree, node.path) and (gap := gap_over(tree, node.path)):
            yield not_shown(tree, gap)


def _is_hidden(tree: SourceTree, path: str | None) -> bool:
    gap = gap_over(tree, path) if path else None
    return gap is not None and tree.gaps[gap] not in _HIDES_NOTHING_KNOWN


def _keep_hidden(graph: Graph, written: Graph, tree: SourceTree) -> None:
    """Docs, tasks and tests that a sparse checkout or a submodule keeps off the disk. These never fail `check`."""
    kept = {id: node for id, node in written.nodes.items() if id not in graph.nodes and _is_hidden(tree, node.path)}
    graph.nodes |= kept
    ends = ((edge, {edge.source, edge.target}) for edge in written.edges)
    graph.edges += [edge for edge, both in ends if not both.isdisjoint(kept) and both <= graph.nodes.keys()]
