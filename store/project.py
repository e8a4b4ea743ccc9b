"""Where a project's three stores live: the tracked vault, personal data and the cache."""

import os
import sys
from functools import cached_property
from pathlib import Path

from ..base import git

VAULT = ".stellar-memory"


class Project:
    def __init__(self, root: Path) -> None:
        self.root = root.resolve()
        self.vault = self.root / VAULT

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


def user_data() -> Path:
    """What a person keeps for all their projects. It may be a link, as into their dotfiles."""
    if sys.platform == "linux":
        chosen = os.environ.get("XDG_DATA_HOME", "")
        folder = Path(chosen if os.path.isabs(chosen) else os.path.expanduser("~/.local/share"), "stellar-memory")
    else:
        from platformdirs import user_data_path

        folder = user_data_path("stellar-memory", appauthor=False, roaming=True)
    return Path(os.path.realpath(folder))
