"""Bring back a forgotten memory, or one whose file was deleted."""

from argparse import ArgumentParser, Namespace

from ..memory_options import add_id
from ..remembering import opened, report, you

GROUP = "Curate"


def configure(parser: ArgumentParser) -> None:
    add_id(parser)


def run(args: Namespace) -> None:
    from ....store.memory import lifecycle

    memories = opened(args)
    memory = lifecycle.restore(memories, args.id, you(memories))
    report(args, memory, "restored", f"Restored {memory.id}. It is {memory.state}.")
