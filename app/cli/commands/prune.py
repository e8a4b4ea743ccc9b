"""Find clusters of duplicate memories, or erase one memory for good."""

import sys
from argparse import ArgumentParser, Namespace

from ....store.errors import Refused
from ....store.text import plural
from ..consent import add_yes, require_consent
from ..output import show, show_json
from ..parser import add_json_flag
from ..remembering import opened, you

GROUP = "Upkeep"


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--erase", metavar="ID", help="remove its text from every file, event and index here")
    add_yes(parser)
    add_json_flag(parser)


def run(args: Namespace) -> None:
    from ....store.memory import maintenance, present

    if args.erase is not None:
        _erase(args)
        return
    clusters = maintenance.duplicate_clusters(opened(args))
    if args.json:
        show_json({"clusters": [[*map(present.summary, cluster)] for cluster in clusters]})
        return
    for keep, *others in clusters:
        show(f"keep {keep.id}  {keep.title}")
        for other in others:
            show(
                f"     {other.id}  {other.title}\n       stellar-memory retire {other.id} --reason 'same as {keep.id}'"
            )
    show(f"{plural(len(clusters), 'cluster')} of duplicates. Nothing was changed.")


def _erase(args: Namespace) -> None:
    from ....store.memory import removal
    from ...services.memories import drop_old_title

    memories = opened(args)
    memory = None if memories.events(args.erase) and not memories.find(args.erase) else memories.get(args.erase)
    named = f'{memory.id} "{memory.title}"' if memory else args.erase
    if not args.yes and not sys.stdin.isatty():
        raise Refused(f"Erasing {named} cannot be undone. Confirm it with --yes.")
    if not args.yes:
        require_consent(f"Erase {named} and all its history? This cannot be undone.", "Nothing was erased.")
    done = removal.erase(memories, memory.id if memory else args.erase, you(memories))
    if memory:
        drop_old_title(memories, memory)
    elsewhere = " It was shared. If it was committed, git's history holds it, and notes name it until a `scan`."
    show_json(done) if args.json else show(f"Erased {done['id']}.{elsewhere * done['tracked']}")
