import click

from ....store.memory import anchors
from ..command import Command
from ..memories import current_user, memories_in
from ..options import json_option
from ..output import show, show_json, tell


@click.command(cls=Command)
@click.option("--end-stale", is_flag=True, help="end each gone anchor; its memory stays in recall")
@json_option
def validate(cwd: str | None, end_stale: bool, as_json: bool) -> None:
    """List the anchors whose code has changed or is gone."""
    memories = memories_in(cwd)
    with memories.reading():
        anchors.follow(memories)
        ended = anchors.end_gone(memories, current_user(memories)) if end_stale else []
        stale = anchors.stale(memories)
    groups = {state: [each for each in stale if each[1].state == state] for state in ("changed", "gone")}
    groups["ended"] = ended
    if as_json:
        show_json(
            {
                name: [{"id": memory.id, "title": memory.title, **anchor.to_json()} for memory, anchor in rows]
                for name, rows in groups.items()
            }
        )
        return
    for name, rows in groups.items():
        for memory, anchor in rows:
            show(f"{name:<8}{anchor.target}\n        {memory.id}  {memory.title}")
    if groups["changed"]:
        tell("If a memory still holds, `confirm ID` says so. Otherwise `edit` or `retire` it.")
    if not stale:
        show("Every anchor is current.")
