"""What hooks leave for the MCP server and `doctor`: when they last ran, and where a call to our tools was made."""

import os
import zlib
from contextlib import suppress
from pathlib import Path

from ..project import Project
from .log import append_line, hooks_folder


def note_run(project: Project, host: str) -> None:
    with suppress(OSError):
        path = hooks_folder(project, "ran") / host
        if os.path.lexists(path):
            os.utime(path)
        else:
            append_line(path, "")


def last_runs(project: Project) -> dict[str, float]:
    """When each host last ran a hook in this project, in any of its worktrees."""
    try:
        return {path.name: path.lstat().st_mtime for path in hooks_folder(project, "ran").iterdir()}
    except OSError:
        return {}


def note_call(project: Project, id: str) -> None:
    with suppress(OSError):
        append_line(_call_file(project, id), os.fsencode(project.root).hex())


def take_call(project: Project, id: str) -> Project | None:
    """The worktree in which the agent was when it made that call."""
    try:
        path = _call_file(project, id)
        caller = Project(Path(os.fsdecode(bytes.fromhex(path.read_text("ascii").rpartition("\n")[2]))))
        path.unlink()
    except (OSError, ValueError):
        return None
    return caller if caller.personal == project.personal else None


def _call_file(project: Project, id: str) -> Path:
    return hooks_folder(project) / f"{zlib.crc32(ascii(id).encode()):x}.call"
