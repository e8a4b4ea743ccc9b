"""What follows the scanner in a rescan: join what the source does not say, write the vault, and cache the result.

*Shared* facts are the same in every clone, and go into index.json and the notes. *Local* facts are added after the
vault is written, so that only readers see them. To change one of the scanner's nodes or edges, a step replaces it.

What only some rescans need (notes, features, runs, memories) is imported late, or it would slow every edit.
"""

import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ...base.collector import leave_to_the_exit
from ...scanner.chain.places import ENVIRONMENT
from ...scanner.model import Graph, Json, Problem
from ...scanner.model.invariants import Invariant
from ...scanner.packed import PackedGraph
from ...scanner.parallel import map_in_parallel, standing_by
from ...scanner.workspace.tree import MemoryTree, SourceTree
from ...scanner.workspace.untracked import untracked_files
from ...store import accepted, cached
from ...store.by_file import ByFile
from ...store.errors import Failure
from ...store.files import stamp
from ...store.history import log
from ...store.history.git import GitState
from ...store.lock import locked
from ...store.project import Project
from ...store.queries.briefing import about
from ...store.queries.status import totals
from ...store.snapshot import Snapshot
from ...store.vault import index, layout
from ...store.vault.config import DEFAULT_NETWORKS, Config
from ...store.vault.listing import list_notes
from ...store.version import INDEX
from .chain import offline
from .chain.inventory import Inventory
from .chain.online import read_chain
from .kept_graphs import forget_graphs, save_current
from .last_good import vault_knows_more, why_stale
from .local import Scans
from .stamps import CachedGraph, Progress, Watched, WrittenVault, code_stamp, digest, graph_key, watched_stamp
from .untracked_prose import without_untracked_prose

if TYPE_CHECKING:
    from ...scanner.workspace.disk import DiskTree
    from ...store.memory.store import Memories

_SHARED_MEMORIES = ("memories", "rules", "events")  # folders of the vault


class Report(NamedTuple):
    written: int
    totals: dict[str, int]
    problems: list[Json]
    messages: list[str]


@dataclass
class _Build:
    project: Project
    tree: SourceTree
    graph: Graph
    watched: Watched = field(default_factory=Watched)

    @cached_property
    def legacy(self) -> Json | None:
        """The TypeScript tool's index, until a scan replaces it."""
        return index.legacy(self.project)

    def watch(self, *names: Path | str) -> None:
        """Build again when one of these files, an entry of one of these folders, or a `$VARIABLE` changes."""
        for name in map(str, names):
            if name not in self.watched:
                self.watched[name] = watched_stamp(name)

    def inventory(self, graph: Graph | None = None) -> Inventory:
        return Inventory(self.project, graph or self.graph, self.tree.stamps, self.watch, self.legacy)


def build_and_write(
    project: Project,
    tree: "DiskTree",
    scans: Scans,
    online: bool,
    networks: list[str] | None,
    progress: Progress | None,
) -> Report:
    with standing_by(lambda: list_notes(project)) as start_listing:
        return _build_and_write(project, tree, scans, online, networks, progress, start_listing)


