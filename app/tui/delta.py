"""What differs between two snapshots. Ids are compared, so one fixed finding and one new do not cancel out."""

from dataclasses import dataclass, field

from ...scanner.model import ContractNode, Edge, Finding, FunctionNode
from ...store.snapshot import Snapshot


@dataclass(frozen=True)
class Delta:
    new: list[Finding] = field(default_factory=list[Finding])
    fixed: list[Finding] = field(default_factory=list[Finding])
    accepted: list[Finding] = field(default_factory=list[Finding])
    linked: list[Edge] = field(default_factory=list[Edge])
    unlinked: list[Edge] = field(default_factory=list[Edge])
    grown: int = 0  # how many of `new` were open before, with fewer harms
    unseen_findings: int = 0  # gone from the graph only because their code is now hidden
    unseen_edges: int = 0

    def __len__(self) -> int:
        return sum(map(len, (self.new, self.fixed, self.accepted, self.linked, self.unlinked)))

    @staticmethod
    def between(before: Snapshot, after: Snapshot) -> "Delta":
        if before is after:
            return Delta()
        was, now = open_findings(before), open_findings(after)
        listed = {finding.id for finding in after.findings}
        old, edges = _edges(before), _edges(after)
        new = [finding for id, finding in now.items() if id not in was or not finding.marks <= was[id].marks]
        unlisted = [finding for id, finding in was.items() if id not in listed]
        missing = [edge for key, edge in old.items() if key not in edges]
        unseen = _out_of_sight(before, after) if unlisted or missing else set[str]()
        fixed = [finding for finding in unlisted if finding.node_id not in unseen]
        unlinked = [edge for edge in missing if unseen.isdisjoint((edge.source, edge.target))]
        return Delta(
            new,
            fixed,
            [finding for id, finding in was.items() if id in listed and id not in now],
            [edge for key, edge in edges.items() if key not in old],
            unlinked,
            sum(finding.id in was for finding in new),
            len(unlisted) - len(fixed),
            len(missing) - len(unlinked),
        )


def _out_of_sight(before: Snapshot, after: Snapshot) -> set[str]:
    """The nodes of each contract in which code has become hidden, as by a stale expansion."""
    contracts = {
        node.contract if isinstance(node, FunctionNode) else node.id
        for node in (*after.of_kind(FunctionNode), *after.of_kind(ContractNode))
        if node.hidden_by and (was := before.get(node.id, type(node))) and set(node.hidden_by) - set(was.hidden_by)
    }
    if not contracts:
        return contracts
    members = (id for id, node in before.nodes.items() if getattr(node, "contract", None) in contracts)
    return {*contracts, *members, *(before.behind.keys() - after.nodes.keys())}


def open_findings(snapshot: Snapshot) -> dict[str, Finding]:
    return {finding.id: finding for finding in snapshot.findings if not finding.accepted}


def edge_id(edge: Edge) -> str:
    return f"edge:{edge.source}\t{edge.kind}\t{edge.target}"


def _edges(snapshot: Snapshot) -> dict[tuple[str, str, str, str | None], Edge]:
    return {(edge.source, edge.kind, edge.target, edge.note): edge for edge in counted_edges(snapshot)}


def counted_edges(snapshot: Snapshot) -> list[Edge]:
    """Leaves out the edges of agents' runs: recording a run must not replace the delta of the edit that it made."""
    return [edge for edge in snapshot.edges if not edge.source.startswith("run:")]


def count_text(now: int, added: int, removed: int) -> str:
    """`6`, `6 (was 7)`, or `6 (+1 -1)` if there are both."""
    if added and removed:
        return f"{now} (+{added} -{removed})"
    return f"{now} (was {now - added + removed})" if added or removed else str(now)
