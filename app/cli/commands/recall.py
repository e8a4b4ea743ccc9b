"""The commands that read memories."""

from collections.abc import Iterator
from typing import Any

import click

from ....store.memory import context, neighbours, past, present, recall
from ....store.memory.model import RECALLED, STATES
from ....store.memory.present import paragraphs, restated
from ..command import Command
from ..memories import as_of_option, id_argument, kind_option, memories_in, tell_problems
from ..options import COUNT, PATH, from_root, json_option
from ..output import show, show_json, show_result, tell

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
_SCREENFUL = 50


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
    for rival in fields.get("conflicts_with", ()):
        yield f"may conflict with: {rival['id']}  {rival['title']}"
        yield f"  `settle {fields['id']} {rival['id']}` retires that one; add --both if both hold"
    yield from restated(fields)
    for anchor in fields["anchors"]:
        yield f"anchor: {anchor['target']} ({anchor['state']}{f', was {was}' if (was := anchor.get('was')) else ''})"
        if change := anchor.get("change"):
            yield f"  {change}"
        if maybe := anchor.get("maybe"):
            yield f"  it may now be {maybe}; if so, `confirm {fields['id']}` moves the anchor there"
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


@click.command(cls=Command)
@kind_option
@click.option("--all", "every", is_flag=True, help="the retired and the forgotten too")
@click.option("--tag", metavar="A,B", help="only those with these tags")
@click.option("--since", metavar="DATE", help="only those written on or after this date")
@click.option("--until", metavar="DATE", help="only those written on or before this date")
@click.option("--newest", is_flag=True, help="the newest first")
@click.option("--limit", type=COUNT, metavar="N", help=f"at most this many (text: {_SCREENFUL}; JSON: all)")
@as_of_option
@click.option("--format", type=click.Choice(["text", "json"]), default="text", help="how to print it")
@json_option
def list_command(
    cwd: str | None,
    kind: str | None,
    every: bool,
    tag: str | None,
    since: str | None,
    until: str | None,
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
    selected = past.selection(tag, since, until)
    with memories.reading():
        if as_of:
            then = [each for each in past.everything(memories, as_of) if not selected or selected(each)]
            then = [each for each in then if each.state in states and kind in (None, each.kind)]
            total, found = len(then), [past.one(memories, each.id, as_of) for each in then[:limit]]
        elif selected:
            chosen = list(filter(selected, memories.listed(states, kind, None, newest)))
            total, found = len(chosen), chosen[:limit]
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
        flags["everywhere"] = each.everywhere
        disputed = each.conflict or neighbours.of(memories, each).rivals
        notes = ", ".join(
            name for name, holds in (flags | {"conflict": disputed, "waiting": each.waiting}).items() if holds
        )
        scores = f"{each.citations:>5} {_percent(each.usefulness):>6} {_percent(each.truthfulness):>4}"
        show(f"{each.id:<21} {scores}  {each.kind:<17}{each.title}" + (f" [{notes}]" if notes else ""))
    if total > len(found):
        tell(f"{len(found)} of {total}. --limit shows more.")


def _percent(share: float | None) -> str:
    return "-" if share is None else f"{share:.0%}"


@click.command(cls=Command)
@click.argument("words", nargs=-1, required=True, help="any text; after `--` if it starts with a dash")
@click.option("--limit", type=COUNT, default=10, metavar="N", help="at most this many (default: 10)")
@click.option("--strict", is_flag=True, help="nothing rather than something irrelevant")
@kind_option
@as_of_option
@json_option
def search(
    cwd: str | None,
    words: tuple[str, ...],
    limit: int,
    strict: bool,
    kind: str | None,
    as_of: str | None,
    as_json: bool,
) -> None:
    """Find memories, in plain words or by identifier."""
    memories = memories_in(cwd)
    with memories.reading():
        hits = recall.search(memories, " ".join(words), limit, strict, as_of=as_of, kind=kind)
        results, problems = present.results(memories, hits), tell_problems(memories, as_json)
    if as_json:
        show_json({"results": results} | ({"problems": problems} if problems else {}))
        return
    for each in results:
        warning = [f"warning: {each['warning']}"] if "warning" in each else []
        lines = [f"{each['id']}  {each['title']}", each["excerpt"], f"{each['kind']}; {each['origin']}", *warning]
        show("\n  ".join([*lines, *restated(each)]))
    if not results:
        show("No memory matches.")


@click.command(cls=Command)
@click.argument("task", nargs=-1, help="what you are about to do")
@click.option("--file", type=PATH, multiple=True, help="a file at hand; repeatable")
@click.option("--task-type", default="", metavar="X", help="the kind of work")
@click.option("--budget", type=COUNT, metavar="N", help="in characters (default: 6000)")
@json_option
def context_command(
    cwd: str | None, task: tuple[str, ...], file: tuple[str, ...], task_type: str, budget: int | None, as_json: bool
) -> None:
    """The rules, the last summary, and the memories for a task, within a budget."""
    memories = memories_in(cwd)
    paths = [from_root(cwd, each) for each in file]
    bundle = context.bundle(memories, " ".join(task), paths, budget or context.DEFAULT_BUDGET, task_type)
    tell_problems(memories, as_json)
    show_result(bundle.to_json(), bundle.text, as_json)
