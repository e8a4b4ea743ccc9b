"""Contracts and their entry points as rows of data, each with its line of the authority table."""

import re

from ...scanner.model import Json, Node, without_none
from ..snapshot import Snapshot
from .authority import authority_row, calls_made, in_other_builds
from .wording import key_name, label, place


def contract_row(snapshot: Snapshot, contract: Node) -> Json:
    data = contract.data
    callers = [caller for caller in snapshot.sources(contract.id, "calls") if caller.kind == "contract"]
    row = {
        "id": contract.id,
        "name": contract.title,
        "crate": data.get("crate"),
        "source": place(contract.path, contract.line) or None,
        "external": data.get("external"),
        "test_only": data.get("testOnly"),
        "features": data.get("features"),
        "optional_upgrades": data.get("optionalUpgrades"),
        "upgrade_functions": data.get("upgradeFns") or None,
        "calls": [label(callee) for callee in snapshot.targets(contract.id, "calls")],
        "called_by": [label(caller) for caller in callers],
        "tested_by": [test.path or test.title for test in snapshot.sources(contract.id, "tests")][:20],
        "deployments": [_deployment(node) for node in snapshot.targets(contract.id, "deployed_as")],
        "total_functions": len(data.get("functions", ())),
    }
    return {**without_none(row), "upgradeable": data.get("upgradeable")}


def _deployment(deployment: Node) -> Json:
    data = deployment.data
    row = {"network": data["network"], "contract_id": data["contractId"], "verdict": data.get("verdict")}
    drift = data.get("drift", "unknown")
    return {**without_none(row), "drift": drift, "matches_local_build": {"in-sync": True, "stale": False}.get(drift)}


def function_row(snapshot: Snapshot, function: Node) -> Json:
    data, row = function.data, authority_row(snapshot, function)
    optional = {
        "returns": data.get("returns"),
        "writes": [key_name(key) for key in row.writes],
        "moves": row.value,
        "calls": calls_made(snapshot, function),
        "upgrades": row.upgrades,
        "not_seen_through": data.get("notSeenThrough"),
        "features": data.get("features"),
        "in_other_builds": in_other_builds(snapshot, function),
    }
    return {
        "name": function.title,
        "params": data.get("params", []),
        "requires_auth": data.get("requiresAuth"),
        "auth_summary": row.who,
        "authorizes": [_subject(function, subject) for subject in data.get("authSubjects", ())],
        **{name: value for name, value in optional.items() if value},
    }


def _subject(function: Node, subject: Json) -> Json:
    """A parameter's signature keeps others out only if that parameter is also checked against a stored role."""
    roles = [check["who"] for check in function.data.get("authority", ()) if check["kind"] == "role"]
    is_role = any(re.match(rf"`?{re.escape(subject['expr'])}(?!\w)", who) for who in roles)
    gates = subject["origin"] in ("storage", "guard-macro") or is_role
    row = {"subject": subject["expr"], "origin": subject["origin"], "storage_key": subject.get("key")}
    return {**without_none(row), "gates_callers": gates}
