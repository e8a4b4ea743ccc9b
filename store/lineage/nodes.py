"""Features and runs as nodes of the graph."""

from dataclasses import replace
from functools import partial

from ...base.data import reached
from ...scanner.model import (
    CallsEdge,
    ContractNode,
    DerivesFromEdge,
    EmitsEdge,
    ExtendsEdge,
    FeatureNode,
    FunctionNode,
    Graph,
    IncludesEdge,
    ModifiedEdge,
    Problem,
    ReadsEdge,
    Run,
    RunNode,
    ServedEdge,
    WritesEdge,
    source,
)
from ..queries.links import callees, functions_of
from ..queries.lookup import named
from ..queries.wording import one_line, short_id, some
from ..snapshot import Snapshot
from .features import Feature, served

MOST_RUNS = 200  # `history` and `report` read them all
_EFFECTS = (ReadsEdge, WritesEdge, ExtendsEdge, CallsEdge, EmitsEdge)


def feature_graph(snapshot: Snapshot, features: list[Feature]) -> Graph:
    graph = Graph()
    for feature in features:
        entries, unresolved = dict[str, None](), list[str]()
        for name in feature.entry_points:
            found, complaint = entry_points_named(snapshot, name)
            entries |= dict.fromkeys(found)
            if complaint:
                unresolved.append(name)
                graph.problems.append(Problem("config", feature.file, f"{feature.file}: {complaint}"))
        functions = {**entries, **reached(entries, partial(callees, snapshot))}
        acted_on = (node.id for each in functions for node in snapshot.targets(each, *_EFFECTS))
        inferred = [each for each in dict.fromkeys([*functions, *acted_on]) if each not in entries]
        summary, evidence = one_line(feature.text, 600) or None, [source(feature.file)]
        node = graph.add(FeatureNode(f"feature:{feature.slug}", feature.title, feature.file, None, summary, evidence))
        node.entry_points, node.paths, node.unresolved = list(entries), feature.paths, unresolved
        graph.edges += [IncludesEdge(node.id, each, provenance=evidence) for each in entries]
        graph.edges += [
            IncludesEdge(node.id, each, "inferred", inferred=True)
            for each in inferred
            if each in snapshot.nodes and not each.startswith("contract:")
        ]
    return graph


def entry_points_named(snapshot: Snapshot, name: str) -> tuple[list[str], str | None]:
    """The ids that a function's or a contract's name stands for, or why it stands for none."""
    found = [node for node in named(snapshot, name) if isinstance(node, FunctionNode | ContractNode)]
    if len(found) == 1:
        functions = found if isinstance(found[0], FunctionNode) else functions_of(snapshot, found[0].id)
        return [function.id for function in functions], None
    if found:
        return [], f"`{name}` could be {some(short_id(node.id) for node in found)}. Write one of those."
    close = [short_id(each) for each in snapshot.suggestions(f"function:{name}") if each.startswith("function:")]
    way_out = f"Did you mean {some(close[:3])}?" if close else "Write it as `Contract.function`."
    return [], f"`{name}` is no entry point or contract. {way_out}"


def features_of(snapshot: Snapshot, run: Run) -> list[FeatureNode]:
    """Those that it served then, and those written since about the code that it changed."""
    now = [] if run.project else served(snapshot, run.files, entry_points_of(snapshot, run))
    return [node for node in snapshot.of_kind(FeatureNode) if node in now or short_id(node.id) in run.features]


def entry_points_of(snapshot: Snapshot, run: Run) -> set[str]:
    """Under the ids that they have now."""
    return set() if run.project else {node.id for node in map(snapshot.node, run.entry_points) if node}


def run_graph(snapshot: Snapshot, runs: list[Run]) -> Graph:
    graph, shown = Graph(), {run.id: run for run in runs}
    for run in shown.values():
        node = graph.add(RunNode(f"run:{run.id}", run.title, summary=describe(run), run=run))
        own = {each.id for each in map(snapshot.node, run.functions) if each}
        for each in sorted(entry_points_of(snapshot, run)):
            graph.edges.append(ModifiedEdge(node.id, each, None if each in own else "through a helper"))
        graph.edges += [ServedEdge(node.id, feature.id) for feature in features_of(snapshot, run)]
        if run.parent in shown:
            graph.edges.append(DerivesFromEdge(node.id, f"run:{run.parent}"))
    return graph


def describe(run: Run) -> str:
    who = " for ".join(filter(None, [run.host or "an agent", run.author]))
    origin = f", from {run.origin or run.project}" if run.origin or run.project else ""
    return f"{run.ended[:10]}, {who}{origin}: {run.outcome}.".removeprefix(", ")


def without_personal_runs(snapshot: Snapshot) -> Snapshot:
    """For what leaves this machine: a run's task is what its person typed."""
    personal = {node.id for node in snapshot.of_kind(RunNode) if not node.run.shared}
    if not personal:
        return snapshot
    nodes = {name: node for name, node in snapshot.nodes.items() if name not in personal}
    edges = [edge for edge in snapshot.edges if edge.source in nodes and edge.target in nodes]
    graph = replace(snapshot.graph, nodes=nodes, edges=edges)
    return Snapshot(snapshot.project, graph, f"{snapshot.version}-shared", snapshot.stale)
