"""The gate for CI, and the command that accepts a finding."""

import click

from ....scanner.coverage import unseen_finding_id
from ....scanner.model import CATEGORIES, Finding
from ....scanner.model.findings import parted
from ....store import accepted
from ....store.errors import Failure, Misuse, NotFound
from ....store.locate import find_project
from ....store.project import Project
from ....store.queries.findings import Gate
from ...pipeline.expanding import allowed
from ...services.ci.check import CouldNotCheck, Report, check
from ...services.ci.text import report_text
from .. import completers
from ..command import Command
from ..options import json_format_option, json_option
from ..output import as_failure, report_failure, show_json, show_outline, show_result, tell


@click.command(cls=Command)
@click.option(
    "--fail-on",
    multiple=True,
    metavar="LIST",
    shell_complete=completers.words(*CATEGORIES, "all"),
    help=f"comma-separated: {', '.join(CATEGORIES)} or all (the default)",
)
@click.option("--all", "notes_fail", is_flag=True, help="notes fail too, not only warnings")
@click.option(
    "--against", metavar="REF", help="fail only on what is new since this branch left REF; check upgrading from there"
)
@click.option("--expand", is_flag=True, help="build and run the project's procedural macros, to judge what they write")
@click.option("--format", type=click.Choice(["text", "json", "sarif"]), default="text", help="default text")
@json_format_option
def check_command(
    cwd: str | None, fail_on: tuple[str, ...], notes_fail: bool, against: str | None, expand: bool, format: str
) -> int:
    """Fail when the code has findings: the gate for CI.

    Offline. Exits 0 when clean, 1 on any warning, and 2 when it could not check: a mistyped category, code that is
    absent or does not parse, no contract, over a quarter of the entry points not judged, or `drift` or `upgrade` named
    with nothing to compare.
    """
    folder = ""
    try:
        project = find_project(cwd)
        folder = "/".join(project.root.relative_to(project.git_root or project.root).parts)
        if against is not None and not against.strip():
            raise CouldNotCheck("misuse", "--against is empty. Give it a branch, a tag or a commit.")
        with allowed(project, expand=expand or None):
            report = check(project, Gate.parse(",".join(fail_on), notes_fail=notes_fail), against)
    except Failure as failure:
        report = Report(obstacle=failure)
    except OSError as error:  # exit 1 would read as "findings"
        report = Report(obstacle=as_failure(error))
    if format == "json":
        show_json(report.to_json())
    elif format == "sarif":
        from ...services.ci.sarif import sarif

        show_json(sarif(report, folder))
    elif report.gate:
        for problem in report.problems:
            tell(problem.message)
        show_outline(report_text(report))
    if report.obstacle:
        report_failure(report.obstacle, as_json=format == "json")
    return report.exit_code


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
        _list_accepted(project, _findings(project, against), as_json)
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
    formerly = [each for each in parted(findings.values()) if id in (each.id, accepted.former_id(each))]
    if len(formerly) != 1:
        raise NotFound(
            f"There is no finding {id}. `stellar-memory check --all` lists them; "
            "if it came from `check --against REF`, pass the same --against here."
        )
    return formerly[0]


def _findings(project: Project, against: str | None) -> dict[str, Finding]:
    report = check(project, Gate.parse(""), against)
    return {finding.id: finding for finding in report.failing + report.other}


def _list_accepted(project: Project, findings: dict[str, Finding], as_json: bool) -> None:
    standing = [finding for finding in findings.values() if finding.accepted]
    unmatched = sorted(set(accepted.accepted_ids(project)) - set(map(accepted.accepted_as, standing)))
    lines = [f"{f.id}: {f.message}\n  Reason: {f.accepted.reason}" for f in standing if f.accepted]
    lines += [
        f"{name}: accepts nothing now (no such harm, a further one, or no reason). --undo removes it."
        for name in unmatched
    ]
    listing = {"accepted": [finding.to_json() for finding in standing], "unmatched": unmatched}
    show_result(listing, "\n".join(lines) or "No finding is accepted.", as_json)
