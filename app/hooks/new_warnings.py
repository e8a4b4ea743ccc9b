"""Rescans, and finds the warnings that are new to a conversation."""

from ...scanner.model import NO_VISIBLE_GATE, Finding
from ...store.queries.findings import is_open_warning, marks, open_warnings, ranked
from ..pipeline import rescan
from .hook import Hook

MAX_LISTED = 5


def refresh(hook: Hook) -> list[Finding]:
    """The open warnings, which the conversation knows from now on."""
    return open_warnings(_rescan(hook))


def _rescan(hook: Hook) -> list[Finding]:
    """The findings that hooks report, logged as known to this conversation."""
    watched = _reportable(rescan.current(hook.project).findings)
    ids = sorted(marks(watched))
    if ids != (hook.conversation.last("warnings") or {}).get("ids"):
        hook.conversation.add("warnings", ids=ids)
    return watched


def _reportable(findings: list[Finding]) -> list[Finding]:
    """What would fail `check --against` if it were new."""
    return ranked(
        each for each in findings if is_open_warning(each) or (each.rule == NO_VISIBLE_GATE and not each.accepted)
    )


def introduced(hook: Hook) -> str:
    """A message about the warnings since the last rescan; empty if there are none."""
    before = _known(hook)
    new = [warning for warning in _rescan(hook) if before is not None and not warning.marks <= before]
    if not new:
        return ""
    lines = [f"{line(warning)} Fix: {warning.fix}" for warning in new[:MAX_LISTED]]
    more = [f"And {len(new) - MAX_LISTED} more, in `project_signals`."] if len(new) > MAX_LISTED else []
    return "\n".join(["A rescan after your edit found warnings that the last scan did not:", *lines, *more])


def _known(hook: Hook) -> set[str] | None:
    """A conversation that had no start falls back on the cached graph, which a watcher may have renewed already."""
    if known := hook.conversation.last("warnings"):
        return set(known["ids"])
    cached = rescan.last(hook.project)
    return marks(_reportable(cached.findings)) if cached else None


def line(warning: Finding) -> str:
    place = f" ({warning.path}:{warning.line})" if warning.path and warning.line else ""
    return f"- [{warning.category}]{place} {warning.message}"
