"""Where a project's three stores live: the tracked vault, personal data and the cache. Only `open` touches them."""

import os
import sys
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from ..base import git
from .errors import Misuse

VAULT = ".stellar-memory"


class Project:
    def __init__(self, root: Path) -> None:
        self.root = root.resolve()
        self.vault = self.root / VAULT

    @staticmethod
    def find(cwd: str | None = None) -> "Project":
        """`cwd` itself; without it the nearest parent with a vault, else the git root, else the current folder."""
        if cwd is not None:
            if not os.path.isdir(cwd):
                raise Misuse(f"{cwd} is not a folder. Give --cwd the project's folder.")
            return Project.open(Path(cwd))
        here = Path.cwd()
        return Project.open(_nearest(here, VAULT) or git.top_level(here) or here)

    @staticmethod
    def open(root: Path) -> "Project":
        """With its personal data fetched from wherever a move, or the time before git, left it."""
        from . import personal

        project = Project(root)
        private = project.vault / "private"
        has_private = os.path.isdir(private) and private.resolve() == private
        personal.restrict(project.caches, create=True)
        if project.stores is None:
            if has_private:
                with suppress(OSError):
                    personal.create(project)
            return project
        personal.restrict(project.stores)
        others = [each for each in personal.stores_under(project.stores) if each != project.personal]
        if has_private or others or personal.may_have_left(project):
            from . import moves

            if has_private:
                moves.take_private(project)
            project.personal = moves.follow(project, others)
        return project

    @cached_property
    def git_root(self) -> Path | None:
        return git.top_level(self.root)

    @cached_property
    def git_dir(self) -> Path | None:
        """This worktree's own git directory."""
        return git.git_dir(self.root)

    @cached_property
    def git_common_dir(self) -> Path | None:
        """The git directory that every worktree shares."""
        return git.common_dir(self.root)

    @cached_property
    def stores(self) -> Path | None:
        """Holds the personal data of every project in the repository. Another user of one clone gets their own."""
        if self.git_common_dir is None:
            return None
        folder = self.git_common_dir / "stellar-memory"
        if sys.platform != "win32" and os.path.exists(folder) and not os.access(folder, os.X_OK):
            return folder.with_name(f"stellar-memory-{os.getuid()}")
        return folder

    @cached_property
    def personal(self) -> Path:
        """Placed to survive `git clean -fdx`, serve every worktree and never arrive with a clone."""
        if self.git_root is None or self.stores is None:
            return self.vault / "private"
        return self.stores / self.root.relative_to(self.git_root)

    @cached_property
    def caches(self) -> Path:
        """Never in the repository, where CI often keeps its caches: a commit could plant a pickle there."""
        folder, top, home = _user_cache(), self.git_root or self.root, Path(os.path.expanduser("~"))
        if Path(os.path.realpath(folder)).is_relative_to(top) and top != home.resolve():
            return home / ".cache" / "stellar-memory"
        return folder

    @cached_property
    def cache(self) -> Path:
        import hashlib

        return self.caches / hashlib.sha256(os.fsencode(self.root)).hexdigest()[:16]


def _user_cache() -> Path:
    if sys.platform == "linux":  # importing platformdirs takes a tenth of a scan that finds no change
        chosen = os.environ.get("XDG_CACHE_HOME", "")
        return Path(chosen if os.path.isabs(chosen) else os.path.expanduser("~/.cache"), "stellar-memory")
    from platformdirs import user_cache_path

    return user_cache_path("stellar-memory")


def _nearest(start: Path, name: str) -> Path | None:
    return next((folder for folder in (start, *start.parents) if (folder / name).exists()), None)
