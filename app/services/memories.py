"""A project's memories, joined to the current graph. It is loaded only when an anchor needs it."""

from collections.abc import Callable
from functools import cache

from ...base import git
from ...scanner.workspace.disk import DiskTree
from ...store.conversations import cards
from ...store.memory.code import Code, CodeView
from ...store.memory.model import Memory
from ...store.memory.store import Memories
from ...store.memory.uncommitted import restage
from ...store.project import Project
from ...store.snapshot import Snapshot
from ...store.vault.listing import list_notes


def open_memories(project: Project) -> Memories:
    def graph() -> Snapshot:
        from ..pipeline.rescan import current

        return current(project)

    return Memories(project, Code(project.root, graph, lambda: DiskTree(project.root).stamps), on_change=cards.renew)


def memories_on_first_use(project: Project) -> Callable[[], Memories]:
    """For a server, which must start even on a vault that we refuse, so that its tools can say why."""
    return cache(lambda: open_memories(project))


def drop_old_title(memories: Memories, before: Memory) -> None:
    """Scans, if notes name a shared memory by a title that it has lost, and that no commit put there."""
    now = memories.find(before.id)
    if not before.shared or not before.live_anchors or (now and now.shared and now.title == before.title):
        return
    from ...store.notes.render import memory_line
    from ..pipeline.rescan import rescan

    project, line = memories.project, memory_line(before).encode()
    notes = [project.vault / "notes" / name for name in list_notes(project)]
    naming = [path for path in notes if line in path.read_bytes()]
    if any(line not in (git.committed(path.parent, path.name) or b"") for path in naming):
        rescan(project)
        for path in naming:
            restage(project.root, [path])


class PinnedMemories(Memories):
    """Memories held against one picture of the code, so that using them never starts a scan."""

    def __init__(self, snapshot: Snapshot) -> None:
        root = snapshot.project.root
        super().__init__(
            snapshot.project, Code(root, lambda: snapshot, lambda: DiskTree(root).stamps), on_change=cards.drop
        )
        self._view = CodeView(self.code)

    @property
    def view(self) -> CodeView:
        """Kept between reads: its indexes take longer to build than a key may wait."""
        return self._view
