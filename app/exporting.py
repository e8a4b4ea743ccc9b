"""Exports, for `export`, `graph --format html`, `ui --once` and the TUI's export key."""

import os
from pathlib import Path

from ..store.errors import Misuse, Refused
from ..store.exports.contents import Contents
from ..store.files import inside, write_atomically
from ..store.project import Project
from ..store.snapshot import Snapshot
from .own_output import is_ours, keep_receipt
from .rescan import current

FORMATS = ("markdown", "json", "html")
_FILE_NAMES = {
    "markdown": "report.md",
    "json": "export.json",
    "html": "graph.html",
    "svg": "screen.svg",
    "text": "screen.txt",
}


def default_path(project: Project, format: str) -> Path:
    return project.root / f"stellar-memory-{_FILE_NAMES[format]}"


def render(project: Project, format: str, *, personal: bool = False, snapshot: Snapshot | None = None) -> str:
    contents = Contents.gather(snapshot or current(project), personal=personal)
    if format == "markdown":
        from ..store.exports.report import as_markdown

        return as_markdown(contents)
    if format == "json":
        from ..store.exports.data import as_json

        return as_json(contents)
    from ..store.exports.page import as_page

    return as_page(contents).html


def write(
    project: Project,
    format: str,
    path: Path | None = None,
    *,
    personal: bool = False,
    snapshot: Snapshot | None = None,
    force: bool = False,
) -> Path:
    text = render(project, format, personal=personal, snapshot=snapshot)
    return save(project, path or default_path(project, format), text, personal=personal, force=force)


def save(project: Project, path: Path, text: str, *, personal: bool = False, force: bool = False) -> Path:
    """A relative path starts at the project's root. Replaces only an earlier export, unless forced."""
    target = Path(os.path.abspath(project.root / path))
    if target.is_relative_to(project.root):
        inside(project.root, target)  # a cloned link must not lead the write elsewhere
    if target.exists() and not target.is_file():
        raise Misuse(f"{target} is a {'folder' if target.is_dir() else 'device'}. Give --out the name of a file.")
    if os.path.lexists(target) and not force and (target.is_symlink() or not is_ours(project, target)):
        raise Refused(
            f"{target} is not an earlier export, or was edited since, so it was left alone. "
            "Name another file, or replace it with --force."
        )
    if personal and target.is_file() and not target.is_symlink():
        target.chmod(0o600)
    write_atomically(target, text, durable=False, mode=0o600 if personal else None)
    keep_receipt(project, target, text)
    return target
