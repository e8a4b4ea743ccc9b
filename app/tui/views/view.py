"""What a view is made of, and the marks that several share."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

from ....scanner.model import Finding, Node
from ....store.queries.findings import is_open_warning
from ....widgets.panes import Row
from ....widgets.text import BAD, GOOD, MUTED, WARN, Line, Span
from ..model import Model


@dataclass(frozen=True)
class View:
    id: str
    title: str
    rows: Callable[[Model], Sequence[Row]]
    count: Callable[[Model], int | None]  # shown in its tab
    empty: Callable[[Model], str]  # shown when it has no rows
    folded: Callable[[Model], Collection[str]] | None = None  # the rows that start folded, if not all or none
    is_of_links: bool = False  # its rows lead elsewhere, and have ids like those of a page's links
    heading: Callable[[Model], str] | None = None  # over its list, if not the title


def before_first_scan(model: Model) -> str | None:
    if model.snapshot.nodes:
        return None
    if model.failure:
        return f"The scan failed: {model.failure}\n\n{model.key('scan.again')} tries again."
    return "Scanning the project for the first time…" if model.scanning else None


def severity(finding: Finding) -> Span:
    return ("accepted", GOOD) if finding.accepted else ("WARN", BAD) if finding.severity == "warn" else ("note", MUTED)


def warnings_by_node(model: Model) -> Counter[str | None]:
    """A contract counts those of its functions and keys too."""
    nodes = model.snapshot.nodes
    ids = [finding.node_id for finding in model.snapshot.findings if is_open_warning(finding)]
    return Counter(ids + [nodes[id].owner or None for id in ids if id in nodes])


def marks(warnings: int, node: Node | None = None) -> Line:
    warned = f"{warnings} WARN" if warnings > 1 else "WARN" if warnings else ""
    return (warned, BAD), ("stale" if node and node.stale else "", WARN)
