"""The symbols of the sources as they are now. They are indexed when first asked for, and kept in the user's cache."""

from ...base.collector import collector_paused
from ...scanner.cache import Cache
from ...scanner.model.symbols import SymbolIndex
from ...scanner.workspace.disk import DiskTree
from ...store.project import Project
from ...store.queries.code import Code
from ...store.snapshot import Snapshot
from .scanning import sources_key
from .stamps import code_stamp
from .turns import building

_latest: Code | None = None  # for the next request of a watcher or a server


def code_of(snapshot: Snapshot) -> Code:
    global _latest
    index = symbols(snapshot.project)
    if not (_latest and _latest.snapshot is snapshot and _latest.index is index):
        _latest = Code(snapshot, index)
    return _latest


def symbols(project: Project) -> SymbolIndex:
    """After an edit, only the crates that it touches are read again."""
    with building, collector_paused():
        tree, cache = DiskTree(project.root), Cache(project.cache / "chart")
        key = f"{project.root} {sources_key(tree)}"
        index: SymbolIndex | None = _latest.index if _latest and _latest.index.version == key else cache.get("symbols")
        if not (index and index.version == key):
            index = _indexed(tree, cache, key)
            cache.put("symbols", index)
        return index


def _indexed(tree: DiskTree, cache: Cache, key: str) -> SymbolIndex:
    from ...scanner.analysis.callgraph import symbol_index
    from ...scanner.stack import with_room
    from ...scanner.workspace.cargo import read_crates

    return with_room(lambda: symbol_index(tree, read_crates(tree)[0], cache, code_stamp("scanner"), key))
