"""Brings the vault in line with the graph, touching only the files that change and never losing a person's words."""

from collections.abc import Callable, Collection, Iterable, Sequence
from typing import Any, NamedTuple

from ...scanner.model import Graph, Node
from ..config import Config
from ..files import DRAFTS
from ..project import VAULT, Project
from ..snapshot import Snapshot
from ..text import plural
from . import index
from .catalog import Entry
from .inputs import note_inputs
from .node_notes import NodeNotes
from .strays import Strays
from .tracked import without_lines

Progress = Callable[[str, int, int], None]
Spread = Callable[[Callable[[Any], Any], Sequence[Any]], Iterable[tuple[Any, Any]]]  # each job with its result

BATCH = 100  # new notes in one job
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


def write_vault(project: Project, graph: Graph, sections: list[dict[str, str]], options: Options) -> Report:
    """`sections` holds Markdown by node id, for the end of the auto blocks. The caller holds the lock."""
    graph = without_lines(graph)
    snapshot, lines = Snapshot(project, graph), index.Lines.of(graph)
    notes = NodeNotes(snapshot, sections, note_inputs(snapshot, lines, sections, options.release))
    drafts = [notes.folder.top / name for name in notes.catalog.drafts]
    for draft in [*drafts, *project.vault.glob(DRAFTS)]:  # left by a writer that was killed
        draft.unlink(missing_ok=True)
    with notes.folder:
        Strays(notes, options.untracked).settle()
        created = _create_missing(notes, options)
        due = [node for node in graph.nodes.values() if node.id not in created and notes.is_due(node)]
        for done, node in enumerate(due, 1):
            with notes.skipping(notes.paths[node.id]):
                notes.write(node)
            options.progress("Writing notes", done, len(due))
    notes.catalog.save()
    # The index goes last: the old one tells the notes which ids have changed.
    return _report(notes, len(created) + index.write(project, graph, Config.load(project), lines))


def _create_missing(notes: NodeNotes, options: Options) -> set[str]:
    """The ids of those that were made. New notes hold nobody's words, so other processes may help."""
    missing = [node for node in notes.snapshot.nodes.values() if notes.paths[node.id] not in notes.entries]
    batches = [missing[start : start + BATCH] for start in range(0, len(missing), BATCH)]
    created: set[str] = set()

    def create(batch: list[Node]) -> dict[str, Entry]:
        return {node.id: entry for node in batch if (entry := notes.create(node))}

    for _, entries in options.spread(create, batches):
        notes.entries.update({notes.paths[node_id]: entry for node_id, entry in entries.items()})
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
    stamps = {path: entry.stamp for path, entry in notes.entries.items()}
    return Report(notes.folder.written + other_files, stamps, moved + notes.messages + rescued, skipped)
