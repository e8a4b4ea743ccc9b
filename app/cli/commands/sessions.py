import click

from ....store.conversations.summaries import listed
from ....store.locate import find_project
from ..command import Command
from ..options import COUNT, json_option
from ..output import show, show_json


@click.command(cls=Command)
@click.option("--limit", type=COUNT, default=20, metavar="N", help="how many to list (default 20)")
@json_option
def sessions_command(cwd: str | None, limit: int, as_json: bool) -> None:
    """List the summaries of agents' conversations, newest first."""
    sessions, total = listed(find_project(cwd), limit)
    if as_json:
        show_json({"sessions": sessions, "total": total})
        return
    for session in sessions:
        when = str(session["created"])[:16].replace("T", " ")
        show(f"{when:<16}  {session['id'] or '(staged)':<16}  {session['title']}")
    if not sessions:
        show("No summaries yet. After `stellar-memory install`, an agent is asked for one once it has done some work.")
    elif total > len(sessions):
        show(f"{total - len(sessions)} more: raise --limit.")
