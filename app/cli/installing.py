"""What `install` and `uninstall` share: their options, and carrying out a plan."""

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from ..hooks.dialects import DIALECTS
from .output import show, show_json, tell
from .parser import add_json_flag

if TYPE_CHECKING:
    from ..install.hosts import Host
    from ..install.plan import Plan


def add_options(parser: ArgumentParser, *, all_means: str) -> None:
    which = parser.add_mutually_exclusive_group(required=True)
    names = ", ".join([*DIALECTS, "git"])
    which.add_argument("--host", nargs="+", action="extend", type=str.lower, metavar="NAME", help=names)
    which.add_argument("--all", action="store_true", help=all_means)
    parser.add_argument("--dry-run", action="store_true", help="show the diff and change nothing")
    add_json_flag(parser)


def carry_out(plan: "Plan", hosts: "list[Host]", notes: list[str], args: Namespace) -> int:
    if not args.dry_run:
        plan.apply()
    problems = list(plan.problems.values())
    if args.json:
        files = [
            {"path": draft.name, "action": draft.action} | ({"diff": draft.diff()} if args.dry_run else {})
            for draft in plan.changes
        ]
        names = [host.name for host in hosts]
        show_json({"hosts": names, "dryRun": args.dry_run, "files": files, "problems": problems, "notes": notes})
    else:
        for draft in plan.changes:
            show(draft.diff() if args.dry_run else f"{draft.action:<10}{draft.name}")
        if not plan.changes and not problems:
            show("Nothing to change.")
        for line in [*notes, *(f"error: {problem}" for problem in problems)]:
            tell(line)
    return 1 if problems else 0
