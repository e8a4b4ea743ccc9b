"""How many entry points the rules could judge, and what hid the rest."""

from dataclasses import dataclass

from .model import Graph, Node, finding_id

UNSEEN_RULE = "auth-unseen-code"


@dataclass(frozen=True)
class Coverage:
    entry_points: int
    hidden: list[Node]  # functions, and contracts whose exports cannot all be listed: each of those counts as one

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
    contracts = {
        n.id: n for n in graph.of_kind("contract") if not n.data.get("external") and not n.data.get("testOnly")
    }
    entry_points = [node for node in graph.of_kind("function") if node.data.get("contract") in contracts]
    entry_points += [node for node in contracts.values() if _hidden_by(node)]
    return Coverage(len(entry_points), [node for node in entry_points if _hidden_by(node)])


def _hidden_by(node: Node) -> list[str]:
    """In any build."""
    builds = [node.data, *node.data.get("underFeatures", ())]
    return list(dict.fromkeys(name for data in builds for name in data.get("hiddenBy") or ()))


def unseen_finding_id(name: str) -> str:
    """The id of the note about a crate or macro."""
    return finding_id(UNSEEN_RULE, None, name)
