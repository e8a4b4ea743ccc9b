"""What someone who comes back to a project needs first."""

from ...scanner.model import ContractNode, DeployedAsEdge, DeploymentNode, Json, TaskNode, without_none
from ..history.changes import Window
from ..snapshot import Snapshot
from ..text import plural
from .briefing_text import About, age, block, ranked_changes
from .findings import open_warnings, ranked
from .lookup import caveats, own_contracts, side_role
from .wording import NO_CONTRACT, label, place, some, upgrade_phrase


def briefing_json(snapshot: Snapshot, window: Window) -> Json:
    from .overview import entry_contracts

    def summary(contract: ContractNode) -> Json:
        networks = [node.network for node in snapshot.deployments_of(contract)]
        fields = {"id": contract.id, "title": contract.title, "functions": len(contract.functions)}
        return {**fields, "deployedOn": list(dict.fromkeys(networks)), "upgradeable": contract.upgradeable}

    def deployment(node: DeploymentNode) -> Json:
        fields = {"alias": node.alias, "network": node.network, "contractId": node.contract_id}
        fields |= {"drift": node.drift, "verdict": node.verdict}
        return {**without_none(fields), "linked": bool(snapshot.incoming(node.id, DeployedAsEdge))}

    changes, tasks, git = ranked_changes(window), snapshot.of_kind(TaskNode), snapshot.git
    present = [(snapshot.nodes[change.id], change.reason) for change in changes if change.id in snapshot.nodes]
    last_scan = window.since or window.until
    return without_none(
        {
            "project": snapshot.name,
            "purpose": snapshot.purpose,
            "lastScan": last_scan,
            "lastScanAge": age(last_scan) if last_scan else None,
            "changeWindow": without_none({"from": window.since, "to": window.until, "scanCount": window.scans}),
            "firstScan": window.first_scan,
            "contracts": [summary(contract) for contract in own_contracts(snapshot)],
            "deployments": [deployment(node) for node in snapshot.of_kind(DeploymentNode)],
            "changedSinceLastScan": [snapshot.node_json(node) | {"reason": reason} for node, reason in present[:25]],
            "removedSinceLastScan": [change.id for change in changes if change.reason == "removed"],
            "behaviour": window.behaviour,
            "totalChanged": len(changes),
            "openTasks": [snapshot.node_json(task) for task in tasks[:20]],
            "totalTasks": len(tasks),
            "signals": [finding.to_json() for finding in ranked(snapshot.findings)],
            "entryPoints": [contract.title for contract in entry_contracts(snapshot)],
            "git": without_none({"branch": git.branch, "head": git.head}),
            "problems": [problem.to_json() for problem in snapshot.problems],
        }
    )


def about(snapshot: Snapshot) -> About:
    deployments = [f"{node.title}: {node.summary or node.drift}" for node in snapshot.of_kind(DeploymentNode)]
    tasks = [f"{task.title}  [{place(task.path, task.line)}]" for task in snapshot.of_kind(TaskNode)]
    return About(
        caveats=caveats(snapshot),
        head=[snapshot.name, *([snapshot.purpose] if snapshot.purpose else [])],
        contents=[_contracts(snapshot), block("On chain", deployments, 12, "deployment list")],
        to_do=[_warnings(snapshot), block("Open tasks", tasks, 8, "explain --kind task")],
    )


def _contracts(snapshot: Snapshot) -> list[str]:
    own = own_contracts(snapshot)
    items: list[str] = []
    for contract in own:
        functions = contract.functions
        about = f"{label(contract)}: {plural(len(functions), 'entry point')}, {upgrade_phrase(contract)}"
        names = f"\n  {some(functions, 12 if len(own) <= 6 else 6)}" if functions else ""
        items.append(f"{about}  [{place(contract.path, contract.line)}]{names}")
    side = [f"{label(each)} ({side_role(each)})" for each in snapshot.of_kind(ContractNode) if side_role(each)]
    lines = block(f"Contracts ({len(own)})", items, 20, "graph") or [NO_CONTRACT]
    return lines + ([f"  Also: {some(side, 5)}"] if side else [])


def _warnings(snapshot: Snapshot) -> list[str]:
    warnings = open_warnings(snapshot.findings)
    items = [f"{f.category}: {f.message}" + (f"  [{place(f.path, f.line)}]" if f.path else "") for f in warnings]
    accepted = sum(bool(finding.accepted) for finding in snapshot.findings)
    notes = len(snapshot.findings) - len(warnings) - accepted
    rest = [text for count, text in ((notes, plural(notes, "note")), (accepted, f"{accepted} accepted")) if count]
    lines = block(f"Warnings ({len(warnings)})", items, 8, "check --fail-on all") or ["No open warning."]
    lines += [f"  Also {' and '.join(rest)}: stellar-memory check --all"] if rest else []
    holding, recorded = sum(each.state == "holds" for each in snapshot.invariants), len(snapshot.invariants)
    return lines + (
        [f"  Invariants that hold ({holding} of {recorded}): stellar-memory invariant list"] * bool(recorded)
    )
