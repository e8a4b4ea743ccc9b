"""The impact of a diff, or of an edit that is yet to be made."""

from ....scanner.rules.compare import compare
from ....store.accepted import mark_accepted
from ....store.errors import NotFound
from ....store.lineage.behaviour import Review
from ....store.lineage.change import supposed
from ....store.lineage.impact import Impact, assess
from ....store.lineage.subject import subject_of
from ....store.project import Project
from ...pipeline.behaviour import meanwhile
from ..memories import open_memories
from ..upgrades import broken_since
from .behaviour import judged, review
from .diff import diff, merge_base, sides


def impact_of(project: Project, ref: str = "HEAD") -> Impact:
    start, end = sides(ref)
    if end:
        change = diff(project, ref)
        breakages = mark_accepted(project, compare(change.before.graph, change.after.graph, change.base[:8]))
        return assess(change, open_memories(project), breakages, review(project, change.base, end))
    with meanwhile(project, merge_base(project.root, start)) as comparison:
        change = diff(project, ref)
        breakages = broken_since(change.after, change.base[:12])[1]
        return assess(change, open_memories(project), breakages, judged(project, comparison(), change.base))


def impact_of_editing(project: Project, name: str) -> Impact:
    memories = open_memories(project)
    with memories.reading():
        view = memories.view
        subject = subject_of(view, name)
        if not (subject.node or subject.routines or (project.root / subject.id).exists()):
            raise NotFound(f"Nothing is called {name}. `stellar-memory explain WORDS` searches.")
        return assess(supposed(view.snapshot, subject), memories, [], Review())
