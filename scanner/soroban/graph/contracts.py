"""Everything that one contract adds to the graph."""

from ...flow.effects import Effect
from ...flow.sources import options
from ...flow.steps import Emit, Fail, Unseen, Upgrade
from ...flow.terms import Const, Items, Record, Tagged, Term
from ...model import (
    ContractNode,
    DefinesEdge,
    EmitsEdge,
    EventNode,
    Graph,
    ImportsEdge,
    RaisesEdge,
    source,
)
from ...rust.items import Enum, Variant
from ...rust.modules import LoadedCrate
from ..authority import Gates
from ..contract import Contract, Entry
from ..directory import item_id, wasm_path
from .calls import add_calls
from .declarations import declaration_node, kind_of, topic_of
from .edges import Edges
from .functions import describe_function
from .storage import add_storage

_COMPUTED = "<computed>"


def add_contract(graph: Graph, contract: Contract, gates: Gates, crate: LoadedCrate, test_only: bool) -> None:
    _describe_contract(graph.add(contract.node), contract, crate, test_only)
    for entry in contract.entries:
        describe_function(entry, gates)
        graph.add(entry.node)
        graph.edges.append(DefinesEdge(contract.node.id, entry.node.id, provenance=entry.node.provenance))
        _add_events_and_errors(graph, entry)
    add_storage(graph, contract)
    add_calls(graph, contract)
    for call in (call for each in crate.closure() for call in each.unexpanded if call.name == "contractimport"):
        for target in contract.directory.imported(call):
            if target.external:
                graph.add(target)
            if target.id != contract.node.id:
                origin = [source(*call.origin[:2])]
                graph.edges.append(ImportsEdge(contract.node.id, target.id, provenance=origin, file=wasm_path(call)))


def _describe_contract(node: ContractNode, contract: Contract, crate: LoadedCrate, test_only: bool) -> None:
    declared, count = contract.declared, len(contract.entries)
    upgraders = [entry.name for entry in contract.entries if entry.of(Upgrade)]
    node.summary = declared.struct.doc or f"A contract with {count} exported function{'' if count == 1 else 's'}."
    node.provenance = [source(*declared.struct.origin[:2])]
    unseen = [
        *declared.unseen,
        *sorted({effect.step.name for entry in contract.entries for effect in entry.all(Unseen)}),
    ]
    node.crate = crate.manifest.name
    node.functions = [entry.name for entry in contract.entries]
    node.implements_traits = list(dict.fromkeys(impl.trait.path[-1] for impl in declared.traits if impl.trait))
    node.upgrade_fn = upgraders[0] if upgraders else None
    node.upgrade_fns = upgraders
    node.extends_instance = None in contract.extenders
    node.sdk_version = crate.manifest.sdk_version
    node.test_only = test_only
    node.unseen_exports = list(declared.unseen)
    node.hidden_by = sorted(set(declared.unseen.values()))
    node.not_seen_through = unseen
    node.upgradeable = True if upgraders else None if unseen else False


def _add_events_and_errors(graph: Graph, entry: Entry) -> None:
    edges, labels = Edges(graph, entry), entry.contract.directory.labels
    for effect in entry.of(Emit):
        if declared := effect.step.declared:
            if declared.module.crate.is_library:
                graph.add(declaration_node(declared, labels))
            edges.to(item_id("event", declared, labels), EmitsEdge, effect).topic = topic_of(declared)
            continue
        for topic in _names(effect.step.topics):
            event_id, origin = f"event:{entry.contract.label}.{topic}", [source(*effect.site)]
            event = EventNode(event_id, topic, *effect.site, provenance=origin, topic=topic)
            edges.to(graph.add(event).id, EmitsEdge, effect)
    by_enum: dict[Enum, list[tuple[str, Effect[Fail]]]] = {}
    for effect in entry.all(Fail):
        if isinstance(error := effect.step.error, Tagged) and isinstance(error.tag, Variant):
            by_enum.setdefault(error.tag.enum, []).append((error.tag.name, effect))
    for enum, raised in by_enum.items():
        if kind_of(enum) == "error":
            if enum.module.crate.is_library:
                graph.add(declaration_node(enum, labels))
            nearest = min((effect for _, effect in raised), key=lambda effect: len(effect.chain))
            edge, names = edges.to(item_id("error", enum, labels), RaisesEdge, nearest), {name for name, _ in raised}
            edge.variants = [variant.name for variant in enum.variants if variant.name in names]
            edge.note = ", ".join([f"`{name}`" for name in edge.variants])


def _names(topics: Term) -> list[str]:
    """The name of an event is its first topic that is a literal."""
    names: list[str] = []
    possible = [each for each in options(topics) if not isinstance(each, Items) or each.elements]
    for option in possible:
        parts = option.parts() if isinstance(option, Record | Items) else [option]
        literals = (found for part in parts if all(found := [_literal(each) for each in options(part)]))
        names += next(literals, [_COMPUTED])
    return list(dict.fromkeys(names)) or [_COMPUTED]


def _literal(term: Term) -> str:
    if isinstance(term, Tagged) and isinstance(term.tag, Variant):
        return term.tag.name
    return term.value if isinstance(term, Const) and isinstance(term.value, str) else ""
