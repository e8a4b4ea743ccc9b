"""Holds the findings to a gate. A project that could not be read in full never passes."""

from dataclasses import dataclass, field

from ...scanner.model import Finding, Graph, Json, Problem
from ...store.errors import Failure
from ...store.project import Project
from ...store.queries.findings import Gate, ranked


class CouldNotCheck(Failure):
    def __init__(self, error: str, message: str, **details: object) -> None:
        super().__init__(message, **details)
        self.error = error


@dataclass
class Report:
    gate: Gate | None = None
    against: str | None = None
    failing: list[Finding] = field(default_factory=list[Finding])
    other: list[Finding] = field(default_factory=list[Finding])
    known: set[str] = field(default_factory=set[str])  # ids that `against` had already
    obstacle: Failure | None = None
    problems: list[Problem] = field(default_factory=list[Problem])  # those that hide no code

    @property
    def exit_code(self) -> int:
        return 2 if self.obstacle else 1 if self.failing else 0

    def to_json(self) -> Json:
        def listed(finding: Finding) -> Json:
            return finding.to_json() | ({"new": finding.id not in self.known} if self.against else {})

        return {
            "ok": self.exit_code == 0,
            "failed_on": list(self.gate.categories) if self.gate else [],
            "failing": [listed(finding) for finding in self.failing],
            "other": [listed(finding) for finding in self.other],
            **({"against": self.against} if self.against else {}),
            "problems": [problem.to_json() for problem in self.problems],
            **(self.obstacle.to_json() if self.obstacle else {}),
        }


def check(project: Project, gate: Gate, against: str | None = None) -> Report:
    from ..reading import scanned

    snapshot = scanned(project)
    findings = {finding.id: finding for finding in snapshot.findings}
    report = Report(gate, against, obstacle=_obstacle(snapshot.graph, gate))
    report.problems = [problem for problem in snapshot.problems if not _hides_code(problem)]
    if against:
        from ..upgrades import broken_since

        before, changes = broken_since(snapshot, against)
        findings = {finding.id: finding for finding in changes} | findings
        report.known = {finding.id for finding in before.findings}
    for finding in ranked(findings.values()):
        fails = gate.fails(finding) and finding.id not in report.known
        (report.failing if fails else report.other).append(finding)
    return report


def _obstacle(graph: Graph, gate: Gate) -> Failure | None:
    if unread := [problem for problem in graph.problems if _hides_code(problem)]:
        message = "\n".join(problem.message for problem in unread)
        return CouldNotCheck("unreadable_source", message, problems=[problem.to_json() for problem in graph.problems])
    if all(contract.data.get("external") for contract in graph.of_kind("contract")):
        message = "No Soroban contract was found here. Run it in the Rust workspace, or name that folder with --cwd."
        return CouldNotCheck("no_contract", message)
    if gate.drift_named:
        from ...store.deployments import nothing_compared

        if why := nothing_compared(graph):
            return CouldNotCheck("nothing_compared", why)
    return None


def _hides_code(problem: Problem) -> bool:
    is_source = problem.path.endswith((".rs", "Cargo.toml"))
    return problem.is_unparsed or (problem.kind == "limit" and is_source)
