"""The rules, the last summary, and the memories for a task, within a budget."""

from argparse import ArgumentParser, Namespace

from ..output import show, show_json
from ..parser import add_json_flag, count
from ..paths import from_root
from ..remembering import opened, tell_problems

GROUP = "Remember"


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("task", nargs="*", metavar="TASK", help="what you are about to do")
    parser.add_argument("--file", action="append", default=[], metavar="PATH", help="a file at hand; repeatable")
    parser.add_argument("--task-type", default="", metavar="X", help="the kind of work")
    parser.add_argument("--budget", type=count, metavar="N", help="in characters (default: 6000)")
    add_json_flag(parser)


def run(args: Namespace) -> None:
    from ....store.memory import context

    memories = opened(args)
    files = [from_root(args, each) for each in args.file]
    made = context.bundle(memories, " ".join(args.task), files, args.budget or context.DEFAULT_BUDGET, args.task_type)
    tell_problems(args, memories)
    show_json(made.to_json()) if args.json else show(made.text)
