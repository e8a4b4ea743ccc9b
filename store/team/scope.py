"""Where a rule holds. Its `applies_to` names features, nodes and globs, and each project resolves them for itself."""

import re
from collections.abc import Iterable, Sequence

from ...scanner.model import (
    DefinesEdge,
    EmitsEdge,
    ExtendsEdge,
    Finding,
    IncludesEdge,
    Node,
    RaisesEdge,
    ReadsEdge,
    StorageNode,
    WritesEdge,
)
from ..lineage.features import find_feature
from ..memory.code import HELPER
from ..memory.globs import path_matches, path_regex
from ..queries.lookup import named
from ..snapshot import Snapshot

_EFFECTS = (ReadsEdge, WritesEdge, ExtendsEdge, EmitsEdge, RaisesEdge)


class Scope:
    """With no targets, it is the whole project. Give the code before a change too, as that may have removed a part."""

    def __init__(self, targets: Sequence[str], *snapshots: Snapshot) -> None:
        self._is_everywhere = not targets
        self._globs: list[str] = []
        self._nodes: set[str] = set()
        self._files: set[str] = set()
        self._plain: list[str] = []  # neither a feature nor a node
        for target in targets:
            if feature := find_feature(snapshots[0], target):
                self._globs += feature.paths
                parts = [node.id for node in snapshots[0].targets(feature.id, IncludesEdge)]
                for snapshot in snapshots:
                    self._include(snapshot, filter(None, map(snapshot.nodes.get, parts)))
                continue
            self._globs.append(target)
            if not sum(self._include_named(snapshot, target) for snapshot in snapshots):
                self._plain.append(target)

    def covers_file(self, path: str) -> bool:
        return self._is_everywhere or path in self._files or self._matches(path)

    def covers_finding(self, finding: Finding) -> bool:
        """By its node, not its file: that may hold other features too."""
        return self._is_everywhere or finding.node_id in self._nodes or self._matches(finding.path or "")

    def gaps(self, files: Iterable[str]) -> list[str]:
        """The names that stand for nothing here. A glob may be about files that are yet to be written."""
        names = [each for each in self._plain if not set(each) & set("*?[/") or re.match(r"[a-z]+:", each)]
        paths = list(files) if names else []
        return [name for name in names if not any(map(re.compile(path_regex(name)).search, paths))]

    def _matches(self, path: str) -> bool:
        return any(path_matches(glob, path) for glob in self._globs)

    def _include_named(self, snapshot: Snapshot, name: str) -> bool:
        helpers = [routine for routine in snapshot.routines if name in (routine.name, HELPER + routine.name)]
        self._files.update(routine.path for routine in helpers)
        self._nodes.update(entry for routine in helpers for entry in routine.reached_by)
        nodes = named(snapshot, name)
        found = bool(nodes or helpers)
        for node in nodes:  # grows: a crate has contracts, and a contract functions
            nodes += snapshot.targets(node.id, DefinesEdge)
        users = (snapshot.sources(node.id, *_EFFECTS) for node in nodes if isinstance(node, StorageNode))
        self._include(snapshot, [*nodes, *(user for each in users for user in each)])
        return found

    def _include(self, snapshot: Snapshot, nodes: Iterable[Node]) -> None:
        ids: set[str] = set()
        for node in nodes:
            ids.add(node.id)
            self._files.update(filter(None, [node.path]))
            self._nodes.update(each.id for each in snapshot.targets(node.id, *_EFFECTS))
        self._nodes |= ids
        self._files.update(routine.path for routine in snapshot.routines if ids.intersection(routine.reached_by))


def gap_sentence(name: str) -> str:
    return f"`{name}` names no feature, node or file here, so the rule does not hold there. `feature add` writes one."
