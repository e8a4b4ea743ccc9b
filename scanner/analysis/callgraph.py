"""Who calls and uses what in all the Rust code of a project, reached from a contract or not."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import cache as once
from typing import TYPE_CHECKING, NamedTuple

from ..cache import Cache
from ..model.symbols import Symbol, SymbolIndex, Use
from ..parallel import map_in_parallel
from ..workspace.cargo import Crate, Dependency
from ..workspace.features import DEFAULT
from ..workspace.tree import SourceTree

if TYPE_CHECKING:
    from ..flow.steps import Summary
    from ..rust.items import Function
    from ..rust.types import Generics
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
    symbols: list[Symbol] | None  # None where only the calls were asked for
    uses: set[Use]


def call_graph(tree: SourceTree, crates: dict[str, Crate], cache: Cache, version: str = "") -> CallGraph:
    graph: CallGraph = {}
    for part in _parts(tree, crates, cache, version, with_symbols=False):
        for caller, callees in part.calls.items():
            graph.setdefault(caller, set()).update(callees)
    return graph


def symbol_index(tree: SourceTree, crates: dict[str, Crate], cache: Cache, version: str, key: str) -> SymbolIndex:
    """`key` becomes the index's own version."""
    parts = _parts(tree, crates, cache, version, with_symbols=True)
    found = {symbol.id: symbol for part in parts for symbol in part.symbols or ()}
    seen, ids = Counter[str](), dict[str, str]()
    for symbol in sorted(found.values(), key=lambda each: (each.path, each.line, each.id)):
        name = symbol.id.partition(" ")[0]
        seen[name] += 1
        ids[symbol.id] = name + (f"#{seen[name]}" if seen[name] > 1 else "")
    known = {use for part in parts for use in part.uses if use.user in ids and use.target in ids}
    # The text shows a mention where the interpreter shows a call.
    uses = (use for use in known if use.is_call or use._replace(is_call=True) not in known)
    numbered = sorted(Use(ids[use.user], ids[use.target], use.line, use.is_call) for use in uses)
    return SymbolIndex(key, [found[old]._replace(id=new) for old, new in ids.items()], numbered)


def _parts(
    tree: SourceTree, crates: dict[str, Crate], cache: Cache, version: str, *, with_symbols: bool
) -> list[_Part]:
    """Only the crates that an edit touches are followed again. `version` tells one release's cache from another's."""
    targets = {each.folder: each for crate in crates.values() for each in _targets(crate, tree)}
    setup = repr((version, list(crates.values())))
    kept: dict[str, _Part] = cache.get("calls") or {}
    parts = {
        folder: part
        for folder, part in kept.items()
        if folder in targets and part.setup == setup and not (with_symbols and part.symbols is None)
        if all(tree.stamps.get(path) == stamp for path, stamp in part.files.items())
    }

    @once
    def analyser() -> "Analyser":
        from ..rust.sources import Sources
        from .analyser import Analyser

        return Analyser(Sources(tree, Cache()), crates)

    def follow(folder: str) -> _Part:
        return _follow(analyser(), tree, crates, targets[folder], setup, with_symbols)

    if outdated := [folder for folder in targets if folder not in parts]:
        parts.update(map_in_parallel(follow, outdated))
        cache.put("calls", parts)
    return list(parts.values())


def _targets(crate: Crate, tree: SourceTree) -> Iterator[Crate]:
    """Its library, and each program that Cargo finds beside it as a crate that depends on that library."""
    library = Dependency(crate.name.replace("-", "_"), crate.name, None, crate.folder, (), True, False)
    dependencies = [*crate.dependencies, library] if crate.root_file else crate.dependencies
    program = re.compile(re.escape(f"{crate.folder}/".lstrip("/")) + r"src/(main|bin/[^/]+(/main)?)\.rs")
    if crate.root_file:
        yield crate
    for path in filter(program.fullmatch, tree.stamps):
        yield replace(crate, folder=path, root_file=path, dependencies=dependencies)


def _follow(
    analyser: "Analyser", tree: SourceTree, crates: dict[str, Crate], crate: Crate, setup: str, with_symbols: bool
) -> _Part:
    """What Cargo features add is followed too, in the first build that has it."""
    from ..flow.interpreter.shallow import ShallowMachine
    from ..flow.steps import summaries_under
    from ..rust.builds import find_builds
    from ..soroban.sdk.host import SorobanHost
    from .symbols import SymbolReader, key_of, keys_in

    reader, files, calls = SymbolReader(tree), dict[str, str | None](), CallGraph()
    seen: set[str] = set()
    for build in find_builds(crate, crates, analyser.program).compiled if crate.folder in crates else [DEFAULT]:
        machine = ShallowMachine(loaded := analyser.program.load(crate, build), SorobanHost())
        new = [each for each in loaded.functions() if key_of(each) not in seen or "cfg" in each.source]
        summaries = summaries_under(*(machine.run_entry(each, _own_type(each))[0] for each in new))
        seen |= keys_in(loaded)
        if with_symbols:
            reader.add_calls(summaries)
            reader.add_items(loaded, machine)
        calls = _calls(summaries) | calls
        files |= {path: mark for each in loaded.closure() if not each.is_library for path, mark in each.files.items()}
    return _Part(setup, files, calls, list(reader.symbols.values()) if with_symbols else None, reader.uses)


def _own_type(function: "Function") -> "Generics":
    from ..rust.items import Impl
    from ..rust.types import resolve_type

    owner = function.owner
    subject = resolve_type(owner.type, owner.module, owner.generics) if isinstance(owner, Impl) else None
    return {"Self": subject and subject._replace(generic=False)}


def _calls(summaries: "list[Summary]") -> CallGraph:
    """A closure's calls belong to the function that wrote it, whichever function runs it."""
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
