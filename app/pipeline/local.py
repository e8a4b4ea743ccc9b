"""A second scan, with what only this machine can see: expanded macros, and dependencies that Cargo has downloaded.

Readers get its graph. The vault is written from the first scan, so that it is the same in every clone.
"""

from collections.abc import Callable, Collection, Generator, Iterable
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache as once
from typing import NamedTuple

from ...scanner.cache import Borrowed, Cache
from ...scanner.model import FunctionNode, Graph, Problem
from ...scanner.packed import PackedGraph, Parts, pack
from ...scanner.parallel import in_background
from ...scanner.rust.additions import NO_ADDITIONS, Additions
from ...scanner.workspace.cargo import Crate, read_crates
from ...scanner.workspace.disk import DiskTree
from ...scanner.workspace.tree import SourceTree
from ...store import cached
from ...store.project import Project
from ...store.vault.config import Config
from .expanding import leave_of, macro_store, permission_file
from .scanning import scanner_cache, scanner_folder, scanning, sources_key
from .stamps import Progress, Watched, digest, watched_stamp


@dataclass
class Local:
    additions: Additions = NO_ADDITIONS
    problems: list[Problem] = field(default_factory=list[Problem])  # macro crates that are not built
    watched: Watched = field(default_factory=Watched)
    missing: set[str] = field(default_factory=set[str])  # dependencies that are not downloaded
    graph: Graph | None = None

    @property
    def stamp(self) -> str:
        return self.additions.stamp

    def cache(self, project: Project) -> Cache:
        return Cache(scanner_folder(project) / f"local-{self.stamp}") if self.stamp else scanner_cache(project)


class Scans(NamedTuple):
    """Each waits for its scan, and is called once."""

    shared: Callable[[], PackedGraph]
    local: Callable[[Graph], Local]  # takes the shared graph


@contextmanager
def both_scans(project: Project, tree: DiskTree, progress: Progress | None) -> Generator[Scans]:
    with scanning(project, tree, progress) as shared, _scanning_locally(project, tree, progress) as local:
        yield Scans(shared, local)


@contextmanager
def _scanning_locally(
    project: Project, tree: DiskTree, progress: Progress | None
) -> Generator[Callable[[Graph], Local]]:
    """With macros it runs beside the first scan. Dependencies are looked for only if that one misses them."""
    crates = once(lambda: read_crates(tree, scanner_cache(project))[0])
    permission = {str(path): watched_stamp(str(path)) for path in [permission_file(project)]}
    local = _with_macros(project, tree, crates(), progress) if macro_store(project).exists() else Local()

    def finish(shared: Graph, parts: Parts | None) -> Local:
        if parts:
            local.graph = with_shared_hashes(PackedGraph(parts).whole(), shared)
        if not (local.graph and local.additions.macro_crates and is_expanded(local.problems + local.graph.problems)):
            local.watched |= permission
        cached.save(project, "local", local.stamp and digest([local.stamp, *local.watched.values()]))
        return local

    def after(shared: Graph) -> Local:
        if hiding := shared.hiding_crates():
            _add_libraries(local, project, tree, crates())
        libraries = (local.additions.crates[folder] for folder in local.additions.libraries)
        if hiding.isdisjoint(each.name.replace("-", "_") for each in libraries):
            local.additions = NO_ADDITIONS
        return finish(shared, _scan(project, tree, local) if local.stamp else None)

    if local.stamp:
        _add_libraries(local, project, tree, crates())
        with in_background(lambda: _scan(project, tree, local)) as wait:
            yield lambda shared: finish(shared, wait())
    else:
        yield after


def local_stamp(project: Project) -> str:
    """Changes with what the current graph saw beside the project's files. Empty if that was nothing."""
    return cached.load(project, "local") or ""


def sight_stamp(project: Project) -> str:
    """For a result that rests on other versions too: the next `--expand` may show what their macros hid."""
    stamp = local_stamp(project)
    return stamp and f"{stamp} {watched_stamp(str(permission_file(project)))}"


def local_for(project: Project, tree: SourceTree) -> Local:
    """For any version of the project, the kinds of additions that the current graph has."""
    if not local_stamp(project):
        return Local()
    crates = read_crates(tree, Borrowed(scanner_cache(project)))[0]
    local = _with_macros(project, tree, crates, None)
    _add_libraries(local, project, tree, crates)
    return local


