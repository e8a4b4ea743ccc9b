"""Runs the repairs that were asked for, and every check on disk."""

import importlib
import pkgutil
from collections.abc import Iterator

from ...store.errors import Failure
from ...store.memory import recall, removal
from ...store.memory.permissions import person
from ...store.memory.store import Memories
from ...store.project import Project
from ...store.text import listed_counts
from . import checks
from .leaks import remove_leaks
from .result import Result


def mend(project: Project, *, rebuild: bool, rescrub: bool) -> Iterator[Result]:
    if rescrub:
        counts = removal.rescrub(Memories(project), person(project.root)) + remove_leaks(project)
        found = listed_counts(counts)
        message = f"Removed {found}. Change any that was ever pushed." if found else "Found nothing more to remove."
        yield Result("rescrub", "ok", message, {"counts": counts})
    if rebuild:
        memories = Memories(project)
        recall.word_index(memories).drop()
        memories.rebuild()
        yield Result("rebuild", "ok", "Read every file and event again.")


def examine(project: Project) -> Iterator[Result]:
    for found in sorted(pkgutil.iter_modules(checks.__path__), key=lambda module: module.name):
        try:
            yield from importlib.import_module(f"{checks.__name__}.{found.name}").check(project)
        except (Failure, OSError) as error:  # the other checks still have something to say
            yield Result(found.name, "fail", str(error))
