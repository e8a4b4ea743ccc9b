"""Rescans, and finds the warnings that are new to a conversation."""

from ...scanner.model import NO_VISIBLE_GATE, Finding, Json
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
    if not (own := _own_notes(hook)) or ids != own[-1]["ids"]:
        hook.note("warnings", ids=ids)
    return watched


def _own_notes(hook: Hook) -> list[Json]:
    return [each for each in hook.notes("warnings") if each.get("agent", "") == hook.conversation.agent]


def _reportable(findings: list[Finding]) -> list[Finding]:
    """What would fail `check --against` if it were new."""
    return ranked(
        each for each in findings if is_open_warning(each) or (each.rule == NO_VISIBLE_GATE and not each.accepted)
    )


def introduced(hook: Hook) -> str:
    """A message about the warnings since the last rescan; empty if there are none."""
    before = _known(hook)
    new = [warning for warning in _rescan(hook) if before is not None and not warning.marks <= before]
    new.sort(key=lambda warning: warning.category != "invariant")  # a person wrote down that these must hold
    if broken := [warning.id for warning in new if warning.category == "invariant"]:
        hook.note("broke", ids=broken)
    return _listed("A rescan found warnings that the last scan did not:", new)


def still_broken(hook: Hook) -> str:
    """The invariants that this conversation broke since its last stop."""
    last = next(reversed(hook.notes("reminded")), {"at": 0})
    broke = {id for each in hook.notes("broke") if each["at"] > last["at"] for id in each["ids"]}
    if not (broke and hook.note("reminded")):
        return ""
    return _listed(
        "Invariants that are still broken:",
        [each for each in open_warnings(rescan.current(hook.project).findings) if each.id in broke],
    )


def _listed(heading: str, warnings: list[Finding]) -> str:
    lines = [f"{line(warning)} Fix: {warning.fix}" for warning in warnings[:MAX_LISTED]]
    more = [f"And {len(warnings) - MAX_LISTED} more, in `project_signals`."] if warnings[MAX_LISTED:] else []
    return "\n".join([heading, *lines, *more]) if lines else ""


def _known(hook: Hook) -> set[str] | None:
    """With no start in this worktree it falls back on the cached graph, which a watcher may have renewed already."""
    if known := _own_notes(hook)[-1:] or hook.notes("warnings")[:1]:
        return set(known[0]["ids"])
    cached = rescan.last(hook.project)
    return marks(_reportable(cached.findings)) if cached else None


def line(warning: Finding) -> str:
    place = f" ({warning.path}:{warning.line})" if warning.path and warning.line else ""
    return f"- [{warning.category}]{place} {warning.message}"
