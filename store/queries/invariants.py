"""The invariants on a node."""

from ...scanner.model import ContractNode, Node
from ...scanner.model.invariants import Invariant
from ..snapshot import Snapshot
from .statements import Fact

INVARIANTS = "Invariants"


def invariants_on(snapshot: Snapshot, node: Node) -> list[Invariant]:
    """A contract has those of its entry points and keys."""

    def is_on_it(each: Invariant) -> bool:
        part = snapshot.nodes.get(each.node_id or "") if isinstance(node, ContractNode) else None
        return node.id == (part.owner if part else each.node_id)

    return list(filter(is_on_it, snapshot.invariants))


def invariant_facts(snapshot: Snapshot, node: Node) -> list[Fact]:
    return [
        Fact(f"{each.state.capitalize()}: {each.statement} Why: {each.brief_why}", each.node_id, each.path)
        for each in invariants_on(snapshot, node)
    ]
