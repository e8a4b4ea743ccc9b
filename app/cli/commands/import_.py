"""Add all that a backup holds. Twice is harmless."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ..output import show, show_json, tell
from ..parser import add_json_flag
from ..remembering import opened, you

GROUP = "Upkeep"


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a file that `backup` wrote")
    add_json_flag(parser)


def run(args: Namespace) -> None:
    from ....store.memory import backup

    memories = opened(args)
    done = backup.import_backup(memories, Path(args.file), you(memories))
    if args.json:
        show_json(done)
        return
    show(f"Imported {backup.in_words(done)}. Memories that were here already: {done['unchanged']}.")
    for problem in done["problems"]:
        tell(f"warning: {problem}.")
