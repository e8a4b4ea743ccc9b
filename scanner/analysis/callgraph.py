"""Who calls whom among all the Rust functions of a project, reached from a contract or not."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache as once
from typing import TYPE_CHECKING, NamedTuple

from ..cache import Cache
from ..parallel import map_in_parallel
from ..workspace.cargo import Crate, Dependency
from ..workspace.tree import SourceTree

if TYPE_CHECKING:
    from ..flow.steps import Summary
    from ..rust.items import Function
    from .analyser import Analyser


class RustFunction(NamedTuple):
    name: str  # crate::module::Type::function; a trait's method may share it with an inherent one
    path: str
    line: int
    end_line: int


CallGraph = dict[RustFunction, set[RustFunction]]


class _Part(NamedTuple):
    """What one crate's functions do, and what that was worked out from."""

    setup: str
    files: dict[str, str | None]
    calls: CallGraph


def call_graph(tree: SourceTree, crates: dict[str, Crate], cache: Cache, version: str = "") -> CallGraph:
    """Only the crates that an edit touches are followed again. `version` tells one release's cache from another's."""
    targets = {each.folder: each for crate in crates.values() for each in _targets(crate, tree)}
    setup = repr((version, list(crates.values())))
    kept: dict[str, _Part] = cache.get("calls") or {}
    parts = {
        folder: part
        for folder, part in kept.items()
        if folder in targets and part.setup == setup
        if all(tree.stamps.get(path) == stamp for path, stamp in part.files.items())
    }

    @once
    def analyser() -> "Analyser":
        from ..rust.sources import Sources
        from .analyser import Analyser

        return Analyser(Sources(tree, Cache()), crates)

    if outdated := [folder for folder in targets if folder not in parts]:
        parts.update(map_in_parallel(lambda folder: _follow(analyser(), targets[folder], setup), outdated))
        cache.put("calls", parts)
    graph: CallGraph = {}
    for part in parts.values():
        for caller, callees in part.calls.items():
            graph.setdefault(caller, set()).update(callees)
    return graph


def _targets(crate: Crate, tree: SourceTree) -> Iterator[Crate]:
    """Its library, and each program that Cargo finds beside it as a crate that depends on that library."""
    library = Dependency(crate.name.replace("-", "_"), crate.name, None, crate.folder, (), True, False)
    dependencies = [*crate.dependencies, library] if crate.root_file else crate.dependencies
    program = re.compile(re.escape(f"{crate.folder}/".lstrip("/")) + r"src/(main|bin/[^/]+(/main)?)\.rs")
    if crate.root_file:
        yield crate
    for path in filter(program.fullmatch, tree.stamps):
        yield replace(crate, folder=path, root_file=path, dependencies=dependencies)


def _follow(analyser: "Analyser", crate: Crate, setup: str) -> _Part:
    from ..rust.items import Impl
    from ..rust.types import resolve_type

    loaded, machine = analyser.program.load(crate), analyser.machine(crate)
    entries: list[Summary] = []
    for function in loaded.functions():
        owner = function.owner
        subject = resolve_type(owner.type, owner.module, owner.generics) if isinstance(owner, Impl) else None
        entries.append(machine.run_entry(function, {"Self": subject and subject._replace(generic=False)})[0])
    files = {path: stamp for each in loaded.closure() if not each.is_library for path, stamp in each.files.items()}
    return _Part(setup, files, _calls(entries))


def _calls(entries: "list[Summary]") -> CallGraph:
    """A closure's calls belong to the function that wrote it, whichever function runs it."""
    from ..flow.steps import summaries_under

    summaries = summaries_under(*entries)
    authors = {each.body: _named(each.function) for each in summaries if each.function and _is_ours(each.function)}
    calls: CallGraph = {author: set() for author in authors.values()}
    for summary in summaries:
        if author := authors.get(summary.body):
            called = (each for each in summary.ran if each.function)
            calls[author].update(authors[each.body] for each in called if each.body in authors)
    return calls


def _is_ours(function: "Function") -> bool:
    return not function.module.crate.is_library


def _named(function: "Function") -> RustFunction:
    return RustFunction(function.qualified, function.origin.path, function.origin.line, function.end_line)
