"""Decides whether the findings pass the gate. A project that could not be read in full never passes."""

import shlex
from dataclasses import dataclass, field

from ....scanner.chain.versions import upgrades
from ....scanner.coverage import Coverage, coverage, unseen_finding_id
from ....scanner.model import ContractNode, DeploymentNode, Finding, Graph, Json, Node, Problem
from ....store.errors import Failure
from ....store.invariants.files import Stored, removed_since
from ....store.lineage.behaviour import Review
from ....store.project import Project
from ....store.queries.deployments import nothing_compared
from ....store.queries.findings import Gate, as_new, known_ids, ranked
from ....store.snapshot import Snapshot
from ....store.text import plural
from ....store.vault import layout
from ...pipeline.local import is_expanded, ways_to_see
from ...pipeline.rescan import scanned
from ..lineage.behaviour import review
from ..lineage.diff import upgrade_base
from ..upgrades import broken_since

MAX_UNJUDGED = 0.25


class CouldNotCheck(Failure):
    def __init__(self, error: str, message: str, **details: object) -> None:
        super().__init__(message, **details)
        self.error = error


@dataclass(frozen=True)
class Judged:
    """How much of the code the gate could judge, and whether that is enough to pass."""

    coverage: Coverage
    accepted: set[str]  # the crates and macros that a person has vouched for
    open: dict[str, list[Node]]  # the entry points that the others hide, and did not hide at the ref

    @property
    def unjudged(self) -> int:
        return len({node.id for nodes in self.open.values() for node in nodes})

    @property
    def is_enough(self) -> bool:
        return self.unjudged <= self.coverage.entry_points * MAX_UNJUDGED

    def to_json(self) -> Json:
        hidden_by = [
            {"name": name, "entryPoints": len(nodes), "accepted": name in self.accepted}
            for name, nodes in self.coverage.by_source.items()
        ]
        return {"entryPoints": self.coverage.entry_points, "judged": self.coverage.judged, "hiddenBy": hidden_by}


@dataclass
class Report:
    gate: Gate | None = None
    against: str | None = None
    base: str | None = None  # the merge base with `against`
    failing: list[Finding] = field(default_factory=list[Finding])
    other: list[Finding] = field(default_factory=list[Finding])
    known: set[str] = field(default_factory=set[str])  # ids that `against` had already
    behaviour: Review = field(default_factory=Review)  # since `base`
    removed: list[Stored] = field(default_factory=list[Stored])  # invariants, since `base`
    judged: Judged | None = None
    compared_upgrade: bool = False
    obstacle: Failure | None = None  # why it could not check
    problems: list[Problem] = field(default_factory=list[Problem])  # those that hide no code

    @property
    def exit_code(self) -> int:
        return 2 if self.obstacle else 1 if self.failing else 0

    def to_json(self) -> Json:
        def listed(finding: Finding) -> Json:
            return finding.to_json() | ({"new": finding.id not in self.known} if self.against else {})

        removed = [{"id": each.id, "why": each.why} for each in self.removed]
        return {
            "ok": self.exit_code == 0,
            "failed_on": list(self.gate.categories) if self.gate else [],
            "failing": [listed(finding) for finding in self.failing],
            "other": [listed(finding) for finding in self.other],
            **({"against": self.against, "base": self.base} if self.against else {}),
            **({"behaviour": self.behaviour.to_json()} if self.against else {}),
            **({"removedInvariants": removed} if removed else {}),
            **({"coverage": self.judged.to_json()} if self.judged else {}),
            "problems": [problem.to_json() for problem in self.problems],
            **(self.obstacle.to_json() if self.obstacle else {}),
        }


