"""Catch up: purpose, contracts, deployments, warnings, tasks, and what changed since you last looked."""

from argparse import ArgumentParser, Namespace

from ....store.locate import find_project
from ..outline import show_outline
from ..output import show_json, tell
from ..parser import add_json_flag

GROUP = "Look"


def configure(parser: ArgumentParser) -> None:
    add_json_flag(parser)


def run(args: Namespace) -> None:
    from ....store.history.changes import since_last_look
    from ....store.queries.briefing import briefing_json, briefing_text
    from ....store.queries.lookup import caveats
    from ...pipeline.rescan import scanned

    project = find_project(args.cwd)
    snapshot = scanned(project)
    window = since_last_look(project, mark=True)
    for caveat in caveats(snapshot):
        tell(caveat)
    if args.json:
        show_json(briefing_json(snapshot, window))
    else:
        show_outline(briefing_text(snapshot, window))
