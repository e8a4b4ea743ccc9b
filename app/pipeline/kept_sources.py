"""Earlier states of the work tree's code, kept by name in the user's cache. Keeping one needs no scan."""

import hashlib

from ...scanner.workspace.disk import DiskTree
from ...scanner.workspace.versions import code_files
from ...store import cached
from ...store.project import Project


def keep_sources(project: Project, name: str) -> None:
    """In place of what that name held."""
    disk = DiskTree(project.root)
    cached.save(project, _file(name), {path: disk.read(path) for path in code_files(disk)})


def kept_sources(project: Project, name: str) -> dict[str, bytes] | None:
    return cached.load(project, _file(name))


def forget_sources(project: Project, name: str) -> None:
    cached.remove(project, _file(name))


def keep_look(project: Project, scanned_at: str) -> None:
    """The code that a person has seen."""
    keep_sources(project, look_name(scanned_at))


def look_name(scanned_at: str) -> str:
    return f"look {scanned_at}"


def _file(name: str) -> str:
    return f"sources-{hashlib.sha256(name.encode(errors='replace')).hexdigest()[:16]}"
