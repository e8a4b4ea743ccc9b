"""Per feature: agents' runs, their success rate and cost, the rules that apply, and open violations."""

from argparse import ArgumentParser, Namespace

from ....store.errors import NotFound
from ....store.locate import find_project
from ..output import show, show_json, tell
from ..parser import add_json_flag

GROUP = "Look"
_EMPTY = "Nothing to report. `feature add` names a feature, and agents' runs are recorded after `install`."


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("feature", nargs="?", metavar="FEATURE", help="only this one")
    add_json_flag(parser)


def run(args: Namespace) -> None:
    from ....store.lineage.features import find_feature
    from ....store.queries.statements import section_lines
    from ...pipeline.rescan import current
    from ...services.lineage.report import report_of

    project = find_project(args.cwd)
    snapshot = current(project)
    wanted = args.feature and find_feature(snapshot, args.feature)
    if args.feature and not wanted:
        raise NotFound(f"There is no feature {args.feature}. `stellar-memory feature list` shows those that there are.")
    rows = [row for row in report_of(project) if not wanted or row.feature == wanted]
    problems = [each.message for each in snapshot.problems if each.kind == "config" and _is_ours(each.path)]
    if args.json:
        show_json({"features": [row.to_json() for row in rows], "problems": problems})
        return
    for problem in problems:
        tell(problem)
    show("\n\n".join("\n".join(section_lines([row.section()])) for row in rows) or _EMPTY)


def _is_ours(path: str) -> bool:
    return "/features" in path or "/runs/" in path
