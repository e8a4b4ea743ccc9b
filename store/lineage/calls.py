"""Calls between entry points of different contracts. The graph has them as edges to a contract, with methods."""

from collections.abc import Iterable, Mapping

from ...scanner.model import CallsEdge
from ..snapshot import Snapshot


def callees(snapshot: Snapshot) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for edge in snapshot.edges:
        if isinstance(edge, CallsEdge) and edge.source.startswith("function:") and edge.target.startswith("contract:"):
            contract = edge.target.partition(":")[2]
            found.setdefault(edge.source, []).extend(f"function:{contract}.{m}" for m in edge.methods)
    return found


def callers(*snapshots: Snapshot) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for snapshot in snapshots:
        for caller, called in callees(snapshot).items():
            for each in called:
                found.setdefault(each, []).append(caller)
    return found


def reached(starts: Iterable[str], steps: Mapping[str, list[str]]) -> dict[str, str]:
    """All that lies beyond `starts`, nearest first, each with the step before it. Hooks cannot afford networkx."""
    pending = list(starts)
    seen, found = set(pending), dict[str, str]()
    for current in pending:
        for following in steps.get(current, ()):
            if following not in seen:
                seen.add(following)
                pending.append(following)
                found[following] = current
    return found
