import click

from ....store.history.changes import since_last_look
from ....store.locate import find_project
from ....store.queries.briefing import briefing_json, briefing_text
from ....store.queries.lookup import caveats
from ...pipeline.rescan import scanned
from ..command import Command
from ..options import json_option
from ..output import show_json, show_outline, tell


@click.command(cls=Command)
@json_option
def resume(cwd: str | None, as_json: bool) -> None:
    """Catch up: purpose, contracts, deployments, warnings, tasks, and what changed since you last looked."""
    project = find_project(cwd)
    snapshot = scanned(project)
    window = since_last_look(project, mark=True)
    for caveat in caveats(snapshot):
        tell(caveat)
    if as_json:
        show_json(briefing_json(snapshot, window))
    else:
        show_outline(briefing_text(snapshot, window))
