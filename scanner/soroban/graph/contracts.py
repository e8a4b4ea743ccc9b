"""Everything that one contract adds to the graph."""

from ...effects.effects import Emit, Raise, Unseen, Upgrade
from ...effects.trace import Seen
from ...model import Edge, Graph, Node, source, without_none
from ...rust.items import Enum
from ...rust.modules import LoadedCrate
from ..authority import Gates
from ..contract import Contract, Entry
from ..directory import item_id, wasm_path
from .calls import add_calls
from .declarations import declaration_node, kind_of, topic_of
from .edges import Edges
from .functions import describe_function
from .storage import add_storage


def add_contract(graph: Graph, contract: Contract, gates: Gates, crate: LoadedCrate, test_only: bool) -> None:
    _describe_contract(graph.add(contract.node), contract, crate, test_only)
    for entry in contract.entries:
        describe_function(entry, gates)
        graph.add(entry.node)
        graph.edges.append(Edge(contract.node.id, entry.node.id, "defines", provenance=entry.node.provenance))
        _add_events_and_errors(graph, entry)
    add_storage(graph, contract)
    add_calls(graph, contract)
    for call in (call for each in crate.closure() for call in each.unexpanded if call.name == "contractimport"):
        for target in contract.directory.imported(call):
            if target.data:
                graph.add(target)
            if target.id != contract.node.id:
                data = {"file": wasm_path(call)}
                graph.edges.append(Edge(contract.node.id, target.id, "imports", None, data, [source(*call.origin[:2])]))


def _describe_contract(node: Node, contract: Contract, crate: LoadedCrate, test_only: bool) -> None:
    declared, count = contract.declared, len(contract.entries)
    upgraders = [entry.name for entry in contract.entries if entry.of(Upgrade)]
    node.summary = declared.struct.doc or f"A contract with {count} exported function{'' if count == 1 else 's'}."
    node.provenance = [source(*declared.struct.origin[:2])]
    unseen = [*declared.unseen, *sorted({seen.effect.name for entry in contract.entries for seen in entry.all(Unseen)})]
    details = {
        "crate": crate.manifest.name,
        "functions": [entry.name for entry in contract.entries],
        "implementsTraits": list(dict.fromkeys(impl.trait.path[-1] for impl in declared.traits if impl.trait)),
        "upgradeFn": upgraders[0] if upgraders else None,
        "upgradeFns": upgraders,
        "extendsInstance": None in contract.extenders,
        "sdkVersion": crate.manifest.sdk_version,
        "testOnly": test_only or None,
        "unseenExports": list(declared.unseen) or None,
        "hiddenBy": sorted(set(declared.unseen.values())) or None,
        "notSeenThrough": unseen or None,
    }
    node.data = without_none(details) | {"upgradeable": True if upgraders else None if unseen else False}


def _add_events_and_errors(graph: Graph, entry: Entry) -> None:
    edges, labels = Edges(graph, entry), entry.contract.directory.labels
    for seen in entry.of(Emit):
        if declared := seen.effect.declared:
            if declared.module.crate.is_library:
                graph.add(declaration_node(declared, labels))
            edges.to(item_id("event", declared, labels), "emits", seen).data["topic"] = topic_of(declared)
        else:
            topic = seen.effect.topic or "<computed>"
            event = Node(
                f"event:{entry.contract.label}.{topic}",
                "event",
                topic,
                *seen.site,
                None,
                {"topic": topic},
                [source(*seen.site)],
            )
            edges.to(graph.add(event).id, "emits", seen)
    by_enum: dict[Enum, list[Seen[Raise]]] = {}
    for seen in entry.all(Raise):
        by_enum.setdefault(seen.effect.variant.enum, []).append(seen)
    for enum, raised in by_enum.items():
        if kind_of(enum) == "error":
            if enum.module.crate.is_library:
                graph.add(declaration_node(enum, labels))
            edge = edges.to(item_id("error", enum, labels), "raises", min(raised, key=lambda seen: len(seen.chain)))
            names = {seen.effect.variant.name for seen in raised}
            edge.data["variants"] = [variant.name for variant in enum.variants if variant.name in names]
            edge.note = ", ".join([f"`{name}`" for name in edge.data["variants"]])
