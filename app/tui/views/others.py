"""Every node that no other view lists, by kind. A new kind of node shows here with no change."""

from collections import defaultdict

from ....scanner.model import DeploymentNode, Node, RunNode
from ....widgets.panes import Row
from ....widgets.text import GOOD, MUTED, PLAIN, STRONG, WARN, Span
from ..model import Model
from .view import View, before_first_scan, marks, warnings_by_node

VIEW_BY_KIND = {"contract": "contracts", "function": "contracts", "storage": "storage"}
_FIRST = ("deployment", "feature", "run", "task", "decision", "note")


def heading(kind: str) -> str:
    return "Tokens" if kind == "asset" else f"{kind.capitalize()}s"


def members(model: Model) -> dict[str, list[Row]]:
    warnings, groups = warnings_by_node(model), defaultdict[str, list[Row]](list)
    for node in model.snapshot.nodes.values():
        if node.kind not in VIEW_BY_KIND:
            aside = *marks(warnings[node.id], node), _about(model, node)
            groups[node.kind].append(Row(node.id, ((node.title, PLAIN),), aside, f"kind:{node.kind}"))
    for note in model.settled.notes:
        if note.id.startswith("note:"):
            groups["note"].append(Row(note.id, ((note.title, PLAIN),), (), "kind:note"))
    return groups


def _about(model: Model, node: Node) -> Span:
    """A deployment's or a run's result; for other nodes, their crate or contract."""
    if isinstance(node, DeploymentNode) and node.verdict:
        return node.verdict, GOOD if node.verdict == "identical" else WARN
    if isinstance(node, RunNode):
        return node.run.outcome, GOOD if node.run.outcome == "succeeded" else WARN
    return node.crate_name or model.names.of_id(node.owner), MUTED


def _rows(model: Model) -> list[Row]:
    groups = members(model)
    rows = [row._replace(aside=(("project", MUTED),), parent=None) for row in groups.pop("project", ())]
    for kind in sorted(groups, key=lambda kind: ((*_FIRST, kind).index(kind), kind)):
        rows += [Row(f"kind:{kind}", ((heading(kind), STRONG),), ((str(len(groups[kind])), MUTED),)), *groups[kind]]
    return rows


def _empty(model: Model) -> str:
    return (
        before_first_scan(model) or "Deployments, features, runs, tasks, types and docs appear here once there are any."
    )


VIEW = View("others", "More", _rows, lambda _: None, _empty)
