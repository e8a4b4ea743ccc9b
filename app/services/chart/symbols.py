"""Finds a symbol by name, and describes it: its source, callers and callees to a depth, members and implementers."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import groupby, permutations
from typing import Literal

from ....scanner.model import Json
from ....scanner.outline.languages import LANGUAGES
from ....scanner.outline.model import CALLABLE
from ....store.errors import Misuse, NotFound
from . import hierarchy
from .codemap import CodeMap
from .definition import Definition, how_matched, signature_rows
from .sources import did_you_mean, numbered, read_lines

Direction = Literal["both", "callers", "callees"]
MAX_DEPTH = 6
SOURCE_CHARS = 6_000
_NODE_ID = re.compile(r"^(function|contract|type|error|event|helper|constant|struct|enum|trait|alias|macro):(?!:)")
_IN_FILE = re.compile(r"^(.*[^:]):([^:].*)$")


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
                if depth > 1:
                    rows.append(f"{depth} calls away:")
                rows += _by_file(list(via), via.__getitem__)
            parts.append("\n".join(rows))
        if self.walks:
            parts.append(f"Calls are {how_matched(self.definition)}.")
        if self.implements:
            parts.append(f"## Implements (matched by name)\n{', '.join(self.implements)}")
        for title, listed in (("Members", self.members), ("Implementers", self.implementers)):
            if listed:
                parts.append("\n".join([f"## {title} (matched by name): {len(listed)}", *_by_file(listed)]))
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


@dataclass(slots=True)
class Candidates:
    """The answer to a name that several symbols have."""

    query: str
    definitions: list[Definition]

    def text(self) -> str:
        rows = [f"{each.place} {each.label}: {each.symbol.signature}" for each in self.definitions]
        return "\n".join([f"{len(rows)} symbols are called {self.query}. Ask again with one's path:line.", *rows])

    def to_json(self) -> Json:
        return {"candidates": [each.to_json() for each in self.definitions]}


def describe_symbol(
    code: CodeMap, query: str, depth: int, direction: Direction, source: bool
) -> SymbolReport | Candidates:
    definition, *others = find_definitions(code, query)
    if others:
        return Candidates(query, [definition, *others])
    if not 1 <= depth <= MAX_DEPTH:
        raise Misuse(f"A depth of {depth} is out of range. Give one from 1 to {MAX_DEPTH}.")
    symbol = definition.symbol
    ways = {"callers": code.callers, "callees": code.callees}
    walks = {name: _walk(definition, way, depth) for name, way in ways.items() if direction in ("both", name)}
    lines = read_lines(code.project, code.tree, definition.path) if source else []
    if symbol.kind in CALLABLE:
        return SymbolReport(definition, lines, walks, [], hierarchy.overrides(code, definition), [])
    walks = {name: steps for name, steps in walks.items() if steps}
    members, implementers = hierarchy.members(code, definition), hierarchy.implementers(code, definition)
    return SymbolReport(definition, lines, walks, members, implementers, hierarchy.bases(code, definition))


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


def find_definitions(code: CodeMap, query: str) -> list[Definition]:
    """Takes `name`, `Type.name`, `crate::module::name`, `path:name`, `path:line` or a node's id."""
    name, place = _NODE_ID.sub("", query.strip()), ""
    if in_file := _IN_FILE.match(name):
        place, name = in_file[1].removeprefix("./").rstrip("/"), in_file[2]
    paths = [path for path in code.files_under(place) if not LANGUAGES[code.outlines[path].language].is_data]
    if place in paths and name.isdecimal():
        around = [each for each in code.definitions(place) if each.symbol.line <= int(name[:9]) <= each.symbol.end_line]
        found = [each for each in around if each.symbol.line == int(name[:9])][:1] or around[-1:]
    else:
        found = _named(code, paths, name)
    if not found:
        known = (each.name for path in paths for each in code.outlines[path].symbols)
        guess = did_you_mean(re.split(r"::|\.", name)[-1], known)
        raise NotFound(f"No symbol is called {query[:200]}.{guess} The chart lists the symbols.")
    return found


def _named(code: CodeMap, paths: list[str], name: str) -> list[Definition]:
    *qualifiers, last = re.split(r"::|\.", name.removesuffix("()").replace("-", "_"))
    declaring = [path for path in paths if any(each.name == last for each in code.outlines[path].symbols)]
    searched = declaring + [path for path in paths if path.endswith(".rs") and path not in declaring]
    named = [each for path in searched for each in code.definitions(path) if each.symbol.name == last]
    if qualifiers:
        in_rust = code.rust_functions.items() if any(each.language == "Rust" for each in named) else ()
        exact = [each for full, each in in_rust if f"::{full.name}".endswith("::".join(["", *qualifiers, last]))]
        named = [each for each in named if each in exact] or [each for each in named if _fits(each, qualifiers)]
    if len(named) == 2:  # a trait's method and its only implementation mean the implementation
        for declared, implemented in permutations(named):
            if _is_declaration(code, declared) and hierarchy.overrides(code, declared) == [implemented]:
                return [implemented]
    # `mod storage;` and a test's helper are seldom what was meant.
    return [each for each in named if not each.symbol.test and each.symbol.kind != "module"] or named


def _is_declaration(code: CodeMap, method: Definition) -> bool:
    """A Rust trait's method with no body."""
    return method.language == "Rust" and method not in code.rust_functions.values()


def _fits(definition: Definition, qualifiers: list[str]) -> bool:
    words = re.split(r"[/.]", f"{definition.path}.{definition.symbol.owner}".replace("-", "_"))
    return all(word in words or word == "crate" for word in qualifiers)
