"""Take a memory out of recall, and refuse it in other words too."""

from argparse import ArgumentParser, Namespace

from ..memory_options import add_id
from ..remembering import opened, report, you

GROUP = "Curate"


def configure(parser: ArgumentParser) -> None:
    add_id(parser)
    parser.add_argument("--reason", default="", metavar="WHY", help="told to whoever tries to save it again")


def run(args: Namespace) -> None:
    from ....store.memory import lifecycle

    memories = opened(args)
    memory = lifecycle.forget(memories, args.id, you(memories), args.reason)
    undo = f"`{lifecycle.undo_command(memory)}` undoes it."
    report(args, memory, "forgotten", f"Forgot {memory.id}. {undo} {lifecycle.STAYS_ON_DISK}")
