"""The commands that look after the memory store."""

import sys

import click

from ....store.errors import Misuse, Refused
from ....store.memory import anchors, maintenance, present, removal, semantic
from ....store.memory.model import STATES
from ....store.memory.store import Memories
from ....store.text import plural
from ..command import Command
from ..memories import current_user, memories_in, memory_ids
from ..options import PATH, json_option, yes_option
from ..output import require_consent, show, show_json, show_result, tell


@click.command(cls=Command)
@click.option("--dry-run", is_flag=True, help="only say what would go")
@json_option
def compact(cwd: str | None, dry_run: bool, as_json: bool) -> None:
    """Reclaim the space of derived data. No memory, event or answer changes."""
    done = maintenance.compact(memories_in(cwd), dry_run)
    verb, freed = ("Would reclaim at least", done["reclaimable"]) if dry_run else ("Reclaimed", done["reclaimed"])
    lines = [*done["leftovers"], f"{verb} {freed:,} of {done['bytes']:,} bytes of derived data."]
    show_result(done, "\n".join(lines), as_json)


@click.command(cls=Command)
@click.option("--model", type=PATH, metavar="NAME_OR_FOLDER", help="another ONNX sentence model")
@click.option("--dry-run", is_flag=True, help="only say what would be done; downloads nothing")
@click.option("--drop", is_flag=True, help="delete the embeddings and search by words alone")
@json_option
def index(cwd: str | None, model: str | None, dry_run: bool, drop: bool, as_json: bool) -> None:
    """Build embeddings, so that search also goes by meaning. Downloads a small model once."""
    if dry_run and drop:
        raise Misuse("Give either --dry-run or --drop.")
    memories = memories_in(cwd)
    if drop:
        done = {"dropped": semantic.drop(memories)}
        sentence = "Dropped the embeddings." if done["dropped"] else "There are no embeddings."
    elif dry_run:
        done = semantic.status(memories)
        if model not in (None, done["model"]):
            done |= {"model": model, "built": False, "pending": done["memories"]}
        fetched = "" if done["built"] else ", downloading it if need be"
        sentence = f"Would embed {done['pending']:,} of {done['memories']:,} memories with {done['model']}{fetched}."
    else:
        done = semantic.build(memories, model, _show_progress)
        sentence = f"Embedded {done['embedded']:,} of {done['memories']:,} memories with {done['model']}."
    show_result(done, sentence, as_json)


def _show_progress(done: int, total: int) -> None:
    if sys.stderr.isatty():
        print(f"\r{done:,} of {total:,}", end="\n" if done == total else "", file=sys.stderr)


@click.command(cls=Command)
@click.option(
    "--erase",
    metavar="ID",
    shell_complete=memory_ids(STATES),
    help="remove its text from every file, event and index here",
)
@yes_option
@json_option
def prune(cwd: str | None, erase: str | None, yes: bool, as_json: bool) -> None:
    """Find clusters of duplicate memories, or erase one memory for good."""
    memories = memories_in(cwd)
    if erase is not None:
        _erase(memories, erase, yes, as_json)
        return
    clusters = maintenance.duplicate_clusters(memories)
    if as_json:
        show_json({"clusters": [[*map(present.summary, cluster)] for cluster in clusters]})
        return
    for keep, *others in clusters:
        show(f"keep {keep.id}  {keep.title}")
        for other in others:
            show(f"     {other.id}  {other.title}")
            show(f"       stellar-memory retire {other.id} --reason 'same as {keep.id}'")
    show(f"{plural(len(clusters), 'cluster')} of duplicates. Nothing was changed.")


def _erase(memories: Memories, id: str, yes: bool, as_json: bool) -> None:
    memory = None if memories.events(id) and not memories.find(id) else memories.get(id)
    named = f'{memory.id} "{memory.title}"' if memory else id
    if not yes and not sys.stdin.isatty():
        raise Refused(f"Erasing {named} cannot be undone. Confirm it with --yes.")
    if not yes:
        require_consent(f"Erase {named} and all its history? This cannot be undone.", "Nothing was erased.")
    done = removal.erase(memories, memory.id if memory else id, current_user(memories))
    sentence = f"Erased {done['id']}."
    if done["tracked"]:
        sentence += " It was shared. If it was committed, git's history holds it, and notes name it until a `scan`."
    show_result(done, sentence, as_json)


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
            if anchor.detail:
                show(f"        {anchor.detail}")
    if groups["changed"] or any(anchor.maybe for _, anchor in stale):
        tell("If a memory still holds, `confirm ID` says so. Otherwise `edit` or `retire` it.")
    if not stale:
        show("Every anchor is current.")
