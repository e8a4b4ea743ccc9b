"""What a node is linked to: as rows to follow, and as a drawing."""

from collections import defaultdict

from ....scanner.model import Node
from ....store.queries.links import Link, calls_to, functions_of, links_from, site
from ....widgets.blocks import Block, Heading
from ....widgets.ink import PLAIN, QUIET
from ....widgets.neighbourhood import Neighbourhood, Spoke
from ....widgets.rows import Row
from ..delta import edge_id
from ..model import Model
from .page import short_place

_BACKGROUND = ("defines", "documents", "mentions", "tests")  # listed last, in this order, and not drawn
_SPOKES = ("calls", "token", "writes", "reads", "extends", "emits", "raises")


def link_rows(model: Model, node: Node, linked: list[Link]) -> list[Row]:
    rows: dict[str, Row] = {}
    for link in sorted(linked, key=lambda link: _rank(link.edge.kind)):
        id, where = f"{link.node.id}\n{edge_id(link.edge)}", short_place(*site(link.edge))
        if link.edge.kind == "defines" or not where:
            id, where = link.node.id, short_place(link.node.path, link.node.line)
        cells = (f"{'→' if link.outgoing else '←'} {link.label}", QUIET), (model.names.of(link.node, node), PLAIN)
        rows.setdefault(id, Row(id, cells, (("inferred" if link.edge.data.get("inferred") else where, QUIET),)))
    return list(rows.values())


def neighbourhood(model: Model, node: Node, linked: list[Link]) -> list[Block]:
    """A contract stands for its entry points; a function is called by whatever calls that method of its contract."""
    if node.kind == "contract":
        own = (link for part in functions_of(model.snapshot, node.id) for link in links_from(model.snapshot, part.id))
        linked = [link for link in linked if link.node.kind != "function"] + list(own)
    elif node.kind == "function":
        linked = linked + calls_to(model.snapshot, node)
    ends: dict[bool, dict[str, dict[str, Node]]] = {True: defaultdict(dict), False: defaultdict(dict)}
    for link in linked:
        if link.edge.kind not in _BACKGROUND:
            ends[link.outgoing][_relation(link)][link.node.id] = link.node

    def spokes(outgoing: bool) -> tuple[Spoke, ...]:
        found = sorted(ends[outgoing].items(), key=lambda spoke: (*_SPOKES, spoke[0]).index(spoke[0]))
        return tuple((word, tuple(model.names.of(end, node) for end in far.values())) for word, far in found)

    drawing = Neighbourhood(model.names.of(node), spokes(False), spokes(True))
    return [Heading("Neighbourhood"), drawing] if drawing.incoming or drawing.outgoing else []


def _relation(link: Link) -> str:
    if link.edge.data.get("inferred"):
        return "reaches" if link.outgoing else "reached by"
    return "token" if link.node.kind == "asset" and link.outgoing else link.label


def _rank(kind: str) -> int:
    return _BACKGROUND.index(kind) if kind in _BACKGROUND else -1
