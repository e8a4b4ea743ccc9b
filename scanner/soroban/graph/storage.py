"""Storage nodes, and the edges that read, write and extend them."""

from collections import Counter

from ...effects.effects import Access, Extend
from ...effects.trace import Seen
from ...effects.values import Stored
from ...model import (
    AccessEdge,
    ExtendsEdge,
    Graph,
    ReadsEdge,
    StorageNode,
    WritesEdge,
    source,
)
from ...rust.items import Variant
from ...rust.types import Type
from ..contract import Contract
from ..keys import Key, ledger_parts, payload_types
from .declarations import type_ids
from .edges import Edges


def add_storage(graph: Graph, contract: Contract) -> None:
    uses: dict[Key, list[tuple[Stored, Seen[Access | Extend]]]] = {}
    for entry in contract.entries:
        edges = Edges(graph, entry)
        for seen in entry.all(Access):
            access, key = seen.effect, entry.key(seen)
            uses.setdefault(key, []).append((access.entry, seen))
            if access.reads:
                _note_access(edges.to(contract.key_id(key), ReadsEdge, seen, f"`{access.verb}`"), seen)
            if access.writes and seen.commits:
                _note_access(edges.to(contract.key_id(key), WritesEdge, seen, f"`{access.verb}`"), seen)
        for seen in entry.of(Extend):
            if stored := seen.effect.entry:
                uses.setdefault(contract.key(stored), []).append((stored, seen))
                edges.to(contract.key_id(contract.key(stored)), ExtendsEdge, seen)
    for key, used in uses.items():
        contract.key_nodes[key] = graph.add(_key_node(contract, key, used))


def _note_access(edge: AccessEdge, seen: Seen[Access]) -> None:
    edge.always = edge.always or seen.always
    if seen.effect.type and edge.value_type is None:
        edge.value_type = str(seen.effect.type)


def _key_node(contract: Contract, key: Key, used: list[tuple[Stored, Seen[Access | Extend]]]) -> StorageNode:
    stored = used[0][0]
    writes = [seen for _, seen in used if isinstance(seen.effect, Access) and seen.effect.writes]
    site = min(seen.site for seen in writes or [seen for _, seen in used])
    value_type, payload = _value_type(used), payload_types(stored.key, contract.universe)
    extenders = contract.extenders.get(None if key.tier == "instance" else key, [])
    key_type = (
        stored.key.type if key.encoding in ("variant", "struct") or "::" in key.name[: key.name.find("(")] else None
    )
    tag = getattr(stored.key, "tag", None)
    summary = tag.doc if isinstance(tag, Variant) else ""
    return StorageNode(
        contract.key_id(key),
        f"{key.name} ({key.tier})",
        *site,
        summary or None,
        [source(*site)],
        contract=contract.node.id,
        durability=key.tier,
        key=key.name,
        ledger_name=key.ledger_name,
        encoding=key.encoding,
        ledger_parts=ledger_parts(stored.key, contract.universe) if key.encoding == "tuple" else None,
        written_as=spellings if len(spellings := _spellings(contract, used)) > 1 else [],
        key_type=key_type and key_type.name,
        payload_types=[str(each or "?") for each in payload],
        value_type=value_type and str(value_type),
        types=type_ids([stored.key.type, value_type, *payload], contract.directory.labels),
        has_ttl_extension=bool(extenders),
        extended_by=[] if key.tier == "instance" else sorted(entry.node.id for entry in extenders),
    )


def _spellings(contract: Contract, used: list[tuple[Stored, Seen[Access | Extend]]]) -> list[str]:
    """The declarations through which a key is set: namesake variants of two enums, or constants of one value."""
    found: set[str] = set()
    for stored, seen in used:
        if isinstance(seen.effect, Access) and seen.effect.verb == "set":
            found.update(contract.universe.set_by_name.get((seen.site.path, seen.site.line, stored.key), ()))
            if isinstance(tag := getattr(stored.key, "tag", None), Variant):
                found.add(f"{tag.enum.qualified}::{tag.name}")
    return sorted(found)


def _value_type(used: list[tuple[Stored, Seen[Access | Extend]]]) -> Type | None:
    """What is written tells today's type; a migration also reads the old one."""
    accesses = [seen.effect for _, seen in used if isinstance(seen.effect, Access) and seen.effect.type]
    whole = set(filter(_is_whole, {each.type for each in accesses}))
    complete = [each for each in accesses if each.type in whole]
    counts = Counter(each.type for each in [each for each in complete if each.writes] or complete or accesses)
    return min(counts, key=lambda kind: (-counts[kind], str(kind)), default=None)


def _is_whole(kind: Type | None) -> bool:
    if kind is None or (kind.head in ("Vec", "Map", "Option") and not kind.arguments):
        return False
    return None not in kind.arguments and all(_is_whole(each) for each in kind.arguments if each and each.arguments)
