"""Joins the facts of separate crates."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from ...base.data import grouped, reached
from ..model import CallsEdge, Finding, FunctionNode, Graph, Routine, WritesEdge, only
from ..soroban.results import Claim, Facts, Referral
from ..soroban.wording import who_must_sign


class Peer(NamedTuple):
    """What a function does for a contract that calls it."""

    moves_funds: bool = False
    signers: tuple[int, ...] = ()  # the arguments that it asks to sign
    is_gated: bool = False  # an address that it stores must sign, which may be the calling contract
    spends: bool = False  # some of what it moves is its own, or was left in its care: not only a signer's tokens
    open_payees: tuple[int, ...] = ()  # the arguments that it may pay, or allow tokens, with nobody's signature
    hands_over: bool = False  # it replaces the role that gates it, or calls whichever function it is told to


def link(graphs: list[Graph], facts: list[Facts]) -> Graph:
    graph = Graph()
    for each in graphs:
        graph.merge(each)
    claims = [one for each in facts for one in each.claims]
    referrals = [one for each in facts for one in each.referrals]
    calls = only(CallsEdge, graph.edges)
    peers = _peers(graph, calls, {each.callee for each in [*claims, *referrals]})
    graph.findings += _upheld(claims, peers)
    _refer(graph, referrals, peers)
    graph.routines = _merge_routines(graph.routines)
    _note_interfaces(graph, calls)
    _mark_stale(graph)
    return graph


def _upheld(claims: list[Claim], peers: dict[str, Peer]) -> Iterable[Finding]:
    upheld: dict[str, Finding] = {}
    for claim in claims:
        if claim.callee is None or _stands(claim, peers.get(claim.callee, Peer())):
            finding = claim.finding
            upheld[finding.id] = _joined(upheld.get(finding.id, finding), finding)
    return upheld.values()


def _stands(claim: Claim, peer: Peer) -> bool:
    if claim.payee is not None:
        return claim.payee in peer.open_payees
    if claim.ours is not None:
        return (
            (peer.hands_over if claim.hands_over else peer.spends)
            and peer.is_gated
            and set(peer.signers) <= set(claim.ours)
        )
    return peer.moves_funds


def _joined(first: Finding, other: Finding) -> Finding:
    """Claims with one id have one cause, and the finding tells each harm of it."""
    if (first.severity, other.severity) == ("info", "warn"):
        first, other = other, first
    if other.harms.keys() <= first.harms.keys():
        return first
    evidence = list(dict.fromkeys(first.evidence + other.evidence))
    return replace(
        first, message=f"{first.message} {other.message}", evidence=evidence, harms=other.harms | first.harms
    )


def _refer(graph: Graph, referrals: list[Referral], peers: dict[str, Peer]) -> None:
    confirmed: dict[str, dict[str, Referral]] = {}
    for each in sorted(referrals, key=lambda each: not each.authority.always):
        if each.position in peers.get(each.callee, Peer()).signers:
            confirmed.setdefault(each.caller, {}).setdefault(each.authority.who, each)
    for caller, by_signer in confirmed.items():
        if node := graph.get(caller, FunctionNode):
            node.authority = [each.authority for each in by_signer.values()]
            node.auth_summary = who_must_sign(node.authority)


def _peers(graph: Graph, calls: list[CallsEdge], wanted: set[str | None]) -> dict[str, Peer]:
    flows = [(edge.source, flow) for edge in calls for flow in edge.flows or ()]
    paying = [(function, flow) for function, flow in flows if flow.direction in ("out", "mint", "between")]
    paid_by, callers = grouped(paying), _callers(calls)
    moving = _with_callers(set(paid_by), callers)
    # A plain transfer between others needs the sender's own signature.
    spending = _with_callers(
        {at for at, flow in paying if (flow.direction, flow.method) != ("between", "transfer")}, callers
    )
    approving = {edge.source for edge in calls if edge.target.startswith("asset:") and "approve" in edge.methods}
    written = {(edge.source, edge.target) for edge in only(WritesEdge, graph.edges) if edge.source in wanted}
    peers: dict[str, Peer] = {}
    for node in filter(None, (graph.get(each, FunctionNode) for each in wanted)):
        signing = {each.expr for each in node.auth_subjects if each.origin != "storage"}
        names = [each.name for each in node.params if not each.type.endswith("Env")]
        signers = tuple(at for at, name in enumerate(names) if name in signing)
        is_gated = any(each.kind in ("stored", "role") and each.always for each in node.authority)
        paid = {flow.recipient for flow in paid_by.get(node.id, ()) if flow.direction != "between"}
        payees = tuple(at for at, name in enumerate(names) if name in paid or node.id in approving)
        is_open = node.requires_auth is False and not node.authority
        replaces = any((node.id, each.key) in written for each in node.authority if each.kind == "stored")
        hands_over = replaces or any(each.method is None for each in node.unknown_calls)
        payees = payees if is_open else ()
        peers[node.id] = Peer(node.id in moving, signers, is_gated, node.id in spending, payees, hands_over)
    return peers


def _callers(calls: list[CallsEdge]) -> dict[str, list[str]]:
    to_contracts = (edge for edge in calls if edge.target.startswith("contract:"))
    return grouped(
        (f"function:{edge.target.partition(':')[2]}.{method}", edge.source)
        for edge in to_contracts
        for method in edge.methods
    )


def _with_callers(functions: set[str], callers: dict[str, list[str]]) -> set[str]:
    return functions.union(reached(functions, callers.get))


def _merge_routines(routines: list[Routine]) -> list[Routine]:
    merged: dict[tuple[str, int, str], Routine] = {}
    for routine in routines:
        first = merged.setdefault((routine.path, routine.line, routine.name), routine)
        if first is not routine:
            first.calls += routine.calls
            first.reached_by += routine.reached_by
    for routine in merged.values():
        routine.calls, routine.reached_by = _each_once(routine.calls), _each_once(routine.reached_by)
    return [merged[key] for key in sorted(merged)]


def _each_once(names: list[str]) -> list[str]:
    """Sorted first: each crate's come nearly in order."""
    return list(dict.fromkeys(sorted(names)))


def _note_interfaces(graph: Graph, calls: list[CallsEdge]) -> None:
    """A contract also goes by the name of a hand-written client of it."""
    for edge in (edge for edge in calls if edge.interface):
        alias, target = f"contract:{edge.interface}", graph.nodes.get(edge.target)
        if target and alias not in graph.nodes:
            target.aliases = sorted({*target.aliases, alias})


def _mark_stale(graph: Graph) -> None:
    broken = {problem.path for problem in graph.problems if problem.kind == "syntax"}
    through_helpers = {entry for routine in graph.routines if routine.path in broken for entry in routine.reached_by}
    for node in graph.nodes.values() if broken else ():
        if node.path in broken or node.id in through_helpers:
            node.stale = True
