"""Tells which functions a conversation changed, from the hash that each had when its turn began."""

import json
from contextlib import suppress
from pathlib import Path

from ...base.atomic import write_atomically
from ...store.errors import Failure
from ...store.memory.stamp import file_stamp
from .hook import Hook


def record_changes(hook: Hook) -> None:
    """Logs the functions that changed in the files that the conversation edited, and stores new hashes."""
    from ...store.lineage.code import compare, marks
    from ..pipeline.rescan import current

    edited, done = _edited(hook)
    if not edited:
        with suppress(OSError):
            _file(hook).unlink()  # if the scan runs out of time, the old hashes must not be used
    conversation, snapshot = hook.conversation, current(hook.project)
    with suppress(OSError, ValueError, LookupError, TypeError):  # with nothing to compare, only files are recorded
        before = json.loads(_file(hook).read_bytes().partition(b"\n")[2])
        change = compare(before, snapshot, edited)
        if change.entry_points:
            conversation.add("modified", functions=change.functions, entry_points=change.entry_points)
    if edited and snapshot.stale:  # keep the old hashes until the file parses again
        return
    now = marks(snapshot)
    stamps = {path: file_stamp(hook.project.root / path) for path in {mark[0] for mark in now.values()}}
    with suppress(Failure):
        write_atomically(_file(hook), f"{json.dumps(stamps)}\n{json.dumps(now)}", durable=False)
        conversation.add("settled", edits=done)


def are_outdated(hook: Hook) -> bool:
    """Whether a source file has changed since the hashes were stored."""
    try:
        with _file(hook).open("rb") as file:
            stamps: dict[str, str] = json.loads(file.readline())
        return any(file_stamp(f"{hook.project.root}/{path}") != then for path, then in stamps.items())
    except (OSError, ValueError, AttributeError):
        return False


def _edited(hook: Hook) -> tuple[set[str], int]:
    """The files edited since the hashes were stored, and the number of edits so far."""
    edits = hook.conversation.records("edited")
    done = (hook.conversation.last("settled") or {}).get("edits", 0)
    return {file for edit in edits[done:] for file in edit["files"]}, len(edits)


def _file(hook: Hook) -> Path:
    return hook.conversation.path.with_suffix(".code")
