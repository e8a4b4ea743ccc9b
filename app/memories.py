"""A project's memories, joined to the current graph. It is loaded only when an anchor needs it."""

from collections.abc import Callable, Collection
from functools import cache
from typing import TYPE_CHECKING

from ..store.memory.code import Code
from ..store.memory.store import Memories
from ..store.project import Project

if TYPE_CHECKING:
    from ..store.snapshot import Snapshot


def open_memories(project: Project) -> Memories:
    def graph() -> "Snapshot":
        from .rescan import current

        return current(project)

    def files() -> Collection[str]:
        from ..scanner.workspace.disk import DiskTree

        return DiskTree(project.root).stamps

    return Memories(project, Code(project.root, graph, files))


def memories_on_first_use(project: Project) -> Callable[[], Memories]:
    """For a server, which must start even on a vault that we refuse, so that its tools can say why."""
    return cache(lambda: open_memories(project))
