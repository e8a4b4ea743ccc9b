import click

from ....store.memory import maintenance
from ..command import Command
from ..memories import memories_in
from ..options import json_option
from ..output import show_result


@click.command(cls=Command)
@click.option("--dry-run", is_flag=True, help="only say what would go")
@json_option
def compact(cwd: str | None, dry_run: bool, as_json: bool) -> None:
    """Reclaim the space of derived data. No memory, event or answer changes."""
    done = maintenance.compact(memories_in(cwd), dry_run)
    verb, freed = ("Would reclaim at least", done["reclaimable"]) if dry_run else ("Reclaimed", done["reclaimed"])
    lines = [*done["leftovers"], f"{verb} {freed:,} of {done['bytes']:,} bytes of derived data."]
    show_result(done, "\n".join(lines), as_json)
