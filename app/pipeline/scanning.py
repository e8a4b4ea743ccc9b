"""Starts the scanner, so that this process can import what is needed afterwards while another core analyses."""

from collections.abc import Callable, Generator
from contextlib import contextmanager
from pathlib import Path

from msgspec import DecodeError

from ...base.collector import collector_paused
from ...scanner.cache import Cache
from ...scanner.model import Graph, Problem
from ...scanner.packed import PackedGraph
from ...scanner.workspace.disk import DiskTree
from ...scanner.workspace.tree import SourceTree
from ...store import cached
from ...store.project import Project
from ...store.vault.config import Config
from .kept_graphs import load_scanned, save_scanned
from .stamps import Progress, code_stamp, digest


@contextmanager
def scanning(project: Project, tree: DiskTree, progress: Progress | None) -> Generator[Callable[[], PackedGraph]]:
    """Gives a function that waits for the graph, as it leaves the scanner."""
    key = sources_key(tree)
    with collector_paused():
        if cached.load(project, "scanned-key") == key and (parts := load_scanned(project, (key, _name(project)))):
            yield lambda: PackedGraph(parts)
        else:
            from ...scanner import scan

            with scan.scanning(tree, scanner_cache(project), progress) as finish:
                yield lambda: _finished(project, tree, key, finish)


def warm_up(project: Project, progress: Progress) -> None:
    """Fills the scanner's cache and tells no result, so it may run while a save is half done."""
    tree = DiskTree(project.root)
    if all(tree.size(path) for path in tree.stamps if path.endswith(".rs")):  # an editor empties a file first
        with scanning(project, tree, progress) as wait_for_scanner:
            wait_for_scanner()


def sources_key(tree: SourceTree) -> str:
    """It differs whenever the scanner could find something else."""
    return digest([code_stamp("scanner"), *tree.stamps, *tree.stamps.values(), repr(tree.gaps)])


def _finished(project: Project, tree: DiskTree, key: str, finish: Callable[[str], Graph]) -> PackedGraph:
    from .last_good import account_for_absent, is_broken, keep_last_good, last_written

    graph = finish(name := _name(project))
    graph.problems += [_unreadable(path) for path in tree.unreadable() if path.endswith((".rs", "Cargo.toml"))]
    if is_broken(graph):
        keep_last_good(graph, _last_graph(project) or last_written(project, tree.stamps.__contains__))
    account_for_absent(project, tree, graph)
    packed = PackedGraph.of(graph)
    save_scanned(project, (key, name), packed.parts)
    cached.save(project, "scanned-key", key)
    return packed


def _last_graph(project: Project) -> Graph | None:
    """None also if another version of the scanner packed it, in another layout."""
    try:
        return PackedGraph(parts).whole() if (parts := load_scanned(project)) else None
    except (DecodeError, KeyError):
        return None


def shared_graph(project: Project) -> Graph:
    """That of the sources as they are now, as every clone has it."""
    with scanning(project, DiskTree(project.root), None) as wait_for_scanner:
        return wait_for_scanner().whole()


def _name(project: Project) -> str:
    return Config.load(project).name


def _unreadable(path: str) -> Problem:
    return Problem("syntax", path, f"{path} cannot be read. Check its permissions, and scan again.")


def scanner_cache(project: Project) -> Cache:
    return Cache(scanner_folder(project))


def scanner_folder(project: Project) -> Path:
    """That of the scanner's own cache, begun afresh whenever its code changes."""
    folder = project.cache / f"scanner-{code_stamp('scanner')}"
    if not folder.exists():
        import shutil

        for old in project.cache.glob("scanner-*"):
            shutil.rmtree(old, ignore_errors=True)
    return folder
