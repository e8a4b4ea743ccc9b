import json
from pathlib import Path

import click

from ....scanner.model import Node
from ....store.errors import Failure
from ....store.locate import find_project
from ....store.queries import diagrams
from ....store.queries.links import neighbourhood
from ....store.queries.lookup import caveats, named
from ....store.queries.wording import some
from ....store.snapshot import Snapshot
from ....store.text import printable
from ...pipeline.rescan import scanned
from .. import completers
from ..command import Command
from ..options import COUNT, PATH, force_export_option, json_format_option
from ..output import show, tell

FORMATS = ("tree", "mermaid", "dot", "json", "html")


@click.command(cls=Command)
@click.option(
    "-f",
    "--format",
    default="tree",
    metavar="FORMAT",
    shell_complete=completers.words(*FORMATS),
    help=f"{', '.join(FORMATS)} (default tree)",
)
@json_format_option
@click.option("-o", "--out", type=PATH, metavar="FILE", help="write to FILE, relative to the project")
@force_export_option
@click.option(
    "--focus",
    metavar="ID",
    shell_complete=completers.functions,
    help="only this node (an id, a name or words) and its neighbours",
)
@click.option("--depth", type=COUNT, default=1, metavar="N", help="how many links from the focus (default 1)")
def graph_command(cwd: str | None, format: str, out: str | None, force: bool, focus: str | None, depth: int) -> None:
    """Print the graph as a tree, Mermaid, Graphviz dot or JSON, or write it as a page.

    Without --focus, mermaid draws the contracts in as much detail as its renderer allows; dot and json hold everything.
    """
    form = format.lower()
    if form not in FORMATS:  # not an error: scripts written for the earlier tool rely on the fallback
        tell(f"There is no format {format}, so this is the tree. Choose from {', '.join(FORMATS)}.")
    if form == "html" and focus:
        raise Failure("The html page shows the whole graph. Leave out --focus, or choose another format.")
    project = find_project(cwd)
    snapshot = scanned(project)
    for caveat in caveats(snapshot):
        tell(caveat)
    path = Path(out) if out else None
    if form == "html":
        from ...services.export import write

        return tell(f"Wrote {write(project, 'html', path, snapshot=snapshot, force=force)}")
    text = _render(snapshot, form, _focus(snapshot, focus) if focus else None, depth)
    if path is None:
        return show(text)
    from ...services.export import save

    written = save(project, path, printable(text) + "\n", force=force)
    return tell(f"Wrote {written}")


def _focus(snapshot: Snapshot, name: str) -> Node:
    found = named(snapshot, name)
    if len(found) == 1:
        return found[0]
    if not found:
        from ....store.search.graph import search_graph

        hits = search_graph(snapshot, name, limit=8)
        found = [snapshot.nodes[hit.id] for hit in hits if hit.id in snapshot.nodes]
    if not found:
        raise Failure(f"Nothing matches {name}. `stellar-memory graph` shows what there is.")
    others = f" Also matching: {some((node.id for node in found[1:]), 4)}." if found[1:] else ""
    tell(f"Focused on {found[0].id}.{others}")
    return found[0]


def _render(snapshot: Snapshot, form: str, focus: Node | None, depth: int) -> str:
    graph = neighbourhood(snapshot, focus.id, depth) if focus else snapshot.graph
    if form == "json":
        nodes = [snapshot.node_json(node) for node in graph.nodes.values()]
        return json.dumps({"nodes": nodes, "edges": [edge.to_json() for edge in graph.edges]}, indent=2)
    if form == "mermaid":
        return diagrams.mermaid(graph if focus else diagrams.architecture(snapshot))
    if form == "dot":
        return diagrams.dot(graph)
    return diagrams.focused_tree(snapshot, focus, graph) if focus else diagrams.tree(snapshot)
