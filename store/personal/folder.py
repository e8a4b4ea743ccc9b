"""A project's personal store: kept from the machine's other users, and from `git clean`.

In git, a store lies at the project's path under one folder, so the store of a root project holds the others.
"""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from ...base import git
from ..project import VAULT, Project

LOCK = "lock"  # every writer takes it, so it tells a store from a folder on the way to one
TRAIL = "trail"
_LARGE_FOLDERS = ("memories", "runs", "hooks")
IGNORE_PRIVATE = "# Personal data, until this project is in git.\n/private/\n"


class Trail:
    """Where and when a store last saw its project, to follow a move that no commit shows."""

    def __init__(self, store: Path) -> None:
        self._file = store / TRAIL
        try:
            lines = os.fsdecode(self._file.read_bytes()).split("\n")
        except OSError:
            lines = [""]
        self.config, _, self.commit = lines[0].partition(" ")  # `config_identity` and HEAD, at the last write
        self.former = lines[1:]  # its earlier paths in the repository

    def save(self) -> None:
        self._file.write_bytes(os.fsencode("\n".join([f"{self.config} {self.commit}", *self.former])))


def config_identity(root: Path) -> str:
    """Tells the vault's config.toml from every other file. `mv` keeps it, and a copy does not."""
    with suppress(OSError):
        found = os.lstat(root / VAULT / "config.toml")
        return f"{found.st_ino}-{found.st_mtime_ns}"
    return ""


def leave_trail(project: Project) -> None:
    """Records the trail, unless this branch has the project at an earlier path and is using the later store."""
    if project.personal != Project(project.root).personal:
        return
    trail, config = Trail(project.personal), config_identity(project.root)
    if config and (now := (config, git.head(project.root) or "")) != (trail.config, trail.commit):
        trail.config, trail.commit = now
        with suppress(OSError):
            trail.save()


def create(project: Project) -> None:
    restrict(project.stores or project.personal, create=True)
    project.personal.mkdir(parents=True, exist_ok=True)
    if project.stores is None:
        _protect_from_git(project)


def restrict(folder: Path, *, create: bool = False) -> None:
    """Closes the folder, and so all that it holds, to the machine's other users."""
    with suppress(OSError):
        if create and not folder.is_dir():
            folder.mkdir(0o700, parents=True, exist_ok=True)
        if os.name == "posix" and folder.stat().st_mode & 0o077:
            folder.chmod(0o700)


def has_vault(root: Path) -> bool:
    """An empty vault folder, as a checkout leaves behind, does not count."""
    return any(os.path.exists(root / VAULT / name) for name in ("config.toml", "index.json"))


def may_have_left(project: Project) -> bool:
    """Whether the vault that its store last saw is no longer the one here."""
    return Trail(project.personal).config not in ("", config_identity(project.root))


def stores_under(stores: Path) -> Iterator[Path]:
    for folder, subfolders, names in os.walk(stores):
        if LOCK in names:
            yield Path(folder)
            # Hooks ask before every tool call, so folders of thousands of files are not listed.
            subfolders[:] = [each for each in subfolders if each not in _LARGE_FOLDERS or is_store(Path(folder, each))]


def is_store(folder: str | Path) -> bool:
    return os.path.isfile(os.path.join(folder, LOCK))


def own_files(store: Path) -> list[Path]:
    """Without links, and without the stores of projects inside this one."""
    found: list[Path] = []
    for folder, subfolders, names in os.walk(store):
        subfolders[:] = [each for each in subfolders if each != ".git" and not is_store(Path(folder, each))]
        found += [path for name in names if not (path := Path(folder, name)).is_symlink()]
    return sorted(found)


def _protect_from_git(project: Project) -> None:
    """Against a later `git init`: `git add` skips what is ignored, and `git clean` spares a nested repository."""
    private = project.personal
    for name in ("objects", "refs"):
        (private / ".git" / name).mkdir(parents=True, exist_ok=True)
    texts = {
        private / ".git/HEAD": "ref: refs/heads/main\n",
        private / ".gitignore": "*\n",  # for a copy of the folder that leaves out `.git`
        project.vault / ".gitignore": IGNORE_PRIVATE,
    }
    for path, text in texts.items():
        if not os.path.lexists(path):
            path.write_text(text, "utf-8", newline="\n")
    ignore = project.vault / ".gitignore"
    if not ignore.is_symlink() and b"/private/" not in ignore.read_bytes():
        with ignore.open("a", encoding="utf-8", newline="\n") as file:
            file.write(f"\n{IGNORE_PRIVATE}")
