"""Exports, for `export`, `graph --format html`, `ui --once` and the TUI's export key."""

import hashlib
import os
import re
from pathlib import Path

from ...base import git
from ...base.atomic import write_atomically
from ...base.text import decode
from ...scanner.model import FunctionNode
from ...scanner.workspace.disk import DiskTree
from ...scanner.workspace.untracked import untracked_files
from ...store import cached
from ...store.errors import Misuse, Refused
from ...store.exports.contents import Contents, as_json
from ...store.exports.report import as_markdown
from ...store.files import inside
from ...store.project import Project
from ...store.snapshot import Snapshot
from ..pipeline.rescan import current
from ..pipeline.tracing import traces
from ..pipeline.untracked_prose import without_untracked_prose

FORMATS = ("markdown", "json", "html")
_FILE_NAMES = {
    "markdown": "report.md",
    "json": "export.json",
    "html": "graph.html",
    "svg": "screen.svg",
    "text": "screen.txt",
}
_RECEIPTS = "exports"
# How each format opens, in this release and the last: a fresh clone has no receipts.
_OPENINGS = (
    r"# .*\n\n(?:.+\n\n)?(?:> Caution: .*\n\n)*"
    r"(?:\d+ contracts?, \d+ open warnings?\..*\n\n\| Contract \| Entry points \||No Soroban contract was found)",
    r'\{\n  "version": \d+,\n  "project": \{\n    "name": .*,\n    "purpose": .*\n  \},\n  "nodes": \[',
    r'\{\n  "nodes": \[\n    \{\n      "id": "[a-z]+:.*",\n      "kind": "\w+",\n      "title": ',
    r"<!doctype html>\n(?:.*\n){1,8}<title>.* · stellar-memory</title>",
    r'<svg xml:space="preserve" class="rich-terminal"(?s:.*?)-title"[^>]*>stellar-memory</text>',
    r" .* findings \d+ .* edges \d+\n(?:.0 Overview.*)?.1 Contracts",
    r'graph TD\n(?:  n\d+\S+".*"\S+\n)*(?:  n\d+ -->\|.*\| n\d+\n)*\Z',
    r"digraph stellar_memory \{\n",
    r".*\n[├└]── .* \(.*\.rs:\d+.*upgrade.*\)\n",
    r".* \([a-z]+:\S.*\)\n[├└]── [a-z ]+\n[│ ]   [├└]── ",
)


def default_path(project: Project, format: str) -> Path:
    return project.root / f"stellar-memory-{_FILE_NAMES[format]}"


def as_tracked(snapshot: Snapshot) -> Snapshot:
    """An export is sent or committed, so like the vault it leaves out the words of untracked files."""
    project, tree = snapshot.project, DiskTree(snapshot.project.root)
    if not (untracked := untracked_files(tree)):
        return snapshot
    graph = without_untracked_prose(snapshot.graph, tree, untracked)
    return Snapshot(project, graph, f"{snapshot.version}-tracked", snapshot.stale)


def render(project: Project, format: str, *, personal: bool = False, snapshot: Snapshot | None = None) -> str:
    snapshot = snapshot or current(project)
    traced = traces(project, [] if format == "json" else [each.id for each in snapshot.of_kind(FunctionNode)])
    contents = Contents.gather(snapshot if personal else as_tracked(snapshot), personal=personal, traces=traced)
    if format == "markdown":
        return as_markdown(contents)
    if format == "json":
        return as_json(contents)
    from ...store.exports.page import as_page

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
    if personal:
        git.exclude(project.root, target)
    keep_receipt(project, target, text)
    return target


def is_ours(project: Project, path: Path) -> bool:
    """Whether a file is an earlier export, which the next one may replace.

    Not if someone has added to it, as far as that can be told, unless git has their version.
    """
    content = path.read_bytes()
    receipt = _receipts(project).get(str(path))
    if not content.strip() or receipt == _digest(content):
        return True
    text = decode(content)
    if not any(re.match(opening, text) for opening in _OPENINGS):
        return False
    committed = git.committed(path.parent, path.name)
    return receipt is None if committed is None else _plain(committed) == _plain(content)


def keep_receipt(project: Project, path: Path, text: str) -> None:
    cached.save(project, _RECEIPTS, _receipts(project) | {str(path): _digest(text.encode())})


def _receipts(project: Project) -> dict[str, str]:
    return cached.load(project, _RECEIPTS) or {}


def _digest(content: bytes) -> str:
    return hashlib.sha256(_plain(content)).hexdigest()


def _plain(content: bytes) -> bytes:
    return content.replace(b"\r\n", b"\n")
