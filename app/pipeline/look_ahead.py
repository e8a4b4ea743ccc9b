"""Comparing behaviour takes several times as long as the rest of `resume`, so a scan does it ahead on a spare core."""

from collections.abc import Generator
from contextlib import contextmanager
from typing import TYPE_CHECKING, TypedDict

from ...scanner.workspace.disk import DiskTree
from ...store import cached
from ...store.history.changes import Behaved
from ...store.history.ledger import Ledger
from ...store.project import Project
from .kept_sources import Code, code_of, kept_sources, look_name
from .stamps import graph_key

if TYPE_CHECKING:
    from ...scanner.model.changes import Comparison

MOST_ENTRY_POINTS = 12  # more would not be compared by the end of the scan


class Prepared(TypedDict):
    key: str  # of the graph
    looked: str
    behaviour: list[Behaved]
    code: Code


def prepared_look(project: Project, key: str | None, looked: str | None) -> Prepared | None:
    """Only if it is for this graph, and against that look."""
    kept: Prepared | None = cached.load(project, "ahead")
    return kept if kept and (kept["key"], kept["looked"]) == (key, looked) else None


@contextmanager
def looking_ahead(project: Project, disk: DiskTree) -> Generator[None]:
    """Prepares the next look while the block scans `disk`. If the scan ends first, that look does the work itself."""
    from ...scanner.parallel import on_a_spare_core
    from .local import local_stamp

    # With expanded macros or downloaded dependencies, a comparison has to wait for the scan.
    with on_a_spare_core(lambda: None if local_stamp(project) else _prepare(project, disk)) as if_done:
        yield
        if (prepared := if_done()) and not local_stamp(project):
            cached.save(project, "ahead", prepared)


def _prepare(project: Project, disk: DiskTree) -> Prepared | None:
    looked = Ledger.load(project, "looked").at
    kept = kept_sources(project, look_name(looked), disk) if looked else None
    if not (looked and kept) or kept.stamps == disk.stamps:
        return None
    from ...scanner.cache import Borrowed
    from ...scanner.diff.versions import compare_if_few
    from .scanning import scanner_cache

    if (comparison := compare_if_few(kept, disk, Borrowed(scanner_cache(project)), MOST_ENTRY_POINTS)) is None:
        return None
    key, code = graph_key(project, disk), code_of(project, disk)
    return Prepared(key=key, looked=looked, behaviour=causes_of(comparison), code=code)


def causes_of(comparison: "Comparison") -> list[Behaved]:
    return [
        Behaved(summary=cause.summary, lost=cause.lost, functions=cause.functions, place="{}:{}".format(*cause.edit))
        for cause in comparison.causes
    ]
