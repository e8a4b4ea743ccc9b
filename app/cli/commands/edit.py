"""Make a new version of a memory. The old words stay in its history."""

from argparse import ArgumentParser, Namespace

from ....store.errors import Misuse
from ..memory_options import add_fields, add_id, given_fields
from ..parser import count
from ..remembering import opened, report, you

GROUP = "Remember"


def configure(parser: ArgumentParser) -> None:
    add_id(parser)
    add_fields(parser, required=False)
    parser.add_argument("--keep", type=count, metavar="N", help="settle a conflict by keeping this version")


def run(args: Namespace) -> None:
    from ....store.memory import saving
    from ...services.memories import drop_old_title

    memories, changes = opened(args), given_fields(args)
    if args.keep and changes:
        raise Misuse("--keep takes a version as it is. Settle the conflict first, then edit.")
    before = memories.get(args.id)
    if args.keep:
        memory = saving.settle(memories, before.id, you(memories), args.keep)
    else:
        memory = saving.edit(memories, before.id, you(memories), **changes)
    drop_old_title(memories, before)
    if memory == before:
        report(args, memory, "unchanged", f"{memory.id} says that already.")
    else:
        report(args, memory, "edited", f"{memory.id} is now version {memory.version}.")
