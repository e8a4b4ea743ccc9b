"""Changes in behaviour as a reviewer meets them: each cause once, with the finding that it raises."""

from dataclasses import dataclass, field

from ...scanner.model import Finding, Json
from ...scanner.model.changes import BehaviourChange, Cause, Comparison
from ..queries.wording import place
from ..text import plural, printable
from ..vault.markdown import code

MOST_CAUSES = 25  # of those that pass the gate; a harmful one is never cut


@dataclass
class Review:
    comparison: Comparison = field(default_factory=Comparison)
    findings: list[Finding] = field(default_factory=list[Finding])  # with acceptances marked

    @property
    def passing(self) -> list[Cause]:
        return [cause for cause in self.comparison.causes if not cause.is_harmful]

    def finding_of(self, change: BehaviourChange) -> Finding | None:
        """The one to accept, if the change is meant."""
        return next((each for each in self.findings if not each.harms.keys().isdisjoint(change.harms)), None)

    def is_accepted(self, cause: Cause) -> bool:
        findings = [self.finding_of(each) for each in cause.changes if each.harms]
        return bool(findings) and all(each and each.accepted for each in findings)

    def to_json(self) -> list[Json]:
        changes = [each for cause in self.comparison.causes for each in cause.changes]
        return [each.to_json() | {"finding": (found := self.finding_of(each)) and found.id} for each in changes]

    def headline(self) -> str:
        causes = self.comparison.causes
        lost = sum(cause.lost and not self.is_accepted(cause) for cause in causes)
        return f"{plural(len(causes), 'change')} in behaviour" + (
            f", {plural(lost, 'protection')} lost." if lost else "."
        )

    def markdown(self) -> list[str]:
        """All text from the source is code here, so it notifies no one and links nothing."""
        causes = self.comparison.causes
        shown = causes[: len(causes) - len(self.passing) + MOST_CAUSES]
        lines = [line for cause in shown for line in self._cause(cause)]
        return lines + (
            [f"- and {len(causes) - len(shown)} more, which `--json` lists"] if causes[len(shown) :] else []
        )

    def _cause(self, cause: Cause) -> list[str]:
        first = cause.changes[0]
        label = "Lost" if cause.lost else "Event" if first.breaks_event else ""
        label += ", and accepted" * self.is_accepted(cause)
        what = f"{first.heading}: {first.detail}" if first.detail else first.heading
        head = f"- {f'**{label}:** ' if label else ''}{what}, at {code(place(*cause.edit))}. Reaches {cause.reach}."
        head += "".join(f" Finding {code(each.id)}." for each in [self.finding_of(first)] if each)
        head += f" {plural(first.follows, 'more step')} changed with it." if first.follows else ""
        rows = [row for each in cause.told for row in diff_lines(each)]
        return [printable(head), "  ```diff", *(f"  {row}" for row in rows), "  ```"]


def diff_lines(change: BehaviourChange) -> list[str]:
    """The step before and after, as a patch shows it."""
    sides = (("-", change.before), ("+", change.after))
    return [f"{sign} {change.kind:8}  {' '.join(printable(text).split())}" for sign, text in sides if text is not None]
