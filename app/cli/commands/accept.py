import click

from ....scanner.coverage import unseen_finding_id
from ....scanner.model import Finding
from ....store import accepted
from ....store.errors import Misuse, NotFound
from ....store.locate import find_project
from ....store.project import Project
from ....store.queries.findings import Gate
from ...services.ci.check import check
from .. import completers
from ..command import Command
from ..options import json_option
from ..output import show_result


@click.command(cls=Command)
@click.argument(
    "id",
    required=False,
    shell_complete=completers.findings,
    help="a finding's id, or a crate or macro, as `check` prints it",
)
@click.option("--reason", default="", metavar="WHY", help="why it is no fault here (required)")
@click.option("--undo", is_flag=True, help="withdraw the acceptance")
@click.option("--against", metavar="REF", help="for a finding that only `check --against REF` shows")
@json_option
def accept(cwd: str | None, id: str | None, reason: str, undo: bool, against: str | None, as_json: bool) -> None:
    """Accept a finding, with the reason why it is no fault here.

    The acceptance is a file in .stellar-memory/accepted/, meant for git. The finding stays listed and no longer fails
    `check`. ID may also name a crate or macro that `check` says hides code. With no ID, lists what is accepted.
    """
    project = find_project(cwd)
    if id is None:
        if reason or undo:
            raise Misuse("Name the finding by its id. `stellar-memory check --all` lists them.")
        _list(project, _findings(project, against), as_json)
    elif undo:
        recorded = accepted.accepted_ids(project)
        finding_id = next((each for each in _spellings(id) if each in recorded), None)
        if finding_id is None:
            finding = _findings(project, against).get(id)
            finding_id = accepted.accepted_as(finding) if finding else id
        reason = accepted.withdraw(project, finding_id)
        outcome = {"id": finding_id, "status": "withdrawn", "reason": reason}
        show_result(outcome, f"{id} is open again. The reason was: {reason}", as_json)
    else:
        finding = _find(_findings(project, against), id)
        path = accepted.accept(project, finding, reason).relative_to(project.root).as_posix()
        outcome = {"id": finding.id, "status": "accepted", "path": path}
        show_result(outcome, f"Accepted: {finding.message}\nCommit {path} so that CI sees it.", as_json)


def _spellings(id: str) -> list[str]:
    """The note about a crate or macro goes by that name too. Cargo spells with `-` what Rust spells with `_`."""
    return [unseen_finding_id(id), unseen_finding_id(id.replace("-", "_")), id]


def _find(findings: dict[str, Finding], id: str) -> Finding:
    for each in _spellings(id):
        if each in findings:
            return findings[each]
    formerly = [each for each in findings.values() if accepted.former_id(each) == id]
    if len(formerly) != 1:
        raise NotFound(
            f"There is no finding {id}. `stellar-memory check --all` lists them; "
            "if it came from `check --against REF`, pass the same --against here."
        )
    return formerly[0]


def _findings(project: Project, against: str | None) -> dict[str, Finding]:
    report = check(project, Gate.parse(""), against)
    return {finding.id: finding for finding in report.failing + report.other}


def _list(project: Project, findings: dict[str, Finding], as_json: bool) -> None:
    standing = [finding for finding in findings.values() if finding.accepted]
    unmatched = sorted(set(accepted.accepted_ids(project)) - set(map(accepted.accepted_as, standing)))
    lines = [f"{f.id}: {f.message}\n  Reason: {f.accepted.reason}" for f in standing if f.accepted]
    lines += [
        f"{name}: accepts nothing now (no such harm, a further one, or no reason). --undo removes it."
        for name in unmatched
    ]
    listing = {"accepted": [finding.to_json() for finding in standing], "unmatched": unmatched}
    show_result(listing, "\n".join(lines) or "No finding is accepted.", as_json)
