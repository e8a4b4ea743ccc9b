"""Rescans, and tells the warnings that a conversation has not met from those that it has."""

from ...scanner.model import NO_VISIBLE_GATE, Finding
from ...store.queries.findings import is_open_warning, marks, open_warnings, ranked
from ..pipeline import rescan
from .hook import Hook

MOST_TOLD = 5


def refresh(hook: Hook) -> list[Finding]:
    """The open warnings, which the conversation knows from now on."""
    return open_warnings(_meet(hook))


def _meet(hook: Hook) -> list[Finding]:
    watched = _watched(rescan.current(hook.project).findings)
    ids = sorted(marks(watched))
    if ids != (hook.conversation.last("warnings") or {}).get("ids"):
        hook.conversation.add("warnings", ids=ids)
    return watched


def _watched(findings: list[Finding]) -> list[Finding]:
    """What would fail `check --against` if it were new."""
    return ranked(
        each for each in findings if is_open_warning(each) or (each.rule == NO_VISIBLE_GATE and not each.accepted)
    )


def introduced(hook: Hook) -> str:
    before = _known(hook)
    new = [warning for warning in _meet(hook) if before is not None and not warning.marks <= before]
    if not new:
        return ""
    lines = [f"{line(warning)} Fix: {warning.fix}" for warning in new[:MOST_TOLD]]
    more = [f"And {len(new) - MOST_TOLD} more, in `project_signals`."] if len(new) > MOST_TOLD else []
    return "\n".join(["A rescan after your edit found warnings that the last scan did not:", *lines, *more])


def _known(hook: Hook) -> set[str] | None:
    """A conversation that had no start falls back on the cached graph, which a watcher may have renewed already."""
    if known := hook.conversation.last("warnings"):
        return set(known["ids"])
    cached = rescan.last(hook.project)
    return marks(_watched(cached.findings)) if cached else None


def line(warning: Finding) -> str:
    place = f" ({warning.path}:{warning.line})" if warning.path and warning.line else ""
    return f"- [{warning.category}]{place} {warning.message}"
