"""Traces of the sources as they are now. Each is made when it is first asked for, and kept in the user's cache."""

from collections.abc import Sequence
from functools import partial
from itertools import groupby
from typing import TYPE_CHECKING

from ...base.collector import collector_paused
from ...scanner.model import Node, StorageNode
from ...scanner.model.traces import Trace
from ...scanner.workspace.disk import DiskTree
from ...store.errors import NotFound
from ...store.project import Project
from ...store.queries.wording import label
from ...store.snapshot import Snapshot
from .following import followed
from .local import local_stamp
from .rescan import current
from .scanning import scanner_cache, sources_key
from .stamps import watched_stamp
from .turns import building

if TYPE_CHECKING:
    from ...store.queries.traces.turned import Tracer

_WORTH_WORKERS = 40  # entry points


def tracer(project: Project) -> "Tracer":
    return partial(traces, project)


def trace_of(snapshot: Snapshot, function: Node) -> Trace:
    if trace := traces(snapshot.project, [function.id]).get(function.id):
        return trace
    raise NotFound(
        f"The source of {label(function)} is not here, so it has no trace. `stellar-memory status` says more."
    )


def traces(project: Project, ids: Sequence[str]) -> dict[str, Trace]:
    """By id. A function whose source is not here has none."""
    if not ids:
        return {}
    with building, collector_paused():
        tree, cache = DiskTree(project.root), scanner_cache(project)
        key = f"{project.root} {sources_key(tree)} {local_stamp(project)}"
        key += f" {watched_stamp(str(project.vault / 'invariants'))}"
        kept: dict[str, tuple[str, Trace | None] | None] = {id: cache.get(f"trace {id}") for id in ids}
        found = {id: entry[1] for id, entry in kept.items() if entry and entry[0] == key}
        if missing := [id for id in kept if id not in found]:
            for id, trace in _marked(project, tree, _follow(project, tree, missing)).items():
                found[id] = trace
                cache.put(f"trace {id}", (key, trace))
    return {id: trace for id in kept if (trace := found[id])}


def _marked(project: Project, tree: DiskTree, made: dict[str, Trace | None]) -> dict[str, Trace | None]:
    if (snapshot := current(project)).invariants:
        from .invariants import mark_steps

        mark_steps(snapshot, tree, [trace for trace in made.values() if trace])
    return made


def _follow(project: Project, tree: DiskTree, ids: list[str]) -> dict[str, Trace | None]:
    from ...scanner.parallel import map_in_parallel
    from ...scanner.stack import with_room
    from ...scanner.trace.render import render

    keys = current(project).of_kind(StorageNode)
    known = followed(project, tree, locally=True)

    def render_all(some: list[str]) -> dict[str, Trace | None]:
        return with_room(lambda: {id: render(id, known, keys) if id in known else None for id in some})

    if len(ids) < _WORTH_WORKERS:
        return render_all(ids)
    by_contract = [list(same) for _, same in groupby(sorted(ids), lambda id: id.rpartition(".")[0])]
    by_contract.sort(key=len, reverse=True)
    return {id: trace for _, found in map_in_parallel(render_all, by_contract) for id, trace in found.items()}
