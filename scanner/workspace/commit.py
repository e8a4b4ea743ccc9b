"""A project's files as a commit holds them. The work tree and the index are not touched."""

from pathlib import Path
from typing import NamedTuple

from ...base import git
from .gaps import link_gaps
from .nested import own_checkouts
from .tree import Gap
from .visibility import follow_links, is_skipped_file, is_skipped_folder


class _Blob(NamedTuple):
    objects: git.Objects
    id: str

    def read(self) -> bytes:
        return self.objects.read(self.id)


class UnknownRef(ValueError):
    """The message names the cause and the way out."""


def commit_of(root: Path, ref: str) -> str:
    """The id of the commit that `ref` names."""
    if (top := git.top_level(root)) is None:
        raise UnknownRef(f"{root} is not in a git repository, so there is no `{ref}` to read.")
    try:
        commit = git.resolve(top, ref)
    except git.GitError as error:
        raise UnknownRef(f"Git could not read `{ref}` in {top}: {error}. See whether `git log` works.") from error
    if commit is None:
        advice = "Check its spelling; in a shallow clone, fetch it first."
        raise UnknownRef(f"Could not read the commit `{ref}` in {top}. {advice}")
    return commit


class CommitTree:
    """Empty if the project's folder is not in that commit. A submodule counts when its commit is at hand."""

    def __init__(self, root: Path, ref: str, place: str | None = None) -> None:
        """`place` is the project's folder in that commit, from the repository's root, if it has moved since."""
        root = Path(root).resolve()
        self.commit = commit_of(root, ref)
        try:
            self._blobs, self.gaps = _blobs(root, self.commit, place)
        except git.GitError as error:
            raise UnknownRef(f"Part of `{ref}` is missing from this clone. Fetch it without a filter.") from error
        self.stamps = {path: self._blobs[path].id for path in sorted(self._blobs)}

    def size(self, path: str) -> int:
        return len(self.read(path))

    def read(self, path: str) -> bytes:
        try:
            return self._blobs[path].read() if path in self._blobs else b""
        except git.GitError as error:
            raise UnknownRef(f"{path} at {self.commit[:8]} is not in this clone. Fetch it without a filter.") from error

    def committed(self, path: str) -> bytes | None:
        return None


def _blobs(root: Path, commit: str, place: str | None) -> tuple[dict[str, _Blob], dict[str, Gap]]:
    gaps: dict[str, Gap] = {}
    blobs: dict[str, _Blob] = {}
    links: dict[str, str] = {}
    checkouts: dict[str, str] = {}  # each with its recorded commit
    top = git.top_level(root) or root
    objects = git.Objects(top)
    pending = [("", objects, _entries_at(objects, commit, root.relative_to(top) if place is None else Path(place)))]
    while pending:
        folder, objects, entries = pending.pop()
        for entry in () if folder and _is_skipped(folder, entries) else entries:
            path = folder + entry.name
            if is_skipped_file(path) or path.rpartition("/")[2] in (".", ".."):
                continue
            if entry.is_file:
                blobs[path] = _Blob(objects, entry.id)
            elif entry.is_link:
                links[path] = objects.read(entry.id).decode("utf-8", "replace")
            elif entry.is_folder:
                pending.append((f"{path}/", objects, objects.entries(entry.id)))
            elif git.top_level(root / path) == root / path:
                checkouts[path] = entry.id
            else:
                gaps[path] = "submodule"
        if not pending:
            for path in own_checkouts(root, checkouts, blobs, lambda path: blobs[path].read()):
                recorded = checkouts.pop(path)
                try:
                    inner = git.Objects(root / path)
                    pending.append((f"{path}/", inner, inner.entries(recorded)))
                except git.GitError:
                    gaps[path] = "submodule"
    blobs |= {link: blobs[target] for link, target in follow_links(links, blobs).items()}
    return blobs, gaps | link_gaps(links, blobs)


def _is_skipped(folder: str, entries: list[git.Entry]) -> bool:
    return is_skipped_folder(folder[:-1], lambda path: any(folder + entry.name == path for entry in entries))


def _entries_at(objects: git.Objects, commit: str, folder: Path) -> list[git.Entry]:
    entries = objects.entries(commit)
    for name in folder.parts:
        found = next((entry for entry in entries if entry.name == name and entry.is_folder), None)
        entries = objects.entries(found.id) if found else []
    return entries