def _build_and_write(
    project: Project,
    tree: "DiskTree",
    scans: Scans,
    online: bool,
    networks: list[str] | None,
    progress: Progress | None,
    start_listing: Callable[[], Callable[[], dict[str, str]]],
) -> Report:
    from ...store.notes.writer import Options, write_vault

    layout.create(project)
    key, config = graph_key(project, tree), Config.load(project)
    _ = GitState(project).commits  # cached for `resume`, while the scanner runs
    scanned = scans.shared()
    build = _Build(project, tree, scanned.whole())
    graph, messages = build.graph, list[str]()
    if vault_knows_more(project, tree, graph):
        _join_for_reader(build, key, scanned, scans)
        message = "The vault knows code that is absent here, so it was left as it is, and no chain was read."
        return Report(0, totals(graph), [problem.to_json() for problem in graph.problems], [message])

    configured = networks or config.networks  # read offline too, so that a bad setting is reported
    if online:
        is_chosen = networks or sorted(configured) != sorted(DEFAULT_NETWORKS)  # else every network is read
        messages += _read_chain(build, configured if is_chosen else None)

    with locked(project):
        listing = start_listing()
        if not _index_is_as_written(project) and index.read(project) is None:
            messages.append(f"{INDEX} was damaged or held a merge conflict, and is written anew. No note is lost.")
        _add_shared(build, writing=True)
        _record(project, by_file := ByFile(PackedGraph.of(graph, scanned)))
        untracked = untracked_files(tree)
        # Only the notes show these, so a change to them must not make readers build the graph again.
        for_vault = _stamps(project, *_SHARED_MEMORIES)
        release = code_stamp("store") + code_stamp("scanner")  # whose model words the index's lines
        options = Options(progress or Options().progress, release, map_in_parallel, set(untracked), listing)
        if (tracked := without_untracked_prose(graph, tree, untracked)) is not graph:
            by_file = ByFile(PackedGraph.of(tracked, scanned))
        notes = write_vault(project, by_file, _memory_sections(build), options)
        for_vault |= _stamps(project, "index.json", "README.md")

    _follow_anchors(build)
    _add_local(build, scans)
    _cache(build, key, scanned)
    written = WrittenVault(
        key=key,
        watched=build.watched | for_vault,
        notes=notes.stamps,
        untracked=untracked,
        totals=totals(build.graph),
        problems=[problem.to_json() for problem in build.graph.problems],
        standing=notes.skipped,
    )
    cached.save(project, "written", written)
    return Report(notes.written, written["totals"], written["problems"], messages + notes.messages + notes.skipped)


def build_for_reader(project: Project, tree: SourceTree, key: str, scans: Scans) -> CachedGraph:
    scanned = scans.shared()
    return _join_for_reader(_Build(project, tree, scanned.whole()), key, scanned, scans)


def empty_index(project: Project) -> None:
    """Forget what was scanned, so that the next scan starts from nothing."""
    with locked(project):
        config, build = Config.load(project), _Build(project, MemoryTree({}), Graph())
        if build.legacy:
            build.inventory().stored.take_over()  # only that index holds its deployments
        index.write_empty(project, config.name, config.networks)
        forget_graphs(project)
        cached.remove(project, "written")


def _join_for_reader(build: _Build, key: str, scanned: PackedGraph, scans: Scans) -> CachedGraph:
    project = build.project
    if build.legacy:
        build.watch(project.vault / "index.json")
    _add_shared(build, writing=False)
    if not layout.is_only_looked_at(project):  # the history is kept in the project
        with suppress(Failure, OSError):  # a read-only project can still be read
            _record(project, ByFile(PackedGraph.of(build.graph, scanned)))
    _add_local(build, scans)
    return _cache(build, key, scanned)


def _record(project: Project, by_file: ByFile) -> None:
    if first_scan := log.record(project, by_file, code_stamp("scanner")):
        from .kept_sources import keep_look

        keep_look(project, first_scan)


def _read_chain(build: _Build, networks: list[str] | None) -> list[str]:
    without_problems = replace(build.graph, problems=[])  # those of this machine's builds stay out of the vault
    return list(read_chain(build.inventory(without_problems), networks))


def _add_shared(build: _Build, *, writing: bool) -> None:
    inventory = build.inventory()
    if writing:
        inventory.stored.take_over()
    offline.add_shared(inventory)
    _add_features(build)
    _mark_accepted(build)


