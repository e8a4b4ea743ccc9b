"""Whether the project's procedural macros may be run. A person says so, and it is kept outside the repository."""

import time
from collections.abc import Generator
from contextlib import contextmanager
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


@contextmanager
def allowed(project: Project, *, expand: bool | None = None, remember: bool = False) -> Generator[None]:
    """Around `scan` and `check`, from their flags. None follows what was remembered, and False forgets all."""
    if expand is False:
        import shutil

        shutil.rmtree(macro_store(project), ignore_errors=True)
    if remember:
        write_atomically(_choice(project), "")
    if not (expand or _choice(project).exists()):
        yield
        return
    _building.add(project.root)
    _tell_readers(project)
    try:
        yield
    finally:
        _building.remove(project.root)
        _tell_readers(project)  # the TUI may have looked while the macros were being built


def leave_of(project: Project) -> Leave:
    return Leave.BUILD if project.root in _building else Leave.RUN if _choice(project).exists() else Leave.NONE


def _choice(project: Project) -> Path:
    return macro_store(project) / "always"


def _tell_readers(project: Project) -> None:
    write_atomically(permission_file(project), str(time.time_ns()), durable=False)
