"""What someone who comes back to a project needs first. `resume` is timed, so its text never loads the edges."""

from datetime import UTC, datetime

from ...scanner.model import ContractNode, DeployedAsEdge, DeploymentNode, Json, TaskNode, without_none
from ..history.changes import Change, Window
from ..snapshot import Snapshot
from ..text import plural
from .findings import open_warnings, ranked
from .lookup import own_contracts, side_role
from .wording import NO_CONTRACT, label, one_line, place, short_id, some, upgrade_phrase

_REASONS = {
    "first-seen": "new",
    "content-changed": "changed",
    "body-changed": "body changed",
    "helper-changed": "a helper changed",
}


def ranked_changes(window: Window) -> list[Change]:
    """A direct edit before all that it merely reaches."""
    return sorted(window.changes, key=lambda change: change.reason == "helper-changed")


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
            "totalChanged": len(changes),
            "openTasks": [snapshot.node_json(task) for task in tasks[:20]],
            "totalTasks": len(tasks),
            "signals": [finding.to_json() for finding in ranked(snapshot.findings)],
            "entryPoints": [contract.title for contract in entry_contracts(snapshot)],
            "git": without_none({"branch": git.branch, "head": git.head}),
            "problems": [problem.to_json() for problem in snapshot.problems],
        }
    )


def briefing_text(snapshot: Snapshot, window: Window) -> str:
    git = snapshot.git
    head = [snapshot.name, *([snapshot.purpose] if snapshot.purpose else [])]
    if git.commits:
        last = git.commits[0]
        head.append(f"Last commit, {age(last.date)}, on {git.branch or 'a detached HEAD'}: {one_line(last.subject)}")
    commits = [f"{commit.hash[:7]} {commit.date[:10]} {one_line(commit.subject, 90)}" for commit in git.commits[:5]]
    deployments = [f"{node.title}: {node.summary or node.drift}" for node in snapshot.of_kind(DeploymentNode)]
    tasks = [f"{task.title}  [{place(task.path, task.line)}]" for task in snapshot.of_kind(TaskNode)]
    blocks = [
        head,
        _contracts(snapshot),
        _block("On chain", deployments, 12, "deployment list"),
        _changes(window),
        _block("Recent commits", commits, 5, ""),
        _warnings(snapshot),
        _block("Open tasks", tasks, 8, "explain --kind task"),
    ]
    return "\n\n".join("\n".join(block) for block in blocks if block)


def _block(title: str, items: list[str], most: int, command: str) -> list[str]:
    more = [f"and {len(items) - most} more: stellar-memory {command}"] if len(items) > most else []
    return [title, *(f"  {line}" for item in items[:most] + more for line in item.split("\n"))] if items else []


def _contracts(snapshot: Snapshot) -> list[str]:
    own = own_contracts(snapshot)
    items: list[str] = []
    for contract in own:
        functions = contract.functions
        about = f"{label(contract)}: {plural(len(functions), 'entry point')}, {upgrade_phrase(contract)}"
        names = f"\n  {some(functions, 12 if len(own) <= 6 else 6)}" if functions else ""
        items.append(f"{about}  [{place(contract.path, contract.line)}]{names}")
    side = [f"{label(each)} ({side_role(each)})" for each in snapshot.of_kind(ContractNode) if side_role(each)]
    lines = _block(f"Contracts ({len(own)})", items, 20, "graph") or [NO_CONTRACT]
    return lines + ([f"  Also: {some(side, 5)}"] if side else [])


def _changes(window: Window) -> list[str]:
    if window.first_scan:
        return ["This is the first look. Next time, what has changed is listed here."]
    since = "since you last looked" + (f" ({age(window.since)})" if window.since else "")
    items = [_change(change) for change in ranked_changes(window)]
    return _block(f"Changed {since}", items, 12, "mcp call recent_changes") or [f"Nothing has changed {since}."]


def _change(change: Change) -> str:
    name = short_id(change.id) if change.kind in ("contract", "function") else change.title
    was = f" from {short_id(change.was)}" if change.was else ""
    where = f"  [{change.path}]" if change.path else ""
    return f"{change.kind} {name}: {_REASONS.get(change.reason, change.reason)}{was}{where}"


def _warnings(snapshot: Snapshot) -> list[str]:
    warnings = open_warnings(snapshot.findings)
    items = [f"{f.category}: {f.message}" + (f"  [{place(f.path, f.line)}]" if f.path else "") for f in warnings]
    accepted = sum(bool(finding.accepted) for finding in snapshot.findings)
    notes = len(snapshot.findings) - len(warnings) - accepted
    rest = [text for count, text in ((notes, plural(notes, "note")), (accepted, f"{accepted} accepted")) if count]
    lines = _block(f"Warnings ({len(warnings)})", items, 8, "check --fail-on all") or ["No open warning."]
    return lines + ([f"  Also {' and '.join(rest)}: stellar-memory check --all"] if rest else [])


def age(moment: str) -> str:
    try:
        seconds = (datetime.now(UTC) - datetime.fromisoformat(moment)).total_seconds()
    except (ValueError, TypeError):
        return "at an unknown time"
    for unit, length in (("year", 31_536_000), ("month", 2_592_000), ("day", 86_400), ("hour", 3600), ("minute", 60)):
        if seconds >= length:
            return f"{plural(int(seconds // length), unit)} ago"
    return "just now"
