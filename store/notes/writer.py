"""Brings the vault in line with the graph, touching only the files that change and never losing a person's words."""

from collections.abc import Callable, Collection, Iterable, Sequence
from typing import Any, NamedTuple

from ...base.atomic import DRAFTS
from ...base.collector import leave_to_the_exit
from ...scanner.model import Node
from ..by_file import ByFile
from ..project import VAULT, Project
from ..snapshot import Snapshot
from ..text import plural
from ..vault import index
from ..vault.catalog import Catalog, NoteInfo
from ..vault.config import Config
from .memo import Memo
from .node_notes import NodeNotes
from .orphans import Orphans

Progress = Callable[[str, int, int], None]
Spread = Callable[[Callable[[Any], Any], Sequence[Any]], Iterable[tuple[Any, Any]]]  # each job with its result

BATCH = 100  # new notes in one job
ROUND = 20  # jobs, after which the processes end: each comes to hold a copy of all the graph that it has read
MOST_NAMED = 5


class Report(NamedTuple):
    written: int
    stamps: dict[str, str]  # of every note, as last read or written
    messages: list[str]
    skipped: list[str]  # these stand until a person acts


class Options(NamedTuple):
    progress: Progress = lambda _what, _done, _total: None
    release: str = ""  # changes with our own code, and then every note is rendered again
    spread: Spread = lambda work, jobs: ((job, work(job)) for job in jobs)  # over the cores
    untracked: Collection[str] = ()  # files whose words an earlier scan may have left in notes
    listing: Callable[[], dict[str, str]] | None = None  # waits for a `list_notes` that began under the lock


def write_vault(project: Project, by_file: ByFile, sections: dict[str, str], options: Options) -> Report:
    """`sections` holds Markdown by node id, for the end of the auto blocks. The caller holds the lock."""
    snapshot = Snapshot(project, by_file.graph)
    memo = Memo(snapshot, by_file, sections, options.release)
    notes = NodeNotes(snapshot, sections, memo, Catalog.load(project, options.listing))
    drafts = [notes.folder.top / name for name in notes.catalog.drafts]
    for draft in [*drafts, *project.vault.glob(DRAFTS)]:  # left by a writer that was killed
        draft.unlink(missing_ok=True)
    with notes.folder:
        Orphans(notes, options.untracked).settle()
        created = _create_missing(notes, options)
        due = notes.due()
        for done, node in enumerate(due, 1):
            with notes.skipping(notes.paths[node.id]):
                notes.write(node)
            options.progress("Writing notes", done, len(due))
    notes.catalog.save()
    config = Config.load(project)
    # The index goes last: the old one tells the notes which ids have changed.
    is_index_new = memo.write_index(index.head_of(config.name, snapshot.purpose, config.networks))
    memo.save()
    leave_to_the_exit(notes, memo)
    return _report(notes, len(created) + is_index_new)


def _create_missing(notes: NodeNotes, options: Options) -> set[str]:
    """The ids of those that were made. New notes hold nobody's words, so other processes may help."""
    missing = [notes.snapshot.nodes[node_id] for node_id, path in notes.paths.items() if path not in notes.entries]
    batches = [missing[start : start + BATCH] for start in range(0, len(missing), BATCH)]
    created: set[str] = set()

    def create(batch: list[Node]) -> dict[str, NoteInfo]:
        return {node.id: entry for node in batch if (entry := notes.create(node))}

    if batches:  # here and once, or each process would index the edges
        notes.snapshot.incoming("")
        notes.snapshot.outgoing("")
    for start in range(0, len(batches), ROUND):
        for _, entries in options.spread(create, batches[start : start + ROUND]):
            notes.add_created(entries)
            created.update(entries)
            options.progress("Writing notes", len(created), len(missing))
    return created


def _report(notes: NodeNotes, other_files: int) -> Report:
    folder = f"{VAULT}/notes"
    rescued = [
        f"A save that crossed this scan is in {folder}/{path}. The next scan merges it."
        for path in notes.folder.rescued
    ]
    moved = [
        f"Text was typed in the generated part of {folder}/{path}. It is kept below the auto block."
        for path in notes.rearranged
    ]
    skipped = [f"{folder}/{path} {why}, so it was left as it is." for path, why in notes.skipped.items()]
    if len(skipped) > MOST_NAMED:
        skipped[MOST_NAMED:] = [f"So were {plural(len(skipped) - MOST_NAMED, 'more note')}."]
    undated = [(path, entry.date_fault) for path, entry in notes.entries.items() if entry.date_fault]
    skipped += [f"{folder}/{path}: its `first_seen` was not used: {why}." for path, why in undated[:MOST_NAMED]]
    stamps = {path: entry.stamp for path, entry in notes.entries.items()}
    return Report(notes.folder.written + other_files, stamps, moved + notes.messages + rescued, skipped)
