"""The tables, for the page."""

from ...scanner.model import Json
from ..queries.statements import Fact
from ..snapshot import Snapshot
from ..tables.catalog import TABLES
from ..tables.table import PARTIAL, Entry


def tables_for_page(snapshot: Snapshot) -> list[Json]:
    return [
        {
            "id": table.id,
            "title": table.title,
            "subject": table.subject,
            "note": table.note,
            "columns": [column._asdict() for column in table.columns],
            "parts": [
                {
                    "contract": contract.id,
                    "remark": "test only" if contract.test_only else "" if contract.complete else PARTIAL,
                    "rows": [*map(_row, entries)],
                }
                for contract, entries in table.by_contract(snapshot)
            ],
        }
        for table in TABLES.values()
    ]


def _row(entry: Entry) -> list[object]:
    return [_fact(entry.name), *([*map(_fact, cell)] for cell in entry.cells())]


def _fact(fact: Fact) -> list[str]:
    return [fact.text, fact.node_id or "", fact.place]
