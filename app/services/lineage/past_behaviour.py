"""What each commit in a function's history changed in its behaviour."""

from ....scanner.model import FunctionNode
from ....scanner.parallel import map_in_parallel
from ....store.lineage.history import Commit
from ....store.lineage.subject import Subject
from ....store.project import Project
from ...pipeline.behaviour import changes_by
from ...pipeline.stamps import Progress

MOST_COMMITS = 100
MOST_ENTRY_POINTS = 3  # of those that run a helper


def add_behaviour(project: Project, subject: Subject, commits: list[Commit], progress: Progress | None) -> list[str]:
    """Gives notes on what was left out. A helper is judged by entry points that run it."""
    if isinstance(subject.node, FunctionNode):
        ids = [subject.id]
    else:
        ids = [] if subject.node else sorted({id for each in subject.routines for id in each.reached_by})
    if not ids:
        return []
    chosen, compared = ids[:MOST_ENTRY_POINTS], commits[:MOST_COMMITS]
    found = map_in_parallel(lambda at: changes_by(project, compared[at].hash, chosen), range(len(compared)))
    for done, (at, comparison) in enumerate(found, 1):
        is_partial = comparison and not comparison.changes and len(chosen) < len(ids)
        compared[at].behaviour = None if is_partial else comparison
        if progress:
            progress("Comparing commits", done, len(compared))
    notes = [f"Behaviour was compared for the latest {MOST_COMMITS} commits only."] if commits[MOST_COMMITS:] else []
    if len(chosen) < len(ids):
        notes.append(f"Behaviour was compared in {len(chosen)} of the {len(ids)} entry points that run it.")
    return notes
