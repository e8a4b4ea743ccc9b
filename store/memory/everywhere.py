"""A person's lessons for all their projects. Each is one file in their data folder, which every project reads.

Its events stay with each project: citations, anchors, and that it was retired or forgotten there.
"""

from dataclasses import replace
from pathlib import Path

from ..errors import Refused
from .markdown import render
from .model import Actor, Memory
from .permissions import require
from .sharing import require_one_version, require_settled
from .store import Memories


def kept(memories: Memories) -> list[Memory]:
    with memories.reading(sweep=True):
        return memories.where("id IN (SELECT subject FROM files WHERE place = 'everywhere') ORDER BY created, id")


def keep(memories: Memories, memory_id: str, actor: Actor) -> Memory:
    """A personal memory moves there. A shared one is copied."""
    require(actor, "share")
    with memories.changing(memory_id) as memory:
        copies = memories.copies(memory.id)
        if any(copy.everywhere for copy in copies):
            raise Refused(f"{memory.id} is recalled in all your projects already.")
        require_settled(memory)
        if memory.kind == "session_summary" or memory.origin.startswith("pool:"):
            why = "is a pool's, which may change it" if memory.origin else "is a summary of work here"
            raise Refused(f"{memory.id} {why}. Put its lesson in your own words, with `save --everywhere`.")
        home = memories.places.vacant_file("everywhere", memory.id)
        files: dict[Path, str | None] = {Path(copy.path): None for copy in copies if not copy.shared}
        memories.commit(files | {home: render(replace(memory, anchors=[]))})
        return memories.get(memory.id)


def keep_here(memories: Memories, memory_id: str, actor: Actor) -> Memory:
    """Undoes `keep`: it becomes a personal memory of this project, and leaves the others."""
    require(actor, "share")
    with memories.changing(memory_id) as memory:
        copies = [copy for copy in memories.copies(memory.id) if not copy.shared]
        if not (outside := [copy for copy in copies if copy.everywhere]):
            raise Refused(f"{memory.id} belongs to this project alone. `everywhere` lists those that do not.")
        require_one_version(memory)
        files: dict[Path, str | None] = {Path(copy.path): None for copy in outside}
        if not any(copy.words == outside[0].words for copy in copies if not copy.everywhere):
            home = memories.places.vacant_file("personal", memory.id)
            files[home] = render(replace(outside[0], anchors=memory.live_anchors))
        memories.commit(files)
        return memories.get(memory.id)
