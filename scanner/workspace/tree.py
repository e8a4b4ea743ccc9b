"""What the scanner reads: a set of files, from disk, from a git commit or from a test."""

import hashlib
from collections.abc import Mapping
from typing import Literal, Protocol

MAX_FILE_BYTES = 2 * 1024 * 1024

# Why a file or a folder shows nothing. An `alias` is a link to a folder that is shown under its own name.
Gap = Literal["submodule", "sparse", "link", "alias", "empty", "ignored"]


class SourceTree(Protocol):
    @property
    def stamps(self) -> Mapping[str, str]:
        """Every file by its POSIX path from the root, sorted, with a stamp that changes when its content does."""
        ...

    @property
    def gaps(self) -> Mapping[str, Gap]:
        """The paths at or under which the project may have more than `stamps` lists."""
        ...

    def size(self, path: str) -> int: ...

    def read(self, path: str) -> bytes:
        """The content of a listed file; empty if it has gone since."""
        ...

    def committed(self, path: str) -> bytes | None:
        """The file as last committed, if that can be told."""
        ...


class MemoryTree:
    def __init__(self, files: Mapping[str, str | bytes]) -> None:
        self._files = {path: body.encode() if isinstance(body, str) else body for path, body in sorted(files.items())}
        self.stamps = {path: hashlib.sha256(body).hexdigest() for path, body in self._files.items()}
        self.gaps: dict[str, Gap] = {}

    def size(self, path: str) -> int:
        return len(self._files[path])

    def read(self, path: str) -> bytes:
        return self._files[path]

    def committed(self, path: str) -> bytes | None:
        return None
