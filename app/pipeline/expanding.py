"""Whether the project's procedural macros may be run. A person says so, and it is kept outside the repository."""

import time
from pathlib import Path

from ...base.atomic import write_atomically
from ...scanner.local.leave import Leave
from ...store.project import Project

_building: set[Path] = set()  # the projects for which this process has leave to build


def macro_store(project: Project) -> Path:
    return project.cache / "macros"


def permission_file(project: Project) -> Path:
    """It changes whenever macros may be expanded that could not be before."""
    return macro_store(project) / "allowed"


def allow(project: Project, *, expand: bool | None, remember: bool = False) -> None:
    """For `scan` and `check`, from their flags. None follows what was remembered; False forgets all."""
    if expand is False:
        import shutil

        shutil.rmtree(macro_store(project), ignore_errors=True)
    if remember:
        write_atomically(_choice(project), "")
    if expand or _choice(project).exists():
        _building.add(project.root)
        _tell_others(project)


def finished(project: Project) -> None:
    """Ends the leave, and has the TUI and the MCP server look at the cache again."""
    if project.root in _building:
        _building.remove(project.root)
        _tell_others(project)


def leave_of(project: Project) -> Leave:
    return Leave.BUILD if project.root in _building else Leave.RUN if _choice(project).exists() else Leave.NONE


def _choice(project: Project) -> Path:
    return macro_store(project) / "always"


def _tell_others(project: Project) -> None:
    write_atomically(permission_file(project), str(time.time_ns()), durable=False)
