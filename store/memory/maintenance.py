"""Finds duplicates and lost files, mends the indexes, and reclaims the space that derived data takes."""

import os
import shutil
import time
from itertools import combinations
from pathlib import Path

from ...base.atomic import DRAFTS
from ..search.cached_index import FORMAT
from . import recall, tables
from .model import Json, Memory
from .similarity import is_duplicate
from .store import Memories

CLUSTER_THRESHOLD = 0.75  # below the one that refuses a save, to show what slipped past it
_ABANDONED_SECONDS = 3600
_LARGEST_BUCKET = 200


def duplicate_clusters(memories: Memories, threshold: float = CLUSTER_THRESHOLD) -> list[list[Memory]]:
    """In each, the one to keep comes first."""
    import networkx

    query = "SELECT group_concat(id) FROM keys WHERE typeof(key) = 'integer' GROUP BY key HAVING count(*) > 1"
    with memories.reading():
        rows: list[str] = memories.column(query)
        buckets = [row.split(",")[:_LARGEST_BUCKET] for row in rows]
        known = {each.id: each for each in memories.listed()} if buckets else {}
    pairs = {pair for bucket in buckets for pair in combinations(sorted(filter(known.__contains__, bucket)), 2)}
    alike: networkx.Graph[str] = networkx.Graph()
    alike.add_edges_from(pair for pair in pairs if is_duplicate(known[pair[0]].text, known[pair[1]].text, threshold))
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
