"""Joins what several builds of one crate hold. The default build's facts stay as they are; the rest is labelled."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from msgspec.structs import replace

from ...base.features import Label, label_fields
from ..labelled import labelled_finding
from ..model import (
    BuildDifference,
    ContractNode,
    DefinesEdge,
    Edge,
    ErrorNode,
    FunctionNode,
    Graph,
    Node,
    OptionalUpgrade,
    StorageNode,
    TypeNode,
)
from ..rust.builds import Changes
from ..soroban.results import Claim, Referral

# What a caller would notice, and what hides it. Each is also a field of `BuildDifference`.
_COMPARED: dict[type[Node], list[str]] = {
    FunctionNode: [
        "params",
        "returns",
        "requires_auth",
        "auth_summary",
        "upgrades",
        "deploys",
        "not_seen_through",
        "hidden_by",
    ],
    ContractNode: ["unseen_exports", "hidden_by"],
    StorageNode: ["value_type"],
    TypeNode: ["fields", "variants"],
    ErrorNode: ["variants"],
}
_NEVER_NULL = ("params", "requires_auth", "fields", "variants")  # empty or false is a value of these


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
        graph.constants += [each for each in variant.graph.constants if each not in graph.constants]
    graph.edges = list(_edges(variants, graph.nodes))
    fullest = max((each.graph for each in variants), key=lambda each: each.calls_resolved)
    graph.calls_resolved, graph.calls_unresolved = fullest.calls_resolved, fullest.calls_unresolved
    for contract in graph.of_kind(ContractNode):
        _note_upgrades(contract, graph)
    referrals = [one for each in variants for one in each.referrals if owners[one.caller] is each]
    return Variant([], frozenset(), graph, list(_claims(variants)), referrals)


def _smallest(variants: list[Variant]) -> Label:
    return [each.names for each in variants if not any(other.changes < each.changes for other in variants)]


def _label(holding: list[Variant], variants: list[Variant]) -> Label:
    return [] if not holding[0].names or len(holding) == len(variants) else _smallest(holding)


def _labelled_node(node: Node, variants: list[Variant]) -> Node:
    holding = [each for each in variants if node.id in each.graph.nodes]
    labelled = replace(node, **label_fields(_label(holding, variants)))
    if isinstance(node, FunctionNode | StorageNode) and len(holding) < len(variants):
        rivals = (each for each in variants if node.contract in each.graph.nodes)
        lacking = [each for each in rivals if node.id not in each.graph.nodes]
        removing = [each for each in lacking if any(other.changes < each.changes for other in holding)]
        labelled.removed_by = _smallest(removing)
    differing: dict[str, tuple[BuildDifference, list[Variant]]] = {}
    for each in holding[1:]:
        if (difference := _difference(node, each.graph.nodes[node.id])) != BuildDifference():
            differing.setdefault(repr(difference), (difference, []))[1].append(each)
    labelled.under_features = [
        replace(found, **label_fields(_smallest(builds))) for found, builds in differing.values()
    ]
    return labelled


def _difference(node: Node, other: Node) -> BuildDifference:
    """The fields as `other` has them, with None for one that it lacks."""
    found = BuildDifference()
    for name in _COMPARED.get(type(node), ()):
        value, own = getattr(other, name), getattr(node, name)
        if value != own and (value or own or name in _NEVER_NULL):
            setattr(found, name, value if name in _NEVER_NULL else value or None)
    if isinstance(other, FunctionNode) and (other.path, other.line) != (node.path, node.line):
        found.path, found.line, found.end_line = other.path, other.line, other.end_line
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
        is_told = isinstance(edge, DefinesEdge) or label == nodes[edge.source].label
        yield edge if is_told else replace(edge, **label_fields(label))


def _note_upgrades(contract: ContractNode, graph: Graph) -> None:
    """Where the build decides whether the code can be replaced, the source alone cannot tell."""
    optional: list[OptionalUpgrade] = []
    for function in (each for each in graph.of_kind(FunctionNode) if each.contract == contract.id):
        if not function.upgrades:
            label = [build for each in function.under_features if each.upgrades for build in each.label]
        else:
            label = [] if function.label == contract.label else function.label
        optional += [OptionalUpgrade(function.title, **label_fields(label))] if label else []
    contract.optional_upgrades = optional
    if optional and {each.function for each in optional}.issuperset(contract.upgrade_fns or ()):
        contract.upgradeable = None


def _claims(variants: list[Variant]) -> Iterator[Claim]:
    made = [{mark for claim in each.claims for mark in _marks(claim)} for each in variants]
    for variant in variants:
        for claim in variant.claims:
            holding = [each for each, marks in zip(variants, made, strict=True) if marks.issuperset(_marks(claim))]
            if holding[0] is variant:
                yield claim._replace(finding=labelled_finding(claim.finding, _label(holding, variants)))


def _marks(claim: Claim) -> Iterable[object]:
    return [(mark, claim.finding.severity, claim.callee, claim.ours) for mark in claim.finding.marks]
