"""Who calls and trusts whom, and the tables by role, event, error code and lifetime."""

from ....store.queries.overview import main_first
from ....store.tables.catalog import OVERVIEW, TABLES
from ....store.tables.table import Entry
from ....widgets.panes import Row
from ....widgets.text import MUTED, PLAIN, STRONG
from ..model import Model
from . import contracts
from .view import View, marks, warnings_by_node


def row_id(table_id: str, *within: str) -> str:
    """Of a table, of one contract's part of it, or of an entry there."""
    return "\t".join([f"table:{table_id}", *within])


def plain_name(entry: Entry) -> str:
    return entry.name.text.replace("`", "")


def _rows(model: Model) -> list[Row]:
    rows, warnings = list[Row](), warnings_by_node(model)
    for table in TABLES.values():
        top, groups = row_id(table.id), table.by_contract(model.snapshot)
        count = sum(len(entries) for _, entries in groups)
        rows += [Row(top, ((table.title, STRONG),), ((str(count), MUTED),))] if groups else []
        for contract, entries in groups:
            group, name = (
                row_id(table.id, contract.id),
                (model.names.of(contract), MUTED if contract.test_only else PLAIN),
            )
            if table is OVERVIEW:
                rows.append(
                    Row(group, (name,), (*marks(warnings[contract.id], contract), (entries[0].gist, MUTED)), top)
                )
                continue
            rows.append(Row(group, (name,), ((str(len(entries)), MUTED),), top))
            for entry in entries:
                id = row_id(table.id, contract.id, entry.key)
                rows.append(Row(id, ((plain_name(entry), PLAIN),), ((entry.gist, MUTED),), group, table.title))
    return rows


def _folded(model: Model) -> list[str]:
    """Opening a table shows its main contract's rows."""
    tables = [table for table in TABLES.values() if table is not OVERVIEW]
    later = (row_id(table.id, contract.id) for contract in main_first(model.snapshot)[1:] for table in tables)
    return [*(row_id(table.id) for table in tables), *later]


VIEW = View("overview", "Overview", _rows, lambda _: None, contracts.VIEW.empty, _folded)
