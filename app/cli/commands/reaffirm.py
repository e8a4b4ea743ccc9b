"""Bring a retired memory back into recall."""

from argparse import ArgumentParser, Namespace

from ..memory_options import add_id
from ..remembering import opened, report, you

GROUP = "Curate"


def configure(parser: ArgumentParser) -> None:
    add_id(parser)


def run(args: Namespace) -> None:
    from ....store.memory import lifecycle

    memories = opened(args)
    memory = lifecycle.reaffirm(memories, args.id, you(memories))
    report(args, memory, "reaffirmed", f"Reaffirmed {memory.id}. It is {memory.state}.")
