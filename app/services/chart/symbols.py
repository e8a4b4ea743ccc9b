"""One symbol: its source, callers and callees to a depth, members and implementers."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import groupby
from typing import Literal

from ....scanner.model import Json
from ....scanner.outline.model import CALLABLE
from ....store.errors import Misuse
from . import hierarchy
from .codemap import CodeMap
from .definition import Definition, how_matched, signature_rows
from .sources import numbered, read_lines

Direction = Literal["both", "callers", "callees"]
MAX_DEPTH = 6
SOURCE_CHARS = 6_000


@dataclass(frozen=True, slots=True)
class Step:
    definition: Definition
    depth: int
    via: Definition


@dataclass(slots=True)
class SymbolReport:
    definition: Definition
    lines: list[str]  # of its file; none when the source was not asked for
    walks: dict[str, list[Step]]
    members: list[Definition]
    implementers: list[Definition]
    implements: list[str]

    def text(self) -> str:
        symbol = self.definition.symbol
        parts = [f"# {self.definition.label} ({symbol.kind}, {self.definition.place})"]
        source = numbered(self.lines, symbol.line, symbol.end_line, SOURCE_CHARS)
        if source and symbol.line + len(source) <= symbol.end_line:
            source.append(f"[It goes on to line {symbol.end_line}.]")
        parts.append("\n".join(source) or symbol.signature)
        for title, steps in self.walks.items():
            rows = [f"## {title.capitalize()}: {len(steps) or 'none found'}"]
            for depth, level in groupby(steps, key=lambda step: step.depth):
                via = {step.definition: f" (via {step.via.label})" if depth > 1 else "" for step in level}
                rows += ([f"{depth} calls away:"] if depth > 1 else []) + _by_file(list(via), via.__getitem__)
            parts.append("\n".join(rows))
        if self.walks:
            parts.append(f"Calls are {how_matched(self.definition)}.")
        if self.implements:
            parts.append(f"## Implements (matched by name)\n{', '.join(self.implements)}")
        for title, listed in (("Members", self.members), ("Implementers", self.implementers)):
            parts += ["\n".join([f"## {title} (matched by name): {len(listed)}", *_by_file(listed)])] if listed else []
        return "\n\n".join(parts)

    def to_json(self) -> Json:
        symbol = self.definition.symbol
        source = {"source": "\n".join(self.lines[symbol.line - 1 : symbol.end_line])} if self.lines else {}
        walks = {
            title: [{**step.definition.to_json(), "depth": step.depth, "via": step.via.place} for step in steps]
            for title, steps in self.walks.items()
        }
        return {
            **self.definition.to_json(),
            **source,
            "matchedBy": self.definition.matched_by,
            **walks,
            "members": [each.to_json() for each in self.members],
            "implementers": [each.to_json() for each in self.implementers],
            "implements": self.implements,
        }


def report(
    code: CodeMap, definition: Definition, depth: int = 1, direction: Direction = "both", source: bool = True
) -> SymbolReport:
    if not 1 <= depth <= MAX_DEPTH:
        raise Misuse(f"A depth of {depth} is out of range. Give one from 1 to {MAX_DEPTH}.")
    symbol = definition.symbol
    ways = {"callers": code.callers, "callees": code.callees}
    walks = {name: _walk(definition, way, depth) for name, way in ways.items() if direction in ("both", name)}
    lines = read_lines(code.project, code.tree, definition.path) if source else []
    if symbol.kind in CALLABLE:
        return SymbolReport(definition, lines, walks, [], hierarchy.overrides(code, definition), [])
    walks = {name: steps for name, steps in walks.items() if steps}
    relatives = (
        hierarchy.members(code, definition),
        hierarchy.implementers(code, definition),
        hierarchy.bases(code, definition),
    )
    return SymbolReport(definition, lines, walks, *relatives)


def choices(query: str, definitions: list[Definition]) -> str:
    rows = [f"{each.place} {each.label}: {each.symbol.signature}" for each in definitions]
    return "\n".join([f"{len(rows)} symbols are called {query}. Ask again with one's path:line.", *rows])


def _walk(start: Definition, neighbours: Callable[[Definition], list[Definition]], depth: int) -> list[Step]:
    """Breadth first, so each function is listed once, at its least depth."""
    steps: dict[Definition, Step] = {}
    frontier = [start]
    for level in range(1, depth + 1):
        reached = {each: via for via in reversed(frontier) for each in neighbours(via) if each not in steps}
        frontier = sorted(reached, key=lambda each: (each.path, each.symbol.line, each.symbol.name))
        steps |= {each: Step(each, level, reached[each]) for each in frontier}
    return list(steps.values())


def _by_file(definitions: list[Definition], remark: Callable[[Definition], str] | None = None) -> list[str]:
    files = groupby(definitions, key=lambda each: each.path)
    return [row for path, inside in files for row in (path, *(f"  {row}" for row in signature_rows(inside, remark)))]