def _add_local(build: _Build, scans: Scans) -> None:
    local, invariants = scans.local(build.graph), _verified_invariants(build)
    build.watched |= local.watched
    if local.graph:
        build.graph = local.graph
        _add_shared(build, writing=False)
    build.graph.problems += local.problems
    build.watch(*(f"${name}" for name in ENVIRONMENT))
    offline.add_local(build.inventory())
    _add_runs(build)
    build.graph.invariants = invariants
    if invariants:
        from ...scanner.rules.catalog import run

        build.graph.findings += [finding for each in invariants for finding in run(each, "invariant")]
    _mark_accepted(build)


def _verified_invariants(build: _Build) -> list[Invariant]:
    """Against the shared graph, so that every clone gives the same verdict."""
    folder = build.project.vault / "invariants"
    build.watch(folder)
    if not os.path.lexists(folder):
        return []
    from .invariants import verified

    return verified(Snapshot(build.project, build.graph), build.tree)


def _follow_anchors(build: _Build) -> None:
    if memories := _memories(build):
        from ...store.memory import anchors

        anchors.follow(memories)


def _add_features(build: _Build) -> None:
    folder = build.project.vault / "features"
    build.watch(folder)
    if os.path.lexists(folder):
        from ...store.lineage.features import read_features
        from ...store.lineage.nodes import feature_graph

        features, problems = read_features(build.project)
        build.graph.problems += problems
        build.graph.merge(feature_graph(Snapshot(build.project, build.graph), features))


def _add_runs(build: _Build) -> None:
    project = build.project
    folders = project.personal / "runs", project.vault / "runs"
    build.watch(*folders)
    if any(map(os.path.isdir, folders)):
        from ...store.lineage.nodes import MOST_RUNS, run_graph
        from ...store.lineage.runs import Runs

        runs = Runs(project)
        build.graph.merge(run_graph(Snapshot(project, build.graph), runs.all(MOST_RUNS)))
        unread = ((os.path.relpath(path, project.root).replace(os.sep, "/"), why) for path, why in runs.unread)
        build.graph.problems += [Problem("config", path, f"{path}: {why}.") for path, why in unread]


def _mark_accepted(build: _Build) -> None:
    build.watch(build.project.root / accepted.FOLDER)
    build.graph.findings = accepted.mark_accepted(build.project, build.graph.findings)


def _memory_sections(build: _Build) -> dict[str, str]:
    """By node id, Markdown that lists the shared memories anchored there."""
    if not (memories := _memories(build)):
        return {}
    from ...store.memory import anchors
    from ...store.notes.render import memories_section

    return {node_id: memories_section(listed) for node_id, listed in anchors.shared_by_node(memories).items()}


def _memories(build: _Build) -> "Memories | None":
    project = build.project
    folders = project.personal / "memories", *(project.vault / name for name in _SHARED_MEMORIES)
    if not any(folder.exists() for folder in folders):
        return None
    from ...store.memory.code import Code
    from ...store.memory.store import Memories
    from .anchoring import BehaviourJudge

    def judge(snapshot: Snapshot) -> BehaviourJudge:
        return BehaviourJudge(snapshot, lambda: snapshot)

    return Memories(project, Code(project.root, lambda: build.graph, lambda: build.tree.stamps, judge))


def _stamps(project: Project, *names: str) -> Watched:
    return {path: watched_stamp(path) for path in (str(project.vault / name) for name in names)}


def _index_is_as_written(project: Project) -> bool:
    path = str(project.vault / "index.json")
    done: WrittenVault | None = cached.load(project, "written")
    return done is not None and done["watched"].get(path) == stamp(path)


def _cache(build: _Build, key: str, scanned: PackedGraph) -> CachedGraph:
    stale = why_stale(build.graph)
    graph = CachedGraph(
        key=key,
        watched=build.watched,
        version=digest([key, *build.watched, *build.watched.values()]),
        stale=stale,
        about=about(Snapshot(build.project, build.graph, stale=stale)),
        parts=PackedGraph.of(build.graph, scanned).parts,
    )
    leave_to_the_exit(build, scanned)
    save_current(build.project, graph, scanned.parts)
    return graph
