"""Fail when the code has findings: the gate for CI.

Offline. Exits 0 when clean, 1 on any warning, and 2 when it could not check: a mistyped category, code that is absent
or does not parse, no contract, over a quarter of the entry points not judged, or `drift` or `upgrade` named with
nothing to compare.
"""

from argparse import ArgumentParser, Namespace

from ....scanner.model import CATEGORIES
from ....store.errors import Failure
from ....store.locate import find_project
from ..outline import show_outline
from ..output import as_failure, report_failure, show_json, tell

GROUP = "Scan"


def configure(parser: ArgumentParser) -> None:
    categories = f"comma-separated: {', '.join(CATEGORIES)} or all (the default)"
    parser.add_argument("--fail-on", action="append", default=[], metavar="LIST", help=categories)
    parser.add_argument("--all", action="store_true", help="notes fail too, not only warnings")
    parser.add_argument(
        "--against",
        metavar="REF",
        help="fail only on what is new since this branch left REF; check upgrading from there",
    )
    parser.add_argument("--format", choices=["text", "json", "sarif"], default="text", help="default text")
    parser.add_argument("--json", action="store_const", const="json", dest="format", help="the same as --format json")


def run(args: Namespace) -> int:
    from ....store.queries.findings import Gate
    from ...services.ci.check import CouldNotCheck, Report, check

    folder = ""
    try:
        project = find_project(args.cwd)
        folder = "/".join(project.root.relative_to(project.git_root or project.root).parts)
        if args.against is not None and not args.against.strip():
            raise CouldNotCheck("misuse", "--against is empty. Give it a branch, a tag or a commit.")
        report = check(project, Gate.parse(",".join(args.fail_on), notes_fail=args.all), args.against)
    except Failure as failure:
        report = Report(obstacle=failure)
    except OSError as error:  # exit 1 would read as "findings"
        report = Report(obstacle=as_failure(error))
    if args.format == "json":
        show_json(report.to_json())
    elif args.format == "sarif":
        from ...services.ci.sarif import sarif

        show_json(sarif(report, folder))
    elif report.gate:
        from ...services.ci.text import report_text

        for problem in report.problems:
            tell(problem.message)
        show_outline(report_text(report))
    if report.obstacle:
        report_failure(report.obstacle, as_json=args.format == "json")
    return report.exit_code
