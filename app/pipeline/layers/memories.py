"""Lists shared memories in the notes of the nodes that they are anchored to, and follows renamed anchors."""

from typing import TYPE_CHECKING

from . import Scan

if TYPE_CHECKING:
    from ....store.memory.model import Memory
    from ....store.memory.store import Memories

_TRACKED = ("memories", "rules", "events")


def local(scan: Scan) -> None:
    if scan.writing and (memories := _opened(scan)):
        from ....store.memory import anchors

        anchors.follow(memories)


def note_sections(scan: Scan) -> dict[str, str]:
    scan.watch(*(scan.project.vault / name for name in _TRACKED))
    if not (memories := _opened(scan)):
        return {}
    from ....store.memory import anchors

    found = anchors.shared_by_node(memories)
    return {node_id: "\n".join(["## Memories", "", *map(note_line, listed)]) for node_id, listed in found.items()}


def note_line(memory: "Memory") -> str:
    from ....store.vault.markdown import link, prose

    target = (memory.vault_path or "").removesuffix(".md")
    shown = prose(memory.title) if set(target) & set("[]|#^<>\n") else link(target, memory.title)
    return f"- {shown} ({'rule' if memory.pinned else memory.kind})"


def _opened(scan: Scan) -> "Memories | None":
    project = scan.project
    if not any(folder.exists() for folder in (project.personal / "memories", *map(project.vault.joinpath, _TRACKED))):
        return None
    from ....store.memory.code import Code
    from ....store.memory.store import Memories

    return Memories(project, Code(project.root, lambda: scan.graph, lambda: scan.tree.stamps))
