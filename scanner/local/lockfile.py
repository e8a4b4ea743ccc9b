"""The packages of a `Cargo.lock`, and which version of each a crate uses."""

import re
from pathlib import Path
from typing import NamedTuple

from ..workspace.cargo import Crate, Dependency
from ..workspace.tree import MAX_FILE_BYTES, SourceTree

_FIELD = re.compile(r'^(name|version|source|checksum) = "([^"]*)"', re.M)
_DEPENDENCIES = re.compile(r"^dependencies = \[([^\[\]]*)\]", re.M)


class Locked(NamedTuple):
    name: str
    version: str
    source: str  # "" for a local crate
    checksum: str
    dependencies: tuple[str, ...]  # "name", or "name version (source)" as far as is needed to tell two apart

    @property
    def commit(self) -> str | None:
        found = re.fullmatch(r"git\+.*#([0-9a-f]{7,})", self.source)
        return found[1] if found else None


class Lockfile:
    """Cargo writes it, always in one form. A TOML parser would take ten times as long."""

    def __init__(self, text: str) -> None:
        self._by_name: dict[str, list[Locked]] = {}
        for entry in text.partition("[[patch.")[0].split("[[package]]")[1:]:
            fields, needed = dict(_FIELD.findall(entry)), _DEPENDENCIES.search(entry)
            values = (fields.get(name, "") for name in ("name", "version", "source", "checksum"))
            package = Locked._make((*values, tuple(re.findall(r'"([^"]*)"', needed[1] if needed else ""))))
            self._by_name.setdefault(package.name, []).append(package)

    def of_crate(self, crate: Crate) -> Locked | None:
        return next((each for each in self._by_name.get(crate.name, ()) if not each.source), None)

    def resolved(self, user: Locked, dependency: Dependency) -> Locked | None:
        """None if the manifest has since come to ask for another version."""
        named = (each for each in self._needs(user) if each.name == dependency.package)
        found = [each for each in named if _satisfies(each.version, dependency.version)]
        return found[0] if len(found) == 1 else None

    def uses_the_sdk(self, package: Locked) -> bool:
        """Any other can only compute."""
        reached = {package}
        for each in (waiting := [package]):
            waiting += (new := set(self._needs(each)) - reached)
            reached |= new
        return any(each.name == "soroban-sdk" for each in waiting[1:])

    def _needs(self, user: Locked) -> list[Locked]:
        return [
            each
            for written in user.dependencies
            for each in self._by_name.get(written.partition(" ")[0], ())
            if f"{each.name} {each.version} ({each.source}) ".startswith(f"{written} ")
        ]


def read_lock(tree: SourceTree, project: Path, path: str) -> bytes:
    """A project may have git ignore it, so that it is on disk and not in the tree. Empty if there is none."""
    if path in tree.stamps:
        return tree.read(path) if tree.size(path) <= MAX_FILE_BYTES else b""
    file = project / path
    is_plain = file.is_file() and not file.is_symlink() and file.stat().st_size <= MAX_FILE_BYTES
    return file.read_bytes() if is_plain else b""


def _satisfies(version: str, requirement: str | None) -> bool:
    """Judges the usual forms, `1.2`, `^1.2`, `~1.2` and `=1.2.3`, and lets any other pass."""
    wanted = re.fullmatch(r"\s*([=^~]?)\s*(\d{1,20}(?:\.\d{1,20})*)\s*", requirement or "")
    if not wanted:
        return True
    least, locked = ([int(each) for each in re.findall(r"\d{1,20}", text)] for text in (wanted[2], version))
    compatible = next((at for at, number in enumerate(least, 1) if number), len(least))
    fixed = {"=": len(least), "~": min(len(least), 2)}.get(wanted[1], compatible)
    return locked[:fixed] == least[:fixed] and locked >= least