def ways_to_see(project: Project, hiding: Collection[str]) -> list[str]:
    """What a person can do, where these crates hide code."""
    tree, ways = DiskTree(project.root), list[str]()
    crates, local = read_crates(tree, scanner_cache(project))[0], Local()
    if any(crate.is_proc_macro and crate.name.replace("-", "_") in hiding for crate in crates.values()):
        ways.append("To judge what the project's macros write, let them run: `stellar-memory check --expand`.")
    _add_libraries(local, project, tree, crates)
    if any(name.replace("-", "_") in hiding for name in local.missing):
        ways.append("To have dependencies read, download them first: `cargo fetch`.")
    return ways


def are_alike(one: Local, other: Local) -> bool:
    """Whether two versions may be compared: what one of them shows, the other must not hide."""
    return not one.problems and not other.problems and one.missing == other.missing


def is_expanded(problems: Iterable[Problem]) -> bool:
    return not any(each.kind == "macro" for each in problems)


def _with_macros(project: Project, tree: SourceTree, crates: dict[str, Crate], progress: Progress | None) -> Local:
    store, local = macro_store(project), Local()
    if any(crate.is_proc_macro for crate in crates.values()) and store.exists():
        from ...scanner.local.macro_crates import macro_crates

        built, local.problems = macro_crates(tree, crates, project.root, store, leave_of(project), progress)
        local.additions = Additions(built, stamp=digest(each.folder.name for each in built.values()) if built else "")
        locks = (project.root / each.workspace / "Cargo.lock" for each in crates.values() if each.is_proc_macro)
        local.watched = {name: watched_stamp(name) for name in map(str, (store / "built", *locks))}
    return local


def _add_libraries(local: Local, project: Project, tree: SourceTree, crates: dict[str, Crate]) -> None:
    from ...scanner.local.libraries import Libraries

    found = Libraries(tree, crates, project.root)
    local.watched |= {name: watched_stamp(name) for name in ("$CARGO_HOME", *map(str, found.watched))}
    local.missing = found.missing
    if found.trees:
        files = (
            f"{path} {stamp}" for each in dict.fromkeys(found.trees.values()) for path, stamp in each.stamps.items()
        )
        links = (f"{folder} {[each.folder for each in crate.dependencies]}" for folder, crate in found.crates.items())
        stamp = digest([local.stamp, *links, *files])
        local.additions = Additions(local.additions.macro_crates, found.trees, found.crates, stamp)


def _scan(project: Project, tree: DiskTree, local: Local) -> Parts:
    import shutil

    from ...scanner.scan import scan
    from .last_good import account_for_absent, is_broken, keep_last_good

    name = Config.load(project).name
    key, (last_key, last) = (sources_key(tree), name, local.stamp), cached.load(project, "scanned-local") or ((), None)
    if last and key == last_key and is_expanded(PackedGraph(last).problems):
        return last
    for old in scanner_folder(project).glob("local-*"):
        if not old.name.endswith(local.stamp):
            shutil.rmtree(old, ignore_errors=True)
    graph = scan(tree, name, local.cache(project), None, local.additions)
    if last and is_broken(graph):
        keep_last_good(graph, PackedGraph(last).whole())
    account_for_absent(project, tree, graph)
    cached.save(project, "scanned-local", (key, parts := pack(graph)))
    return parts


def with_shared_hashes(graph: Graph, shared: Graph) -> Graph:
    """Shared memories keep these, and must not look changed on a machine that sees more."""
    for node in graph.of_kind(FunctionNode):
        if same := shared.get(node.id, FunctionNode):
            node.body_hash, node.reach_hash = same.body_hash, same.reach_hash
    hashes = {each.name: each.body_hash for each in shared.routines}
    for routine in graph.routines:
        routine.body_hash = hashes.get(routine.name, routine.body_hash)
    graph.behind = dict.fromkeys(graph.nodes.keys() - shared.nodes.keys(), sorted(shared.hiding_crates()))
    graph.problems += [each for each in shared.problems if each.is_unparsed and each not in graph.problems]
    return graph
