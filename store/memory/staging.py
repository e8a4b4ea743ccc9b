"""What git has of the vault's files: in commits, and in its index."""

import os
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from ...base import git

_LITERAL = "--literal-pathspecs"
_UNDER_WAY = ("MERGE_HEAD", "CHERRY_PICK_HEAD", "REBASE_HEAD")


def at_head(root: Path, *paths: Path) -> set[Path]:
    """The files that HEAD has at these paths, or under them."""
    with suppress(git.GitError):
        return _listed(root, "ls-tree", "-r", "-z", "--name-only", "HEAD", paths=paths) if git.head(root) else set()
    return set()


def committed_ever(root: Path, paths: Collection[Path]) -> set[Path]:
    """Those that a commit has, on any branch. All of them, if git cannot say."""
    if not paths or git.common_dir(root) is None:
        return set()
    try:
        found = at_head(root, *paths)
        if rest := {*paths} - found:
            log = "log", "--all", "--ignore-missing", *_UNDER_WAY, "--format=", "--no-show-signature", "--no-follow"
            found |= _listed(root, *log, "--relative", "--no-renames", "--name-only", "-z", paths=rest)
    except git.GitError:
        return {*paths}
    return found


def restage(root: Path, paths: Collection[Path]) -> None:
    """If one of these files of one memory is staged, the index takes them all as they are now."""
    with suppress(git.GitError, OSError):  # such as inside `git commit`, which holds the index
        if not paths or git.common_dir(root) is None or _listed(root, "ls-files", "-z", "--unmerged", paths=paths):
            return
        changed = "diff-index", "--cached", "--relative", "--no-renames", "--name-only", "-z", "HEAD"
        if _listed(root, *(changed if git.head(root) else ("ls-files", "-z")), paths=paths):
            git.run(root, "update-index", "-z", "--index-info", stdin=b"".join(_entry(root, each) for each in paths))


def _entry(root: Path, path: Path) -> bytes:
    """Hashed here, since `git add` would run the filters that the repository names."""
    is_there = path.is_file() and not path.is_symlink()
    content = path.read_bytes().replace(b"\r\n", b"\n") if is_there else b""
    blob = git.run(root, "hash-object", "-w", "--stdin", "--no-filters", stdin=content).strip()
    name = path.relative_to(git.top_level(root) or root).as_posix()
    return b"%s %s\t%s\0" % (b"100644" if is_there else b"0", blob, os.fsencode(name))


def _listed(root: Path, *words: str, paths: Collection[Path]) -> set[Path]:
    names = (path.relative_to(root).as_posix() for path in paths)
    listed = os.fsdecode(git.run(root, _LITERAL, *words, "--", *names)).split("\0")
    return {root / name.strip("\n") for name in listed if name.strip("\n")}
