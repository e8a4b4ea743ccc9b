"""The guards, and which memories are anchored to which file, in one small file that is quick to read."""

import json
import os
import time
import zlib
from contextlib import suppress
from pathlib import Path

from ..errors import Failure
from ..memory.stamp import file_stamp, stamp
from ..project import Project
from .log import hooks_folder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from .log import Json

FORMAT = 3
MEMORIES_A_FILE = 5


def digest(project: Project, meanwhile: "Callable[[Json], None] | None" = None) -> "Json":
    """`guards`: [{rule, text, paths, commands, applies_to}], each glob with its regex. `anchored`: ids by file.

    `meanwhile` is given the outdated digest before a new one is made, which may take long or fail.
    """
    path = digest_file(project)
    version = [FORMAT, stamp(project), time.time() // 86_400]  # episodes fade by the day
    try:
        cached = json.loads(path.read_bytes())
        if cached["version"] == version and not _may_have_moved(project, cached):
            return cached
        if meanwhile and cached["version"][0] == FORMAT:
            meanwhile(cached)
    except (OSError, ValueError, LookupError, TypeError):
        pass
    from ...base.atomic import write_atomically

    fresh = {"version": version, "index": _index_stamp(project), **_gathered(project)}
    with suppress(Failure):  # guards must hold on a full disk too
        write_atomically(path, json.dumps(fresh), durable=False)
    return fresh


def digest_file(project: Project) -> Path:
    worktree = zlib.crc32(os.fsencode(project.root))  # they share the folder
    return hooks_folder(project) / f"digest-{worktree:x}.json"


def _may_have_moved(project: Project, cached: "Json") -> bool:
    """`witnesses` holds a file for each guarded glob. If one is gone, git can tell where to once its index changes."""
    is_gone = not all(os.path.lexists(project.root / path) for path in cached["witnesses"])
    return is_gone and cached["index"] != _index_stamp(project)


def _index_stamp(project: Project) -> str:
    return file_stamp(project.git_dir / "index") if project.git_dir else ""


def _gathered(project: Project) -> "Json":
    from ..memory import anchors, globs, neighbours, recall, rules
    from ..memory.blind_spots import blind_spots, first_match, followed, tracked_files
    from ..memory.store import Memories

    memories = Memories(project)
    blocking = [rule for rule in rules.in_force(memories) if rule.guard.deny_paths or rule.guard.deny_commands]
    files = tracked_files(project.root) if any(rule.guard.deny_paths for rule in blocking) else []
    guards: list[Json] = []
    witnesses: set[str | None] = set()
    for rule in blocking:
        guard = followed(rule.guard, blind_spots(memories, rule, files) if files else [])
        named = (each for glob in (*guard.deny_paths, *guard.applies_to) for each in globs.alternatives(glob))
        witnesses.update(first_match(glob, files) for glob in named)
        guards.append(
            {
                "rule": rule.id,
                "text": rule.what or rule.title,
                "paths": {glob: globs.path_regex(glob) for glob in guard.deny_paths},
                "commands": {glob: globs.command_regex(glob) for glob in guard.deny_commands},
                "applies_to": {target: globs.path_regex(target) for target in guard.applies_to},
            }
        )
    anchored: dict[str, list[str]] = {}
    for file, found in anchors.by_file(memories).items():
        fresh = [each for each in found if each.kind != "session_summary" and recall.freshness(each)]
        newest = neighbours.arranged(fresh[::-1][: 2 * MEMORIES_A_FILE])  # or a correction would find no room
        anchored[file.rstrip("/")] = [each.id for each in newest[:MEMORIES_A_FILE]]
    return {"guards": guards, "witnesses": sorted(filter(None, witnesses)), "anchored": anchored}
