"""What the server does differently for the host that calls it."""

from typing import Any

from mcp.server.mcpserver import Context

from ...store.conversations import presence
from ...store.errors import Failure
from ...store.memory import rules
from ...store.memory.store import Memories
from ...store.project import Project

# By how their clients' names start. Each runs a hook before it calls one of our tools.
_HOSTS = {
    "claude-code": "claude",
    "codex-mcp-client": "codex",
    "copilot-cli": "copilot",
    "gemini-cli": "gemini",
    "opencode": "opencode",
    "qwen-cli": "qwen",
}
_WAYS_OUT = {"codex": "approve them in /hooks", "claude": "start Claude Code in the project's root"}
_CLOCK_SLACK = 2  # seconds; some file systems stamp no finer


def client_name(context: Context[Any, Any] | None) -> str:
    try:
        client = context.session.client_params if context else None
    except ValueError:  # called outside a request, as by `mcp call`
        client = None
    return client.client_info.name if client else ""


def host_of(context: Context[Any, Any] | None) -> str:
    return next((host for start, host in _HOSTS.items() if client_name(context).startswith(start)), "")


def worktree_of(project: Project, context: Context[Any, Any] | None) -> Project:
    """Claude Code keeps one server while its agents move between worktrees, and gives hook and server a call's id."""
    is_claude = context is not None and host_of(context) == "claude"
    id = (context.request_context.meta or {}).get("claudecode/toolUseId") if context and is_claude else None
    return (presence.take_call(project, id) if isinstance(id, str) else None) or project


def hooks_warning(project: Project, host: str, since: float) -> str:
    """Empty if the host has run a hook since then, or if the project has neither guards nor any sign of hooks."""
    runs = presence.last_runs(project)
    if not host or runs.get(host, 0) >= since - _CLOCK_SLACK or not (host in runs or _has_guards(project)):
        return ""
    other_way = f", or {_WAYS_OUT[host]}" if host in _WAYS_OUT else ""
    return (
        "Guards are off: stellar-memory's hooks are not running in this conversation, so nothing blocks what a rule "
        "denies or tells what an edit breaks. mem_context gives the rules. Tell the person: to switch the hooks on, "
        f"they run `stellar-memory install --host {host}`{other_way}."
    )


def _has_guards(project: Project) -> bool:
    try:
        return any(rule.guard.deny_paths or rule.guard.deny_commands for rule in rules.in_force(Memories(project)))
    except (Failure, OSError):
        return False
