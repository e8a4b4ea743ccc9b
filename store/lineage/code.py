"""Which functions differ between two states of the code. Comments, formatting and moved lines do not count."""

from collections.abc import Collection
from dataclasses import dataclass, field

from ...scanner.model import FunctionNode
from ..memory.code import HELPER
from ..snapshot import Snapshot

Marks = dict[str, list[str]]  # by function or helper: its file, its own hash, and the hash of all that it runs


@dataclass
class CodeChange:
    functions: list[str] = field(default_factory=list[str])  # entry points and helpers whose own code changed
    through: dict[str, list[str]] = field(default_factory=dict[str, list[str]])  # entry point: its changed helpers

    @property
    def entry_points(self) -> list[str]:
        """Every one that was changed, added or removed, or that runs changed code."""
        return list(self.through)


def marks(snapshot: Snapshot) -> Marks:
    found: Marks = {}
    for node in snapshot.of_kind(FunctionNode):
        if node.body_hash:
            found[node.id] = [node.path or "", node.body_hash, node.reach_hash or ""]
    for routine in snapshot.routines:
        mark = found.setdefault(HELPER + routine.name, [routine.path, "", ""])
        mark[1] += routine.body_hash  # one name may stand for several, as in two impls of a generic trait
    return found


def compare(before: Marks, snapshot: Snapshot, files: Collection[str] | None = None) -> CodeChange:
    """With `files`, only what edits to those files account for."""
    after = marks(snapshot)
    differing = [name for name in {**after, **before} if _own_hash(before, name) != _own_hash(after, name)]
    # A helper is known only while something reaches it, so one that comes or goes may not have been touched.
    differing = [name for name in differing if not name.startswith(HELPER) or (name in before and name in after)]
    ours = dict.fromkeys(name for name in differing if files is None or (after.get(name) or before[name])[0] in files)
    change = CodeChange([name for name in ours if not name.startswith(HELPER)])
    change.through = {name: [] for name in change.functions}
    explained = set(differing)
    for routine in (each for each in snapshot.routines if HELPER + each.name in explained):
        helper = HELPER + routine.name
        explained.update(routine.reached_by)
        if helper not in ours:
            continue
        for entry in routine.reached_by:
            helpers, node = change.through.setdefault(entry, []), snapshot.get(entry, FunctionNode)
            is_own_body = node and (node.path, node.body_hash) == (routine.path, routine.body_hash)
            if not is_own_body and helper not in helpers:
                helpers.append(helper)
                if helper not in change.functions:
                    change.functions.append(helper)
    if files is None or any(file.endswith((".rs", "Cargo.toml")) for file in files):
        for name, mark in after.items():  # a constant, or an import that now names another function
            if name not in explained and name in before and before[name][2] != mark[2]:
                change.through[name] = []
    return change


def _own_hash(found: Marks, name: str) -> str | None:
    return found[name][1] if name in found else None
