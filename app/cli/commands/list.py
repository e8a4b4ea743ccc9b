import click

from ....store.memory import past, present
from ....store.memory.model import RECALLED, STATES
from ..command import Command
from ..memories import as_of_option, kind_option, memories_in, tell_problems
from ..options import COUNT, json_option
from ..output import show, show_json, tell

_SCREENFUL = 50


@click.command(cls=Command)
@kind_option
@click.option("--all", "every", is_flag=True, help="the retired and the forgotten too")
@click.option("--newest", is_flag=True, help="the newest first")
@click.option("--limit", type=COUNT, metavar="N", help=f"at most this many (text: {_SCREENFUL}; JSON: all)")
@as_of_option
@click.option("--format", type=click.Choice(["text", "json"]), default="text", help="how to print it")
@json_option
def list_command(
    cwd: str | None,
    kind: str | None,
    every: bool,
    newest: bool,
    limit: int | None,
    as_of: str | None,
    format: str,
    as_json: bool,
) -> None:
    """List memories, the most cited first."""
    as_json = as_json or format == "json"
    memories, states = memories_in(cwd), STATES if every else RECALLED
    limit = limit or (None if as_json else _SCREENFUL)
    with memories.reading():
        if as_of:
            then = [
                each for each in past.everything(memories, as_of) if each.state in states and kind in (None, each.kind)
            ]
            total, found = len(then), [past.one(memories, each.id, as_of) for each in then[:limit]]
        else:
            total, found = memories.count(states, kind), memories.listed(states, kind, None, newest, limit)
        problems = tell_problems(memories, as_json)
    if as_json:
        rows = [present.summary(each) for each in found]
        show_json({"schema_version": present.SCHEMA_VERSION, "total": total, "memories": rows, "problems": problems})
        return
    show(f"{'ID':<21} CITED USEFUL TRUE  {'KIND':<17}TITLE" if found else "No memories. `save` writes one.")
    for each in found:
        flags = {each.state: each.state != "active", "shared": each.shared, "promotable": each.promotable}
        notes = ", ".join(name for name, holds in (flags | {"conflict": each.conflict}).items() if holds)
        scores = f"{each.citations:>5} {_percent(each.usefulness):>6} {_percent(each.truthfulness):>4}"
        show(f"{each.id:<21} {scores}  {each.kind:<17}{each.title}" + (f" [{notes}]" if notes else ""))
    if total > len(found):
        tell(f"{len(found)} of {total}. --limit shows more.")


def _percent(share: float | None) -> str:
    return "-" if share is None else f"{share:.0%}"
