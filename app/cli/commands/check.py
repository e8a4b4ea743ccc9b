import click

from ....scanner.model import CATEGORIES
from ....store.errors import Failure
from ....store.locate import find_project
from ....store.queries.findings import Gate
from ...services.ci.check import CouldNotCheck, Report, check
from ...services.ci.text import report_text
from .. import completers
from ..command import Command
from ..options import json_format_option
from ..output import as_failure, report_failure, show_json, show_outline, tell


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
@click.option("--format", type=click.Choice(["text", "json", "sarif"]), default="text", help="default text")
@json_format_option
def check_command(cwd: str | None, fail_on: tuple[str, ...], notes_fail: bool, against: str | None, format: str) -> int:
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
