"""Finds the project that a command means, and opens it."""

import os
from contextlib import suppress
from pathlib import Path

from ..base import git
from .errors import Misuse
from .personal import folder
from .project import VAULT, Project


def find_project(cwd: str | None = None) -> Project:
    """`cwd` itself; without it the nearest parent with a vault, else the git root, else the current folder."""
    if cwd is not None:
        if not os.path.isdir(cwd):
            raise Misuse(f"{cwd} is not a folder. Give --cwd the project's folder.")
        return open_project(Path(cwd))
    here = Path.cwd()
    return open_project(_nearest(here, VAULT) or git.top_level(here) or here)


def open_project(root: Path) -> Project:
    """With its personal data fetched from wherever a move, or the time before git, left it."""
    project = Project(root)
    private = project.vault / "private"
    has_private = os.path.isdir(private) and private.resolve() == private
    folder.restrict(project.caches, create=True)
    if project.stores is None:
        if has_private:
            with suppress(OSError):
                folder.create(project)
        return project
    folder.restrict(project.stores)
    others = [each for each in folder.stores_under(project.stores) if each != project.personal]
    if has_private or others or folder.may_have_left(project):
        from .personal import moves

        if has_private:
            moves.take_private(project)
        project.personal = moves.follow(project, others)
    return project


def _nearest(start: Path, name: str) -> Path | None:
    return next((each for each in (start, *start.parents) if (each / name).exists()), None)
