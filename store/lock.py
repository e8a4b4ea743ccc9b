"""The one lock that every writer of a project takes."""

import threading
from collections.abc import Generator
from contextlib import contextmanager
from pathlib import Path

from ..base.atomic import write_failure
from .files import exclusive, inside
from .personal import folder
from .project import Project
from .version import check_usable

_holders: set[tuple[int, Path]] = set()  # each thread that holds a lock, with the folder that it is in


@contextmanager
def locked(project: Project) -> Generator[None]:
    """A thread that holds it may take it again."""
    holder = threading.get_ident(), project.personal
    if holder in _holders:
        yield
        return
    check_usable(project)
    try:
        folder.create(project)
    except OSError as error:
        raise write_failure(project.personal, error) from error
    with exclusive(inside(project.personal, folder.LOCK)):
        _holders.add(holder)
        try:
            yield
        finally:
            _holders.remove(holder)
        folder.leave_trail(project)
