"""Finds the node behind another spelling of its id: the TypeScript tool's, or one with or without the crate."""

import re
from collections.abc import Mapping

from ..base.data import grouped
from ..scanner.model import AssetNode, EventNode, Node, StorageNode, TaskNode

_OWNED = ("contract", "function", "event")
_STORAGE = re.compile(r"(.+?)\.(instance|persistent|temporary)\.(.+)", re.DOTALL)
_LITERAL = re.compile(r'(?:symbol_short!|Symbol::\w+|String::from_str)\s*\([^"]*"([^"]*)"\s*\)')


class Spellings:
    def __init__(self, nodes: Mapping[str, Node]) -> None:
        self._nodes = nodes
        self._by_form = grouped((form, node) for node in nodes.values() for form in _forms_of(node))

    def find(self, node_id: str, path: str | None = None, title: str | None = None) -> Node | None:
        """`path` and `title` are what was last known of the node. A spelling that fits several finds none."""
        if node_id in self._nodes:
            return self._nodes[node_id]
        kind, _, name = node_id.partition(":")
        if kind == "task" and title:  # its line may hold another task by now
            forms = [f"task:{name.rpartition('#')[0]}={_words(title)}"]
        else:
            forms = [node_id.lower(), *_forms(kind, name)]
        for form in forms:
            found = [node for node in self._by_form.get(form, ()) if not self._other_crate(node_id, node)]
            if len(found) > 1 and path:
                found = [node for node in found if node.path == path] or found
            # An old id stood for that asset in every contract, or for all events with that first topic.
            if len(found) == 1 or (found and (kind == "asset" or _is_a_split_event(found))):
                return min(found, key=lambda node: node.id)
        return None

    def _other_crate(self, node_id: str, node: Node) -> bool:
        """The id names a crate, and the node is known to be in another."""
        named, owner = _contract(node_id).rpartition(".")[0], _contract(node.id)
        contract = self._nodes.get(f"contract:{owner}")
        actual = owner.rpartition(".")[0] or (contract.crate_name if contract else None)
        return bool(named and actual) and named.lower() != str(actual).lower()


def _is_a_split_event(found: list[Node]) -> bool:
    return all(isinstance(node, EventNode) and node.aliases and node.aliases == found[0].aliases for node in found)


def _forms_of(node: Node) -> set[str]:
    name = node.id.partition(":")[2]
    ids = node.id, *node.aliases
    forms = {form for each in ids for form in (each.lower(), *_forms(node.kind, each.partition(":")[2]))}
    if isinstance(node, StorageNode) and (parts := _STORAGE.fullmatch(name)) and node.encoding != "variant":
        forms.add(f"storage~{_bare(parts[1])}.{parts[2]}.{node.ledger_name}")
    elif isinstance(node, AssetNode):
        owner = node.contract.partition(":")[2]
        forms.update(_forms("asset", name.removeprefix(f"{owner}.")))
    elif isinstance(node, TaskNode):
        forms |= {f"task:{node.path}#{node.line}".lower(), f"task:{node.path}={_words(node.title)}"}
    return forms


def _forms(kind: str, name: str) -> list[str]:
    """What is left of an id once the parts that vary between spellings are gone."""
    if kind == "project":
        return ["project~"]
    if kind in ("doc", "decision"):
        return [f"doc~{name}"]
    if kind == "storage" and (parts := _STORAGE.fullmatch(name)):
        return [f"storage~{_bare(parts[1])}.{parts[2]}.{key}" for key in _keys(parts[3])]
    if kind == "asset":
        client, _, address = name.partition(".")
        family = "asset" if "asset" in client.lower() else "token"
        return [f"asset~{family}.{key}" for key in _keys(address)]
    if kind in _OWNED:
        return [f"{kind}~" + ".".join(name.split(".")[-1 if kind == "contract" else -2 :])]
    return []


def _keys(key: str) -> list[str]:
    """`&storage::DataKey::Paid(who.clone())` is `DataKey::Paid`; `symbol_short!("ADMIN")` is `ADMIN`."""
    key = _LITERAL.sub(r"\1", key).removeprefix("&").removesuffix(".clone()").strip('"')
    if key.startswith("("):
        return ["(" + _keys(key[1:].split(",")[0].strip(" ()"))[0]]
    segments = re.split(r"[({]", key)[0].strip().split("::")
    return ["::".join([part for part in segments[:-1] if part[:1].isupper()] + segments[-1:])]


def _bare(contract: str) -> str:
    return contract.rpartition(".")[2]


def _contract(node_id: str) -> str:
    """`C` or `crate.C`; empty for a node that belongs to no contract."""
    kind, _, name = node_id.partition(":")
    if kind == "storage" and (parts := _STORAGE.fullmatch(name)):
        return parts[1]
    if kind == "contract":
        return name
    return name.rpartition(".")[0] if kind in _OWNED else ""


def _words(title: str) -> str:
    """Enough of a task's text to know it by, however it was cut short."""
    return re.sub(r"\W+", "", re.sub(r"^(TODO|FIXME|HACK|XXX)\b", "", title)).lower()[:50]
