"""What differs in behaviour between two versions. `scanner.diff` finds it, and every front door shows it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Literal

from ...base.data import grouped
from .base import Json
from .findings import Evidence, Finding, Rule, finding_id
from .traces import Place, StepKind

OLD, NEW = 0, 1  # the two sides, wherever they come as a pair
_ASIDE = re.compile(r" \((?:via|worked out) ")  # what a step's text adds to show how it differs
_NAMED = 6  # entry points, in one line


@dataclass(frozen=True, slots=True)
class BehaviourChange:
    """One change to one entry point."""

    id: str  # no line, wording or name of a local enters it
    function: str  # the entry point's id
    kind: StepKind
    reason: str  # "payee changed"
    before: str | None  # the step's text; None if it is new
    after: str | None  # None if it is gone
    sites_before: tuple[Place, ...]  # from the entry point down to the statement
    sites_after: tuple[Place, ...]
    edit: Place  # the edited line that causes it, in the new version; for deleted code, where that was
    cause: str  # shared by the changes that one edit makes
    lost: bool = False  # a protection went
    breaks_event: bool = False  # those who listen for an event would miss or misread it
    detail: str = ""  # the part that differs, where the steps do not show it: "`LOCK_TIME`: 21 days to 17 days"
    harms: tuple[str, ...] = ()  # an id for each lost protection or broken event that it stands for
    follows: int = 0  # further steps that differ for the same cause
    inside: str = ""  # the helper that was edited
    through: str = ""  # for a step that comes or goes with a call: the helper that is called
    features: tuple[str, ...] = ()  # of the simplest build that has the change

    @property
    def heading(self) -> str:
        """The reason, and where it applies."""
        inside, through = f" in `{self.inside}`" * bool(self.inside), f", through `{self.through}`" * bool(self.through)
        build = f", when built with `{', '.join(self.features)}`" * bool(self.features)
        return self.reason + inside + through + build

    @property
    def summary(self) -> str:
        """On one line, with code in backticks."""
        before, after = (each and f"`{self.kind} {each}`" for each in (self.before, self.after))
        if self.detail and after:
            return f"{self.heading}: {self.detail}, in {_ASIDE.split(after)[0].removesuffix('`')}`"
        return f"{self.heading}: " + (f"was {before}, now {after}" if before and after else f"{before or after}")

    def to_json(self) -> Json:
        def spelt(sites: Iterable[Place]) -> list[str]:
            return [f"{path}:{line}" for path, line in sites]

        return {
            **{name: getattr(self, name) for name in ("id", "function", "kind", "reason", "before", "after")},
            "sites": spelt(self.sites_after or self.sites_before),
            "sitesBefore": spelt(self.sites_before),
            "edit": spelt([self.edit])[0],
            "lost": self.lost,
            "breaksEvent": self.breaks_event,
            "cause": self.cause,
            "detail": self.detail or None,
            "follows": self.follows,
            "inside": self.inside or None,
            "through": self.through or None,
            "features": list(self.features),
        }


@dataclass(frozen=True)
class Cause:
    """One edit, with what it changes in each entry point. Lost protections come first, then broken events."""

    changes: list[BehaviourChange]

    @property
    def edit(self) -> Place:
        return self.changes[0].edit

    @property
    def lost(self) -> bool:
        return self.changes[0].lost

    @property
    def functions(self) -> list[str]:
        return list(dict.fromkeys(each.function for each in self.changes))

    @property
    def is_harmful(self) -> bool:
        return self.lost or self.changes[0].breaks_event

    @property
    def reach(self) -> str:
        """Its entry points, in words."""
        names = [f"`{each.removeprefix('function:')}`" for each in self.functions]
        return ", ".join(names[:_NAMED]) + (f" and {len(names) - _NAMED} more" if names[_NAMED:] else "")

    @property
    def summary(self) -> str:
        return f"In {self.reach}, {self.changes[0].summary}."

    @property
    def told(self) -> list[BehaviourChange]:
        """All of the first entry point's, and of the others' only the harms that those do not show."""
        first = [each for each in self.changes if each.function == self.changes[0].function]
        seen = {_statement(each) for each in first}
        others = (each for each in self.changes if (each.lost or each.breaks_event) and _statement(each) not in seen)
        return first + [same[0] for same in grouped((_statement(each), each) for each in others).values()]

    def finding(self, rule: Rule) -> Finding:
        """Its harms are the very steps, before and after, so accepting it covers no other change."""
        first = self.changes[0]
        harmful = [each for each in self.changes if each.harms and each.lost == first.lost]
        harms = {harm: each.reason for each in harmful for harm in each.harms}
        evidence = [Evidence(*(each.sites_after or [each.edit])[-1], each.summary) for each in Cause(harmful).told[1:]]
        told = rule.id, rule.severity, rule.category, Cause(harmful).summary, rule.fix
        id = finding_id(rule.id, first.function, min(first.harms))
        return Finding(id, *told, first.function, *self.edit, evidence, harms=harms)


def _statement(change: BehaviourChange) -> object:
    """The steps that one edited branch holds count as one."""
    if change.reason.endswith(" cases"):
        return change.kind, change.reason, change.inside
    return change.kind, change.reason, change.sites_before[-1:], change.sites_after[-1:]


def by_cause(changes: Iterable[BehaviourChange]) -> list[Cause]:
    """The most urgent first, and then in the order of the source."""

    def urgency(change: BehaviourChange) -> tuple[bool, bool]:
        return not change.lost, not change.breaks_event

    causes = grouped((each.cause, each) for each in sorted(changes, key=urgency)).values()
    return [Cause(same) for same in sorted(causes, key=lambda same: (urgency(same[0]), same[0].edit))]


@dataclass(frozen=True)
class Comparison:
    changes: list[BehaviourChange] = field(default_factory=list[BehaviourChange])
    unread: list[str] = field(default_factory=list[str])  # edited files that do not parse; their crates are left out

    @property
    def causes(self) -> list[Cause]:
        return by_cause(self.changes)


@dataclass(frozen=True)
class Pin:
    """One step in normal form, as plain JSON values. Lines, helpers and the names of locals do not enter it."""

    kind: StepKind
    text: str  # for people; it is never compared
    id: str  # of what it does, and on what condition
    subject: str  # of what it acts on
    body: str  # of what it does; "" for a requirement, which may fail with any error
    when: list[Any] | None  # the condition on which it happens, or fails; None if too long to keep
    loops: list[str] = field(default_factory=list[str])  # the rounds and variables of loops that it names
    course: str = ""  # a digest of how those go on and end


@dataclass(frozen=True)
class Standing:
    """What became of a pinned step."""

    state: Literal["holds", "changed", "gone"]
    sites: tuple[Place, ...] = ()  # of what holds it now, or of what it changed into
    now: str = ""  # the text of what it changed into
