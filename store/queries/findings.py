"""Findings in the order that they deserve attention, and the gate that `check` holds them to."""

from collections.abc import Iterable
from dataclasses import replace

from msgspec import Struct

from ...scanner.model import CATEGORIES, NO_VISIBLE_GATE, Finding
from ..errors import Misuse

_URGENCY = ("invariant", "auth", "value", "state", "behaviour", "upgrade", "ttl", "growth", "abi", "drift", "tests")


def is_open_warning(finding: Finding) -> bool:
    return finding.severity == "warn" and not finding.accepted


def ranked(findings: Iterable[Finding]) -> list[Finding]:
    """Open warnings, then notes, then what was accepted; within each, what can lose money comes first."""

    def urgency(finding: Finding) -> tuple[object, ...]:
        kind = bool(finding.accepted), finding.severity != "warn", _URGENCY.index(finding.category)
        return *kind, finding.path or "", finding.line or 0, finding.id

    return sorted(findings, key=urgency)


def open_warnings(findings: Iterable[Finding]) -> list[Finding]:
    return ranked(filter(is_open_warning, findings))


def standing(finding: Finding) -> str:
    return "accepted" if finding.accepted else finding.severity


class UnknownCategory(Misuse):
    error = "unknown_category"


class Gate(Struct, frozen=True):
    categories: tuple[str, ...]
    notes_fail: bool
    named: frozenset[str]  # spelt out: `drift` and `upgrade` then need something to compare with

    @staticmethod
    def parse(fail_on: str, *, notes_fail: bool = False) -> "Gate":
        names = list(dict.fromkeys(name for part in fail_on.lower().split(",") if (name := part.strip())))
        valid = [*CATEGORIES, "all"]
        if invalid := [name for name in names if name not in valid]:
            message = f"--fail-on has no category {', '.join(invalid)}. Choose from {', '.join(valid)}."
            raise UnknownCategory(message, invalid=invalid, valid=valid)
        return Gate(tuple(names) if names and "all" not in names else CATEGORIES, notes_fail, frozenset(names))

    def fails(self, finding: Finding) -> bool:
        counts = finding.severity == "warn" or self.notes_fail
        return counts and finding.category in self.categories and not finding.accepted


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
    accepted = finding.accepted
    return accepted.reason if accepted and accepted.line and not accepted.names else None
