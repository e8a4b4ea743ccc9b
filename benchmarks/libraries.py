"""Holds the built-in sketches of libraries against the libraries' own source.

Usage: python benchmarks/libraries.py [-v] FOLDER...

Each folder holds the source of sketched packages at one release: OpenZeppelin/stellar-contracts at a tag, say.
Its example contracts, and a generated probe for each public function and trait of those packages, are scanned twice:
with the source, and with the packages as registry dependencies. What the second scan marks as not seen through is
counted apart; any other difference is a fault in a sketch.
"""

import sys
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path

from probes import probe_crates

from soroban_memory.scanner.analysis.run import analyse
from soroban_memory.scanner.cache import Cache
from soroban_memory.scanner.model import ContractNode, FunctionNode, StorageNode
from soroban_memory.scanner.soroban.libraries.table import SKETCHES
from soroban_memory.scanner.workspace.cargo import read_crates
from soroban_memory.scanner.workspace.disk import DiskTree
from soroban_memory.scanner.workspace.tree import MemoryTree

VAGUE = (None, "unknown", "computed")
LABELS = ("functions agree", "not seen through", "facts sharper", "differences")


def scans(folder):
    """The graph with the libraries' source, and the graph without."""
    disk = DiskTree(folder)
    crates, _ = read_crates(disk)
    sketched = {path.stem for path in SKETCHES.glob("*.rs")}
    libraries = {crate.name: crate for crate in crates.values() if crate.name in sketched}
    examples = [crate for crate in crates.values() if crate.folder.startswith("examples/")]
    files = {path: disk.read(path) for path in disk.stamps if path.endswith(".rs")}

    def linked(crate, with_source):
        def link(needed):
            library = libraries.get(needed.package)
            if library is None:
                return needed
            return replace(needed, folder=library.folder if with_source else None, release=library.version)

        return replace(crate, dependencies=[link(each) for each in crate.dependencies])

    sources = {crate.folder: linked(crate, True) for crate in libraries.values()}
    for with_source in (True, False):
        probes, probe_files = probe_crates(MemoryTree(files), sources, with_source)
        users = {crate.folder: linked(crate, with_source) for crate in [*examples, *probes]}
        yield analyse(MemoryTree(files | probe_files), users | (sources if with_source else {}), Cache(), None)


def facts(graph):
    """For each function and contract, a set of tuples that start with their measure."""
    found = defaultdict(set)
    for node in graph.of_kind(ContractNode):
        if not node.external:
            found[node.id].add(("upgradeable", node.upgradeable))
    for node in graph.of_kind(FunctionNode):
        found[node.id].add(("function", ", ".join(map(str, node.params)), node.returns or "", node.upgrades))
        found[node.id] |= {("auth", each.kind, each.who, each.key or "", each.always) for each in node.authority}
        found[node.id] |= {("call", call.method, call.address_origin) for call in node.unknown_calls}
    for edge in graph.edges:
        if edge.source.startswith("function:"):
            found[edge.source] |= edge_facts(edge, graph.nodes[edge.target])
    for node in graph.of_kind(StorageNode):
        described = map(str, (node.ledger_name, node.encoding, node.payload_types, node.has_ttl_extension))
        found[node.contract].add(("key", node.id, *described, node.value_type))
    for finding in graph.findings:
        if finding.severity == "warn":
            owner = finding.node_id if finding.node_id in found else graph.nodes[finding.node_id].owner
            found[owner].add(("warning", finding.id))
    return found


def edge_facts(edge, target):
    if edge.kind == "emits":
        return {("event", target.title, target.topic, str(target.fields))}
    if edge.kind == "raises":
        codes = {each.name: each.code for each in target.variants}
        return {("error", target.title, name, codes[name]) for name in edge.variants}
    if edge.kind == "calls":
        flows = [(each.direction, each.sender or "", each.recipient or "") for each in edge.flows or ()]
        return {("call", target.title, str(edge.methods), edge.address_origin, str(sorted(flows)))}
    return {("storage", edge.kind, edge.note or "", target.id)}


def sharpens(told, true):
    """The sketch says the same, and also what the scan of the source could not tell."""
    return len(told) == len(true) and all(a == b or b in VAGUE for a, b in zip(told, true, strict=True))


def compare(folder, verbose):
    present, absent = scans(folder)
    true, told = facts(present), facts(absent)
    counts = defaultdict(Counter)
    for name in sorted(true.keys() | told.keys()):
        count = counts["probes" if ":Probe" in name else "examples"]
        node = absent.nodes.get(name) or absent.nodes[present.nodes[name].contract]
        missing, invented = true[name] - told[name], told[name] - true[name]
        if node.not_seen_through:
            count["not seen through"] += name.startswith("function:")
            missing, invented = set(), {each for each in invented if not is_excused_by_unseen(each)}
            if verbose and name.startswith("contract:"):
                print(f"  unseen {name}: {', '.join(node.not_seen_through)}")
        else:
            pairs = [(new, old) for new in invented for old in missing if sharpens(new, old)]
            missing, invented = missing - {old for _, old in pairs}, invented - {new for new, _ in pairs}
            count["facts sharper"] += len(pairs)
            count["functions agree"] += node.kind == "function" and not (missing or invented)
        count["differences"] += len(missing) + len(invented)
        for label, listed in (("missing", missing), ("invented", invented)):
            for fact in sorted(listed, key=str):
                print(f"  {label} in {name}: {fact}")
    for kind, count in sorted(counts.items()):
        print(f"{folder.name} {kind}: " + ", ".join(f"{count[label]} {label}" for label in LABELS))
    return sum(count["differences"] for count in counts.values())


def is_excused_by_unseen(fact):
    """Beside unseen code, "unknown" is the right answer, and a key's type or extension may be out of sight."""
    return fact[0] == "key" or fact[:2] in (("upgradeable", None), ("auth", "unknown"))


if __name__ == "__main__":
    folders = [Path(word) for word in sys.argv[1:] if word != "-v"]
    sys.exit(1 if sum(compare(folder, "-v" in sys.argv) for folder in folders) else 0)
