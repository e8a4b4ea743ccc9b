"""Storage nodes, and the edges that read, write and extend them."""

from collections import Counter

from ....base.data import grouped
from ...flow.arithmetic import number_of
from ...flow.effects import Effect
from ...flow.sources import general, options, sources
from ...flow.steps import Extend, Read, Step, Write
from ...flow.terms import Const, Slot, Term
from ...model import (
    AccessEdge,
    ExtendsEdge,
    Extension,
    Graph,
    ReadsEdge,
    StorageNode,
    WritesEdge,
    source,
)
from ...rust.items import Variant
from ...rust.types import Type
from ..contract import Contract
from ..keys import Key, ledger_parts, number_types, payload_types
from .declarations import type_ids
from .edges import Edges

Uses = list[tuple[Slot, Effect[Step]]]


def add_storage(graph: Graph, contract: Contract) -> None:
    """For all the contracts of its Wasm, since they have one storage."""
    uses: dict[Key, Uses] = {}
    for entry in contract.wasm_entries:
        edges = Edges(graph, entry)
        for access in (*entry.reads, *entry.all(Write)):
            key, is_a_read = entry.key(access), isinstance(access.step, Read)
            uses.setdefault(key, []).append((access.step.slot, access))
            if is_a_read or access.commits:
                kind = ReadsEdge if is_a_read else WritesEdge
                _note_access(edges.to(contract.key_id(key), kind, access, f"`{access.step.verb}`"), access)
        for extend in entry.of(Extend):
            if slot := extend.step.slot:
                uses.setdefault(contract.key(slot), []).append((slot, extend))
                edges.to(contract.key_id(contract.key(slot)), ExtendsEdge, extend)
    for key, used in uses.items():
        contract.key_nodes[key] = graph.add(_key_node(contract.users_of(key)[0], key, used))


def _note_access(edge: AccessEdge, effect: Effect[Step]) -> None:
    edge.always = edge.always or effect.always
    if edge.value_type is None and effect.value_type:
        edge.value_type = str(effect.value_type)


def _key_node(contract: Contract, key: Key, used: Uses) -> StorageNode:
    slot = used[0][0]
    writes = [effect for _, effect in used if isinstance(effect.step, Write)]
    site = min(effect.site for effect in writes or [effect for _, effect in used])
    value_type, payload = _value_type(used), payload_types(slot.key)
    extenders = contract.extenders.get(None if key.tier == "instance" else key, [])
    key_type = (
        slot.key.type if key.encoding in ("variant", "struct") or "::" in key.name[: key.name.find("(")] else None
    )
    tag = getattr(slot.key, "tag", None)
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
        ledger_parts=ledger_parts(slot.key, contract.constant_names) if key.encoding == "tuple" else None,
        number_types=_number_types(used),
        written_as=spellings if len(spellings := _spellings(used)) > 1 else [],
        key_type=key_type and key_type.name,
        payload_types=[str(each or "?") for each in payload],
        value_type=value_type and str(value_type),
        types=type_ids([slot.key.type, value_type, *payload], contract.directory.labels),
        aliases=contract.key_ids(key)[1:],
        complete=contract.is_seen_whole,
        has_ttl_extension=bool(extenders) or (False if contract.is_seen_whole else None),
        extended_by=[] if key.tier == "instance" else sorted(entry.node.id for entry in extenders),
        extensions=[] if key.tier == "instance" else extensions_of(contract, key),
    )


def extensions_of(contract: Contract, key: Key | None) -> list[Extension]:
    """The longest first. None stands for the instance."""
    made = [
        (entry.node.id, each)
        for entry in contract.extenders.get(key, ())
        for each in entry.of(Extend)
        if (each.step.slot and contract.key(each.step.slot)) == key
    ]
    # A helper that runs very often loses its arguments. Its line is then known by its exact runs.
    exact = {(id, each.site) for id, each in made if number_of(each.step.high) is not None}
    kept = [(id, each.step) for id, each in made if (id, each.site) not in exact or not _is_lost(each.step.high)]
    found = grouped((amounts, id) for id, extend in kept for amounts in _amounts(extend))
    return [
        Extension(to=to, below=below, limited=limited, by=sorted(set(found[to, below, limited])))
        for to, below, limited in sorted(found, key=lambda each: (-(each[0] or 0), -(each[1] or 0), each[2]))
    ]


def _is_lost(ledgers: Term) -> bool:
    return number_of(ledgers) is None and not sources(ledgers)


def _amounts(extend: Extend) -> list[tuple[int | None, int | None, bool]]:
    """Where the target is one of several, which threshold goes with which is not kept."""
    below = None if extend.target else number_of(general(extend.low))
    targets = options(general(extend.target or extend.high))
    return [(number_of(each), below, extend.target is not None) for each in targets]


def _number_types(used: Uses) -> list[str]:
    """From the key as it is spelt: its general form has lost the type of a cast."""
    slot, effect = used[0]
    exact = effect.exact.slot if isinstance(effect.exact, Read | Write | Extend) else None
    return (exact and number_types(exact.key)) or ["?"] * len(number_types(slot.key))


def _spellings(used: Uses) -> list[str]:
    """The declarations through which a key is set: namesake variants of two enums, or constants of one value."""
    found: set[str] = set()
    for slot, effect in used:
        if isinstance(effect.exact, Write) and effect.exact.verb == "set":
            if isinstance(named := effect.exact.slot.key, Const) and named.qualified:
                found.add(named.qualified)
            if isinstance(tag := getattr(slot.key, "tag", None), Variant):
                found.add(f"{tag.enum.qualified}::{tag.name}")
    return sorted(found)


def _value_type(used: Uses) -> Type | None:
    """What is written tells today's type; a migration also reads the old one."""
    typed = [(kind, isinstance(effect.step, Write)) for _, effect in used if (kind := effect.value_type)]
    whole = set(filter(_is_whole, {kind for kind, _ in typed}))
    complete = [each for each in typed if each[0] in whole]
    counts = Counter(kind for kind, _ in [each for each in complete if each[1]] or complete or typed)
    return min(counts, key=lambda kind: (-counts[kind], str(kind)), default=None)


def _is_whole(kind: Type | None) -> bool:
    if kind is None or (kind.head in ("Vec", "Map", "Option") and not kind.arguments):
        return False
    return None not in kind.arguments and all(_is_whole(each) for each in kind.arguments if each and each.arguments)
