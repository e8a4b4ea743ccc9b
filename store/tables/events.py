"""By event: its topics, its payload and the entry points that emit it."""

from functools import partial

from ...base.data import grouped
from ...scanner.model import ContractNode, EmitsEdge, EventNode, FunctionNode
from ..queries.links import Link, functions_of, links_from, site
from ..queries.statements import Fact, at_link
from ..queries.wording import some
from ..snapshot import Snapshot
from .table import Cell, Column, Entry, Table

Emitting = list[tuple[FunctionNode, Link[EmitsEdge]]]


def _entries(snapshot: Snapshot, contract: ContractNode) -> list[Entry]:
    """An event that is published in two shapes has a row for each, since an indexer must read both."""
    shapes = grouped(
        (_shape(link.node, link.edge), (function, link))
        for function in functions_of(snapshot, contract.id)
        for link in links_from(snapshot, function.id, EmitsEdge)
        if isinstance(link.node, EventNode)
    )
    entries: list[Entry] = []
    for shape, emitting in shapes.items():
        link, gist = emitting[0][1], some((function.title for function, _ in emitting), 2)
        name = Fact(f"`{link.node.title}`", link.node.id, *site(link.edge))
        entries.append(Entry(" ".join(shape), name, gist, partial(_cells, *shape[1:], emitting)))
    return sorted(entries, key=lambda entry: (entry.name.text.strip("`").lower(), entry.key))


def _shape(event: EventNode, edge: EmitsEdge) -> tuple[str, str, str]:
    if not event.complete:
        return event.id, f"`{event.topic}`, then not known", "not known: its library is not here"
    told = event if edge.topics is None else edge
    topics, payload = (", ".join(f"`{each}`" for each in parts or ()) for parts in (told.topics, told.payload))
    return event.id, topics or "none", payload or "none"


def _cells(topics: str, payload: str, emitting: Emitting) -> list[Cell]:
    sites = ((function, at_link(f"`{function.title}`", link)) for function, link in emitting)
    return [[Fact(topics)], [Fact(payload)], [Fact(at.text, each.id, at.path, at.line) for each, at in sites]]


TABLE = Table(
    "events",
    "Events",
    "Event",
    (Column("Topics"), Column("Payload"), Column("Emitted by", inline=True)),
    "A topic in angle brackets varies. The events of tokens and of other contracts that are called are left out.",
    _entries,
)
