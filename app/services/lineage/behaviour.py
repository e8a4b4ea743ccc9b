"""The changes in behaviour since a commit, judged as the gate judges them."""

from dataclasses import replace

from ....base import git
from ....scanner.model import Finding, finding_id
from ....scanner.model.changes import Comparison
from ....store.accepted import FOLDER, accepted_ids, mark_accepted
from ....store.lineage.behaviour import Review
from ....store.project import Project
from ...pipeline.behaviour import changes


def review(project: Project, base: str, end: str | None = None) -> Review:
    """From the commit `base` to the commit `end`, or to the work tree."""
    return judged(project, changes(project, base, end), base)


def judged(project: Project, comparison: Comparison, base: str = "HEAD") -> Review:
    """With a finding for each lost protection and each changed event."""
    harmful = [cause for cause in comparison.causes if cause.is_harmful]
    if not harmful:
        return Review(comparison)
    from ....scanner.rules.catalog import run

    findings: list[Finding] = [finding for cause in harmful for finding in run(cause, "behaviour", "abi")]
    spent = _accepted_at(project, base) if accepted_ids(project) else set[str]()
    return Review(comparison, mark_accepted(project, [_renewed(each, spent) for each in findings]))


def _renewed(finding: Finding, spent: set[str]) -> Finding:
    """An acceptance that the base already holds was for an earlier change, though that took away the very same."""
    while finding.id in spent:
        finding = replace(finding, id=finding_id(finding.rule, finding.node_id, finding.id))
    return finding


def _accepted_at(project: Project, commit: str) -> set[str]:
    try:
        listed = git.run(
            project.root, "ls-tree", "--name-only", "-z", git.resolve(project.root, commit) or "", f"{FOLDER}/"
        )
    except git.GitError:  # no repository, or no commit yet
        return set()
    return {path.rpartition("/")[2].removesuffix(".md") for path in listed.decode(errors="replace").split("\0")}
