"""Write all that is personal (memories, events, agents' runs, pools, history) to one file, for `import`.

An earlier backup is replaced only if this clone has all that it holds.
"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ..output import show, show_json, tell
from ..parser import add_json_flag
from ..remembering import opened

GROUP = "Upkeep"


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="where to write; keep it out of git")
    parser.add_argument("--force", action="store_true", help="replace FILE whatever it holds")
    add_json_flag(parser)


def run(args: Namespace) -> None:
    from ....store.memory import backup

    done = backup.write_backup(opened(args), Path(args.file).absolute(), force=args.force)
    if args.json:
        show_json(done)
        return
    show(f"Wrote {backup.in_words(done)} to {args.file}.")
    for problem in done["problems"]:
        tell(f"warning: {problem}.")
