"""The current graph, as every front door reads it."""

import os
from functools import cached_property
from typing import TYPE_CHECKING, TypeVar

from ..base.data import grouped
from ..scanner.model import (
    ContractNode,
    DeployedAsEdge,
    DeploymentNode,
    Edge,
    Finding,
    Graph,
    Json,
    NamedConstant,
    Node,
    Problem,
    ProjectNode,
    Routine,
    only,
    without_none,
)
from ..scanner.model.invariants import Invariant
from .errors import NotFound
from .history.git import GitState, first_committed
from .history.ledger import Ledger
from .project import VAULT, Project
from .spellings import Spellings
from .vault.paths import note_paths

if TYPE_CHECKING:
    from ..scanner.packed import PackedGraph
    from .vault.catalog import Writing


N = TypeVar("N", bound=Node)
E = TypeVar("E", bound=Edge)


class Snapshot:
    """Shared between readers, so never changed. Each part is loaded or indexed when first used."""

    def __init__(
        self, project: Project, graph: "Graph | PackedGraph", version: str | None = None, stale: str | None = None
    ) -> None:
        self.project = project
        self.version = version or os.urandom(8).hex()  # differs whenever the graph does
        self.stale = stale  # why some facts may be out of date
        self._parts = graph

    @property
    def nodes(self) -> dict[str, Node]:
        return self._parts.nodes

    @property
    def edges(self) -> list[Edge]:
        return self._parts.edges

    @property
    def findings(self) -> list[Finding]:
        return self._parts.findings

    @property
    def problems(self) -> list[Problem]:
        return self._parts.problems

    @property
    def routines(self) -> list[Routine]:
        return self._parts.routines

    @property
    def constants(self) -> list[NamedConstant]:
        return self._parts.constants

    @property
    def behind(self) -> dict[str, list[str]]:
        return self._parts.behind

    @property
    def invariants(self) -> list[Invariant]:
        return self._parts.invariants

    @cached_property
    def graph(self) -> Graph:
        return self._parts if isinstance(self._parts, Graph) else self._parts.whole()

    @property
    def name(self) -> str:
        return next((node.title for node in self.of_kind(ProjectNode)), self.project.root.name)

    @property
    def purpose(self) -> str | None:
        return next((node.summary for node in self.of_kind(ProjectNode)), None)

    @property
    def git(self) -> GitState:
        """Read afresh each time: a commit changes no source file."""
        return GitState(self.project)

    def of_kind(self, *kinds: type[N]) -> list[N]:
        return [node for kind in kinds for node in self._by_kind.get(kind, ()) if isinstance(node, kind)]

    def get(self, node_id: str | None, kind: type[N]) -> N | None:
        node = self.nodes.get(node_id or "")
        return node if isinstance(node, kind) else None

    def node(self, node_id: str) -> Node | None:
        """The node with this id, or with any id that it had before."""
        return self.nodes.get(node_id) or self._renamed(node_id) or self._spellings.find(node_id)

    def require(self, node_id: str) -> Node:
        if node := self.node(node_id):
            return node
        close = self.suggestions(node_id)
        hint = f"Did you mean {', '.join(close[:3])}?" if close else "`stellar-memory explain WORDS` finds ids."
        raise NotFound(f"There is no node {node_id}. {hint}", suggestions=close)

    def suggestions(self, node_id: str, limit: int = 5) -> list[str]:
        from difflib import get_close_matches

        return get_close_matches(node_id[:200], self.nodes, limit)

    def outgoing(self, node_id: str, kind: type[E] = Edge, *more: type[E]) -> list[E]:
        return [edge for edge in self._by_source.get(node_id, ()) if isinstance(edge, (kind, *more))]

    def incoming(self, node_id: str, kind: type[E] = Edge, *more: type[E]) -> list[E]:
        return [edge for edge in self._by_target.get(node_id, ()) if isinstance(edge, (kind, *more))]

    def targets(self, node_id: str, *kinds: type[Edge]) -> list[Node]:
        return self._distinct([edge.target for edge in self.outgoing(node_id, *kinds)])

    def sources(self, node_id: str, *kinds: type[Edge]) -> list[Node]:
        return self._distinct([edge.source for edge in self.incoming(node_id, *kinds)])

    def deployments_of(self, contract: ContractNode) -> list[DeploymentNode]:
        return only(DeploymentNode, self.targets(contract.id, DeployedAsEdge))

    def findings_of(self, node_id: str) -> list[Finding]:
        return list(self._findings_by_node.get(node_id, ()))

    def note_path(self, node_id: str) -> str:
        """From the project's root. The file is there once `scan` has run."""
        return f"{VAULT}/notes/{self.wikilinks[node_id]}.md"

    @cached_property
    def wikilinks(self) -> dict[str, str]:
        return note_paths(self.nodes)

    def first_seen(self, node_id: str) -> str | None:
        """The date in its note, if an older format left one. Or else the earliest that git or this clone knows."""
        mark = self._ledger.marks.get(node_id)
        return self._noted_first_seen.get(node_id) or min(
            filter(None, [mark and mark.first_seen, self._first_committed.get(node_id)]), default=None
        )

    def last_changed(self, node_id: str) -> str | None:
        """When this clone last saw the node change."""
        mark = self._ledger.marks.get(node_id)
        return (mark.last_changed if mark else None) or self.first_seen(node_id)

    def node_json(self, node: Node) -> Json:
        """With what tracked files leave out: dates, and git's state on the project."""
        dates = {"firstSeen": self.first_seen(node.id), "lastChanged": self.last_changed(node.id)}
        fields = {**node.to_json(), **without_none(dates)}
        if isinstance(node, ProjectNode):
            fields["data"] = {**node.data_json(), **self.git.to_json()}
        return fields

    def writings(self) -> "list[Writing]":
        """All that people wrote in the vault, as it is on disk now."""
        from .vault.catalog import Catalog

        return Catalog.load(self.project).writings(self.owner_of_note)

    def human_text(self, node_id: str) -> str:
        return "\n\n".join(each.text for each in self.writings() if each.node_id == node_id)

    def owner_of_note(self, node_id: str, path: str | None, title: str | None) -> str | None:
        """The current id of the node that a note describes."""
        node = self.nodes.get(node_id) or self._renamed(node_id) or self._spellings.find(node_id, path, title)
        return node.id if node else None

    def _renamed(self, node_id: str) -> Node | None:
        return self.nodes.get(self._former_ids.get(node_id, ""))

    def _distinct(self, node_ids: list[str]) -> list[Node]:
        return [self.nodes[node_id] for node_id in dict.fromkeys(node_ids) if node_id in self.nodes]

    @cached_property
    def _by_kind(self) -> dict[type[Node], list[Node]]:
        return grouped((type(node), node) for node in self.nodes.values())

    @cached_property
    def _by_source(self) -> dict[str, list[Edge]]:
        return grouped((edge.source, edge) for edge in self.edges)

    @cached_property
    def _by_target(self) -> dict[str, list[Edge]]:
        return grouped((edge.target, edge) for edge in self.edges)

    @cached_property
    def _findings_by_node(self) -> dict[str | None, list[Finding]]:
        return grouped((finding.node_id, finding) for finding in self.findings)

    @cached_property
    def _spellings(self) -> Spellings:
        return Spellings(self.nodes)

    @cached_property
    def _ledger(self) -> Ledger:
        return Ledger.load(self.project)

    @cached_property
    def _former_ids(self) -> dict[str, str]:
        """Renames that this clone saw, and those that reached it in the notes."""
        from .vault.catalog import Catalog

        noted = Catalog.load(self.project).entries.values()
        shared = {old: entry.id for entry in noted if entry.id for old in entry.former_ids}
        renamed = self._ledger.renamed
        return {old: renamed.get(new, new) for old, new in shared.items()} | renamed

    @cached_property
    def _first_committed(self) -> dict[str, str]:
        if not (committed := first_committed(self.project)):
            return {}
        dates: dict[str, str] = {}
        for node_id, path in (note_paths(self._former_ids) | self.wikilinks).items():
            owner = node_id if node_id in self.nodes else self._former_ids[node_id]
            if date := committed.get(f"{VAULT}/notes/{path}.md"):
                dates[owner] = min(date, dates.get(owner, date))
        return dates

    @cached_property
    def _noted_first_seen(self) -> dict[str, str]:
        from .vault.catalog import Catalog

        dates: dict[str, str] = {}
        for entry in Catalog.load(self.project).entries.values():
            if entry.id and entry.first_seen and (owner := self.owner_of_note(entry.id, entry.source, entry.title)):
                dates[owner] = min(entry.first_seen, dates.get(owner, entry.first_seen))
        return dates
