"""What follows the scanner in a rescan: run the layers, write the vault, and cache what came of it."""

from contextlib import suppress
from typing import Any

from ...scanner.model import Graph
from ...scanner.packed import PackedGraph
from ...scanner.parallel import map_in_parallel
from ...scanner.workspace.tree import MemoryTree, SourceTree
from ...scanner.workspace.untracked import untracked_files
from ...store import cached
from ...store.errors import Failure
from ...store.files import stamp
from ...store.history import log
from ...store.lock import locked
from ...store.project import Project
from ...store.queries.status import totals
from ...store.vault import index, layout
from ...store.vault.config import Config
from ...store.version import INDEX
from .last_good import vault_knows_more, why_stale
from .layers import Scan, layers, run_layers
from .scanning import Progress, Scanned
from .stamps import code_stamp, digest
from .untracked_prose import without_untracked_prose

Stored = dict[str, Any]


def build_for_reader(project: Project, tree: SourceTree, key: str, scanned: Scanned) -> Stored:
    return _for_reader(*_when_scanned(project, tree, scanned), key)


def _for_reader(scan: Scan, packed: PackedGraph, key: str) -> Stored:
    project = scan.project
    if scan.legacy:
        scan.watch(project.vault / "index.json")
    run_layers("shared", scan)
    if project.git_common_dir or layout.exists(project):  # or the history would have to make a vault
        with suppress(Failure, OSError):  # a read-only project can still be read
            log.record(project, scan.graph)
    run_layers("local", scan)
    return _store(scan, key, packed)


def build_and_write(
    project: Project,
    tree: SourceTree,
    key: str,
    scanned: Scanned,
    *,
    online: bool,
    networks: list[str] | None,
    progress: Progress | None,
) -> Stored:
    from ...store.notes.writer import Options, write_vault

    scan, packed = _when_scanned(project, tree, scanned)
    if vault_knows_more(project, tree, scan.graph):
        _for_reader(scan, packed, key)
        told = "The vault knows code that is absent here, so it was left as it is, and no chain was read."
        problems = [problem.to_json() for problem in scan.graph.problems]
        return {"written": 0, "totals": totals(scan.graph), "problems": problems, "messages": [told]}
    scan.writing, scan.networks, scan.networks_named = True, networks or scan.config.networks, bool(networks)
    scan.progress = progress or scan.progress
    if online:
        run_layers("online", scan)
    with locked(project):
        if not _index_is_as_written(project) and index.read(project) is None:
            scan.tell(f"{INDEX} was damaged or held a merge conflict, and is written anew. No note is lost.")
        run_layers("shared", scan)
        log.record(project, scan.graph)
        # What only the notes show must not make readers build the graph again.
        for_graph, scan.watched = scan.watched, {}
        untracked = untracked_files(project.root, tree.stamps)
        shareable = without_untracked_prose(scan.graph, tree, untracked)
        options = Options(scan.progress, code_stamp("store"), map_in_parallel, set(untracked))
        notes = write_vault(project, shareable, run_layers("note_sections", scan), options)
        scan.watch(project.vault / "index.json", project.vault / "README.md")
        for_vault, scan.watched = scan.watched, for_graph
    run_layers("local", scan)
    _store(scan, key, packed)
    done: Stored = {
        "key": key,
        "watched": scan.watched | for_vault,
        "notes": notes.stamps,
        "untracked": untracked,
        "totals": totals(scan.graph),
        "problems": [problem.to_json() for problem in scan.graph.problems],
        "standing": notes.skipped,
    }
    cached.save(project, "written", done)
    return {**done, "written": notes.written, "messages": scan.messages + notes.messages + notes.skipped}


def empty_index(project: Project) -> None:
    """Forget what was scanned, so that the next scan starts from nothing."""
    with locked(project):
        scan = Scan(project, Config.load(project), MemoryTree({}), Graph(), writing=True)
        if scan.legacy:
            run_layers("shared", scan)  # they take over what only that index holds
        index.write(project, Graph(), scan.config)
        for name in ("scanned", "current", "written"):
            cached.save(project, name, None)


def _when_scanned(project: Project, tree: SourceTree, scanned: Scanned) -> tuple[Scan, PackedGraph]:
    layers()  # imported while the scanner runs
    config, packed = Config.load(project), scanned()
    return Scan(project, config, tree, packed.whole()), packed


def _index_is_as_written(project: Project) -> bool:
    path = str(project.vault / "index.json")
    done = cached.load(project, "written")
    return bool(done) and done["watched"].get(path) == stamp(path)


def _store(scan: Scan, key: str, packed: PackedGraph) -> Stored:
    version = digest([key, *scan.watched, *scan.watched.values()])
    stored = {"key": key, "watched": scan.watched, "version": version, "stale": why_stale(scan.graph)}
    stored = {**stored, "parts": packed.repack(scan.graph)}
    cached.save(scan.project, "current", stored)
    return stored
