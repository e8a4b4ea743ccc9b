"""How many entry points the rules could judge, and what hid the rest."""

from dataclasses import dataclass

from .model import ContractNode, FunctionNode, Graph, Node, finding_id

UNSEEN_RULE = "auth-unseen-code"


@dataclass(frozen=True)
class Coverage:
    entry_points: int
    # Functions, and contracts whose exports cannot all be listed: each of those counts as one.
    hidden: list[FunctionNode | ContractNode]

    @property
    def judged(self) -> int:
        return self.entry_points - len(self.hidden)

    @property
    def by_source(self) -> dict[str, list[Node]]:
        """The crate or macro that hides most comes first."""
        grouped: dict[str, list[Node]] = {}
        for node in self.hidden:
            for name in _hidden_by(node):
                grouped.setdefault(name, []).append(node)
        return dict(sorted(grouped.items(), key=lambda pair: (-len(pair[1]), pair[0])))


def coverage(graph: Graph) -> Coverage:
    """Imported contracts and mocks get no warnings, so they do not count."""
    contracts = {node.id: node for node in graph.of_kind(ContractNode) if node.is_own}
    functions = [node for node in graph.of_kind(FunctionNode) if node.contract in contracts]
    entry_points = [*functions, *filter(_hidden_by, contracts.values())]
    return Coverage(len(entry_points), [node for node in entry_points if _hidden_by(node)])


def _hidden_by(node: FunctionNode | ContractNode) -> list[str]:
    """In any build."""
    builds = [node, *node.under_features]
    return list(dict.fromkeys(name for each in builds for name in each.hidden_by or ()))


def unseen_finding_id(name: str) -> str:
    """The id of the note about a crate or macro."""
    return finding_id(UNSEEN_RULE, None, name)
