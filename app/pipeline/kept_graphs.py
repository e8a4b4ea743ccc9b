"""The two graphs in the cache: the one that left the scanner, and the current one, which readers get.

They differ in few parts, so the current one holds only those. For the rest it has a second name for the scanner's file,
which keeps that file when a later scan replaces it.
"""

import os

from ...store import cached
from ...store.project import Project
from .stamps import CachedGraph, code_stamp

Parts = dict[str, bytes]  # of a PackedGraph

_SCANNED, _CURRENT, _BASE = "scanned", "graph", "graph-base"
_FORMER = "current"  # as large as the graph, and left by an earlier release
_ID = "id"  # a part that tells one scanned graph from another


def save_scanned(project: Project, key: tuple[str, str], parts: Parts) -> None:
    parts[_ID] = os.urandom(8)
    cached.save(project, _SCANNED, (key, parts))


def load_scanned(project: Project, key: tuple[str, str] | None = None) -> Parts | None:
    last_key, parts = cached.load(project, _SCANNED) or (None, None)
    return parts if key in (None, last_key) else None


def save_current(project: Project, graph: CachedGraph, scanned: Parts) -> None:
    base = scanned if cached.link(project, _SCANNED, _BASE) else {}
    own = {name: None if part == base.get(name) else part for name, part in graph["parts"].items()}
    cached.save(project, _CURRENT, (code_stamp("scanner"), graph | {"parts": (base.get(_ID), own)}))
    cached.remove(project, _FORMER)


def load_current(project: Project) -> CachedGraph | None:
    """Its parts can be used only after `with_parts`. None also if another release packed them, in its own layout."""
    scanner, graph = cached.load(project, _CURRENT) or (None, None)
    return graph if scanner == code_stamp("scanner") else None


def with_parts(project: Project, graph: CachedGraph) -> CachedGraph | None:
    """None if they are lost."""
    base_id, own = graph["parts"]
    base: Parts = (cached.load(project, _BASE) or ((), {}))[1] if base_id else {}
    if base.get(_ID) != base_id:
        return None
    return {**graph, "parts": {name: part or base[name] for name, part in own.items()}}


def forget_graphs(project: Project) -> None:
    for name in (_CURRENT, _BASE, _SCANNED):
        cached.remove(project, name)
