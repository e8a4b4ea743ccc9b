"""Print the graph as a tree, Mermaid, Graphviz dot or JSON, or write it as a page.

Without --focus, mermaid draws the contracts in as much detail as its renderer allows; dot and json hold everything.
"""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from ....store.errors import Failure
from ....store.locate import find_project
from ....store.text import printable
from ..output import show, tell
from ..parser import count

if TYPE_CHECKING:
    from ....scanner.model import Node
    from ....store.snapshot import Snapshot

GROUP = "Look"
FORMATS = ("tree", "mermaid", "dot", "json", "html")


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("-f", "--format", default="tree", metavar="FORMAT", help=f"{', '.join(FORMATS)} (default tree)")
    parser.add_argument("--json", action="store_const", const="json", dest="format", help="the same as --format json")
    parser.add_argument("-o", "--out", metavar="FILE", help="write to FILE, relative to the project")
    parser.add_argument("--force", action="store_true", help="replace a file that is not an earlier export")
    parser.add_argument("--focus", metavar="ID", help="only this node (an id, a name or words) and its neighbours")
    parser.add_argument("--depth", type=count, default=1, metavar="N", help="how many links from the focus (default 1)")


def run(args: Namespace) -> None:
    from ....store.queries.lookup import caveats
    from ...pipeline.rescan import scanned

    form = args.format.lower()
    if form not in FORMATS:  # not an error: scripts written for the earlier tool rely on the fallback
        tell(f"There is no format {args.format}, so this is the tree. Choose from {', '.join(FORMATS)}.")
    if form == "html" and args.focus:
        raise Failure("The html page shows the whole graph. Leave out --focus, or choose another format.")
    project = find_project(args.cwd)
    snapshot = scanned(project)
    for caveat in caveats(snapshot):
        tell(caveat)
    path = Path(args.out) if args.out else None
    if form == "html":
        from ...services.export import write

        return tell(f"Wrote {write(project, 'html', path, snapshot=snapshot, force=args.force)}")
    text = _render(snapshot, form, _focus(snapshot, args.focus) if args.focus else None, args.depth)
    if path is None:
        return show(text)
    from ...services.export import save

    written = save(project, path, printable(text) + "\n", force=args.force)
    return tell(f"Wrote {written}")


def _focus(snapshot: "Snapshot", name: str) -> "Node":
    from ....store.queries.lookup import named
    from ....store.queries.wording import some

    found = named(snapshot, name)
    if len(found) == 1:
        return found[0]
    if not found:
        from ....store.search.graph import search_graph

        hits = search_graph(snapshot.project, snapshot, name, limit=8)
        found = [snapshot.nodes[hit.id] for hit in hits if hit.id in snapshot.nodes]
    if not found:
        raise Failure(f"Nothing matches {name}. `stellar-memory graph` shows what there is.")
    others = f" Also matching: {some((node.id for node in found[1:]), 4)}." if found[1:] else ""
    tell(f"Focused on {found[0].id}.{others}")
    return found[0]


def _render(snapshot: "Snapshot", form: str, focus: "Node | None", depth: int) -> str:
    from ....store.queries import diagrams
    from ....store.queries.links import neighbourhood

    graph = neighbourhood(snapshot, focus.id, depth) if focus else snapshot.graph
    if form == "json":
        nodes = [snapshot.node_json(node) for node in graph.nodes.values()]
        return json.dumps({"nodes": nodes, "edges": [edge.to_json() for edge in graph.edges]}, indent=2)
    if form == "mermaid":
        return diagrams.mermaid(graph if focus else diagrams.architecture(snapshot))
    if form == "dot":
        return diagrams.dot(graph)
    return diagrams.focused_tree(snapshot, focus, graph) if focus else diagrams.tree(snapshot)
