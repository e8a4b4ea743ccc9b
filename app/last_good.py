"""While a manifest or a source file is broken or absent, what was known through it stays, marked stale."""

import posixpath
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import cast

from ..base.secrets.redact import redact_data
from ..scanner.model import Edge, Graph, Json, Node
from ..scanner.workspace.visibility import is_skipped_file
from ..store.project import Project
from ..store.snapshot import Snapshot
from ..store.vault import index


def is_broken(graph: Graph) -> bool:
    return any(problem.is_unparsed for problem in graph.problems)


def why_stale(graph: Graph) -> str | None:
    paths = sorted({problem.path for problem in graph.problems if problem.is_unparsed})
    if not paths or not any(node.data.get("stale") for node in graph.nodes.values()):
        return None
    named = ", ".join(paths[:3]) + (f" and {len(paths) - 3} more" if len(paths) > 3 else "")
    return f"{named} cannot be read in full, so some facts are the last good ones. `stellar-memory status` says why."


def last_written(project: Project, is_expected: Callable[[str], bool]) -> Graph:
    """What index.json holds, for want of a cache. Anyone may have written that, so it is taken with care."""
    from ..store.vault.render import Renderer

    if index.legacy(project):  # the TypeScript tool's facts are not ours to carry on
        return Graph()
    graph = index.stored_graph(project)

    def is_placed(raw: Json) -> bool:
        return all(_is_plain(path) and is_expected(path) for path in places(raw))

    try:
        nodes = [Node.from_json(each) for each in redact_data([node.to_json() for node in graph.nodes.values()])]
        edges = [Edge.from_json(each) for each in redact_data([edge.to_json() for edge in graph.edges])]
        graph = Graph({node.id: node for node in nodes}, edges)
        renderer = Renderer(Snapshot(project, graph))
        for node in graph.nodes.values():
            renderer.render(node, [])
        graph.nodes = {node.id: node for node in graph.nodes.values() if is_placed(node.to_json())}
        graph.edges = [edge for edge in graph.edges if is_placed(edge.to_json())]
    except (KeyError, IndexError, TypeError, ValueError, AttributeError, RecursionError):  # a field of the wrong shape
        return Graph()
    return graph


def _is_plain(path: str) -> bool:
    """Whether a scan could have listed it."""
    return not {"", ".", ".."} & {*path.split("/")} and "\\" not in path and not is_skipped_file(path)


def places(value: object) -> Iterator[str]:
    """Every file that a node or an edge points to."""
    if isinstance(value, dict):
        for name, inner in cast(Json, value).items():
            yield from [str(inner)] if name in ("path", "file") and inner else places(inner)
    elif isinstance(value, list):
        for inner in cast(list[object], value):
            yield from places(inner)


def keep_last_good(graph: Graph, previous: Graph) -> None:
    """Bring back the nodes, edges and findings that `graph` lacks and that rest on a broken file."""
    broken = affected_paths(graph)

    def rests_on_broken(provenance: list[Json]) -> bool:
        return any(broken(step.get("file")) for step in provenance)

    known = {(edge.source, edge.target, edge.kind) for edge in graph.edges}
    lost_edges = [edge for edge in previous.edges if (edge.source, edge.target, edge.kind) not in known]
    lost_edges = [edge for edge in lost_edges if not edge.target.startswith(("deployment:", "task:"))]
    through_broken = [edge for edge in lost_edges if rests_on_broken(edge.provenance)]
    reached = {edge.target for edge in through_broken if edge.source in graph.nodes}
    kept = {
        node.id
        for node in previous.nodes.values()
        if node.id not in graph.nodes
        and node.kind
        not in ("task", "doc", "decision", "script", "deployment", "project")  # no parse stands behind these
        and (broken(node.path) or rests_on_broken(node.provenance) or node.id in reached)
    }
    # A contract that has gone takes along members that are written in other files.
    kept |= {node.id for node in previous.nodes.values() if node.data.get("contract") in kept} - graph.nodes.keys()
    # A function that lost an effect with its helper is no better known than that helper.
    kept |= (
        {edge.source for edge in through_broken if edge.source.startswith("function:")}
        & previous.nodes.keys()
        & graph.nodes.keys()
    )
    for node_id in sorted(kept):
        graph.nodes[node_id] = replace(previous.nodes[node_id], data={**previous.nodes[node_id].data, "stale": True})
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
    below = tuple(
        re.sub(r"(?<![^/])(lib|mod|main)\.rs$|(\.rs)$", lambda end: "/" * bool(end[2]), each)
        for each in files
        if each.endswith(".rs")
    )
    reached = {node.path for node in graph.nodes.values()} | {routine.path for routine in graph.routines}

    def broken(path: str | None) -> bool:
        if path is None:
            return False
        return path in files or path.startswith(folders) or (path.startswith(below) and path not in reached)

    return broken
