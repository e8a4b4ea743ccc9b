"""The names in a folder that git does not ignore, with a repository or without one."""

import os
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ...base import git
from ...base.text import decode
from .tree import MAX_FILE_BYTES
from .visibility import SKIPPED_FOLDERS

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

Ignores = tuple[tuple[str, "GitIgnoreSpec"], ...]  # each .gitignore with its folder, innermost first


class Listing(NamedTuple):
    names: list[str]
    git_failure: str = ""  # why a repository's files were listed without git
    tracked: frozenset[str] | None = None  # those in git's index, if git listed them


def list_names(root: Path, folder: str, may_enter: Callable[[str], bool]) -> Listing:
    """Paths from `root` of all under `folder` ("" or ending in a slash). A nested repository is one name."""
    excluded = [f"--exclude={name}/" for name in sorted(SKIPPED_FOLDERS)]
    try:
        listing = git.run(root / folder, "ls-files", "-zt", "--cached", "--others", "--exclude-standard", *excluded)
    except git.GitError as error:
        return Listing(list(_walk(root, folder, may_enter)), str(error) if git.top_level(root / folder) else "")
    tagged = os.fsdecode(listing).split("\0")[:-1]  # each after a letter and a space, or "? " if it is untracked
    names = [folder + name[2:].rstrip("/") for name in tagged if name[2:] != "./"]
    if names or folder or os.path.exists(root / ".git"):
        return Listing(names, tracked=frozenset(folder + name[2:] for name in tagged if name[0] != "?"))
    # A repository further up ignores the whole project, as a home folder's may.
    return Listing(list(_walk(root, folder, may_enter)))


def _walk(root: Path, start: str, may_enter: Callable[[str], bool]) -> Iterator[str]:
    pending: list[tuple[str, Ignores]] = [(start, ())]
    while pending:
        folder, ignores = pending.pop()
        try:
            with os.scandir(root / folder) as found:
                entries = {entry.name: entry for entry in found}
        except OSError:
            continue
        if folder != start and ".git" in entries:
            yield folder.rstrip("/")
            continue
        if ".gitignore" in entries and (patterns := _patterns(entries[".gitignore"])):
            ignores = ((folder, patterns), *ignores)
        for name, entry in entries.items():
            path = folder + name
            if not entry.is_dir(follow_symlinks=False):
                if not _is_ignored(path, ignores):
                    yield path
            elif may_enter(path) and not _is_ignored(f"{path}/", ignores):
                pending.append((f"{path}/", ignores))


def _patterns(entry: os.DirEntry[str]) -> "GitIgnoreSpec | None":
    from pathspec import GitIgnoreSpec

    try:
        if not entry.is_file(follow_symlinks=False) or entry.stat().st_size > MAX_FILE_BYTES:
            return None
        lines = decode(Path(entry).read_bytes()).split("\n")
    except OSError:
        return None

    def is_valid(line: str) -> bool:
        try:
            GitIgnoreSpec.from_lines([line])
        except (ValueError, re.error):
            return False
        return True

    return GitIgnoreSpec.from_lines(filter(is_valid, lines))


def _is_ignored(path: str, ignores: Ignores) -> bool:
    verdicts = (patterns.check_file(path.removeprefix(folder)).include for folder, patterns in ignores)
    return next((verdict for verdict in verdicts if verdict is not None), False)
