"""Questions about commits, the index and the work tree. Paths are from `folder`, and only those under it."""

import os
from pathlib import Path

from .layout import common_dir
from .program import GitError, call, run, top_level

_EXIT_NO = 1  # git's exit code for a plain no; a failure has another
_RENAMES = ("-z", "--name-status", "--find-renames", "--diff-filter=R", "--relative", "--no-ext-diff", "--no-textconv")


def resolve(folder: Path, ref: str) -> str | None:
    """The id of the commit that `ref` names; None if there is none."""
    if not ref or ref.startswith(("-", "^")) or "\0" in ref:
        return None
    # In two steps, since `:/words` would take a suffix for more words.
    named = _output_or_none(folder, "rev-parse", "--verify", "--quiet", ref)
    return named and _output_or_none(folder, "rev-parse", "--verify", "--quiet", f"{named}^{{commit}}")


def merge_base(folder: Path, one: str, *others: str) -> str | None:
    """Where a commit parted from another, or from a merge of others; None if this clone has no history they share."""
    return _output_or_none(folder, "merge-base", "--", one, *others)


def only_committed_since(folder: Path, commit: str) -> bool:
    """Whether the reflog shows HEAD to have come from `commit` by plain commits, which write no file."""
    log = run(folder, "log", "--walk-reflogs", "-200", "--no-show-signature", "--format=%H %gs", "HEAD", "--")
    for entry in log.decode(errors="replace").splitlines():
        reached, _, how = entry.partition(" ")
        if reached == commit or not how.startswith(("commit:", "commit (amend):")):
            return reached == commit
    return False


def config(folder: Path, name: str) -> str | None:
    """A setting, which outside a repository is the user's own."""
    try:
        return os.fsdecode(call(["-C", str(folder), "config", "--get", name])).strip()
    except GitError as error:
        if error.code != _EXIT_NO:
            raise
        return None


def tracked_files(folder: Path) -> list[str]:
    """All in the index, on disk or not. A submodule is one name."""
    return list(dict.fromkeys(_names(run(folder, "ls-files", "-z", "--cached"))))


def is_ignored(folder: Path, path: str) -> bool:
    return _output_or_none(folder, "check-ignore", "--quiet", "--", f"./{path}") is not None


def left_out(folder: Path) -> set[str]:
    """The tracked files that a sparse checkout keeps off the disk."""
    marked = (row[2:] for row in _names(run(folder, "ls-files", "-z", "-t")) if row[0] == "S")
    return {path for path in marked if not os.path.lexists(folder / path)}


def committed(folder: Path, path: str) -> bytes | None:
    """A file as HEAD has it; None if HEAD has none, or git cannot say."""
    try:
        return run(folder, "cat-file", "blob", f"HEAD:./{path}")
    except GitError:
        return None


def changed_between(folder: Path, old: str, new: str) -> dict[str, bool]:
    """The files that differ between two commits, each with whether `old` had it."""
    words = "diff-tree", "-r", "-z", "--name-status", "--no-renames", "--ignore-submodules=none", "--relative"
    fields = _names(run(folder, *words, "--end-of-options", old, new, "--"))
    return {path: letter != "A" for letter, path in zip(fields[::2], fields[1::2], strict=True)}


def uncommitted(folder: Path) -> dict[str, bool]:
    """What `git status` lists, each with whether HEAD has it. A nested repository is one name, ending in a slash."""
    # Looking inside a submodule would run the filters that it names.
    words = "status", "--porcelain=v2", "-z", "--no-renames", "--untracked-files=all", "--ignore-submodules=dirty"
    rows = _names(run(folder, *_without_filters(folder), *words, "--", "."))
    prefix = "".join(f"{part}/" for part in folder.resolve().relative_to(top_level(folder) or folder).parts)
    found: dict[str, bool] = {}
    for row in rows:
        # How many fields stand before the path, for an untracked, a changed and an unmerged file.
        if fields := {"?": 1, "1": 8, "u": 10}.get(row[0]):
            *about, path = row.split(" ", fields)
            in_head = row[0] != "?" and about[3 if row[0] == "1" else 4] != "000000"
            if path := path.removeprefix(prefix):
                found[path] = found.get(path, False) or in_head
    return found


def _without_filters(folder: Path) -> list[str]:
    keys = (_output_or_none(folder, "config", "-z", "--name-only", "--get-regexp", r"^filter\.") or "").split("\0")
    filters = sorted({key.rpartition(".")[0] for key in keys if key})
    if odd := [name for name in filters if "=" in name]:  # `-c` would cut the name there
        raise GitError(f"the setting {odd[0]} cannot be turned off: rename it")
    settings = (f"{name}.{each}" for name in filters for each in ("clean=", "process=", "required=false"))
    return [word for setting in settings for word in ("-c", setting)]


def _output_or_none(folder: Path, *words: str) -> str | None:
    try:
        return os.fsdecode(run(folder, *words)).strip()
    except GitError as error:
        if error.code != _EXIT_NO:
            raise
        return None


def _names(output: bytes) -> list[str]:
    return [name for name in os.fsdecode(output).split("\0") if name]


def renames(folder: Path, since: str) -> list[tuple[str, str]]:
    """Old and new paths under `folder`, newest first: those that are staged, then those committed from that time on."""
    output = run(folder, "diff-index", "--cached", *_RENAMES, "HEAD", "--")
    # A merge counts as one change, made when it was merged.
    commits = "--first-parent", "-m", f"--since={since}"
    output += run(folder, "log", "--no-show-signature", "--format=", *commits, *_RENAMES, "HEAD", "--")
    fields = [each for each in os.fsdecode(output).split("\0") if each.strip()]
    return list(zip(fields[1::3], fields[2::3], strict=True))


def from_other_worktree(folder: Path, path: Path) -> str | None:
    """If `path` is inside `folder` as another worktree has it, its path from there. It need not exist."""
    top, path = top_level(folder), Path(os.path.realpath(path))
    for other in path.parents:
        if top is None or other == top:
            break
        if os.path.exists(other / ".git") and (common := common_dir(other)) and common == common_dir(top):
            there = other / folder.relative_to(top)
            return path.relative_to(there).as_posix() if there in path.parents else None
    return None
