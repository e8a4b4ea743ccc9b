"""Save a memory: personal, unless --shared."""

import re
from argparse import ArgumentParser, Namespace

from ....store.errors import Misuse, Refused
from ....store.text import listed_counts
from ..memory_options import add_fields, given_fields
from ..output import show, show_json, tell
from ..parser import add_json_flag
from ..remembering import opened, you

GROUP = "Remember"


def configure(parser: ArgumentParser) -> None:
    add_fields(parser, required=True)
    parser.add_argument("--shared", action="store_true", help="write it to the tracked vault")
    parser.add_argument("--supersedes", metavar="ID", help="retire this memory in favour of the new one")
    parser.add_argument("--anyway", action="store_true", help="save it even if it is nearly a duplicate")
    parser.add_argument("--run", default="", metavar="NAME", help="the run that an episode came from, for `distill`")
    add_json_flag(parser)


def run(args: Namespace) -> None:
    from ....store.memory import saving, sharing
    from ....store.memory.model import MemoryFields

    if not re.fullmatch(r"[\w.-]{0,40}", args.run):
        raise Misuse("--run takes a run's id, or a name of at most 40 letters and digits.")
    memories = opened(args)
    draft = MemoryFields(**given_fields(args), run=args.run)
    saved = saving.save(memories, draft, you(memories), args.shared, args.supersedes, args.anyway)
    if args.json:
        show_json(saved.to_json())
    if saved.status == "duplicate":
        raise Refused(saved.message, id=saved.id, status=saved.status)
    if not args.json:
        show(f"Saved {saved.id}" + (f", anchored to {', '.join(saved.anchors)}." if saved.anchors else "."))
        if saved.scrubbed:
            tell(f"Scrubbed: {listed_counts(saved.scrubbed)}.")
        if args.shared:
            tell(sharing.WARNING)
