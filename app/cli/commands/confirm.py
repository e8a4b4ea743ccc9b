"""Vouch for a memory: it holds for the code as it is now, and cannot be retired."""

from argparse import ArgumentParser, Namespace

from ..memory_options import add_id
from ..remembering import opened, report, you

GROUP = "Curate"


def configure(parser: ArgumentParser) -> None:
    add_id(parser)
    parser.add_argument("--undo", action="store_true", help="withdraw your word")


def run(args: Namespace) -> None:
    from ....store.memory import lifecycle

    memories = opened(args)
    memory = lifecycle.confirm(memories, args.id, you(memories), args.undo)
    status = "unconfirmed" if args.undo else "confirmed"
    report(args, memory, status, f"{memory.id} is {status}.")
