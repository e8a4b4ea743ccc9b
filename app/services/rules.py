"""Checks rules against the code: whether a diff violates one, and whether a guard matches nothing."""

from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace

from ...scanner.model import Finding, Json, Run
from ...scanner.workspace.disk import DiskTree
from ...store.errors import Failure
from ...store.lineage.change import Change
from ...store.memory import rules
from ...store.memory.blind_spots import blind_spots, tracked_files
from ...store.memory.model import Memory
from ...store.memory.store import Memories
from ...store.project import VAULT, Project
from ...store.team.outcomes import Demotion, demote, record
from ...store.team.scope import Scope, gap_sentence
from ...store.team.verdicts import VERDICTS, Outcome, judge
from ..pipeline.rescan import current
from .lineage.diff import diff_with_unscanned

_ONE_COMMAND = "`{}` is read as one command. For several, repeat --deny-command."


@dataclass
class Verification:
    base: str
    outcomes: list[Outcome]
    lifted: list[str]  # files of rules that the change itself removes or rewrites
    unread: list[str]  # files in rules/ that could not be read as a rule
    demoted: list[Demotion] = field(default_factory=list[Demotion])

    @property
    def violations(self) -> list[Outcome]:
        return [outcome for outcome in self.outcomes if outcome.verdict == "violated"]

    @property
    def exit_code(self) -> int:
        if self.violations:
            return 1
        return 2 if self.unread or any(outcome.obstructed for outcome in self.outcomes) else 0

    def to_json(self) -> Json:
        return {
            "ok": not self.exit_code,
            "base": self.base,
            "rules": [outcome.to_json() for outcome in self.outcomes],
            "changed_rule_files": self.lifted,
            "unread_rule_files": self.unread,
            "demoted": [each.to_json() for each in self.demoted],
        }

    @property
    def text(self) -> str:
        lines: list[str] = []
        for outcome in sorted(self.outcomes, key=lambda each: VERDICTS.index(each.verdict)):
            verdict = f"{outcome.verdict} (inferred)" if outcome.inferred else outcome.verdict
            lines.append(f"{verdict}: {outcome.rule.id}  {outcome.rule.title}")
            lines += [f"  {line}" for line in (*outcome.evidence, outcome.why) if line]
        lines += [f"unchecked: {path} could not be read." for path in self.unread]
        lines += [f"note: this change removes or rewrites the rule in {path}." for path in self.lifted]
        lines += [each.sentence for each in self.demoted]
        counts = Counter(outcome.verdict for outcome in self.outcomes)
        total = ", ".join(f"{counts[verdict]} {verdict}" for verdict in VERDICTS if counts[verdict])
        return "\n".join([*lines, f"Since {self.base[:8]}: {total}." if total else "No rule is in force."])


def verify(project: Project, ref: str = "HEAD", *, ai: bool = False) -> Verification:
    memories = Memories(project)
    change, unscanned = diff_with_unscanned(project, ref)
    lifted = [path for path, was_there in unscanned.items() if was_there and path.startswith(f"{VAULT}/rules/")]
    found = _judged(memories, change, change.new_findings)
    if ai:
        from .ai import judged_by_model

        found = judged_by_model(project, ref, change, found)
    if found:
        record(memories, found, change.after.git.head or change.base)
    return Verification(change.base, found, lifted, rules.unread_files(memories), demote(memories))


def verify_run(project: Project, run: Run, is_its_file: Callable[[str], bool], known: set[str]) -> list[Outcome]:
    """Checks only the run's own work. `known` has the marks of the findings that were there when it began."""
    memories = Memories(project)
    change, _ = diff_with_unscanned(project, run.commit or "HEAD")
    change = replace(change, files=list(filter(is_its_file, change.files)))

    def is_its_finding(finding: Finding) -> bool:
        places = {finding.path, *(step.path for step in finding.evidence)}
        return not finding.marks <= known and (finding.node_id in run.entry_points or bool(places & set(change.files)))

    found = _judged(memories, change, list(filter(is_its_finding, change.new_findings)))
    with suppress(Failure):  # the agent must hear of a violation on a full disk too
        record(memories, found, change.base, run)
    return found


def _judged(memories: Memories, change: Change, findings: list[Finding]) -> list[Outcome]:
    standing, files = [each for each in findings if not each.accepted], known_files(memories.project)
    return [
        judge(rule, change, standing, files, blind_spots(memories, rule, files)) for rule in rules.in_force(memories)
    ]


def gaps_in_scope(project: Project, rule: Memory) -> list[str]:
    """A warning for each part of a rule's guard that matches less than its author may expect."""
    guard, files = rule.guard, known_files(project)
    gaps = Scope(guard.applies_to, current(project)).gaps(files) if guard.applies_to else []
    spots = [spot for spot in blind_spots(Memories(project), rule, files) if not spot.is_out_of_sight]
    lists = [_ONE_COMMAND.format(glob) for glob in guard.deny_commands if "," in glob.replace("[,]", "")]
    return [*map(gap_sentence, gaps), *(spot.sentence for spot in spots), *lists]


def known_files(project: Project) -> set[str]:
    return {*DiskTree(project.root).stamps, *tracked_files(project.root)}
