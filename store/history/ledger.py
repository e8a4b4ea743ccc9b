"""A fingerprint (a mark) of each node as this worktree last saw it. Two sets of marks tell what changed."""

import json
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, cast

from ...base.atomic import write_atomically
from ..project import Project

if TYPE_CHECKING:
    from ...scanner.model import Node

Json = dict[str, Any]

VERSION = 1
_SHAPES = {"at": str | None, "since": str | None, "clock": float | int, "scans": list, "changes": list}


class Mark(NamedTuple):
    content: str  # a digest of the node's facts, less its lines
    body: str | None
    reach: str | None
    kind: str
    title: str
    path: str | None
    first_seen: str
    last_changed: str | None
    checksum: int | None = None  # of the facts with their lines: while it holds, so does the rest


class Change(NamedTuple):
    id: str
    kind: str
    title: str
    path: str | None
    reason: str  # first-seen, content-changed, body-changed, helper-changed, renamed or removed
    was: str | None = None  # the id before a rename

    def to_json(self) -> Json:
        return {name: value for name, value in self._asdict().items() if value is not None}


class Ledger(NamedTuple):
    at: str | None  # None before the first scan
    marks: dict[str, Mark]
    renamed: dict[str, str]  # every id that a node has had, to its latest

    @staticmethod
    def load(project: Project, name: str = "marks") -> "Ledger":
        raw = read(project, name)
        try:
            return Ledger(raw["at"], {key: Mark(*fields) for key, fields in raw["marks"].items()}, dict(raw["renamed"]))
        except (KeyError, TypeError, AttributeError, ValueError):
            return Ledger(None, {}, {})

    def save(self, project: Project, *names: str) -> None:
        write(project, self._asdict(), *names)

    def as_nodes(self) -> "dict[str, Node]":
        """With no more than it takes to follow a rename."""
        from ...scanner.model import NODE_KINDS, FunctionNode, RunNode  # `resume` needs none of the model

        nodes: dict[str, Node] = {}
        for node_id, mark in self.marks.items():
            if mark.kind == FunctionNode.kind:
                nodes[node_id] = FunctionNode(node_id, mark.title, mark.path, body_hash=mark.body)
            elif mark.kind in NODE_KINDS and mark.kind != RunNode.kind:
                nodes[node_id] = NODE_KINDS[mark.kind](node_id, mark.title, mark.path)
        return nodes


def compare(before: Mapping[str, Mark], after: Mapping[str, Mark], renamed: Mapping[str, str]) -> list[Change]:
    successors = {old: new for old, new in renamed.items() if old in before and old not in after and new in after}
    was = {new: old for old, new in successors.items()}
    changes: list[Change] = []
    for node_id, mark in after.items():
        if (known := before.get(node_id)) is None:
            reason = "renamed" if node_id in was else "first-seen"
            changes.append(Change(node_id, mark.kind, mark.title, mark.path, reason, was.get(node_id)))
        elif known is not mark and (reason := _reason(known, mark)):
            changes.append(Change(node_id, mark.kind, mark.title, mark.path, reason))
    for node_id, mark in before.items():
        if node_id not in after and node_id not in successors:
            changes.append(Change(node_id, mark.kind, mark.title, mark.path, "removed"))
    return changes


def _reason(old: Mark, new: Mark) -> str | None:
    if old.content != new.content:
        return "content-changed"
    if old.body != new.body:
        return "body-changed"
    return "helper-changed" if old.reach != new.reach else None


def folder(project: Project) -> Path:
    """One for each worktree: they stand on different branches."""
    own = project.git_dir
    return project.personal / "history" / (f"worktree-{own.name}" if own and own != project.git_common_dir else "main")


def read(project: Project, name: str) -> Json:
    """Empty if the file is missing, damaged or of another version."""
    try:
        raw: Any = json.loads((folder(project) / f"{name}.json").read_bytes())
        is_valid = raw["version"] == VERSION and all(isinstance(raw[key], _SHAPES[key]) for key in raw.keys() & _SHAPES)
        is_valid = is_valid and all(isinstance(scan["at"], str) for scan in raw.get("scans", ()))
        is_valid = is_valid and all(Change(*each) for each in raw.get("changes", ()))
        if is_valid and not raw.get("redacted"):  # from a release whose graph could hold secrets
            from ...base.secrets.redact import redact_data

            raw = redact_data(raw)
        return cast(Json, raw) if is_valid else {}
    except (OSError, ValueError, TypeError, KeyError, AttributeError, RecursionError):
        return {}


def _encode(fields: Json) -> bytes:
    return json.dumps(fields, separators=(",", ":")).encode()


def write(project: Project, fields: Json, *names: str, encode: Callable[[Json], bytes] = _encode) -> None:
    content = encode({"version": VERSION, "redacted": True, **fields})
    for name in names:
        write_atomically(folder(project) / f"{name}.json", content, durable=False)
