"""A whole scan: source in, graph out."""

from collections.abc import Callable, Generator
from contextlib import contextmanager

from .analysis.run import analysing
from .cache import Cache
from .model import Graph, Problem, ProjectNode
from .model.findings import joined
from .rust.additions import NO_ADDITIONS, Additions
from .workspace.cargo import Crate, read_crates
from .workspace.tree import SourceTree

Progress = Callable[[str, int, int], None]  # what is being done, how many are done, of how many


def scan(
    tree: SourceTree,
    name: str,
    cache: Cache | None = None,
    progress: Progress | None = None,
    additions: Additions = NO_ADDITIONS,
) -> Graph:
    """The same tree gives the same graph. Bad input becomes `Graph.problems`, never an exception."""
    with scanning(tree, cache or Cache(), progress, additions) as finish:
        return finish(name)


@contextmanager
def scanning(
    tree: SourceTree, cache: Cache, progress: Progress | None, additions: Additions = NO_ADDITIONS
) -> Generator[Callable[[str], Graph]]:
    """Starts a scan, and gives a function to call once, with the project's name, for its graph."""
    crates, problems = read_crates(tree, cache)
    with analysing(tree, crates, cache, progress, additions) as analysed:
        yield lambda name: _finish(tree, name, cache, crates, problems, analysed)


def _finish(
    tree: SourceTree,
    name: str,
    cache: Cache,
    crates: dict[str, Crate],
    problems: list[Problem],
    analysed: Callable[[], Graph],
) -> Graph:
    """All that needs no analysis comes first, imports included: that is still running on another core."""
    from .prose.nodes import add_prose
    from .prose.reading import read_prose
    from .rules.accepted import accept, faults, read_acceptances
    from .rules.catalog import run
    from .suites.nodes import add_tests
    from .suites.reading import read_suites
    from .workspace.crates import add_crates

    prose, suites = read_prose(tree, cache), read_suites(tree, crates, cache)
    acceptances = read_acceptances(tree, cache)
    graph = analysed()
    graph.problems += problems
    project = graph.add(ProjectNode(f"project:{name}", name))
    project.summary = crates[""].description if "" in crates else None  # until a README says more
    add_crates(graph, project, crates)
    add_prose(graph, project, prose, crates)
    add_tests(graph, suites, crates)
    graph.findings += run(graph, "testing", "coverage")
    graph.problems += accept(graph, graph.findings, acceptances) + faults(acceptances)
    _put_in_order(graph)
    graph.findings = joined(graph.findings)
    return graph


def _put_in_order(graph: Graph) -> None:
    """The project first and then source order, with no edge that dangles and nothing said twice."""
    nodes = sorted(
        graph.nodes.values(), key=lambda n: (not isinstance(n, ProjectNode), n.path or "", n.line or 0, n.id)
    )
    graph.nodes = {node.id: node for node in nodes}
    rank = {node.id: at for at, node in enumerate(nodes)}
    edges = {
        (rank[edge.source], rank[edge.target], edge.kind, edge.note or ""): edge
        for edge in reversed(graph.edges)
        if edge.source in rank and edge.target in rank
    }
    graph.edges = [edges[key] for key in sorted(edges)]
    graph.findings.sort(key=lambda each: (each.severity != "warn", each.path or "", each.line or 0, each.id))
    problems = {(each.path, each.line or 0, each.kind): each for each in reversed(graph.problems)}
    graph.problems = [problems[key] for key in sorted(problems)]
