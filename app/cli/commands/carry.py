"""The commands that carry memories out of a clone, and into one."""

from collections import Counter
from pathlib import Path

import click

from ....base.data import grouped, without_empty
from ....scanner.model import Json
from ....store.errors import Failure, Misuse
from ....store.imports import sources
from ....store.imports.importing import Imported, Item, import_sources
from ....store.memory import backup
from ....store.memory.store import Memories
from ....store.text import listed_counts, plural
from ..command import Command
from ..memories import current_user, memories_in
from ..options import PATH, json_option
from ..output import show, show_json, show_result, tell

_MOST_LINES = 40  # of one file
_COUNTED = {
    "new": "new",
    "updated": "updated",
    "unchanged": "unchanged",
    "duplicate": "said by another memory",
    "refused": "refused",
    "gone": "no longer in their file",
}


@click.command(cls=Command)
@click.argument("file", type=PATH, help="where to write; inside this repository, git is told to ignore it")
@click.option("--force", is_flag=True, help="replace FILE whatever it holds")
@json_option
def backup_command(cwd: str | None, file: str, force: bool, as_json: bool) -> None:
    """Write all that is personal (memories, events, agents' runs, pools, history) to one file, for `import`.

    An earlier backup is replaced only if this clone has all that it holds.
    """
    done = backup.write_backup(memories_in(cwd), Path(file).absolute(), force=force)
    _show_backup(done, f"Wrote {backup.in_words(done)} to {file}.", as_json)


@click.command(cls=Command)
@click.argument("file", nargs=-1, type=PATH, metavar="[PATH]...", help="files or folders (default: the usual ones)")
@click.option("--dry-run", is_flag=True, help="only say what would be imported")
@json_option
def import_command(cwd: str | None, file: tuple[str, ...], dry_run: bool, as_json: bool) -> None:
    """Make memories of CLAUDE.md, AGENTS.md, Cursor rules, decision records, droids-mem's JSONL, or a backup.

    They are personal until you share them. Twice is harmless.
    """
    memories, given = memories_in(cwd), [Path(each) for each in file]
    if any(map(backup.is_backup, given)):
        if len(given) > 1:
            raise Misuse("Import a backup on its own.")
        return _import_backup(memories, given[0], dry_run, as_json)
    project = memories.project
    files = sources.named_files(given) if given else sources.usual_files(project, memories.view.files)
    read = [sources.read_source(project, path) for path in files]
    problems = [f"{source.name}: {problem}" for source in read for problem in source.problems]
    if problems and not any(source.drafts for source in read):
        raise Failure(f"Nothing was imported. {'. '.join(problems[:5])}.", problems=problems)
    done = import_sources(memories, read, current_user(memories), dry_run)
    counts = Counter(item.status for item in done.items)
    if as_json:
        fields = {"memories": counts["new"] + counts["updated"], **dict.fromkeys(_COUNTED, 0), **counts}
        fields |= {"items": [without_empty(item._asdict()) for item in done.items], "scrubbed": dict(done.scrubbed)}
        return show_json(fields | {"files": len(read), "problems": problems, "dry_run": dry_run})
    if not files:
        return show("Found no instructions for agents, and no decision records. Name a file or a folder.")
    _show_import(done, len(read), dry_run)
    return _warn(problems)


def _show_import(done: Imported, files: int, dry_run: bool) -> None:
    for source, items in grouped((each.source, each) for each in done.items if each.status != "unchanged").items():
        items.sort(key=lambda item: len(items) > _MOST_LINES and not item.note)
        more = [f"and {len(items) - _MOST_LINES} more, which --json lists."] if len(items) > _MOST_LINES else []
        show("\n  ".join([source, *map(_line, items[:_MOST_LINES]), *more]))
    counts = Counter[str](item.status for item in done.items)
    tally = ", ".join(f"{counts[status]} {words}" for status, words in _COUNTED.items() if counts[status])
    show(f"From {plural(files, 'file')}: {tally or 'nothing to import'}.")
    if dry_run:
        show("This was a dry run, so nothing was saved.")
    elif counts["new"]:
        show("They are personal. `share ID` gives one to the team, and `settle` lists any that conflict.")
    if done.scrubbed:
        tell(f"Scrubbed: {listed_counts(done.scrubbed)}. The files themselves still hold that.")


def _line(item: Item) -> str:
    anchors = f" [{plural(len(item.anchors), 'anchor')}]" if item.anchors else ""
    line = f"{item.status:<9} " + "  ".join(filter(None, [item.id, item.created[:10], item.title])) + anchors
    return f"{line}\n{'':<12}{item.note}" if item.note else line


def _import_backup(memories: Memories, path: Path, dry_run: bool, as_json: bool) -> None:
    done = backup.import_backup(memories, path, current_user(memories), dry_run)
    verb, here = "Would import" if dry_run else "Imported", done["unchanged"]
    _show_backup(done, f"{verb} {backup.in_words(done)}. Memories that were here already: {here}.", as_json)


def _show_backup(done: Json, sentence: str, as_json: bool) -> None:
    show_result(done, sentence, as_json)
    if not as_json:
        _warn(done["problems"])


def _warn(problems: list[str]) -> None:
    for problem in problems[:_MOST_LINES]:
        tell(f"warning: {problem}.")
    if len(problems) > _MOST_LINES:
        tell(f"warning: {plural(len(problems) - _MOST_LINES, 'more problem')}, which --json lists.")
