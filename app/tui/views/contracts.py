"""Contracts, each with its entry points and who may call them."""

from ....scanner.model import AuthCheck, ContractNode, FunctionNode, Node, WritesEdge
from ....store.queries.authority import CONSTRUCTOR, asks_no_signature
from ....store.queries.links import functions_of
from ....store.queries.lookup import find_contracts, side_role
from ....store.queries.wording import short_id, some
from ....widgets.panes import Row
from ....widgets.text import BAD, MUTED, NOTE, PLAIN, STRONG, WARN, Span
from ..model import Model
from .view import View, before_first_scan, marks, warnings_by_node

_NOT_NAMES = {
    "signer": "any signer",
    "self": "itself",
    "callee": "its callee",
    "proof": "a proof",
    "unknown": "unknown",
}


def _rows(model: Model) -> list[Row]:
    warnings, rows = warnings_by_node(model), list[Row]()
    lost = {id: ("LOST", BAD) for item in model.review.lost for id in item.functions}
    for contract in find_contracts(model.snapshot, None):
        role = side_role(contract)
        about = (role, PLAIN) if role else (_upgrades(contract), NOTE)
        name, aside = model.names.of(contract), (*marks(warnings[contract.id], contract), *_features(contract), about)
        rows.append(Row(contract.id, ((name, MUTED if role else STRONG),), aside, words=short_id(contract.id)))
        for function in functions_of(model.snapshot, contract.id):
            aside = (*marks(warnings[function.id], function), *_features(function), _caller(model, function))
            aside = (lost[function.id], *aside) if function.id in lost else aside
            rows.append(Row(function.id, ((function.title, PLAIN),), aside, contract.id))
    return rows


def _upgrades(contract: ContractNode) -> str:
    if contract.upgradeable:
        return "upgradeable"
    return "upgradeable by feature" if contract.optional_upgrades else ""


def _features(node: Node) -> list[Span]:
    return [(f"[{some(features, 2)}]", MUTED)] if (features := node.features) else []


def _caller(model: Model, function: FunctionNode) -> Span:
    """Who may call it, in a word or two. It stands out where the call matters most."""
    if function.title == CONSTRUCTOR:
        return "at deploy", MUTED
    is_open = asks_no_signature(function)
    who = some((_party(model, function, check) for check in function.authority), 2)
    who = who or ("anyone" if is_open else "unknown")
    if function.upgrades:
        return f"{who} upgrades", NOTE
    return (f"{who} writes", WARN) if is_open and model.snapshot.outgoing(function.id, WritesEdge) else (who, MUTED)


def _party(model: Model, function: FunctionNode, check: AuthCheck) -> str:
    """A stored address goes by the name of its key."""
    if check.kind == "stored" and check.key in model.snapshot.nodes:
        return model.names.of_id(check.key, function)
    return _NOT_NAMES.get(check.kind) or check.who.strip("`")


def _empty(model: Model) -> str:
    return before_first_scan(model) or (
        "No Soroban contract was found in this folder: no crate has a #[contract] type.\n\n"
        "Open a workspace with `stellar-memory -C FOLDER`, or try `stellar-memory demo`.\n\n"
        f"Memories work without contracts: {model.key('view.memories')} shows them."
    )


VIEW = View("contracts", "Contracts", _rows, lambda model: len(model.snapshot.of_kind(ContractNode)), _empty)
