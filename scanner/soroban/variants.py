"""Joins what several builds of one crate hold. The default build's facts stay as they are; the rest is labelled."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from ...base.features import Label, label_fields, label_of
from ..labelled import labelled_finding
from ..model import Edge, Graph, Json, Node
from ..rust.builds import Changes
from .results import Claim, Referral

# What a caller of a function would notice, and what hides it.
_OF_FUNCTIONS = (
    "params",
    "returns",
    "requiresAuth",
    "authSummary",
    "upgrades",
    "deploys",
    "notSeenThrough",
    "hiddenBy",
)
_COMPARED = {
    "function": _OF_FUNCTIONS,
    "contract": ("unseenExports", "hiddenBy"),
    "storage": ("valueType",),
    "type": ("fields", "variants"),
    "error": ("variants",),
}


class Variant(NamedTuple):
    """What was found in one build."""

    names: list[str]  # empty for the default build
    changes: Changes
    graph: Graph
    claims: list[Claim]
    referrals: list[Referral]


def join(variants: list[Variant]) -> Variant:
    """The simplest build comes first, and a thing is described as the first build that holds it has it."""
    if not variants[1:]:
        return variants[0]
    graph, owners = Graph(), dict[str, Variant]()
    for variant in variants:
        for node in variant.graph.nodes.values():
            if owners.setdefault(node.id, variant) is variant:
                graph.add(_labelled_node(node, variants))
        graph.problems += variant.graph.problems
        graph.routines += variant.graph.routines
    graph.edges = list(_edges(variants, graph.nodes))
    fullest = max((each.graph for each in variants), key=lambda each: each.calls_resolved)
    graph.calls_resolved, graph.calls_unresolved = fullest.calls_resolved, fullest.calls_unresolved
    for contract in graph.of_kind("contract"):
        _note_upgrades(contract, graph)
    referrals = [one for each in variants for one in each.referrals if owners[one.caller] is each]
    return Variant([], frozenset(), graph, list(_claims(variants)), referrals)


def _smallest(variants: list[Variant]) -> Label:
    return [each.names for each in variants if not any(other.changes < each.changes for other in variants)]


def _label(holding: list[Variant], variants: list[Variant]) -> Label:
    return [] if not holding[0].names or len(holding) == len(variants) else _smallest(holding)


def _labelled_node(node: Node, variants: list[Variant]) -> Node:
    holding = [each for each in variants if node.id in each.graph.nodes]
    data = node.data | label_fields(_label(holding, variants))
    if node.kind in ("function", "storage") and len(holding) < len(variants):
        rivals = (each for each in variants if node.data["contract"] in each.graph.nodes)
        lacking = [each for each in rivals if node.id not in each.graph.nodes]
        removing = [each for each in lacking if any(other.changes < each.changes for other in holding)]
        data |= {"removedBy": _smallest(removing)} if removing else {}
    differing: dict[str, tuple[Json, list[Variant]]] = {}
    for each in holding[1:]:
        if difference := _difference(node, each.graph.nodes[node.id]):
            differing.setdefault(repr(difference), (difference, []))[1].append(each)
    if differing:
        data["underFeatures"] = [label_fields(_smallest(builds)) | found for found, builds in differing.values()]
    return replace(node, data=data)


def _difference(node: Node, other: Node) -> Json:
    """The fields as `other` has them, with null for one that it lacks."""
    compared = _COMPARED.get(node.kind, ())
    found = {name: other.data.get(name) for name in compared if other.data.get(name) != node.data.get(name)}
    if node.kind == "function" and (other.path, other.line) != (node.path, node.line):
        found |= {"path": other.path, "line": other.line, "endLine": other.data["endLine"]}
    return found


def _edges(variants: list[Variant], nodes: dict[str, Node]) -> Iterator[Edge]:
    """A call that uses other methods in another build is another edge. It does not repeat its source's label."""
    found: dict[tuple[str, str, str, str | None], tuple[Edge, list[Variant]]] = {}
    for variant in variants:
        for edge in variant.graph.edges:
            holding = found.setdefault((edge.source, edge.target, edge.kind, edge.note), (edge, []))[1]
            holding += [] if holding and holding[-1] is variant else [variant]
    for edge, holding in found.values():
        label = _label(holding, variants)
        is_told = edge.kind == "defines" or label == label_of(nodes[edge.source].data)
        yield edge if is_told else replace(edge, data=edge.data | label_fields(label))


def _note_upgrades(contract: Node, graph: Graph) -> None:
    """Where the build decides whether the code can be replaced, the source alone cannot tell."""
    optional: list[Json] = []
    for function in (each for each in graph.of_kind("function") if each.data["contract"] == contract.id):
        if not function.data.get("upgrades"):
            upgrading = [each for each in function.data.get("underFeatures", ()) if each.get("upgrades")]
            label = [build for each in upgrading for build in label_of(each)]
        else:
            label = [] if label_of(function.data) == label_of(contract.data) else label_of(function.data)
        optional += [{"function": function.title, **label_fields(label)}] if label else []
    if optional:
        contract.data["optionalUpgrades"] = optional
        if set(contract.data["upgradeFns"]) <= {each["function"] for each in optional}:
            contract.data["upgradeable"] = None


def _claims(variants: list[Variant]) -> Iterator[Claim]:
    made = [{mark for claim in each.claims for mark in _marks(claim)} for each in variants]
    for variant in variants:
        for claim in variant.claims:
            holding = [each for each, marks in zip(variants, made, strict=True) if marks.issuperset(_marks(claim))]
            if holding[0] is variant:
                yield claim._replace(finding=labelled_finding(claim.finding, _label(holding, variants)))


def _marks(claim: Claim) -> Iterable[object]:
    return [(mark, claim.finding.severity, claim.callee, claim.ours) for mark in claim.finding.marks]
