import click

from ....store.errors import NotFound
from ....store.lineage.features import find_feature
from ....store.locate import find_project
from ....store.queries.statements import section_lines
from ...pipeline.rescan import current
from ...services.lineage.report import report_of
from ..command import Command
from ..options import json_option
from ..output import show, show_json, tell

_EMPTY = "Nothing to report. `feature add` names a feature, and agents' runs are recorded after `install`."


@click.command(cls=Command)
@click.argument("feature", required=False, help="only this one")
@json_option
def report(cwd: str | None, feature: str | None, as_json: bool) -> None:
    """Per feature: agents' runs, their success rate and cost, the rules that apply, and open violations."""
    project = find_project(cwd)
    snapshot = current(project)
    wanted = feature and find_feature(snapshot, feature)
    if feature and not wanted:
        raise NotFound(f"There is no feature {feature}. `stellar-memory feature list` shows those that there are.")
    rows = [row for row in report_of(project) if not wanted or row.feature == wanted]
    problems = [each.message for each in snapshot.problems if each.kind == "config" and _is_feature_or_run(each.path)]
    if as_json:
        show_json({"features": [row.to_json() for row in rows], "problems": problems})
        return
    for problem in problems:
        tell(problem)
    show("\n\n".join("\n".join(section_lines([row.section()])) for row in rows) or _EMPTY)


def _is_feature_or_run(path: str) -> bool:
    return "/features" in path or "/runs/" in path
