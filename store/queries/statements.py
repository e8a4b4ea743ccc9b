"""Located statements, which every front door lays out in its own way."""

from collections.abc import Iterable
from dataclasses import dataclass

from ...scanner.model import Edge, Finding, Json, Node, without_none
from .findings import standing
from .links import Link, trail
from .wording import labelled, place


@dataclass(frozen=True, slots=True)
class Fact:
    text: str
    node_id: str | None = None  # where a link on it leads
    path: str | None = None
    line: int | None = None
    via: str | None = None  # the entry point's own line, when a helper acts

    @property
    def place(self) -> str:
        return place(self.path, self.line)

    def __str__(self) -> str:
        where = self.place + (f", from {self.via}" if self.via else "")
        return f"{self.text}  [{where}]" if where else self.text

    def to_json(self) -> Json:
        return without_none({"text": self.text, "id": self.node_id, "path": self.path, "line": self.line})


@dataclass(frozen=True, slots=True)
class Section:
    title: str
    facts: list[Fact]

    def to_json(self) -> Json:
        return {"title": self.title, "facts": [fact.to_json() for fact in self.facts]}


def at_node(text: str, node: Node) -> Fact:
    return Fact(labelled(text, node), node.id, node.path, node.line)


def at_link(text: str, link: Link[Edge]) -> Fact:
    """Placed at the line that acts."""
    text, steps = link.with_features(text), trail(link.edge)
    if not steps:
        return at_node(text, link.node)
    (first_path, first_line), (path, line) = steps[0], steps[-1]
    is_effect = link.edge.source.startswith("function:") and steps[0] != steps[-1]
    via = place(first_path.rpartition("/")[2], first_line) if is_effect else None
    return Fact(text, link.node.id, path, line, via)


def of_finding(finding: Finding) -> Fact:
    reason = f" Reason: {finding.accepted.reason}" if finding.accepted else ""
    text = f"{standing(finding)} {finding.id}: {finding.message}{reason}"
    return Fact(text, finding.node_id, finding.path, finding.line)


def section_lines(sections: Iterable[Section], most: int | None = None) -> list[str]:
    lines: list[str] = []
    for section in sections:
        shown = section.facts[:most]
        lines += [section.title, *(f"  {fact}" for fact in shown)]
        if len(shown) < len(section.facts):
            lines.append(f"  and {len(section.facts) - len(shown)} more")
    return lines
