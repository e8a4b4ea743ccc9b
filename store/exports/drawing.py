"""What the page draws: the map of contracts, and the inside of each. It holds no line, so outlasts most edits."""

from ...scanner.model import (
    AssetNode,
    AuthCheck,
    CallsEdge,
    ContractNode,
    DeployedAsEdge,
    DeploymentNode,
    Json,
    Node,
    ReadsEdge,
    StorageNode,
    WritesEdge,
)
from ..queries.authority import CONSTRUCTOR, AuthorityRow, authority_table
from ..queries.findings import open_warnings, ranked, standing
from ..queries.links import ends, functions_of, links_from, links_to, touched
from ..queries.lookup import side_role
from ..queries.storage import TIERS, keys_of
from ..queries.story import findings_on
from ..queries.value import address_origin
from ..queries.wording import bare_name, label, some
from ..snapshot import Snapshot
from ..text import plural
from .layout import BOX_WIDTH, lay_out

# A card's parts, in pixels, as page.css draws them.
_CARD_HEAD, _CARD_LINE, _CARD_TAGS, _CARD_ROW, _CARD_LIST_PADDING = 56, 17, 26, 22, 9
_ROOMY_UP_TO = 8  # contracts; on a larger map, cards only count their keys
_ROWS_ON_A_CARD = 6
_UNIDENTIFIED = "?"
_RESTRICTING = ("stored", "role", "self", "proof")
_ACCESS = {
    "constructor": "Runs once, at deployment",
    "open": "No signature, changes state",
    "unknown": "Not seen through",
    "restricted": "Restricted",
    "signed": "Signed by a caller",
    "other": "No signature, no write seen",
}


def drawing(snapshot: Snapshot) -> Json:
    contracts = snapshot.of_kind(ContractNode)
    shown = {contract.id for contract in contracts if not contract.test_only}
    cards = {contract.id: _card(snapshot, contract, len(shown) <= _ROOMY_UP_TO) for contract in contracts}
    calls = {
        (edge.source, edge.target): edge
        for contract in contracts
        for edge in snapshot.outgoing(contract.id, CallsEdge)
        if edge.source in shown and edge.target in shown and edge.source != edge.target
    }
    layout = lay_out({name: card["height"] for name, card in cards.items()}, list(calls))
    unlinked = [each for each in snapshot.of_kind(DeploymentNode) if not snapshot.incoming(each.id, DeployedAsEdge)]
    return {
        "width": layout.width,
        "height": layout.height,
        "cardWidth": BOX_WIDTH,
        "cards": [{**card, "at": layout.corners.get(name)} for name, card in cards.items()],
        "calls": [
            {"from": source, "to": target, "route": layout.routes[source, target]}
            | {"methods": call.methods, "possible": call.possible}
            for (source, target), call in calls.items()
        ],
        "otherDeployments": [_deployment(snapshot, each) for each in unlinked],
        "insides": {contract.id: _inside(snapshot, contract) for contract in contracts},
        "findings": [[finding.id, standing(finding)] for finding in ranked(snapshot.findings)],
    }


def _card(snapshot: Snapshot, contract: ContractNode, roomy: bool) -> Json:
    keys = keys_of(snapshot, [contract])
    warnings = len(open_warnings(findings_on(snapshot, contract)))
    tags = ["upgradeable"] if contract.upgradeable else []
    if touched(snapshot, [contract], AssetNode):
        tags.append("tokens")
    if side_role(contract):
        tags.append(side_role(contract))
    listed = [_key(snapshot, key) for key in keys] if roomy else []
    deployments = [_deployment(snapshot, each) for each in snapshot.deployments_of(contract)]
    lists = [_cut(rows) for rows in (listed, deployments) if rows]
    lines = _card_lines(snapshot, contract, len(keys))
    height = _CARD_HEAD + _CARD_LINE * (len(lines) - 1) + (_CARD_TAGS if tags else 0)
    height += sum(_CARD_LIST_PADDING + _CARD_ROW * len(rows) for rows in lists)
    about = {"id": contract.id, "name": contract.title, "role": side_role(contract), "tags": tags, "lines": lines}
    return {**about, "warnings": warnings, "lists": lists, "height": height}


