"""Anchored memories, quoted ahead of time: opening the store and the graph before an edit would hold the agent up.

A card tells whether the code had changed when the conversation, or the person, last left it. The agent knows its own.
The file has a line of Rust sources for each time that cards were added, and a line a card. The last of each counts.
"""

import json
import os
import time
from pathlib import Path

from ...app.hooks.hook import Hook
from ..memory.stamp import file_stamp
from ..project import Project
from .digest import digest, digest_file

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_SOURCES = "sources"
_CLOCK_TICK = 0.01  # files are stamped by a coarser clock, which lags
_BEHIND = (
    "{} was touched after these were last checked, so the code that they are about may have changed. "
    "Any warning above dates from that check. `mem_get` checks again."
)


def write_cards(hook: Hook) -> None:
    """Quotes them all anew."""
    from contextlib import suppress

    from ..errors import Failure
    from ..files import write_atomically

    wanted = _wanted(hook.project)
    if not hook.can_say("before-tool"):
        return
    lines = _quoted(hook.project, wanted)
    with suppress(Failure):
        write_atomically(_file(hook.project), f"\n{lines}\n", durable=False)
        hook.conversation.add("cards")


def prepare(project: Project, memory_id: str) -> None:
    """After a memory was saved or changed, where hooks are in use: does now what the next one would have to."""
    from contextlib import suppress

    from ..errors import Failure
    from .log import append_line

    with suppress(Failure, OSError):
        if digest_file(project).exists() and memory_id in _wanted(project):
            append_line(_file(project), _quoted(project, {memory_id}) + "\n")


def read_cards(hook: Hook, ids: list[str], files: list[str]) -> list[str] | None:
    """The cards, then a caveat if code was touched after they were made. None if a memory has no card that holds."""
    try:
        raw = _file(hook.project).read_bytes()
        if not hook.conversation.last("cards"):  # no start has told this conversation's edits from older ones
            files = [*files, *_last(raw, _SOURCES)[0]]
        touched, file = max((os.lstat(f"{hook.project.root}/{file}").st_ctime, file) for file in files)
        cards = [_last(raw, id) for id in ids]
        if any(file_stamp(path) != stamp for path, stamp, _, _ in cards):
            return None
        is_behind = any(at < touched for _, _, at, _ in cards)
        return [text for *_, text in cards] + [_BEHIND.format(file)] * is_behind
    except (OSError, ValueError):
        return None


def _wanted(project: Project) -> set[str]:
    return {id for ids in digest(project)["anchored"].values() for id in ids}


def _quoted(project: Project, ids: set[str]) -> str:
    from ...app.services.memories import open_memories
    from .quoting import LONGEST_RECALL, quoted

    if not ids:
        return json.dumps([_SOURCES, []])
    memories, at = open_memories(project), time.time() - _CLOCK_TICK
    with memories.reading():
        found = memories.where("id IN (SELECT value FROM json_each(?))", json.dumps(list(ids)))
        cards = [[m.id, m.path, file_stamp(m.path), at, quoted(memories, m, LONGEST_RECALL)] for m in found]
        sources = [_SOURCES, [file for file in memories.view.files if file.endswith(".rs")]]
    return "\n".join(map(json.dumps, [sources, *cards]))


def _last(raw: bytes, name: str) -> "list[Any]":
    start = raw.rindex(f'\n["{name}",'.encode()) + 1
    return json.loads(raw[start : raw.index(b"\n", start)])[1:]


def _file(project: Project) -> Path:
    return project.cache / "cards.jsonl"
