"""Matches vanished nodes with the new ones that they were renamed to. Only a one-to-one match counts."""

import re
from collections.abc import Callable, Hashable, Mapping

from ...base.data import grouped
from ...scanner.model import (
    ContractNode,
    CrateNode,
    DecisionNode,
    DocNode,
    ErrorNode,
    FunctionNode,
    ModuleNode,
    Node,
    ScriptNode,
    StorageNode,
    TaskNode,
    TestNode,
    TypeNode,
)
from ..spellings import Spellings

_TIER = re.compile(r"\.(instance|persistent|temporary)\.")
_Trait = Callable[[Node, Mapping[str, Node]], Hashable]  # of a node, among those of its graph
_MOVABLE = DocNode | DecisionNode | TestNode | ScriptNode | ModuleNode


def find_renames(before: Mapping[str, Node], after: Mapping[str, Node]) -> dict[str, str]:
    """Old id to new id."""
    gone = {node_id: node for node_id, node in before.items() if node_id not in after}
    new = {node_id: node for node_id, node in after.items() if node_id not in before}
    if not gone or not new:
        return {}
    spellings = Spellings(new)
    found = {old.id: node.id for old in gone.values() if (node := spellings.find(old.id, old.path, old.title))}

    def pair_by(trait: _Trait) -> None:
        paired = {*found, *found.values()}
        old_ids = _unique_by(trait, [node for node in gone.values() if node.id not in paired], before)
        new_ids = _unique_by(trait, [node for node in new.values() if node.id not in paired], after)
        found.update({old_id: new_ids[key] for key, old_id in old_ids.items() if key in new_ids})

    pair_by(_interface)
    for old, now in [(old, now) for old, now in found.items() if old.startswith("contract:")]:
        found |= _members(old.partition(":")[2], now.partition(":")[2], gone, new)
    pair_by(_fingerprint)
    taken = set(found.values())
    unpaired = {key: node for key, node in gone.items() if key not in found}
    return found | _redacted_tasks(unpaired, {key: node for key, node in new.items() if key not in taken})


def _unique_by(trait: _Trait, nodes: list[Node], among: Mapping[str, Node]) -> dict[Hashable, str]:
    groups = grouped(((node.kind, value), node.id) for node in nodes if (value := trait(node, among)))
    return {key: ids[0] for key, ids in groups.items() if len(ids) == 1}


def _redacted_tasks(gone: Mapping[str, Node], new: Mapping[str, Node]) -> dict[str, str]:
    """An older release took a task's id and title from its words with the secret in them."""
    found: dict[str, str] = {}
    for node in new.values():
        opening, marker, _ = node.title.partition("[REDACTED_")
        if isinstance(node, TaskNode) and marker:
            tasks = (old for old in gone.values() if (old.kind, old.path) == ("task", node.path))
            if len(same := [old.id for old in tasks if old.title.startswith(opening)]) == 1:
                found[same[0]] = node.id
    return found


def _interface(node: Node, among: Mapping[str, Node]) -> Hashable:
    if not isinstance(node, ContractNode):
        return None
    prefix = f"function:{node.id.partition(':')[2]}."
    return node.path, frozenset(node_id.removeprefix(prefix) for node_id in among if node_id.startswith(prefix))


def _members(old: str, now: str, gone: Mapping[str, Node], new: Mapping[str, Node]) -> dict[str, str]:
    moved = {node.id: node.id.replace(f"{node.kind}:{old}.", f"{node.kind}:{now}.", 1) for node in gone.values()}
    return {old_id: new_id for old_id, new_id in moved.items() if new_id in new}


def _fingerprint(node: Node, _among: Mapping[str, Node]) -> Hashable:
    """What stays when a node of this kind is renamed or moved."""
    if isinstance(node, FunctionNode) and node.body_hash:
        return node.id.rpartition(".")[0], node.body_hash
    if isinstance(node, StorageNode):
        return _TIER.sub(".", node.id, count=1)
    if isinstance(node, TaskNode | TypeNode | ErrorNode):
        return node.title
    if isinstance(node, CrateNode):
        return node.path
    return (node.path or "").rpartition("/")[2] if isinstance(node, _MOVABLE) else None
