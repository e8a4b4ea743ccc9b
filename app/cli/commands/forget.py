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
    from ...services.memories import drop_old_title

    memories = opened(args)
    before = memories.get(args.id)
    memory = lifecycle.forget(memories, before.id, you(memories), args.reason)
    drop_old_title(memories, before)
    moved = " It was never committed, so it left the vault and is personal now." * (before.shared > memory.shared)
    undo = f"`{lifecycle.undo_command(memory)}` undoes it."
    report(args, memory, "forgotten", f"Forgot {memory.id}.{moved} {undo} {lifecycle.STAYS_ON_DISK}")
