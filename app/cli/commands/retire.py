"""Take a memory out of recall. It stays readable by its id."""

from argparse import ArgumentParser, Namespace

from ..memory_options import add_id
from ..remembering import opened, report, you

GROUP = "Curate"


def configure(parser: ArgumentParser) -> None:
    add_id(parser)
    parser.add_argument("--reason", required=True, metavar="WHY", help="why it no longer holds")
    parser.add_argument("--evidence", default="", metavar="TEXT", help="a commit, a test or a link that shows it")


def run(args: Namespace) -> None:
    from ....store.memory import lifecycle

    memories = opened(args)
    memory = lifecycle.retire(memories, args.id, you(memories), args.reason, args.evidence)
    report(args, memory, "retired", f"Retired {memory.id}. `{lifecycle.undo_command(memory)}` undoes it.")
