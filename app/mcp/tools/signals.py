"""What deserves attention: findings, and what has changed."""

from collections import Counter
from typing import Annotated, Literal, cast

from mcp.server.mcpserver import MCPServer
from pydantic import Field

from ....scanner.model import Category, ContractNode, Json, TaskNode, without_none
from ....store.history.changes import Behaved
from ....store.project import Project
from ....store.queries.briefing_text import ranked_changes
from ....store.queries.findings import ranked, standing
from ....store.queries.lookup import find_contracts
from ....store.queries.story import findings_on
from ....store.queries.wording import NO_CONTRACT, one_line
from ....store.snapshot import Snapshot
from ....store.vault import layout
from ...pipeline.looks import look
from ...pipeline.rescan import scanned
from ...services.upgrades import upgrade_risks
from .. import shapes
from ..replies import READ_ONLY, Cursor, note, paged

MOST_TASKS = 20
MOST_RISKS = 8


def register(server: MCPServer, project: Project) -> None:
    @server.tool(annotations=READ_ONLY)
    def project_signals(
        category: Category | None = None,
        severity: Literal["warn", "info"] | None = None,
        contract: str | None = None,
        cursor: Cursor = None,
    ) -> shapes.Signals:
        """Findings with their evidence and fix, open warnings first."""
        snapshot = scanned(project)
        findings = snapshot.findings
        if contract:
            findings = {f.id: f for c in find_contracts(snapshot, contract) for f in findings_on(snapshot, c)}.values()
        chosen = [f for f in ranked(findings) if category in (None, f.category) and severity in (None, f.severity)]
        why_none = "No finding matches. That is no proof of safety." if snapshot.of_kind(ContractNode) else NO_CONTRACT
        rest: Json = {"counts": Counter(map(standing, chosen)), **note(snapshot, None if chosen else why_none)}
        return cast("shapes.Signals", paged("signals", [finding.to_json() for finding in chosen], cursor, **rest))

    @server.tool(annotations=READ_ONLY)
    def recent_changes(limit: Annotated[int, Field(ge=1, le=500)] = 50, cursor: Cursor = None) -> shapes.Changes:
        """What changed since the user last looked, open tasks, and what an upgrade would break."""
        snapshot = scanned(project)
        window = look(project)
        changes = [change.to_json() for change in ranked_changes(window)]
        span = without_none({"from": window.since, "to": window.until, "scans_recorded": window.scans})
        why_none = layout.notice(project) or "Only one scan so far: nothing to compare with."
        tasks = snapshot.of_kind(TaskNode)
        shown = [{"title": task.title, "path": task.path, "line": task.line} for task in tasks[:MOST_TASKS]]
        rest: Json = {
            **without_none({"project": snapshot.name, "purpose": snapshot.purpose}),
            "change_window": {"note": why_none} if window.first_scan else span,
            **_behaviour([] if cursor else window.behaviour or []),
            "total_changed": len(changes),
            "open_tasks": [] if cursor else shown,
            "total_open_tasks": len(tasks),
            **_risks(snapshot),
            **note(snapshot, 'search_memory("*", kind="task") lists every task.' if tasks[MOST_TASKS:] else None),
        }
        return cast("shapes.Changes", paged("changed", changes, cursor, limit=limit, **rest))


def _behaviour(causes: list[Behaved]) -> Json:
    shown = [
        ("Lost: " if each["lost"] else "") + f"{one_line(each['summary'], 300)} [{each['place']}]" for each in causes
    ]
    more = [f"and {len(shown) - MOST_RISKS} more"] if shown[MOST_RISKS:] else []
    return {"behaves_differently": shown[:MOST_RISKS] + more} if shown else {}


def _risks(snapshot: Snapshot) -> Json:
    against, findings = upgrade_risks(snapshot)
    shown = [
        without_none({"id": f.id, "message": one_line(f.message, 400), "path": f.path, "line": f.line})
        for f in findings[:MOST_RISKS]
    ]
    return without_none(
        {"upgrade_baseline": against, "upgrade_findings": shown, "total_upgrade_findings": len(findings)}
    )
