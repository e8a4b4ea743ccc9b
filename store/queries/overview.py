"""The whole project on one page, in as much detail as the reader's budget allows."""

from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import TypeVar

from ...scanner.model import AssetNode, CallsEdge, ContractNode, DecisionNode, Node, StorageNode, TaskNode, TestsEdge
from ..snapshot import Snapshot
from ..text import plural
from .authority import authority_table
from .findings import open_warnings
from .links import ends, links_from, links_to, touched
from .lookup import caveats, find_contracts, own_contracts, side_role
from .statements import of_finding
from .storage import keys_of
from .wording import NO_CONTRACT, label, one_line, place, signature, some, upgrade_phrase

N = TypeVar("N", bound=Node)


def entry_contracts(snapshot: Snapshot) -> list[ContractNode]:
    """Where calls come in: the project's contracts that none of its others calls."""
    own = own_contracts(snapshot)
    ids = {contract.id for contract in own}
    return [c for c in own if not any(e.source in ids and e.source != c.id for e in snapshot.incoming(c.id, CallsEdge))]


def main_first(snapshot: Snapshot) -> list[ContractNode]:
    """The largest first, by entry points, keys and calls to and from others; then outside ones, then test support."""
    keys = Counter(key.contract for key in snapshot.of_kind(StorageNode))

    def rank(contract: ContractNode) -> tuple[bool, bool, int, str]:
        calls = [*snapshot.outgoing(contract.id, CallsEdge), *snapshot.incoming(contract.id, CallsEdge)]
        linked = sum(len(call.methods) for call in calls if call.source.startswith("contract:"))
        size = len(contract.functions) + keys[contract.id] + linked
        return contract.test_only, contract.external, -size, contract.id

    return sorted(find_contracts(snapshot, None), key=rank)


def overview(snapshot: Snapshot, budget: int = 12_000) -> str:
    """Markdown. Every contract is told in less detail before any is left out, and warnings always keep their room."""
    contracts = [each for each in main_first(snapshot) if not side_role(each)]
    text = ""
    by_names = [(partial(_by_names, most=names), 12) for names in (40, 20, 10)]
    for describe, most in ((_in_full, 25), *by_names, (_in_brief, 8), (_in_a_line, 5), (None, 3)):
        if describe:
            body = [line for contract in contracts for line in describe(snapshot, contract)]
        else:
            body = [some(map(label, contracts), max(budget // 100, 3))]
        text = "\n".join([*_head(snapshot, contracts), *body, *_tail(snapshot, most)])
        if len(text) <= budget:
            break
    return text


def _head(snapshot: Snapshot, contracts: list[ContractNode]) -> list[str]:
    lines = [f"# {snapshot.name}", *([snapshot.purpose] if snapshot.purpose else [])]
    lines += [f"Caution: {caveat}" for caveat in caveats(snapshot)]
    if not contracts:
        return [*lines, "", NO_CONTRACT]
    warnings = plural(len(open_warnings(snapshot.findings)), "open warning")
    functions = plural(sum(len(contract.functions) for contract in contracts), "entry point")
    lines += ["", f"{plural(len(contracts), 'contract')}, {functions}, {warnings}."]
    if len(contracts) > len(outer := entry_contracts(snapshot)) > 0:
        lines.append(f"No other contract here is seen to call: {some(map(label, outer), 12)}.")
    return [*lines, "", "## Contracts"]


def _in_a_line(_: Snapshot, contract: ContractNode) -> list[str]:
    count = plural(len(contract.functions), "entry point")
    return [f"- {label(contract)} ({place(contract.path, contract.line)}): {count}, {upgrade_phrase(contract)}"]


def _in_brief(snapshot: Snapshot, contract: ContractNode) -> list[str]:
    lists = {
        "Implements": contract.implements_traits or [],
        "Calls": [label(callee) for callee in ends(links_from(snapshot, contract.id, CallsEdge), ContractNode)],
        "Tokens": [asset.title for asset in touched(snapshot, [contract], AssetNode)],
        "Deployed": [f"{node.title} ({node.verdict or node.drift})" for node in snapshot.deployments_of(contract)],
    }
    details = [f"  - {title}: {some(names, 6)}" for title, names in lists.items() if names]
    return [*_in_a_line(snapshot, contract), *details]


def _by_names(snapshot: Snapshot, contract: ContractNode, most: int) -> list[str]:
    names = f"  - Entry points: {some(contract.functions, most)}"
    return [*_in_brief(snapshot, contract), *(_layout(snapshot, contract, 15) if most > 20 else []), names]


def _in_full(snapshot: Snapshot, contract: ContractNode) -> list[str]:
    rows = [f"    - `{signature(row.function)}`: {row.who}" for row in authority_table(snapshot, contract.id)]
    about = [f"  - {one_line(contract.summary)}"] if contract.summary else []
    return [*_in_brief(snapshot, contract), *about, *_layout(snapshot, contract, 40), "  - Entry points:", *rows]


def _layout(snapshot: Snapshot, contract: ContractNode, most: int) -> list[str]:
    keys = some((key.title for key in keys_of(snapshot, [contract])), most)
    tests = some((test.path or test.title for test in ends(links_to(snapshot, contract.id, TestsEdge))), 3)
    return [f"  - {title}: {names}" for title, names in (("Storage", keys), ("Tests", tests)) if names]


def _tail(snapshot: Snapshot, most: int) -> list[str]:
    def listed(title: str, nodes: list[N], line: Callable[[N], str]) -> list[str]:
        return _capped(title, [line(node) for node in nodes], most)

    def located(node: Node) -> str:
        return f"{node.title}  [{place(node.path, node.line)}]"

    side = [contract for contract in snapshot.of_kind(ContractNode) if side_role(contract)]
    return [
        *listed("Other contracts", side, lambda contract: f"{label(contract)} ({side_role(contract)})"),
        *listed("Decisions", snapshot.of_kind(DecisionNode), located),
        *listed("Open tasks", snapshot.of_kind(TaskNode), located),
        *_capped("Warnings", [str(of_finding(finding)) for finding in open_warnings(snapshot.findings)], most),
    ]


def _capped(title: str, lines: list[str], most: int) -> list[str]:
    count = f" ({most} of {len(lines)})" if len(lines) > most else ""
    return ["", f"## {title}{count}", *(f"- {line}" for line in lines[:most])] if lines else []
