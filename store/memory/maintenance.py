"""Finds duplicates and lost files, mends the indexes, and reclaims the space that derived data takes."""

import os
import shutil
import time
from pathlib import Path

from ...base.atomic import DRAFTS
from ..search.cached_index import FORMAT
from . import neighbours, recall, tables
from .model import Json, Memory
from .store import Memories

_ABANDONED_SECONDS = 3600


def duplicate_clusters(memories: Memories) -> list[list[Memory]]:
    """Restatements of one fact. In each cluster, the one to keep comes first."""
    import networkx

    alike: networkx.Graph[str] = networkx.Graph()
    with memories.reading():
        known = {each.id: each for each in memories.listed()}
        for memory in known.values():
            alike.add_edges_from((memory.id, other.id) for other in neighbours.of(memories, memory).restatements)
    clusters = [[known[each] for each in group] for group in networkx.connected_components(alike)]
    ranked = [sorted(each, key=lambda one: (one.precedence, -one.useful, one.created, one.id)) for each in clusters]
    return sorted(ranked, key=lambda cluster: (-len(cluster), cluster[0].id))


def deleted_by_hand(memories: Memories) -> list[str]:
    """Ids of the personal memories whose history is there and whose file is not."""
    query = """SELECT DISTINCT subject FROM events WHERE type = 'saved' AND type != 'cited' AND source = x''
        AND subject NOT IN (SELECT subject FROM files)"""
    return memories.column(query)


def files_with_taken_ids(memories: Memories) -> list[str]:
    query = """SELECT path FROM files WHERE place != 'events' AND subject != '' AND path != (
        SELECT min(path) FROM files AS other WHERE other.subject = files.subject AND other.place = files.place)"""
    return [os.fsdecode(path) for path in memories.column(query)]


def mend_indexes(memories: Memories) -> bool:
    """Whether the database was whole."""
    whole = memories.ask(lambda database: database.is_whole())
    if not whole:
        memories.rebuild()
    recall.search(memories, "index", semantic=False)  # a read mends the word index
    return whole


def compact(memories: Memories, dry_run: bool = False) -> Json:
    """Touches no memory and no event."""
    cache = memories.project.cache
    unused = memories.ask(lambda each: each.value("PRAGMA freelist_count") * each.value("PRAGMA page_size"))
    leftovers = _leftovers(memories)
    before = _size(cache) + sum(_size(path) for path in leftovers if not path.is_relative_to(cache))
    report = {"dry_run": dry_run, "bytes": before, "leftovers": [*map(str, leftovers)]}
    if dry_run:
        return report | {"reclaimable": unused + sum(map(_size, leftovers))}
    _remove(leftovers)
    if memories.count():
        with memories.reading():
            recall.word_index(memories).optimize()
    memories.ask(lambda database: database.rows("VACUUM"))
    return report | {"reclaimed": max(before - _size(cache), 0)}


def drop_outdated_indexes(memories: Memories) -> None:
    _remove(_outdated_indexes(memories.project.cache))


def _remove(paths: list[Path]) -> None:
    for path in paths:
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)


def _outdated_indexes(cache: Path) -> list[Path]:
    """In formats that this release does not read."""
    old = [path for path in cache.glob("memories-*.sqlite*") if not path.name.startswith(tables.FILE_NAME)]
    return old + [path for path in cache.glob("*.whoosh") if not path.stem.endswith(f"-{FORMAT}")]


def _leftovers(memories: Memories) -> list[Path]:
    """Outdated indexes, and drafts that a crash left."""
    cache = memories.project.cache
    old = _outdated_indexes(cache)
    folders = [folder for folder in (cache, *memories.places.folders.values()) if not folder.is_symlink()]
    drafts = [path for folder in folders for path in folder.glob(DRAFTS)]
    return sorted(old + [path for path in drafts if time.time() - path.lstat().st_mtime > _ABANDONED_SECONDS])


def _size(path: Path) -> int:
    files = [Path(folder, name) for folder, _, names in os.walk(path) for name in names] if path.is_dir() else [path]
    return sum(each.lstat().st_size for each in files if os.path.lexists(each))
