"""Finds the source of locked dependencies where Cargo has put it: in its own folder, or in the project's `vendor/`."""

import hashlib
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from ..workspace.tree import Gap, MemoryTree, SourceTree
from .lockfile import Locked

MOST_FILES = 20_000
_READ = (".rs", "Cargo.toml")


class FolderTree:
    """The Rust files and manifests of a folder, under a name that stands for it. No link is followed."""

    def __init__(self, root: Path, name: str) -> None:
        self._files: dict[str, tuple[str, os.stat_result]] = {}
        self.gaps: dict[str, Gap] = {}
        for folder, folders, names in os.walk(root):
            folders[:] = [each for each in folders if not each.startswith(".") and len(self._files) < MOST_FILES]
            for file in (os.path.join(folder, each) for each in names if each.endswith(_READ)):
                if os.path.isfile(file) and not os.path.islink(file):
                    self._files[f"{name}/{Path(file).relative_to(root).as_posix()}"] = file, os.stat(file)
        self.stamps = {path: f"{it.st_size}:{it.st_mtime_ns}" for path, (_, it) in sorted(self._files.items())}

    @property
    def files(self) -> list[Path]:
        return [Path(file) for file, _ in self._files.values()]

    def size(self, path: str) -> int:
        return self._files[path][1].st_size

    def read(self, path: str) -> bytes:
        with suppress(KeyError, OSError):
            return Path(self._files[path][0]).read_bytes()
        return b""

    def committed(self, path: str) -> bytes | None:
        return None


def vendored_in(tree: SourceTree, folder: str, name: str) -> SourceTree | None:
    """The folder as that version of the project holds it, if it does. Equal content has equal stamps."""
    if f"{folder}/Cargo.toml" not in tree.stamps:
        return None
    paths = (path for path in tree.stamps if path.startswith(f"{folder}/") and path.endswith(_READ))
    return MemoryTree({name + path.removeprefix(folder): tree.read(path).replace(b"\r\n", b"\n") for path in paths})


def cargo_home() -> Path:
    return Path(os.environ.get("CARGO_HOME") or os.path.expanduser("~/.cargo"))


def watched_folders(vendor: Path) -> list[Path]:
    """An entry of one of these changes when a source arrives or goes."""
    return [vendor, cargo_home() / "registry" / "src", cargo_home() / "git" / "checkouts"]


def places(package: Locked, vendor: Path) -> Iterator[Path]:
    """The folders that may hold it, best first. A checkout holds its whole repository."""
    if not re.fullmatch(r"[\w-]+ [\w.+-]+", f"{package.name} {package.version}"):
        return
    versioned = f"{package.name}-{package.version}"
    yield from (each for each in (vendor / versioned, vendor / package.name) if _is_plain_folder(each))
    if package.commit:
        for checkout in sorted(cargo_home().glob(f"git/checkouts/*/{package.commit[:7]}*")):
            if package.commit.startswith(checkout.name):
                yield checkout
    else:
        yield from (each for each in sorted(cargo_home().glob(f"registry/src/*/{versioned}")) if _is_the(package, each))


def _is_plain_folder(folder: Path) -> bool:
    """A link in the project may lead anywhere."""
    return folder.is_dir() and not folder.is_symlink() and not folder.parent.is_symlink()


def _is_the(package: Locked, unpacked: Path) -> bool:
    """Two registries may each have a crate of that name and version. Cargo keeps the archive that it unpacked."""
    archive = cargo_home() / "registry" / "cache" / unpacked.parent.name / f"{unpacked.name}.crate"
    if not (package.checksum and archive.is_file()):
        return True
    return hashlib.sha256(archive.read_bytes()).hexdigest() == package.checksum
