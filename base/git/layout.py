"""Where a repository keeps its data, and where HEAD points. Read from plain files if they tell: hooks ask often."""

import re
from contextlib import suppress
from pathlib import Path

from .program import GitError, run, top_level

_IN_REFTABLE = "ref: refs/heads/.invalid"
_REFTABLE_LIST = "reftable/tables.list"


def git_dir(folder: Path) -> Path | None:
    """The git directory of the work tree that holds `folder`. A linked worktree has its own."""
    if (top := top_level(folder)) is None:
        return None
    found = top / ".git"
    if pointer := _read(found):
        found = top / pointer.removeprefix("gitdir:").strip()
    return _if_git_dir(found)


def common_dir(folder: Path) -> Path | None:
    """The git directory that every worktree shares."""
    own = git_dir(folder)
    return own and _if_git_dir(own / _read(own / "commondir"))


def head_files(folder: Path) -> list[Path]:
    """One of these changes with each commit and each switch of branch."""
    own = git_dir(folder)
    places = [(own, "HEAD"), (own, "logs/HEAD"), (own, _REFTABLE_LIST), (common_dir(folder), _REFTABLE_LIST)]
    return list(dict.fromkeys(place / name for place, name in places if place))


def is_linked_worktree(folder: Path) -> bool:
    return git_dir(folder) != common_dir(folder)


def is_submodule(folder: Path) -> bool:
    """By .gitmodules, not by the index: `git add -A` records any nested repository there."""
    if (top := top_level(folder.parent)) is None:
        return False
    listed = re.findall(r'(?im)^\s*path\s*=\s*"?(.*?)/?"?\s*$', _read(top / ".gitmodules"))
    return folder in (top / path for path in listed)


def is_shallow(folder: Path) -> bool:
    common = common_dir(folder)
    return common is not None and (common / "shallow").exists()


def branch(folder: Path) -> str | None:
    """None when detached, or when git cannot say."""
    pointer = _head_content(folder)
    if pointer == _IN_REFTABLE:
        pointer = f"ref: {_git_output(folder, 'symbolic-ref', '--quiet', 'HEAD')}"
    return pointer.removeprefix("ref: refs/heads/") if pointer.startswith("ref: refs/") else None


def head(folder: Path) -> str | None:
    """For labels: None before the first commit, or when git cannot say. `resolve` tells those apart."""
    found = _head_content(folder)
    if found.startswith("ref: refs/") and ".." not in found and (common := common_dir(folder)):
        found = _read(common / found.removeprefix("ref: "))
        if not _is_id(found):  # packed, or in a reftable
            found = _git_output(folder, "rev-parse", "--verify", "--quiet", "HEAD")
    return found if _is_id(found) else None


def _is_id(text: str) -> bool:
    return re.fullmatch("[0-9a-f]{40,64}", text) is not None


def _head_content(folder: Path) -> str:
    own = git_dir(folder)
    return _read(own / "HEAD") if own else ""


def _git_output(folder: Path, *words: str) -> str:
    with suppress(GitError):
        return run(folder, *words).decode(errors="replace").strip()
    return ""


def _if_git_dir(folder: Path) -> Path | None:
    with suppress(OSError, ValueError):
        return folder.resolve() if (folder / "HEAD").is_file() else None
    return None


def _read(path: Path) -> str:
    with suppress(OSError, ValueError):
        return path.read_text("utf-8").strip() if path.is_file() else ""
    return ""
