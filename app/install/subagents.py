"""Five Claude Code subagents, and the MCP server that they call."""

import os

from ...base.atomic import write_atomically
from ...store.files import inside
from ...store.project import Project
from .hosts import MCP_JSON, template
from .plan import Plan

SUBAGENTS = ("resume", "explorer", "debugger", "builder", "archivist")


def has_subagents(project: Project) -> bool:
    return any((project.root / _file(name)).exists() for name in SUBAGENTS)


def write_subagents(project: Project) -> list[str]:
    """Overwrites nothing. Returns a line about each file."""
    lines: list[str] = []
    for name in SUBAGENTS:
        path = inside(project.root, _file(name))
        kept = os.path.lexists(path)
        if not kept:
            write_atomically(path, template(f"agents/stellar-{name}.md"))
        lines.append(f"{'kept' if kept else 'created':<10}{_file(name)}")
    plan = Plan(project, [MCP_JSON])
    plan.apply()
    return [
        *lines,
        *(f"{draft.action:<10}{draft.name}" for draft in plan.drafts),
        *plan.remarks,
        *plan.problems.values(),
    ]


def _file(name: str) -> str:
    return f".claude/agents/stellar-{name}.md"
