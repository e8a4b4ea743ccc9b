"""Contracts and their entry points as rows of data, each with its line of the authority table."""

import re

from msgspec import to_builtins

from ...base.data import without_empty
from ...scanner.model import (
    AuthSubject,
    CallsEdge,
    ContractNode,
    DeploymentNode,
    FunctionNode,
    Json,
    TestsEdge,
    without_none,
)
from ..snapshot import Snapshot
from .authority import authority_row, calls_made, in_other_builds
from .wording import key_name, label, place


def contract_row(snapshot: Snapshot, contract: ContractNode) -> Json:
    callers = [caller for caller in snapshot.sources(contract.id, CallsEdge) if isinstance(caller, ContractNode)]
    row = {
        "id": contract.id,
        "name": contract.title,
        "crate": contract.crate or None,
        "source": place(contract.path, contract.line) or None,
        "external": contract.external or None,
        "test_only": contract.test_only or None,
        "features": contract.features or None,
        "optional_upgrades": to_builtins(contract.optional_upgrades) or None,
        "upgrade_functions": contract.upgrade_fns or None,
        "calls": [label(callee) for callee in snapshot.targets(contract.id, CallsEdge)],
        "called_by": [label(caller) for caller in callers],
        "tested_by": [test.path or test.title for test in snapshot.sources(contract.id, TestsEdge)][:20],
        "deployments": [_deployment(node) for node in snapshot.deployments_of(contract)],
        "total_functions": len(contract.functions),
        "shares_wasm_with": contract.shares_wasm_with or None,
        "unseen_exports": contract.unseen_exports or None,
        "complete": None if contract.complete else False,
    }
    return {**without_none(row), "upgradeable": contract.upgradeable}


def _deployment(deployment: DeploymentNode) -> Json:
    row = {"network": deployment.network, "contract_id": deployment.contract_id, "verdict": deployment.verdict}
    drift = deployment.drift
    return {**without_none(row), "drift": drift, "matches_local_build": {"in-sync": True, "stale": False}.get(drift)}


def function_row(snapshot: Snapshot, function: FunctionNode) -> Json:
    row = authority_row(snapshot, function)
    optional = {
        "returns": function.returns,
        "writes": [key_name(key) for key in row.writes],
        "moves": row.value,
        "calls": calls_made(snapshot, function),
        "authorized_calls": [
            f"{call.method or 'any function'} at {call.address}" for call in function.authorized_calls
        ],
        "upgrades": row.upgrades,
        "not_seen_through": function.not_seen_through,
        "features": function.features,
        "in_other_builds": in_other_builds(snapshot, function),
    }
    return {
        "name": function.title,
        "params": to_builtins(function.params),
        "requires_auth": function.requires_auth,
        "auth_summary": row.who,
        "authorizes": [_subject(function, subject) for subject in function.auth_subjects],
        **without_empty(optional),
        **({} if function.complete else {"complete": False, "upgrades": function.upgrades}),
    }


def _subject(function: FunctionNode, subject: AuthSubject) -> Json:
    """A parameter's signature keeps others out only if that parameter is also checked against a stored role."""
    roles = [check.who for check in function.authority if check.kind == "role"]
    is_role = any(re.match(rf"`?{re.escape(subject.expr)}(?!\w)", who) for who in roles)
    is_untold = subject.origin == "unknown" or not function.complete
    gates = subject.origin in ("storage", "guard-macro") or is_role or (None if is_untold else False)
    row = {"subject": subject.expr, "origin": subject.origin, "storage_key": subject.key}
    return {**without_none(row), "gates_callers": gates}
