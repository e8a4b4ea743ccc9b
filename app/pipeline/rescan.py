"""The rescan's two ways in: `current` for whoever only reads, and `rescan`, which also writes the vault.

Both take the same steps:

1. List the files, and stop here if their stamps show that the cached result still holds (stamps.py).
2. Run the scanner, and keep the last good facts of what does not parse (scanning.py). Where this machine has
   expanded macros or downloaded dependencies, scan again with those (local.py).
3. Join deployments, features, memories and runs to the graph, write the vault, and cache the result (build.py).

Most calls end at step 1, and start-up is most of their time, so the other steps are imported only when they run.
"""

from contextlib import nullcontext
from typing import TYPE_CHECKING, Any, NamedTuple

from ...scanner.workspace.disk import DiskTree
from ...scanner.workspace.untracked import untracked_files
from ...store import cached
from ...store.project import Project
from ...store.vault import layout
from ...store.vault.listing import list_notes
from ...store.version import check_usable
from .kept_graphs import load_current, with_parts
from .stamps import CachedGraph, Progress, Watched, WrittenVault, graph_key, unchanged
from .turns import building

if TYPE_CHECKING:
    from ...store.memory.store import Memories
    from ...store.queries.briefing_text import About
    from ...store.snapshot import Snapshot

_SKIPPED_CLONE = "{0} is a clone of its own, so it was not scanned. Make it a submodule, or scan it with -C {0}."
_latest: "tuple[str, Watched, Snapshot] | None" = None  # for a process that stays, such as the MCP server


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


def rescan(
    project: Project,
    *,
    online: bool = False,
    networks: list[str] | None = None,
    progress: Progress | None = None,
    looks_ahead: bool = False,
) -> Outcome:
    """Bring the vault up to date, making it if there is none.

    `online` reads the chain first. `looks_ahead` prepares the next `resume` meanwhile.
    """
    check_usable(project)
    with building:
        tree = DiskTree(project.root)
        if tree.git_failure() and (project.vault / "index.json").exists():
            return _left_alone(project, tree.git_failure())
        skipped = [_SKIPPED_CLONE.format(path) for path in tree.skipped_clones()]
        done = _already_written(project, tree)
        if done and not (online and done["totals"]["deployments"]):
            return Outcome(project, False, 0, done["totals"], done["problems"], done["standing"] + skipped)

        from .local import both_scans
        from .look_ahead import looking_ahead

        ahead = looking_ahead(project, tree) if looks_ahead else nullcontext()
        with both_scans(project, tree, progress) as scans, ahead:
            from .build import build_and_write  # while the scanner runs on the other cores

            report = build_and_write(project, tree, scans, online, networks, progress)
        return Outcome(project, True, report.written, report.totals, report.problems, report.messages + skipped)


def _left_alone(project: Project, git_failure: str) -> Outcome:
    """Every file would count as untracked, and the notes of pages and scripts would be deleted."""
    from ...scanner.model import Problem
    from ...store.queries.status import totals

    cause = f"Git could not list the project's files ({git_failure}), so the vault was left as it is."
    graph = current(project).graph
    problems = [Problem("config", ".git", f"{cause} See whether `git status` works."), *graph.problems]
    return Outcome(project, False, 0, totals(graph), [problem.to_json() for problem in problems], [])


def current(project: Project, progress: Progress | None = None) -> "Snapshot":
    """The graph of the sources as they are now. Offline, and it writes nothing in the work tree."""
    global _latest
    check_usable(project)
    with building:
        tree = DiskTree(project.root)
        key = graph_key(project, tree)
        if _latest and _latest[0] == key and unchanged(_latest[1]):
            return _latest[2]
        kept = _still_good(project, key)
        graph = (kept and with_parts(project, kept)) or _built(project, tree, key, progress)
        _latest = key, graph["watched"], _snapshot(project, graph, graph["stale"])
        return _latest[2]


def _still_good(project: Project, key: str) -> CachedGraph | None:
    graph = load_current(project)
    return graph if graph and graph["key"] == key and unchanged(graph["watched"]) else None


def _built(project: Project, tree: DiskTree, key: str, progress: Progress | None) -> CachedGraph:
    from .local import both_scans

    with both_scans(project, tree, progress) as scans:
        from .build import build_for_reader  # while the scanner runs on the other cores

        return build_for_reader(project, tree, key, scans)


def about_the_graph(project: Project) -> "tuple[About, str]":
    """What `resume` says of `scanned`, without unpacking it, and the graph's key."""
    if not layout.exists(project):
        scanned(project)
    check_usable(project)
    with building:
        tree = DiskTree(project.root)
        key = graph_key(project, tree)
        return (_still_good(project, key) or _built(project, tree, key, None))["about"], key


def scanned(project: Project) -> "Snapshot":
    """`current`, but refused in a folder with no vault and no contract, which is most likely a mistake."""
    from ...scanner.model import ContractNode

    snapshot = current(project)
    if not (layout.exists(project) or snapshot.of_kind(ContractNode)):
        raise layout.NoVault(
            f"No Soroban contract was found in {project.root}, and it has no vault. "
            "Give --cwd the contracts' folder, or run `stellar-memory scan` there to see why."
        )
    return snapshot


def searchable(project: Project, memories: "Memories") -> "Snapshot":
    """`scanned`, except that personal memories need no vault, and are found without one."""
    return current(project) if not layout.exists(project) and memories.count() else scanned(project)


def last(project: Project) -> "Snapshot | None":
    """The graph as last built, for a caller that has no time to scan."""
    kept = load_current(project)
    if not (graph := kept and with_parts(project, kept)):
        return None
    fresh = graph["key"] == graph_key(project, DiskTree(project.root)) and unchanged(graph["watched"])
    return _snapshot(project, graph, graph["stale"] if fresh else "Sources have changed since the last scan.")


def vault_is_current(project: Project) -> bool:
    """True if a scan is known to have nothing to write."""
    return _already_written(project, DiskTree(project.root)) is not None


def _already_written(project: Project, tree: DiskTree) -> WrittenVault | None:
    done: WrittenVault | None = cached.load(project, "written")
    if done and done["key"] == graph_key(project, tree) and unchanged(done["watched"]):
        same_notes = done["notes"] == list_notes(project)
        return done if same_notes and done["untracked"] == untracked_files(tree) else None
    return None


def _snapshot(project: Project, graph: CachedGraph, stale: str | None) -> "Snapshot":
    from ...scanner.packed import PackedGraph
    from ...store.snapshot import Snapshot

    return Snapshot(project, PackedGraph(graph["parts"]), graph["version"], stale)
