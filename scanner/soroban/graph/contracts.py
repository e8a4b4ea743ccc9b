"""Everything that one contract adds to the graph."""

from ...flow.effects import Effect
from ...flow.steps import Fail, Unseen, Upgrade
from ...flow.terms import Tagged
from ...model import (
    ContractNode,
    DefinesEdge,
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
from .declarations import declaration_node, kind_of
from .edges import Edges
from .events import add_events
from .functions import describe_function
from .storage import add_storage, extensions_of


def add_contract(graph: Graph, contract: Contract, gates: Gates, crate: LoadedCrate, test_only: bool) -> None:
    _describe_contract(graph.add(contract.node), contract, crate, test_only)
    for entry in contract.entries:
        describe_function(entry, gates)
        graph.add(entry.node)
        graph.edges.append(DefinesEdge(contract.node.id, entry.node.id, provenance=entry.node.provenance))
        add_events(graph, entry)
        _add_errors(graph, entry)
    if contract is contract.wasm[0]:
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
    others = [each for each in contract.wasm if each is not contract]
    upgraders = [entry.name for entry in contract.entries if entry.of(Upgrade)]
    upgraders += [f"{each.label}.{entry.name}" for each in others for entry in each.entries if entry.of(Upgrade)]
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
    node.complete = contract.is_seen_whole
    unless_seen = False if contract.is_seen_whole else None
    node.extends_instance = None in contract.extenders or unless_seen
    node.extensions = extensions_of(contract, None)
    node.shares_wasm_with = [each.node.id for each in others]
    node.sdk_version = crate.manifest.sdk_version
    node.test_only = test_only
    node.unseen_exports = list(declared.unseen)
    node.hidden_by = sorted(set(declared.unseen.values()))
    node.not_seen_through = unseen
    node.upgradeable = bool(upgraders) or unless_seen


def _add_errors(graph: Graph, entry: Entry) -> None:
    edges, labels = Edges(graph, entry), entry.contract.directory.labels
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
            nearest_last = sorted(raised, key=lambda each: (len(each[1].chain), each[1].position), reverse=True)
            sites = {name: (effect.site.path, effect.site.line) for name, effect in nearest_last}
            edge.sites = {name: sites[name] for name in edge.variants}
            edge.note = ", ".join([f"`{name}`" for name in edge.variants])