def check(project: Project, gate: Gate, against: str | None = None) -> Report:
    layout.require(project)  # a gate that was never set up must not pass
    snapshot = scanned(project)
    findings = {finding.id: finding for finding in snapshot.findings}
    report, before = Report(gate, against), None
    report.problems = [problem for problem in snapshot.problems if not _hides_code(problem)]
    if against:
        report.base = upgrade_base(project.root, against)
        before, changes = broken_since(snapshot, report.base, against)
        if not is_expanded(before.problems):
            message = f"Not all macros were expanded at {against}, so it was compared without them. Pass --expand."
            report.problems.append(Problem("macro", "Cargo.toml", message))
        report.behaviour = review(project, report.base)
        findings = {finding.id: finding for finding in [*changes, *report.behaviour.findings]} | findings
        report.removed = removed_since(project, report.base)
        report.known = known_ids(before.findings, findings.values())
        findings |= {id: as_new(each, before.findings) for id, each in findings.items() if id not in report.known}
    for finding in ranked(findings.values()):
        fails = gate.fails(finding) and finding.id not in report.known
        (report.failing if fails else report.other).append(finding)
    report.judged = _judged(snapshot, before)
    report.compared_upgrade = _compared_upgrade(snapshot.graph, before)
    report.obstacle = (
        _unread(snapshot.graph) or _uncompared(snapshot.graph, report) or _unjudged(project, report.judged, against)
    )
    return report


def _unread(graph: Graph) -> Failure | None:
    if unread := [problem for problem in graph.problems if _hides_code(problem)]:
        message = "\n".join(problem.message for problem in unread)
        return CouldNotCheck("unreadable_source", message, problems=[problem.to_json() for problem in graph.problems])
    if all(contract.external for contract in graph.of_kind(ContractNode)):
        message = "No Soroban contract was found here. Run it in the Rust workspace, or name that folder with --cwd."
        return CouldNotCheck("no_contract", message)
    return None


def _compared_upgrade(graph: Graph, before: Graph | None) -> bool:
    """Whether some contract was compared with an older version of itself."""
    if before and any(upgrades(before, graph, "")):
        return True
    return any(node.upgrade_checked for node in graph.of_kind(DeploymentNode))


def _uncompared(graph: Graph, report: Report) -> Failure | None:
    named = report.gate.named if report.gate else frozenset[str]()
    if "drift" in named and (why := nothing_compared(graph)):
        return CouldNotCheck("nothing_compared", why)
    if "upgrade" in named and not report.compared_upgrade:
        why = f"`{report.against}` has none of these contracts" if report.against else "No deployed commit is known"
        way_out = "Name the version to upgrade from with --against REF, or take `upgrade` out of --fail-on."
        return CouldNotCheck("nothing_compared", f"{why}, so no upgrade was checked. {way_out}")
    return None


def _unjudged(project: Project, judged: Judged, against: str | None) -> Failure | None:
    if judged.is_enough:
        return None
    since = f", and were not hidden in {against}" if against else ""
    lines = [
        f"{judged.unjudged} of {plural(judged.coverage.entry_points, 'entry point')} could not be judged{since}. "
        "That is over a quarter.",
        *ways_to_see(project, judged.open),
        "If you have read the code that hides them, vouch for it:",
        *(f"  stellar-memory accept {shlex.quote(name)} --reason WHY" for name in judged.open),
    ]
    return CouldNotCheck("not_judged", "\n".join(lines), hiddenBy=list(judged.open))


def _hides_code(problem: Problem) -> bool:
    is_source = problem.path.endswith((".rs", "Cargo.toml"))
    return problem.is_unparsed or (problem.kind == "limit" and is_source)


def _judged(snapshot: Snapshot, before: Graph | None) -> Judged:
    now = coverage(snapshot.graph)
    accepted_ids = {finding.id for finding in snapshot.findings if finding.accepted}
    accepted = {name for name in now.by_source if unseen_finding_id(name) in accepted_ids}
    hidden_before = coverage(before).by_source if before else {}
    still_open: dict[str, list[Node]] = {}
    for name, nodes in now.by_source.items():
        old = {node.id for node in hidden_before.get(name, ())}
        if name not in accepted and (new := [node for node in nodes if node.id not in old]):
            still_open[name] = new
    return Judged(now, accepted, still_open)
