"""The state of a project's memory: what was found, how much of it was resolved, and what stands in the way."""

from collections import Counter

from ...scanner.model import FunctionNode, Graph, Json, StorageNode, without_none
from ..history import log
from ..snapshot import Snapshot
from ..vault import layout
from ..vault.catalog import Catalog
from ..version import stored_version


def status(snapshot: Snapshot) -> Json:
    project, graph = snapshot.project, snapshot.graph
    notes = Catalog.load(project).entries.values()
    scans = log.scans(project)
    return without_none(
        {
            "project": snapshot.name,
            "root": str(project.root),
            "vault": {"exists": layout.exists(project), "format": stored_version(project)},
            "personal": str(project.personal),
            "cache": str(project.cache),
            "git": without_none({"branch": snapshot.git.branch, "head": snapshot.git.head}),
            "lastChange": scans[-1]["at"] if scans else None,
            "stale": snapshot.stale,
            "totals": totals(graph),
            "resolved": _resolved(snapshot),
            "notes": {
                "total": len(notes),
                "withHumanText": sum(note.generated and bool(note.human.strip()) for note in notes),
                "handWritten": sum(not note.generated for note in notes),
                "stale": sum(note.stale for note in notes),
            },
            "problems": [problem.to_json() for problem in graph.problems],
        }
    )


def totals(graph: Graph) -> dict[str, int]:
    """What is only imported does not count as the project's own."""
    kinds = Counter(node.kind for node in graph.nodes.values() if not node.is_external)
    open_findings = Counter(finding.severity for finding in graph.findings if not finding.accepted)
    return {
        "crates": kinds["crate"],
        "contracts": kinds["contract"],
        "functions": kinds["function"],
        "storageKeys": kinds["storage"],
        "deployments": kinds["deployment"],
        "tasks": kinds["task"],
        "nodes": len(graph.nodes),
        "edges": len(graph.edges),
        "warnings": open_findings["warn"],
        "notices": open_findings["info"],
    }


def _resolved(snapshot: Snapshot) -> Json:
    graph = snapshot.graph
    functions = [node for node in snapshot.of_kind(FunctionNode) if not node.external]
    hidden = Counter(name for node in functions for name in set(node.not_seen_through))
    commonest = sorted(hidden.items(), key=lambda pair: (-pair[1], pair[0]))[:10]
    return {
        "calls": graph.calls_resolved + graph.calls_unresolved,
        "callsResolved": graph.calls_resolved,
        "functions": len(functions),
        "functionsSeenThrough": sum(not node.not_seen_through for node in functions),
        "notSeenThrough": [{"name": name, "functions": count} for name, count in commonest],
        "dynamicKeys": sum(node.encoding == "dynamic" for node in snapshot.of_kind(StorageNode)),
        "callsToUnknownContracts": sum(len(node.unknown_calls) for node in functions),
    }
