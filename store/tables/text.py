"""A table as Markdown: a grid for a report, and plain lines for an agent."""

from collections.abc import Iterable

from ...scanner.model import ContractNode
from ..queries.lookup import caveats
from ..queries.wording import label, some
from ..snapshot import Snapshot
from ..vault.markdown import code, prose, table
from .catalog import OVERVIEW
from .table import PARTIAL, Cell, Column, Entry, Table


def as_grid(shown: Table, entries: list[Entry]) -> str:
    def cell(column: Column, facts: Cell) -> str:
        told = (prose(each.text) + (f" at {code(each.place)}" if column.placed and each.path else "") for each in facts)
        return column.joined(told) if column.inline else " • ".join(told)

    rows = [[prose(entry.name.text), *map(cell, shown.columns, entry.cells())] for entry in entries]
    return "\n".join(table([shown.subject, *(column.title for column in shown.columns)], rows)) if rows else ""


def as_lines(snapshot: Snapshot, tables: Iterable[Table], contracts: list[ContractNode] | None, budget: int) -> str:
    """If it is over budget, it opens by naming the contracts, each of which can be asked for alone."""
    lines, names = [f"Caution: {each}" for each in caveats(snapshot)], list[str]()
    for shown in tables:
        groups = shown.by_contract(snapshot, contracts)
        lines += [f"# {shown.title}", shown.note if groups else "None were seen."]
        for contract, entries in groups:
            names.append(label(contract))
            lines += [] if shown is OVERVIEW else [f"## {label(contract)}", *([] if contract.complete else [PARTIAL])]
            lines += [line for entry in entries for line in _entry_lines(shown, entry)]
    text = "\n".join(lines)
    if len(text) <= budget:
        return text
    narrower = f"name one `contract` ({some(names, 40)})" if len(set(names)) > 1 else "name one `table`"
    return f"Cut short. Raise `max_chars`, or {narrower}.\n{text}"


def _entry_lines(shown: Table, entry: Entry) -> list[str]:
    lines = [f"- {entry.name}"]
    for column, facts in zip(shown.columns, entry.cells(), strict=True):
        told = (str(each) if column.placed else each.text for each in facts)
        lines += [f"  {column.title}: {column.joined(told) if column.inline else ' | '.join(told)}"] if facts else []
    return lines
