"""Reclaim the space of derived data. No memory, event or answer changes."""

from argparse import ArgumentParser, Namespace

from ..output import show, show_json
from ..parser import add_json_flag
from ..remembering import opened

GROUP = "Upkeep"


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--dry-run", action="store_true", help="only say what would go")
    add_json_flag(parser)


def run(args: Namespace) -> None:
    from ....store.memory import maintenance

    done = maintenance.compact(opened(args), args.dry_run)
    verb, freed = ("Would reclaim at least", done["reclaimable"]) if args.dry_run else ("Reclaimed", done["reclaimed"])
    lines = [*done["leftovers"], f"{verb} {freed:,} of {done['bytes']:,} bytes of derived data."]
    show_json(done) if args.json else show("\n".join(lines))
