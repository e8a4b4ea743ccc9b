"""A diff, as the files, nodes and features that it touches."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from ...base.data import grouped, reached
from ...scanner.model import (
    DecisionNode,
    DefinesEdge,
    DocNode,
    EmitsEdge,
    EnumVariant,
    ErrorNode,
    EventNode,
    ExtendsEdge,
    FeatureNode,
    Finding,
    ModuleNode,
    Node,
    RaisesEdge,
    ReadsEdge,
    ScriptNode,
    StorageNode,
    TestNode,
    TypeNode,
    WritesEdge,
)
from ..memory.code import HELPER
from ..memory.globs import path_matches, path_regex
from ..memory.model import Memory
from ..queries.findings import known_ids, ranked
from ..queries.lookup import named
from ..snapshot import Snapshot
from .code import CodeChange, compare, marks
from .features import find_feature, served
from .subject import Subject


@dataclass
class Change:
    base: str  # a commit
    before: Snapshot
    after: Snapshot
    files: list[str]

    @cached_property
    def code(self) -> CodeChange:
        return compare(marks(self.before), self.after)

    @cached_property
    def declarations(self) -> list[Node]:
        """Types, errors and events whose fields or variants changed."""
        declared = self.after.of_kind(TypeNode, ErrorNode, EventNode)
        pairs = ((node, self.before.nodes.get(node.id)) for node in declared)
        return [new for new, old in pairs if old and _layout(new) != _layout(old)]

    @cached_property
    def through_declarations(self) -> dict[str, str]:
        """The types, keys and entry points that use a changed declaration, each with that declaration."""
        if not self.declarations:
            return {}
        typed = ((used, node) for node in self.after.nodes.values() for used in node.used_types.values())
        uses = [(used, node.id) for used, node in typed if not self._is_unaffected(node, used)]
        for edge in self.after.edges:
            raises_renumbered = isinstance(edge, RaisesEdge) and self._renumbers(edge.target)
            if raises_renumbered or isinstance(edge, ReadsEdge | WritesEdge | EmitsEdge):
                uses.append((edge.target, edge.source))
        users = grouped(uses)
        return {user: node.id for node in self.declarations for user in reached([node.id], users.get)}

    @cached_property
    def entry_points(self) -> list[str]:
        typed = (user for user in self.through_declarations if user.startswith("function:"))
        return list(dict.fromkeys([*self.code.entry_points, *typed]))

    @cached_property
    def nodes(self) -> set[str]:
        """Changed code, the contracts and crates that run it, and the keys that it reads or writes."""
        found = {*self.entry_points, *self.code.functions, *(node.id for node in self.declarations)}
        for snapshot in (self.before, self.after):
            for function in filter(None, map(snapshot.nodes.get, self.entry_points)):
                contract = snapshot.nodes[function.owner]
                found |= {contract.id, *(node.id for node in snapshot.sources(contract.id, DefinesEdge))}
                found |= {key.id for key in snapshot.targets(function.id, ReadsEdge, WritesEdge, ExtendsEdge)}
        files = set(self.files)
        whole_files = self.after.of_kind(ModuleNode, TestNode, DocNode, DecisionNode, ScriptNode)
        found |= {node.id for node in whole_files if node.path in files}
        return found | {feature.id for feature in self.features}

    @cached_property
    def features(self) -> list[FeatureNode]:
        """On either side, as the change may have taken code out of one."""
        ids = {node.id for each in (self.before, self.after) for node in served(each, self.files, {*self.entry_points})}
        return [feature for feature in self.after.of_kind(FeatureNode) if feature.id in ids]

    @cached_property
    def new_findings(self) -> list[Finding]:
        """Without those about deployments: the code before the change was not compared with the chain."""
        known = known_ids(self.before.findings, self.after.findings)
        new = (finding for finding in self.after.findings if finding.id not in known)
        return ranked(each for each in new if each.category != "drift" and not each.rule.startswith("abi-deployed"))

    def _renumbers(self, declaration: str) -> bool:
        """False when variants were only added, which changes nothing for code that does not name them."""
        old, new = (each.nodes.get(declaration) for each in (self.before, self.after))
        if not old or not new or (before := _variants(old)) is None:
            return True
        return any(variant not in (_variants(new) or ()) for variant in before)

    def _is_unaffected(self, user: Node, used: str) -> bool:
        """A storage key is one variant of its enum, so a change to the other variants does not affect it."""
        old, new = (each.nodes.get(used) for each in (self.before, self.after))
        if not old or not new or _variants(old) == _variants(new):
            return False
        if isinstance(user, StorageNode) and (user.key_type or "").rpartition("::")[2] == new.title:
            was, now = ([v for v in _variants(each) or () if v.name == user.ledger_name] for each in (old, new))
            return was == now
        return not self._renumbers(used)


def _variants(node: Node) -> Sequence[EnumVariant] | None:
    return node.variants if isinstance(node, TypeNode | ErrorNode) else None


def _layout(node: Node) -> tuple[object, ...]:
    shape = node.shape if isinstance(node, TypeNode) else None
    return shape, node.fields if isinstance(node, TypeNode | EventNode) else None, _variants(node)


def applies(target: str, change: Change) -> bool:
    """Whether the change touches what a rule names: a feature, a node, or a glob of paths."""
    if feature := find_feature(change.after, target):
        return feature.id in change.nodes
    nodes = {target, *(node.id for each in (change.after, change.before) for node in named(each, target))}
    return bool(nodes & change.nodes) or any(map(re.compile(path_regex(target)).search, change.files))


def binds(rule: Memory, change: Change) -> bool:
    """Whether a reviewer of the change should have the rule in mind."""
    guard = rule.guard
    if guard.applies_to:
        return any(applies(target, change) for target in guard.applies_to)
    if guard.deny_paths and not guard.forbid_findings:
        return any(path_matches(glob, file) for glob in guard.deny_paths for file in change.files)
    is_general = guard.forbid_findings or not (guard.deny_commands or rule.live_anchors)
    return bool(is_general and (change.files or change.entry_points))


def supposed(snapshot: Snapshot, subject: Subject) -> Change:
    """The change that an edit to `subject` would be."""
    before = marks(snapshot)
    edited = {*subject.entry_points, *(HELPER + routine.name for routine in subject.routines)}
    for name, (path, _, reach) in before.items():
        if name in edited or subject.holds(path):
            before[name] = [path, "", reach]  # a hash that differs from today's
    change = Change("", snapshot, snapshot, sorted({path for path, own, _ in before.values() if not own}))
    change.files += [path for path in subject.paths if path not in change.files]
    change.code = compare(before, snapshot)
    change.declarations = [subject.node] if isinstance(subject.node, TypeNode | ErrorNode) else []
    return change
