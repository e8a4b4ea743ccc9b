"""Joins what `resume` says of the graph, which is cached with it, to what is new since then.

It imports nothing of the graph's model: that would take a third of the time of `resume`.
"""

from datetime import UTC, datetime
from typing import TypedDict

from ..history.changes import Change, Window
from ..history.git import GitState
from ..text import plural, shortened

_REASONS = {
    "first-seen": "new",
    "content-changed": "changed",
    "body-changed": "body changed",
    "helper-changed": "a helper changed",
}


class About(TypedDict):
    """Lines, and blocks of them, that only the graph decides."""

    caveats: list[str]
    head: list[str]
    contents: list[list[str]]
    to_do: list[list[str]]


def ranked_changes(window: Window) -> list[Change]:
    """A direct edit before all that it merely reaches."""
    return sorted(window.changes, key=lambda change: change.reason == "helper-changed")


def briefing_text(about: About, git: GitState, window: Window, notice: str = "") -> str:
    head = list(about["head"])
    if git.commits:
        last, branch = git.commits[0], git.branch or "a detached HEAD"
        head.append(f"Last commit, {age(last.date)}, on {branch}: {shortened(last.subject, 200)}")
    commits = [f"{commit.hash[:7]} {commit.date[:10]} {shortened(commit.subject, 90)}" for commit in git.commits[:5]]
    blocks = [
        head,
        *about["contents"],
        _behaviour(window),
        _changes(window),
        block("Recent commits", commits, 5, ""),
        *about["to_do"],
        [notice] if notice else [],
    ]
    return "\n\n".join("\n".join(lines) for lines in blocks if lines)


def block(title: str, items: list[str], most: int, command: str) -> list[str]:
    more = [f"and {len(items) - most} more: stellar-memory {command}"] if len(items) > most else []
    return [title, *(f"  {line}" for item in items[:most] + more for line in item.split("\n"))] if items else []


def _behaviour(window: Window) -> list[str]:
    items = [
        f"{'LOST  ' if each['lost'] else ''}{shortened(each['summary'], 300)}  [{each['place']}]"
        for each in window.behaviour or ()
    ]
    return block("Behaves differently since you last looked", items, 8, "resume --json")


def _changes(window: Window) -> list[str]:
    if window.until is None:  # no history is kept
        return []
    if window.first_scan:
        return ["This is the first look. Next time, what has changed is listed here."]
    since = "since you last looked" + (f" ({age(window.since)})" if window.since else "")
    items = [_change(change) for change in ranked_changes(window)]
    return block(f"Changed {since}", items, 12, "mcp call recent_changes") or [f"Nothing has changed {since}."]


def _change(change: Change) -> str:
    name = change.id.partition(":")[2] if change.kind in ("contract", "function") else change.title
    was = f" from {change.was.partition(':')[2]}" if change.was else ""
    where = f"  [{change.path}]" if change.path else ""
    return f"{change.kind} {name}: {_REASONS.get(change.reason, change.reason)}{was}{where}"


def age(moment: str) -> str:
    try:
        seconds = (datetime.now(UTC) - datetime.fromisoformat(moment)).total_seconds()
    except (ValueError, TypeError):
        return "at an unknown time"
    for unit, length in (("year", 31_536_000), ("month", 2_592_000), ("day", 86_400), ("hour", 3600), ("minute", 60)):
        if seconds >= length:
            return f"{plural(int(seconds // length), unit)} ago"
    return "just now"
