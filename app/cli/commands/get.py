"""Show one memory, whatever its state."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from typing import Any

from ..memory_options import add_as_of, add_id
from ..output import show, show_json
from ..remembering import opened

GROUP = "Remember"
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


def configure(parser: ArgumentParser) -> None:
    add_id(parser)
    add_as_of(parser)
    parser.add_argument("--history", action="store_true", help="with its earlier versions and decisions")


def run(args: Namespace) -> None:
    from ....store.memory import past, present

    memories = opened(args)
    with memories.reading():
        memory = past.one(memories, args.id, args.as_of) if args.as_of else memories.get(args.id)
        fields = present.full(memories, memory) | ({"history": past.history(memories, memory)} if args.history else {})
    show_json(fields) if args.json else show("\n".join(_lines(fields)))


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
    from ....store.memory.present import paragraphs

    parts = paragraphs(words["title"], words["what"], words["learned"], words.get("guard", {}))
    return "\n".join(indent + line for line in "\n\n".join(parts).split("\n"))
