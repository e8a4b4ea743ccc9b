"""How much of the code the gate could judge, and whether that is enough to pass on."""

from dataclasses import dataclass

from ....scanner.coverage import Coverage, coverage, unseen_finding_id
from ....scanner.model import Graph, Json, Node
from ....store.snapshot import Snapshot

MOST_UNJUDGED = 0.25


@dataclass(frozen=True)
class Judged:
    coverage: Coverage
    accepted: set[str]  # the crates and macros that a person has vouched for
    open: dict[str, list[Node]]  # what the others hide, less what they hid at the ref already

    @property
    def unjudged(self) -> int:
        return len({node.id for nodes in self.open.values() for node in nodes})

    @property
    def is_enough(self) -> bool:
        return self.unjudged <= self.coverage.entry_points * MOST_UNJUDGED

    def to_json(self) -> Json:
        hidden_by = [
            {"name": name, "entryPoints": len(nodes), "accepted": name in self.accepted}
            for name, nodes in self.coverage.by_source.items()
        ]
        return {"entryPoints": self.coverage.entry_points, "judged": self.coverage.judged, "hiddenBy": hidden_by}


def judged(snapshot: Snapshot, before: Graph | None) -> Judged:
    now = coverage(snapshot.graph)
    accepted_ids = {finding.id for finding in snapshot.findings if finding.accepted}
    accepted = {name for name in now.by_source if unseen_finding_id(name) in accepted_ids}
    hidden_before = coverage(before).by_source if before else {}
    still_open: dict[str, list[Node]] = {}
    for name, nodes in now.by_source.items():
        old = {node.id for node in hidden_before.get(name, ())}
        if name not in accepted and (new := [node for node in nodes if node.id not in old]):
            still_open[name] = new
    return Judged(now, accepted, still_open)
