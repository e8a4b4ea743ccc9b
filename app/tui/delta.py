"""What differs between two snapshots. Ids are compared, so one fixed finding and one new do not cancel out."""

from dataclasses import dataclass, field

from ...scanner.model import Edge, Finding
from ...store.snapshot import Snapshot


@dataclass(frozen=True)
class Delta:
    new: list[Finding] = field(default_factory=list[Finding])
    fixed: list[Finding] = field(default_factory=list[Finding])
    accepted: list[Finding] = field(default_factory=list[Finding])
    linked: list[Edge] = field(default_factory=list[Edge])
    unlinked: list[Edge] = field(default_factory=list[Edge])
    grown: int = 0  # how many of `new` were open before, with fewer harms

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
        return Delta(
            new,
            [finding for id, finding in was.items() if id not in listed],
            [finding for id, finding in was.items() if id in listed and id not in now],
            [edge for key, edge in edges.items() if key not in old],
            [edge for key, edge in old.items() if key not in edges],
            sum(finding.id in was for finding in new),
        )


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
