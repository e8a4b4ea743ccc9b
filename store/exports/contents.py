"""What every export holds (the graph, people's notes, memories and traces), and all of it as JSON."""

import json
from dataclasses import dataclass

from ...scanner.model import Json
from ..lineage.nodes import without_personal_runs
from ..memory.store import Memories
from ..queries.findings import ranked
from ..queries.traces.turned import Traces
from ..snapshot import Snapshot

VERSION = 1


@dataclass(frozen=True, slots=True)
class Contents:
    snapshot: Snapshot
    notes: list[Json]
    memories: list[Json]
    traces: Traces

    @staticmethod
    def gather(snapshot: Snapshot, *, personal: bool = False, traces: Traces | None = None) -> "Contents":
        snapshot = snapshot if personal else without_personal_runs(snapshot)
        return Contents(snapshot, _notes(snapshot), _memories(snapshot, personal), traces or {})


def _notes(snapshot: Snapshot) -> list[Json]:
    writings = sorted(snapshot.writings(), key=lambda each: each.path)
    return [{"path": each.path, "title": each.title, "nodeId": each.node_id, "text": each.text} for each in writings]


def _memories(snapshot: Snapshot, personal: bool) -> list[Json]:
    """Without citations and scores: those are personal, and move with every use."""
    memories = Memories(snapshot.project).listed(shared=None if personal else True)
    return [
        {
            "id": memory.id,
            **memory.words,
            "state": memory.state,
            "shared": memory.shared,
            "anchors": [node.id if (node := snapshot.node(target)) else target for target in memory.live_anchors],
        }
        for memory in sorted(memories, key=lambda memory: (memory.state != "promoted", memory.title, memory.id))
        if memory.recalled
    ]


def as_json(contents: Contents) -> str:
    snapshot = contents.snapshot
    data = {
        "version": VERSION,
        "project": {"name": snapshot.name, "purpose": snapshot.purpose},
        "nodes": [node.to_json() for node in snapshot.nodes.values()],
        "edges": [edge.to_json() for edge in snapshot.edges],
        "findings": [finding.to_json() for finding in ranked(snapshot.findings)],
        "invariants": [each.to_json() for each in snapshot.invariants],
        "problems": [problem.to_json() for problem in snapshot.problems],
        "notes": contents.notes,
        "memories": contents.memories,
    }
    return json.dumps(data, indent=2) + "\n"
