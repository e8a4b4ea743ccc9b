"""Anchored memories, quoted ahead of time: opening the store and the graph before an edit would hold the agent up.

A card says whether the code had changed by the start of a turn. Later edits are the agent's own, and need no warning.
The file has a line of Rust sources for each time that cards were added, and a line a card. The last of each counts.
"""

import json
import os
import time
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from ..errors import Failure
from ..memory.stamp import file_stamp
from ..project import Project
from .digest import digest, digest_file
from .log import Conversation, append_line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..memory.store import Memories

_SOURCES = "sources"
_CLOCK_TICK = 0.01  # files are stamped by a coarser clock, which lags
_OUTDATED = (
    "{} was touched after these were last checked, so the code that they are about may have changed. "
    "Any warning above dates from that check. `mem_get` checks again."
)


def read(project: Project, conversation: Conversation, ids: list[str], files: list[str]) -> list[str] | None:
    """The cards, then a caveat if code was touched after they were made. None if a memory has no card that holds."""
    try:
        raw = _file(project).read_bytes()
        if not conversation.last("cards"):  # without cards from this turn's start, any Rust file may have changed
            files = [*files, *_last(raw, _SOURCES)[0]]
        touched, file = max((os.lstat(f"{project.root}/{file}").st_ctime, file) for file in files)
        cards = [_last(raw, id) for id in ids]
        if any(file_stamp(path) != stamp for path, stamp, _, _ in cards):
            return None
        caveat = [_OUTDATED.format(file)] if any(at < touched for _, _, at, _ in cards) else []
        return [text for *_, text in cards] + caveat
    except (OSError, ValueError):
        return None


def write_all(memories: "Memories", conversation: Conversation) -> None:
    from ...base.atomic import write_atomically

    lines = _quoted(memories, _anchored(memories.project))
    with suppress(Failure):
        write_atomically(_file(memories.project), f"\n{lines}\n", durable=False)
        conversation.add("cards")


def renew(memories: "Memories", ids: Collection[str]) -> None:
    """After memories changed, where hooks are in use: does now what the next hook would have to."""
    from ..memory.neighbours import with_neighbours

    project = memories.project
    with suppress(Failure, OSError):
        if digest_file(project).exists() and (wanted := _anchored(project) & with_neighbours(memories, ids)):
            append_line(_file(project), _quoted(memories, wanted) + "\n")


def drop(memories: "Memories", ids: Collection[str]) -> None:
    """For a writer with no time to renew them. The next hook quotes these memories itself."""
    from ..memory.neighbours import with_neighbours

    file = _file(memories.project)
    with suppress(OSError):
        if file.exists():
            ids = with_neighbours(memories, ids)
            append_line(file, "".join(json.dumps([id, "", "dropped", 0, ""]) + "\n" for id in ids))


def _anchored(project: Project) -> set[str]:
    return {id for ids in digest(project)["anchored"].values() for id in ids}


def _quoted(memories: "Memories", ids: set[str]) -> str:
    from ..memory.neighbours import of_many
    from ..memory.present import LONGEST_RECALL, quoted_within

    if not ids:
        return json.dumps([_SOURCES, []])
    at = time.time() - _CLOCK_TICK
    with memories.reading():
        found = memories.with_ids(ids)
        near = of_many(memories, found)
        texts = [quoted_within(memories, each, LONGEST_RECALL, near[each.id]) for each in found]
        cards = [[m.id, m.path, file_stamp(m.path), at, text] for m, text in zip(found, texts, strict=True)]
        cards = [each for each in cards if each[0] not in memories.view.undecided]  # quoted when they are needed
        sources = [_SOURCES, [file for file in memories.view.files if file.endswith(".rs")]]
    return "\n".join(map(json.dumps, [sources, *cards]))


def _last(raw: bytes, name: str) -> "list[Any]":
    start = raw.rindex(f'\n["{name}",'.encode()) + 1
    return json.loads(raw[start : raw.index(b"\n", start)])[1:]


def _file(project: Project) -> Path:
    return project.cache / "cards.jsonl"
