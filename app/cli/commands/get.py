from collections.abc import Iterator
from typing import Any

import click

from ....store.memory import past, present
from ....store.memory.present import paragraphs
from ..command import Command
from ..memories import as_of_option, id_argument, memories_in
from ..options import json_option
from ..output import show_result

_DETAILS = (
    "tags",
    "task_type",
    "deny_paths",
    "deny_commands",
    "applies_to",
    "forbid_findings",
    "reason",
    "evidence",
    "undo",
    "path",
)
_IN_HEADING = ("type", "at", "by")


@click.command(cls=Command)
@id_argument()
@json_option
@as_of_option
@click.option("--history", is_flag=True, help="with its earlier versions and decisions")
def get(cwd: str | None, id: str, as_json: bool, as_of: str | None, history: bool) -> None:
    """Show one memory, whatever its state."""
    memories = memories_in(cwd)
    with memories.reading():
        memory = past.one(memories, id, as_of) if as_of else memories.get(id)
        fields = present.full(memories, memory) | ({"history": past.history(memories, memory)} if history else {})
    show_result(fields, "\n".join(_lines(fields)), as_json)


def _lines(fields: dict[str, Any]) -> Iterator[str]:
    yield f"{fields['id']}  {fields['state']} {fields['kind']}, version {fields['version']} ({fields['origin']})"
    if "warning" in fields:
        yield f"warning: {fields['warning']}"
    yield from ("", _words(fields, ""), "")
    for anchor in fields["anchors"]:
        yield f"anchor: {anchor['target']} ({anchor['state']}{f', was {was}' if (was := anchor.get('was')) else ''})"
    for name in _DETAILS:
        if value := fields.get(name):
            yield f"{name.replace('_', ' ')}: {value if isinstance(value, str) else ', '.join(value)}"
    yield f"cited: {fields['useful']} useful, {fields['unhelpful']} unhelpful, {fields['untrue']} untrue"
    for number, words in enumerate(fields.get("versions", ()), 1):
        yield f"\nCompeting version {number} (`edit {fields['id']} --keep {number}`):\n{_words(words, '  ')}"
    for event in fields.get("history", ()):
        said = [
            f"{name}: {value}" for name, value in event.items() if name not in _IN_HEADING and isinstance(value, str)
        ]
        yield "; ".join([f"\n{event['at'][:19]} {event['type']} by {event['by']}", *said])
        if "words" in event:
            yield _words(event["words"], "  ")


def _words(words: dict[str, Any], indent: str) -> str:
    parts = paragraphs(words["title"], words["what"], words["learned"], words.get("guard", {}))
    return "\n".join(indent + line for line in "\n\n".join(parts).split("\n"))
