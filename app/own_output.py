"""Whether a file is an earlier export of ours, which the next one may replace."""

import hashlib
import re
from pathlib import Path

from ..base import git
from ..store import cached
from ..store.project import Project

_RECEIPTS = "exports"
# How each format opens, in this release and the last: a fresh clone has no receipts.
_OPENINGS = (
    r"# .*\n\n(?:.+\n\n)?(?:> Caution: .*\n\n)*"
    r"(?:\d+ contracts?, \d+ open warnings?\..*\n\n\| Contract \| Entry points \||No Soroban contract was found)",
    r'\{\n  "version": \d+,\n  "project": \{\n    "name": .*,\n    "purpose": .*\n  \},\n  "nodes": \[',
    r'\{\n  "nodes": \[\n    \{\n      "id": "[a-z]+:.*",\n      "kind": "\w+",\n      "title": ',
    r"<!doctype html>\n(?:.*\n){1,8}<title>.* · stellar-memory</title>",
    r'<svg xml:space="preserve" class="rich-terminal"(?s:.*?)-title"[^>]*>stellar-memory</text>',
    r" .* findings \d+ .* edges \d+\n.1 Contracts",
    r'graph TD\n(?:  n\d+\S+".*"\S+\n)*(?:  n\d+ -->\|.*\| n\d+\n)*\Z',
    r"digraph stellar_memory \{\n",
    r".*\n[├└]── .* \(.*\.rs:\d+.*upgrade.*\)\n",
    r".* \([a-z]+:\S.*\)\n[├└]── [a-z ]+\n[│ ]   [├└]── ",
)


def is_ours(project: Project, path: Path) -> bool:
    """Not if someone has added to it, as far as that can be told, unless git has their version."""
    content = path.read_bytes()
    receipt = _receipts(project).get(str(path))
    if not content.strip() or receipt == _digest(content):
        return True
    text = _plain(content).decode("utf-8-sig", "replace")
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
