"""Which changes this user has read. A mark names the change itself, so one that differs is unread again."""

from collections.abc import Collection
from pathlib import Path

from ...base.atomic import write_atomically
from ...base.text import decode
from ..lock import locked
from ..project import Project

KEPT = 20_000  # the latest marks


def read_marks(project: Project) -> list[str]:
    """The oldest first."""
    try:
        return decode(_file(project).read_bytes()).split()
    except FileNotFoundError:
        return []


def set_read(project: Project, marks: Collection[str], *, read: bool) -> None:
    with locked(project):
        others = [each for each in read_marks(project) if each not in marks]
        write_atomically(_file(project), "".join(f"{each}\n" for each in [*others, *(marks if read else ())][-KEPT:]))


def _file(project: Project) -> Path:
    return project.personal / "history" / "read.txt"