def _card_lines(snapshot: Snapshot, contract: ContractNode, keys: int) -> list[str]:
    functions = functions_of(snapshot, contract.id)
    if contract.external:
        return [plural(len(functions), "entry point") if functions else "Its source is not here"]
    lines = [f"{plural(len(functions), 'entry point')} · {plural(keys, 'key')}"]
    if label(contract) != contract.title:  # namesakes are told apart by their folders
        lines.insert(0, (contract.path or "").partition("/src/")[0])
    if any(function.unknown_calls for function in functions):
        lines.append("Calls unidentified contracts")
    return lines


def _cut(rows: list[Json]) -> list[Json]:
    if len(rows) <= _ROWS_ON_A_CARD:
        return rows
    return [*rows[: _ROWS_ON_A_CARD - 1], {"name": f"and {len(rows) - _ROWS_ON_A_CARD + 1} more", "kind": "more"}]


def _inside(snapshot: Snapshot, contract: ContractNode) -> Json:
    rows = authority_table(snapshot, contract.id)
    keys = keys_of(snapshot, [contract])
    called = touched(snapshot, [contract], ContractNode)
    tokens = touched(snapshot, [contract], AssetNode)
    entry_points = {
        title: [_function(snapshot, row) for row in rows if _access(row) == access] for access, title in _ACCESS.items()
    }
    targets = {
        "Contracts": [*(_box(snapshot, each, _name(each)) for each in called), *_unidentified(contract, rows)],
        "Tokens": [_box(snapshot, each, each.title, hint=address_origin(each)) for each in tokens],
        **{
            f"{tier.capitalize()} keys": [_key(snapshot, key) for key in keys if key.durability == tier]
            for tier in TIERS
        },
    }
    touches = [
        (row.function.id, link.node.id, link.edge.kind)
        for row in rows
        for link in links_from(snapshot, row.function.id, ReadsEdge, WritesEdge, CallsEdge)
    ]
    touches += [(row.function.id, contract.id + _UNIDENTIFIED, "calls") for row in rows if row.function.unknown_calls]
    callers = ends(links_to(snapshot, contract.id, CallsEdge), ContractNode)
    return {
        "entryPoints": [[title, boxes] for title, boxes in entry_points.items() if boxes],
        "targets": [[title, boxes] for title, boxes in targets.items() if boxes],
        "touches": list(dict.fromkeys(touches)),
        "callers": [_box(snapshot, each, _name(each)) for each in callers],
        "deployments": [_deployment(snapshot, each) for each in snapshot.deployments_of(contract)],
    }


def _name(contract: ContractNode) -> str:
    has_namesake = label(contract) != contract.title and contract.crate
    return f"{contract.title} ({contract.crate})" if has_namesake else contract.title


def _unidentified(contract: ContractNode, rows: list[AuthorityRow]) -> list[Json]:
    """One box for every address that the source does not tie to a contract. It is no node, and leads nowhere."""
    methods = [call.method or "any method" for row in rows for call in row.function.unknown_calls]
    box = {"id": contract.id + _UNIDENTIFIED, "kind": "contract", "name": "Unidentified", "remark": some(methods, 3)}
    return [box | {"hint": some(methods, 30)}] if methods else []


def _access(row: AuthorityRow) -> str:
    if row.function.title == CONSTRUCTOR:
        return "constructor"
    if checks := row.function.authority:
        return "restricted" if any(check.kind in _RESTRICTING for check in checks) else "signed"
    if row.function.not_seen_through:
        return "unknown"
    return "open" if row.changes or row.function.deploys else "other"


def _function(snapshot: Snapshot, row: AuthorityRow) -> Json:
    def signer(check: AuthCheck) -> str:
        key = snapshot.get(check.key, StorageNode) if check.kind == "role" else None
        return (bare_name(key) if key else check.who) + ("" if check.always else " (some paths)")

    signers = some(map(signer, row.function.authority), 2)
    return _box(snapshot, row.function, row.function.title, signers, row.who)


def _key(snapshot: Snapshot, key: StorageNode) -> Json:
    box = _box(snapshot, key, bare_name(key), key.value_type or "", key.title)
    return box | {"tier": key.durability}


def _deployment(snapshot: Snapshot, deployment: DeploymentNode) -> Json:
    return _box(snapshot, deployment, deployment.network, deployment.verdict or deployment.drift, deployment.title)


def _box(snapshot: Snapshot, node: Node, name: str, remark: str = "", hint: str = "") -> Json:
    warnings = len(open_warnings(snapshot.findings_of(node.id)))
    return {"id": node.id, "kind": node.kind, "name": name, "remark": remark, "hint": hint, "warnings": warnings}
