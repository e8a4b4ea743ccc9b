"""Per feature: the runs that served it, how they fared, what they cost, and the rules that hold there."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field

from msgspec import structs

from ...scanner.model import FeatureNode, Json, Run, Violation
from ..memory import rules
from ..memory.model import Memory
from ..memory.store import Memories
from ..queries.statements import Fact, Section
from ..queries.wording import one_line
from ..snapshot import Snapshot
from ..text import plural
from .change import binds, supposed
from .history import run_fact
from .nodes import features_of
from .runs import Runs
from .subject import subject_of_node

NO_FEATURE = "No feature"
_LATEST = 3

StillBreaks = Callable[[Run, Memory], bool]


@dataclass
class FeatureReport:
    feature: FeatureNode | None  # None for the runs that served none
    runs: list[Run] = field(default_factory=list[Run])
    rules: list[Memory] = field(default_factory=list[Memory])
    open_violations: list[tuple[Run, Violation]] = field(default_factory=list[tuple[Run, Violation]])

    @property
    def title(self) -> str:
        return self.feature.title if self.feature else NO_FEATURE

    @property
    def outcomes(self) -> Counter[str]:
        return Counter(run.outcome for run in self.runs)

    @property
    def success_rate(self) -> float | None:
        """Among the runs whose outcome is known."""
        verified = self.outcomes["succeeded"] + self.outcomes["failed"]
        return round(self.outcomes["succeeded"] / verified, 3) if verified else None

    @property
    def costs(self) -> list[float]:
        return [run.cost for run in self.runs if run.cost is not None]

    def to_json(self) -> Json:
        return {
            "id": self.feature and self.feature.id,
            "title": self.title,
            "runs": [run.id for run in self.runs],
            **{outcome: self.outcomes[outcome] for outcome in ("succeeded", "failed", "unverified")},
            "success_rate": self.success_rate,
            "cost": round(sum(self.costs), 4) if self.costs else None,
            "runs_with_cost": len(self.costs),
            "blocks": sum(len(run.blocks) for run in self.runs),
            "rules": [{"id": rule.id, "title": rule.title} for rule in self.rules],
            "open_violations": [
                {"run": run.id, **structs.asdict(violation)} for run, violation in self.open_violations
            ],
        }

    def section(self) -> Section:
        facts = [Fact(self._totals(), self.feature and self.feature.id)]
        facts += [Fact(f'Rule {rule.id}: "{one_line(rule.title)}"', rule.id) for rule in self.rules]
        facts += [
            Fact(f"Open violation of {each.rule} by {run.id}: {one_line(each.evidence, 300)}", f"run:{run.id}")
            for run, each in self.open_violations
        ]
        return Section(self.title, facts + [run_fact(run) for run in self.runs[:_LATEST]])

    def _totals(self) -> str:
        if not self.runs:
            return "No runs."
        counts = ", ".join(f"{count} {outcome}" for outcome, count in self.outcomes.most_common())
        rate = "" if self.success_rate is None else f" Success rate {self.success_rate:.0%}."
        cost = f" Cost ${sum(self.costs):.2f}, reported for {plural(len(self.costs), 'run')}." if self.costs else ""
        blocks = sum(len(run.blocks) for run in self.runs)
        blocked = f" {plural(blocks, 'call')} blocked." if blocks else ""
        return f"{plural(len(self.runs), 'run')}: {counts}.{rate}{cost}{blocked}"


def report(
    snapshot: Snapshot, memories: Memories, still_breaks: StillBreaks = lambda run, rule: True
) -> list[FeatureReport]:
    """A run counts in full toward each feature that it served, so the rows do not add up."""
    in_force = {rule.id: rule for rule in rules.in_force(memories)}
    rows = {node.id: FeatureReport(node) for node in snapshot.of_kind(FeatureNode)}
    rest = FeatureReport(None)
    for node in snapshot.of_kind(FeatureNode) if in_force else ():
        change = supposed(snapshot, subject_of_node(snapshot, node))
        rows[node.id].rules = [rule for rule in in_force.values() if binds(rule, change)]
    for run in Runs(snapshot.project).all():
        broken = [each for each in run.violations if each.rule in in_force and not run.project]
        standing = [(run, each) for each in broken if still_breaks(run, in_force[each.rule])]
        served = [rows[node.id] for node in features_of(snapshot, run)]
        if not served and not run.project:
            served = [rest]
        for row in served:
            row.runs.append(run)
            row.open_violations += standing
    return [*rows.values(), *([rest] if rest.runs else [])]
