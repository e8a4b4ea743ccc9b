"""Other versions of a work tree. A file that is the same keeps its stamp, so what is cached of it serves them too."""

from collections.abc import Callable, Mapping

from ...base import git
from .commit import CommitTree
from .disk import DiskTree
from .tree import MAX_FILE_BYTES, Gap, MemoryTree

CODE = (".rs", ".toml", "Cargo.lock")


class Version:
    def __init__(
        self, disk: DiskTree, stamps: Mapping[str, str], gaps: Mapping[str, Gap], read: Callable[[str], bytes]
    ) -> None:
        self._disk, self._read = disk, read
        self.stamps, self.gaps = dict(sorted(stamps.items())), gaps

    def size(self, path: str) -> int:
        return self._disk.size(path) if self._is_on_disk(path) else len(self._read(path))

    def read(self, path: str) -> bytes:
        return self._disk.read(path) if self._is_on_disk(path) else self._read(path)

    def committed(self, path: str) -> bytes | None:
        return None

    def _is_on_disk(self, path: str) -> bool:
        return self.stamps.get(path) == self._disk.stamps.get(path)


def as_committed(disk: DiskTree, commit: CommitTree) -> Version:
    both = (path for path in code_files(disk) if path in commit.stamps)
    same = {path: disk.stamps[path] for path in both if git.is_blob_of(commit.stamps[path], disk.read(path))}
    return Version(disk, commit.stamps | same, commit.gaps, commit.read)


def with_code(disk: DiskTree, files: Mapping[str, bytes]) -> Version:
    """The work tree, with these files in place of its code."""
    added = code_files(disk) - files.keys()
    stamps = {path: stamp for path, stamp in disk.stamps.items() if path not in added}
    other = MemoryTree({path: was for path, was in files.items() if path not in stamps or disk.read(path) != was})
    return Version(disk, stamps | other.stamps, disk.gaps, other.read)


def code_files(disk: DiskTree) -> set[str]:
    return {path for path in disk.stamps if path.endswith(CODE) and disk.size(path) <= MAX_FILE_BYTES}
