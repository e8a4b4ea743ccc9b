"""Joins the scanner to the store. When nothing has changed it only compares file stamps, so it imports little."""

import threading
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

from ...scanner.workspace.disk import DiskTree
from ...scanner.workspace.untracked import untracked_files
from ...store import cached
from ...store.files import stamp
from ...store.project import Project
from ...store.snapshot import Snapshot
from ...store.vault.layout import exists, require
from ...store.vault.listing import list_notes
from ...store.version import check_usable
from .stamps import Watched, code_stamp, digest, unchanged

if TYPE_CHECKING:
    from ...store.memory.store import Memories
    from ...store.snapshot import Snapshot

Progress = Callable[[str, int, int], None]

_building = threading.RLock()
_latest: "tuple[Project, str, Watched, Snapshot] | None" = None


class Outcome(NamedTuple):
    project: Project
    rebuilt: bool  # False if nothing had changed since the last scan
    written: int  # files in the vault
    totals: dict[str, int]
    problems: list[dict[str, Any]]
    messages: list[str]

    @property
    def snapshot(self) -> "Snapshot":
        return current(self.project)


def current(project: Project, progress: Progress | None = None) -> "Snapshot":
    """The graph of the sources as they are now. Offline, and it writes nothing in the work tree."""
    global _latest
    check_usable(project)
    with _building:
        tree = DiskTree(project.root)
        key = _key(project, tree)
        if _latest and _latest[1] == key and unchanged(_latest[2]):
            return _latest[3]
        stored = cached.load(project, "current")
        if not (stored and stored["key"] == key and unchanged(stored["watched"])):
            from .scanning import scanning

            with scanning(project, tree, progress) as scanned:
                from .build import build_for_reader

                stored = build_for_reader(project, tree, key, scanned)
        _latest = project, key, stored["watched"], _snapshot(project, stored, stored["stale"])
        return _latest[3]


def last(project: Project) -> "Snapshot | None":
    """The graph as last built, for a caller that has no time to scan."""
    stored = cached.load(project, "current")
    if not stored:
        return None
    fresh = stored["key"] == _key(project, DiskTree(project.root)) and unchanged(stored["watched"])
    return _snapshot(project, stored, stored["stale"] if fresh else "Sources have changed since the last scan.")


def rescan(
    project: Project, *, online: bool = False, networks: list[str] | None = None, progress: Progress | None = None
) -> Outcome:
    """Bring the vault up to date, making it if there is none. `online` reads the chain first."""
    check_usable(project)
    with _building:
        tree = DiskTree(project.root)
        done = _already_written(project, tree)
        if done and not (online and done["totals"]["deployments"]):
            return Outcome(project, False, 0, done["totals"], done["problems"], done["standing"])
        from .scanning import scanning

        with scanning(project, tree, progress) as scanned:
            from ...store.vault import layout
            from .build import build_and_write

            layout.create(project)
            key = _key(project, tree)
            done = build_and_write(project, tree, key, scanned, online=online, networks=networks, progress=progress)
        return Outcome(project, True, done["written"], done["totals"], done["problems"], done["messages"])


def vault_is_current(project: Project) -> bool:
    """True if a scan is known to have nothing to write."""
    return _already_written(project, DiskTree(project.root)) is not None


def _already_written(project: Project, tree: DiskTree) -> dict[str, Any] | None:
    done = cached.load(project, "written")
    if done and done["key"] == _key(project, tree) and unchanged(done["watched"]):
        same_notes = done["notes"] == list_notes(project)
        return done if same_notes and done["untracked"] == untracked_files(project.root, tree.stamps) else None
    return None


def _key(project: Project, tree: DiskTree) -> str:
    ours = map(code_stamp, ("scanner", "store", "app/pipeline"))
    settings = stamp(project.vault / "config.toml")
    return digest([str(project.root), *ours, settings, *tree.stamps, *tree.stamps.values(), repr(tree.gaps)])


def _snapshot(project: Project, stored: dict[str, Any], stale: str | None) -> "Snapshot":
    from ...scanner.packed import PackedGraph
    from ...store.snapshot import Snapshot

    return Snapshot(project, PackedGraph(stored["parts"]), stored["version"], stale)


def scanned(project: Project) -> Snapshot:
    """Up to date. Refused in a folder that never had a scan, which is more likely a mistake than a project."""
    require(project)
    return current(project)


def searchable(project: Project, memories: "Memories") -> Snapshot:
    """Personal memories need no vault, and are found without one."""
    return current(project) if not exists(project) and memories.count() else scanned(project)
