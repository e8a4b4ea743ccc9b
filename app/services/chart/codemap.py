"""One look at a project's code. Calls are worked out for a family of languages only when it is asked about."""

from functools import cached_property
from typing import NamedTuple

from ....base.collector import collector_paused
from ....base.data import grouped
from ....scanner.analysis.callgraph import CallGraph, RustFunction, call_graph
from ....scanner.cache import Cache
from ....scanner.outline.index import outlines
from ....scanner.outline.languages import LANGUAGES
from ....scanner.outline.model import Symbol
from ....scanner.workspace.cargo import read_crates
from ....scanner.workspace.disk import DiskTree
from ....store.project import Project
from ...pipeline.stamps import code_stamp
from .calls import match_calls, place_functions, resolved_calls
from .definition import TOP_LEVEL, Calls, Definition


class Links(NamedTuple):
    callees: Calls
    callers: Calls


class CodeMap:
    def __init__(self, project: Project) -> None:
        self.project = project
        self.tree = DiskTree(project.root)
        self.cache = Cache(project.cache / "chart")
        self._version = code_stamp("scanner")
        self.outlines = outlines(self.tree, self.cache, self._version)
        self._families: dict[str, dict[str, list[Definition]]] = {}
        self._calls: dict[str, Links] = {}

    def files_under(self, place: str) -> list[str]:
        """The outlined files that are `place` or lie in it; "" is the whole project."""
        prefix = f"{place}/" if place else ""
        return [path for path in self.outlines if path == place or path.startswith(prefix)]

    def definitions(self, path: str) -> list[Definition]:
        family = LANGUAGES[self.outlines[path].language].family
        if family == "rust":
            _ = self.rust_functions  # adds the functions that macros write
        found = [each for each in self._family(family)[path] if each.symbol.name != TOP_LEVEL]
        return sorted(found, key=lambda each: each.symbol.line)

    def callees(self, definition: Definition) -> list[Definition]:
        return self.links(definition.language).callees.get(definition, [])

    def callers(self, definition: Definition) -> list[Definition]:
        return self.links(definition.language).callers.get(definition, [])

    def links(self, language: str) -> Links:
        """All the calls in its family."""
        family = LANGUAGES[language].family
        if family not in self._calls:
            with collector_paused():
                if family == "rust":
                    callees = resolved_calls(self._rust_calls, self.rust_functions)
                else:
                    callees = match_calls(self._family(family), self.outlines)
                callers = grouped((target, caller) for caller, targets in callees.items() for target in targets)
            self._calls[family] = Links(callees, callers)
        return self._calls[family]

    @cached_property
    def rust_functions(self) -> dict[RustFunction, Definition]:
        """Every Rust function that is compiled outside tests."""
        return place_functions(self._rust_calls, self._family("rust"))

    @cached_property
    def _rust_calls(self) -> CallGraph:
        with collector_paused():
            return call_graph(self.tree, read_crates(self.tree)[0], self.cache, self._version)

    def _family(self, family: str) -> dict[str, list[Definition]]:
        if family not in self._families:
            paths = [path for path, each in self.outlines.items() if LANGUAGES[each.language].family == family]
            self._families[family] = {path: self._declared(path) for path in paths}
        return self._families[family]

    def _declared(self, path: str) -> list[Definition]:
        outline = self.outlines[path]
        script = Symbol(TOP_LEVEL, "script", "", 1, outline.lines, TOP_LEVEL, False, False, outline.calls)
        return [Definition(path, outline.language, symbol) for symbol in (*outline.symbols, script)]
