"""By error code: what `Error(Contract, #N)` means, and each line that raises it."""

from functools import partial

from ...base.data import grouped
from ...scanner.model import ContractNode, FunctionNode, RaisesEdge
from ..queries.links import Link, functions_of, links_from, site
from ..queries.statements import Fact
from ..queries.value import errors_of, raised_at
from ..queries.wording import some
from ..snapshot import Snapshot
from .table import Cell, Column, Entry, Table

Raising = list[tuple[FunctionNode, Link[RaisesEdge]]]
_MOST_NAMED = 12


def _entries(snapshot: Snapshot, contract: ContractNode) -> list[Entry]:
    raising = grouped(
        ((link.node.id, variant), (function, link))
        for function in functions_of(snapshot, contract.id)
        for link in links_from(snapshot, function.id, RaisesEdge)
        for variant in link.edge.variants
    )
    variants = [(error, variant) for error in errors_of(snapshot, [contract]) for variant in error.variants]
    entries: list[Entry] = []
    for error, variant in sorted(variants, key=lambda each: (each[1].code is None, each[1].code or 0, each[0].id)):
        raisers = raising.get((error.id, variant.name), [])
        # A shared enum holds the codes of other contracts too.
        if raisers or error.crate == contract.crate:
            code = "?" if variant.code is None else variant.code
            name = Fact(f"#{code} `{variant.name}`", error.id, error.path, error.lines.get(variant.name, error.line))
            gist = some((function.title for function, _ in raisers), 2) or "not seen raised"
            cells = partial(_cells, Fact(f"`{error.title}`"), variant.name, raisers)
            entries.append(Entry(f"{error.id}.{variant.name}", name, gist, cells))
    return entries


def _cells(enum: Fact, variant: str, raisers: Raising) -> list[Cell]:
    sites = grouped((site(dict(raised_at(link))[variant].edge), function) for function, link in raisers)
    raised = [
        Fact(some((f"`{each.title}`" for each in functions), _MOST_NAMED), functions[0].id, path, line)
        for (path, line), functions in sites.items()
    ]
    return [[enum], raised or [Fact("none seen")]]


TABLE = Table(
    "errors",
    "Errors",
    "Code",
    (Column("Enum"), Column("Raised by", placed=True)),
    "Each entry point is shown at the nearest line that raises the code. A contract that it calls may raise its own.",
    _entries,
)
