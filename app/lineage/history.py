"""Joins git's log to the runs and lessons of the store."""

from ...store.errors import NotFound
from ...store.lineage.history import History, lessons_behind, runs_behind
from ...store.lineage.runs import Runs
from ...store.lineage.subject import subject_of
from ...store.project import Project
from ..memories import open_memories
from .commits import commits_behind


def history(project: Project, name: str, limit: int = 20) -> History:
    memories = open_memories(project)
    with memories.reading():
        view = memories.view
        subject = subject_of(view, name)
        commits, notes = commits_behind(project, view, subject, limit)
        runs = runs_behind(view.snapshot, Runs(project), subject)
        lessons = lessons_behind(memories, subject, runs[:limit])
    if not (commits or runs or lessons or subject.node or subject.routines or (project.root / subject.id).exists()):
        raise NotFound(f"Nothing is or was called {name}. `stellar-memory explain WORDS` searches.")
    if len(runs) > limit:
        notes.append(f"These are the latest {limit} of {len(runs)} runs. Raise the limit for more.")
    return History(subject, commits, runs[:limit], lessons, notes)
