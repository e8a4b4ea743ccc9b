"""The Rust side of a scan. Another core looks again at what an edit touches, while this one unpacks the rest."""

from collections.abc import Callable, Generator, Mapping
from contextlib import contextmanager

from ..cache import Cache
from ..model import Graph
from ..packed import PackedGraph
from ..parallel import in_background
from ..rust.additions import NO_ADDITIONS, Additions
from ..soroban.results import Facts, Results, Survey
from ..stack import with_room
from ..workspace.cargo import Crate
from ..workspace.tree import SourceTree

Progress = Callable[[str, int, int], None]


@contextmanager
def analysing(
    tree: SourceTree,
    crates: dict[str, Crate],
    cache: Cache,
    progress: Progress | None,
    additions: Additions = NO_ADDITIONS,
) -> Generator[Callable[[], Graph]]:
    """Starts the analysis, and gives a function to call once for its graph."""
    folders = [folder for folder, crate in crates.items() if crate.root_file and not crate.is_proc_macro]
    kept = Results.kept_in(cache, folders)

    def outdated() -> Results:
        from .refresh import refresh

        return refresh(tree, crates, folders, kept, cache, progress or _quietly, additions)

    def finish() -> Graph:
        from .link import link

        declared, found = _unpacked(kept.surveys), _unpacked(kept.facts)
        fresh = result()
        declared, found = declared | _unpacked(fresh.surveys), found | _unpacked(fresh.facts)
        surveys, facts = kept.surveys | fresh.surveys, kept.facts | fresh.facts
        with_contracts = [folder for folder in folders if surveys[folder].contracts]
        graphs = [declared[folder] for folder in folders] + [found[folder] for folder in with_contracts]
        kept.facts.clear()  # the graph takes the place of their bytes
        return link(graphs, [facts[folder] for folder in with_contracts])

    with in_background(lambda: with_room(outdated)) as result:
        yield finish


def analyse(tree: SourceTree, crates: dict[str, Crate], cache: Cache, progress: Progress | None) -> Graph:
    with analysing(tree, crates, cache, progress) as finish:
        return finish()


def _unpacked(results: Mapping[str, Survey | Facts]) -> dict[str, Graph]:
    return {folder: PackedGraph(result.graph).whole() for folder, result in results.items()}


def _quietly(_what: str, _done: int, _total: int) -> None:
    pass
