"""Opens a project's memories for a front door: joined to the graph, and keeping every copy of their words current."""

from collections.abc import Callable, Sequence
from functools import cache
from math import inf

from ...base import git
from ...scanner.workspace.disk import DiskTree
from ...store.conversations import cards
from ...store.memory.code import Code, CodeView, Judge
from ...store.memory.model import Memory
from ...store.memory.store import Memories, OnChange
from ...store.memory.uncommitted import restage
from ...store.project import Project
from ...store.snapshot import Snapshot
from ...store.vault.listing import list_notes


def open_memories(project: Project, patience: float = inf) -> Memories:
    """The graph is loaded only when an anchor needs it. Anchored code is followed for `patience` seconds at most."""

    return Memories(project, _code(project, lambda: _current(project), patience), _updating_copies(cards.renew))


def memories_on_first_use(project: Project) -> Callable[[], Memories]:
    """For a server, which must start even on a vault that we refuse, so that its tools can say why."""
    return cache(lambda: open_memories(project))


class PinnedMemories(Memories):
    """Memories held against one picture of the code, so that reading them never starts a scan."""

    def __init__(self, snapshot: Snapshot, patience: float = 0) -> None:
        """Without `patience`, no code is followed to tell an anchor's state."""
        project = snapshot.project
        super().__init__(project, _code(project, lambda: snapshot, patience), _updating_copies(cards.drop))
        self._view = CodeView(self.code)

    @property
    def view(self) -> CodeView:
        """Kept between reads: its indexes take longer to build than a key may wait."""
        return self._view


def _current(project: Project) -> Snapshot:
    from ..pipeline.rescan import current

    return current(project)


def _code(project: Project, graph: Callable[[], Snapshot], patience: float) -> Code:
    def judge(snapshot: Snapshot) -> Judge:
        from ..pipeline.anchoring import BehaviourJudge

        return BehaviourJudge(snapshot, lambda: _current(project), patience)

    return Code(project.root, graph, lambda: DiskTree(project.root).stamps, judge)


def _updating_copies(update_cards: Callable[[Memories, set[str]], None]) -> OnChange:
    """A memory's words are copied into the hooks' cards, and its title into the notes of its anchors."""

    def on_change(memories: Memories, ids: set[str], before: Sequence[Memory]) -> None:
        update_cards(memories, ids)
        for memory in before:
            _drop_old_title(memories, memory)

    return on_change


def _drop_old_title(memories: Memories, before: Memory) -> None:
    """Rescans if an uncommitted note still has a shared memory's old title, which would otherwise get committed."""
    if not (before.shared and before.live_anchors):
        return
    now = memories.find(before.id)
    if now and now.shared and now.title == before.title:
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
