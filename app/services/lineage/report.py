"""The report, with each recorded violation checked against the code as it is now."""

from dataclasses import replace
from functools import cache

from ....scanner.model import Run
from ....store.errors import Misuse
from ....store.lineage.change import Change
from ....store.lineage.report import FeatureReport, report
from ....store.memory.model import Memory
from ....store.memory.store import Memories
from ....store.project import Project
from ....store.team.verdicts import judge
from ...pipeline.rescan import current
from .diff import diff_with_unscanned


def report_of(project: Project) -> list[FeatureReport]:
    @cache
    def since(commit: str) -> Change | None:
        try:
            return diff_with_unscanned(project, commit)[0]
        except Misuse:
            return None

    def still_breaks(run: Run, rule: Memory) -> bool:
        """A violation that cannot be checked again counts as open."""
        if not run.commit.isalnum() or not (change := since(run.commit)) or change.base != run.commit:
            return True
        files = [file for file in change.files if f"{file}/".startswith(tuple(f"{each}/" for each in run.files))]
        findings = [
            finding
            for finding in change.new_findings
            if not finding.accepted and any(finding.id in each.evidence for each in run.violations)
        ]
        outcome = judge(rule, replace(change, files=files), findings, run.files)
        return outcome.verdict == "violated" or outcome.obstructed

    return report(current(project), Memories(project), still_breaks)
