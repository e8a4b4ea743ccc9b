"""The places where a project has, or may have, files that a tree does not show."""

import os
import posixpath
import re
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from ...base import git
from .tree import Gap
from .visibility import is_skipped_folder, link_target


def link_gaps(links: Mapping[str, str], files: Collection[str]) -> dict[str, Gap]:
    """Links that may stand for code and show none under their own name. `links` holds each one's text."""
    gaps: dict[str, Gap] = {}
    shown = _folders(files) if links else set[str]()
    for link, text in links.items():
        if link in files or link in shown:
            continue
        if link_target(link, text) in shown:
            gaps[link] = "alias"
        elif may_be_code(link):
            gaps[link] = "link"
    return gaps


def may_be_code(path: str) -> bool:
    """By its name alone: Rust, a manifest or a folder."""
    return path.endswith((".rs", "Cargo.toml")) or not re.search(r"\.[A-Za-z]{1,5}$", path)


def checkout_gaps(root: Path, missing: Collection[str], files: Collection[str]) -> dict[str, Gap]:
    """The unfetched submodules and sparse paths among the names that git lists and the disk lacks."""
    gaps: dict[str, Gap] = {}
    if not missing:
        return gaps
    shown = _folders(files)
    for top in {_repository_of(root, path) for path in missing}:
        with suppress(git.GitError):
            for row in os.fsdecode(git.run(root / top, "ls-files", "-z", "-t", "--stage")).split("\0"):
                marks, _, name = row.partition("\t")
                if (path := posixpath.join(top, name)) not in missing:
                    continue
                if marks.startswith("S "):  # git's tag for skip-worktree
                    gaps[_outermost_hidden(path, shown)] = "sparse"
                elif marks[2:].startswith("160000 "):  # the mode of a submodule
                    gaps[path] = "submodule"
    return gaps


def folder_gaps(root: Path, files: Collection[str]) -> Iterator[tuple[str, Gap]]:
    """Empty folders and ignored crates beside a crate or in a workspace's folder, which a `members` glob may name."""
    crates = [posixpath.dirname(path) for path in files if path.endswith("Cargo.toml")]
    for parent in {*map(posixpath.dirname, crates)}:
        with suppress(OSError), os.scandir(root / parent) as entries:
            for entry in entries:
                folder = posixpath.join(parent, entry.name)
                if folder not in crates and entry.is_dir(follow_symlinks=False):
                    if not is_skipped_folder(folder, exists=lambda _: False):
                        for each in _empty_folders(root, folder):
                            yield each, "empty"
                    if _is_ignored_crate(root, folder):
                        yield folder, "ignored"


def _is_ignored_crate(root: Path, folder: str) -> bool:
    """For a folder whose manifest git does not list. Another checkout and a folder that we skip do not count."""
    has_manifest = os.path.isfile(root / folder / "Cargo.toml") and not os.path.islink(root / folder / "Cargo.toml")
    is_checkout = os.path.lexists(root / folder / ".git")
    return has_manifest and not is_checkout and not is_skipped_folder(folder, exists=lambda _: True)


def _empty_folders(root: Path, folder: str) -> list[str]:
    """The folder and all below it, if no file is among them."""
    found: list[str] = []
    for path, _, names in os.walk(root / folder):
        if names:
            return []
        found.append(Path(path).relative_to(root).as_posix())
    return found


def _folders(files: Collection[str]) -> set[str]:
    found: set[str] = set()
    for path in files:
        while (path := path.rpartition("/")[0]) and path not in found:
            found.add(path)
    return found


def _repository_of(root: Path, path: str) -> str:
    while (path := posixpath.dirname(path)) and not os.path.lexists(root / path / ".git"):
        pass
    return path


def _outermost_hidden(path: str, shown: Collection[str]) -> str:
    while (above := posixpath.dirname(path)) and above not in shown:
        path = above
    return path
