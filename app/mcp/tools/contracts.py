"""The contracts as tables: the overview, entry points, storage, and value."""

from collections.abc import Sequence
from functools import cache
from typing import Annotated, Literal, cast

from mcp.server.mcpserver import MCPServer
from pydantic import Field

from ....scanner.model import AssetNode, ContractNode, ErrorNode, FunctionNode, Json, Node, StorageNode
from ....store.project import Project
from ....store.queries.interface import contract_row, function_row
from ....store.queries.links import functions_of, touched
from ....store.queries.lookup import find_contracts
from ....store.queries.overview import entry_contracts, overview
from ....store.queries.storage import is_extended, key_row, keys_of
from ....store.queries.value import asset_row, error_row, errors_of, may_also_move
from ....store.queries.wording import NO_CONTRACT, label, some
from ....store.snapshot import Snapshot
from ....store.tables.catalog import TABLES
from ....store.tables.text import as_lines
from ....store.vault import layout
from ...pipeline.rescan import scanned
from .. import shapes
from ..replies import READ_ONLY, Cursor, clipped, grouped, note, page, paged

MOST_CAVEATS = 12
ContractName = str | None  # a name, an id or a crate


def register(server: MCPServer, project: Project) -> None:
    @server.tool(annotations=READ_ONLY, structured_output=False)
    def project_overview(
        max_chars: Annotated[int, Field(ge=500, le=60_000)] = 12_000,
        table: Literal["calls", "roles", "events", "errors", "lifetimes"] | None = None,
        contract: str | None = None,
    ) -> str:
        """Start here: purpose, contracts, who may call them, storage, deployments, tasks and warnings."""
        snapshot = scanned(project)
        if not (table or contract):
            notice = layout.notice(project)
            return clipped(f"{notice}\n\n{overview(snapshot, max_chars - len(notice))}".lstrip(), max_chars)
        contracts = find_contracts(snapshot, contract) if contract else None
        tables = [TABLES[table]] if table else TABLES.values()
        return clipped(as_lines(snapshot, tables, contracts, max_chars), max_chars)

    @server.tool(annotations=READ_ONLY)
    def list_contracts(contract: ContractName = None, cursor: Cursor = None) -> shapes.Contracts:
        """Each function's signature, who must sign, the keys it writes and the value it moves."""
        return cast("shapes.Contracts", _contracts(scanned(project), contract, cursor))

    @server.tool(annotations=READ_ONLY)
    def storage_layout(
        contract: ContractName = None,
        durability: Literal["instance", "persistent", "temporary"] | None = None,
        missing_ttl_only: bool = False,
        cursor: Cursor = None,
    ) -> shapes.Layout:
        """Keys with tier, type, readers and writers. can_expire: archived, costs a restore. can_be_lost: temporary,
        reads as absent once expired."""
        snapshot = scanned(project)
        contracts = find_contracts(snapshot, contract)
        keys = [
            key
            for key in keys_of(snapshot, contracts)
            if durability in (None, key.durability) and not (missing_ttl_only and _is_kept(snapshot, key))
        ]
        remark = note(snapshot, None if keys else "No storage key matches.") | _partial(contracts)
        return cast("shapes.Layout", paged("keys", [key_row(snapshot, key) for key in keys], cursor, **remark))

    @server.tool(annotations=READ_ONLY)
    def value_surface(contract: ContractName = None, cursor: Cursor = None) -> shapes.Surface:
        """Tokens and which function moves them, then error codes and who raises them."""
        snapshot = scanned(project)
        contracts = find_contracts(snapshot, contract)
        assets = [("assets", asset_row(snapshot, asset)) for asset in touched(snapshot, contracts, AssetNode)]
        errors = errors_of(snapshot, contracts) if contract else snapshot.of_kind(ErrorNode)
        within = contracts if contract else None
        entries = assets + [("errors", error_row(snapshot, error, within)) for error in errors]
        rest = {"total_assets": len(assets), "total_errors": len(errors)}
        remark = note(snapshot, None if assets else "No call to a token was seen.") | _partial(contracts)
        functions = [function for each in contracts for function in functions_of(snapshot, each.id)]
        if not cursor and (unseen := may_also_move(snapshot, functions)):
            remark |= {"may_also_move": [fact.text for fact in unseen[-MOST_CAVEATS:]]}
        return cast(
            "shapes.Surface", page(entries, cursor, lambda some: grouped(some, "assets", "errors") | rest | remark)
        )


def _partial(contracts: list[ContractNode]) -> Json:
    """Says so where a list may lack what unseen code does. An outside contract counts only if it was asked for."""
    asked = [each for each in contracts if not each.external] or contracts
    names = [label(each) for each in asked if not each.complete]
    return {"complete": False, "not_seen_in_full": names[:60]} if names else {}


def _is_kept(snapshot: Snapshot, key: StorageNode) -> bool:
    return key.durability != "persistent" or bool(is_extended(snapshot, key))


def _contracts(snapshot: Snapshot, name: str | None, cursor: str | None) -> Json:
    contracts = find_contracts(snapshot, name)
    entries = [(c, function) for c in contracts for function in functions_of(snapshot, c.id) or [None]]
    entry_points = [contract.title for contract in entry_contracts(snapshot)]

    @cache
    def row(node_id: str) -> Json:
        node = snapshot.nodes[node_id]
        if isinstance(node, ContractNode):
            return contract_row(snapshot, node)
        return function_row(snapshot, node) if isinstance(node, FunctionNode) else {}

    def present(shown: Sequence[tuple[Node, Node | None]]) -> Json:
        rows: dict[str, Json] = {}
        for contract, function in shown:
            functions = rows.setdefault(contract.id, {**row(contract.id), "functions": []})["functions"]
            functions += [row(function.id)] if function else []
        absent = [] if cursor else [label(contract) for contract in contracts if contract.id not in rows]
        remark = f"On later pages, or by `contract`: {some(absent, 60)}." if absent else None
        lists = {"entry_points": entry_points[:60], "contracts": list(rows.values()), "total_contracts": len(contracts)}
        return lists | note(snapshot, remark if contracts else NO_CONTRACT)

    return page(entries, cursor, present)
