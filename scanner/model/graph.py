"""All that a scan finds."""

from dataclasses import dataclass, field
from typing import TypeVar, cast

from .base import Record, only
from .edges import Edge
from .findings import Finding, Problem
from .invariants import Invariant
from .nodes import ContractNode, FunctionNode, Node

N = TypeVar("N", bound=Node)


class Routine(Record):
    """A Rust function that some entry point runs: a helper, or the entry point's own body."""

    name: str  # crate::module::Type::function
    path: str
    line: int
    end_line: int
    body_hash: str
    calls: list[str]  # names of routines
    reached_by: list[str]  # ids of function nodes


class NamedConstant(Record):
    """A `const` or a `static`."""

    name: str  # crate::module::NAME
    path: str
    value_hash: str  # of its value as written


@dataclass(slots=True)
class Graph:
    nodes: dict[str, Node] = field(default_factory=dict[str, Node])
    edges: list[Edge] = field(default_factory=list[Edge])
    findings: list[Finding] = field(default_factory=list[Finding])
    problems: list[Problem] = field(default_factory=list[Problem])
    routines: list[Routine] = field(default_factory=list[Routine])
    calls_resolved: int = 0
    calls_unresolved: int = 0
    invariants: list[Invariant] = field(default_factory=list[Invariant])  # the rescan adds them, for readers
    constants: list[NamedConstant] = field(default_factory=list[NamedConstant])
    # By the id of each node that only this machine sees: the crates that hide such code in other clones.
    behind: dict[str, list[str]] = field(default_factory=dict[str, list[str]])

    def add(self, node: N) -> N:
        """Add `node` unless its id is taken, and return the one that the graph holds."""
        return cast(N, self.nodes.setdefault(node.id, node))  # an id starts with its kind

    def get(self, node_id: str | None, kind: type[N]) -> N | None:
        node = self.nodes.get(node_id or "")
        return node if isinstance(node, kind) else None

    def of_kind(self, kind: type[N]) -> list[N]:
        return only(kind, self.nodes.values())

    def hiding_crates(self) -> set[str]:
        """Those whose code some entry point runs unseen, in any build."""
        nodes = (*self.of_kind(FunctionNode), *self.of_kind(ContractNode))
        return {name for node in nodes for build in (node, *node.under_features) for name in build.hidden_by or ()}

    def merge(self, other: "Graph") -> None:
        for node in other.nodes.values():
            self.add(node)
        self.edges += other.edges
        self.findings += other.findings
        self.problems += other.problems
        self.routines += other.routines
        self.constants += other.constants
        self.calls_resolved += other.calls_resolved
        self.calls_unresolved += other.calls_unresolved
