"""List the summaries of agents' conversations, newest first."""

from argparse import ArgumentParser, Namespace

from ....store.locate import find_project
from ..output import show, show_json
from ..parser import add_json_flag, count

GROUP = "Agents"


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--limit", type=count, default=20, metavar="N", help="how many to list (default 20)")
    add_json_flag(parser)


def run(args: Namespace) -> None:
    from ....store.conversations.summaries import listed

    sessions, total = listed(find_project(args.cwd), args.limit)
    if args.json:
        show_json({"sessions": sessions, "total": total})
        return
    for session in sessions:
        when = str(session["created"])[:16].replace("T", " ")
        show(f"{when:<16}  {session['id'] or '(staged)':<16}  {session['title']}")
    if not sessions:
        show("No summaries yet. After `stellar-memory install`, an agent is asked for one once it has done some work.")
    elif total > len(sessions):
        show(f"{total - len(sessions)} more: raise --limit.")
