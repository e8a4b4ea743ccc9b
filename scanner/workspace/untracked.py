"""The files of a project that git does not track. They may be private, so their text stays out of the vault."""

import os
from collections.abc import Collection
from pathlib import Path

from ...base import git
from .disk import DiskTree


def untracked_files(tree: DiskTree) -> list[str]:
    """Empty outside a repository, as the vault is then not tracked either."""
    root, files = tree.root, tree.stamps
    if git.top_level(root) is None:
        return []
    untracked = _not_in_index(root, files, tree.tracked())
    if len(untracked) < len(files):
        return untracked
    if _is_ignored(root):
        return []
    # Nothing has been added yet: count as tracked what is sure to be committed with the vault.
    return [path for path in files if not _is_always_committed(path.rpartition("/")[2].lower())]


def _not_in_index(root: Path, files: Collection[str], tracked: frozenset[str] | None = None) -> list[str]:
    try:
        tracked = tracked or frozenset(git.tracked_files(root))
    except git.GitError:
        return list(files)
    untracked: list[str] = []
    inner: dict[str, list[str]] = {}  # by submodule, or by link to a folder
    for path in files:
        if path not in tracked:
            folder = path
            while folder and folder not in tracked:
                folder = folder.rpartition("/")[0]
            (inner.setdefault(folder, []) if folder else untracked).append(path)
    for folder, paths in inner.items():
        names = [path.removeprefix(f"{folder}/") for path in paths]
        untracked += [f"{folder}/{name}" for name in _not_in_index(Path(os.path.realpath(root / folder)), names)]
    return untracked


def _is_ignored(root: Path) -> bool:
    """Whether an outer repository, such as a home folder's, ignores the whole project."""
    try:
        return root != git.top_level(root) and bool(git.run(root, "check-ignore", "."))
    except git.GitError:
        return False


def _is_always_committed(name: str) -> bool:
    return name.endswith(".rs") or name.startswith("readme.") or name == "cargo.toml"
