"""Which findings tell of a harm that earlier ones did not."""

from collections.abc import Iterable
from dataclasses import replace

from ...scanner.model import NO_VISIBLE_GATE, Finding


def marks(findings: Iterable[Finding]) -> set[str]:
    return {mark for finding in findings for mark in finding.marks}


def known_ids(before: list[Finding], now: Iterable[Finding]) -> set[str]:
    """A finding is new once it has gained a harm, or has gone from a note to a warning."""
    met, warned = marks(before), marks(each for each in before if each.severity == "warn")
    return {each.id for each in now if each.marks <= (warned if each.severity == "warn" else met)}


def as_new(finding: Finding, before: list[Finding]) -> Finding:
    """A finding that `before` lacks. A comment that was written for another harm does not accept it."""
    if (comment := _comment(finding)) and any(
        (each.node_id, each.rule, _comment(each)) == (finding.node_id, finding.rule, comment)
        and not finding.marks <= each.marks
        for each in before
    ):
        fix = f"{finding.fix} The comment that accepts `{finding.rule}` here was written for another harm."
        finding = replace(finding, accepted=None, fix=fix)
    return replace(finding, severity="warn") if finding.rule == NO_VISIBLE_GATE else finding


def _comment(finding: Finding) -> str | None:
    """The reason of a source comment that accepts it without naming a harm."""
    accepted = finding.accepted or {}
    return accepted["reason"] if "line" in accepted and "names" not in accepted else None
