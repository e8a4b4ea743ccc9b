"""The project as a Markdown report, for a review or a hand-over."""

from collections.abc import Iterable

from ...scanner.model import (
    AssetNode,
    CallsEdge,
    ContractNode,
    DecisionNode,
    DeployedAsEdge,
    DeploymentNode,
    Finding,
    Json,
    Node,
    TaskNode,
    WritesEdge,
)
from ..queries.authority import authority_table
from ..queries.findings import open_warnings, ranked, standing
from ..queries.links import ends, functions_of, links_from, links_to, touched
from ..queries.lookup import caveats, own_contracts, side_role
from ..queries.storage import is_extended, keys_of
from ..queries.story import findings_on
from ..queries.value import address_origin, possibly, unidentified_calls
from ..queries.wording import NO_CONTRACT, key_name, label, place, signature, some, upgrade_phrase
from ..snapshot import Snapshot
from ..text import plural
from ..vault.markdown import code, prose, table
from .contents import Contents
from .steps import for_report

Blocks = list[str]  # paragraphs, lists and tables


def as_markdown(contents: Contents) -> str:
    snapshot = contents.snapshot
    contracts = own_contracts(snapshot)
    findings = ranked(snapshot.findings)
    side = [each for each in snapshot.of_kind(ContractNode) if side_role(each)]
    blocks = [f"# {prose(snapshot.name)}", prose(snapshot.purpose or "")]
    blocks += [f"> Caution: {prose(caveat)}" for caveat in caveats(snapshot)]
    blocks.append(_summary(snapshot, contracts) if contracts else NO_CONTRACT)
    blocks += _chapter("Warnings", [block for each in open_warnings(findings) for block in _warning(each)])
    blocks += _chapter("Other findings", [_other_findings(findings)])
    for contract in contracts:
        blocks += _contract(snapshot, contract) + for_report(snapshot, contract, contents.traces)
    blocks += _chapter("Other contracts", [_list(f"{prose(label(each))} ({side_role(each)})" for each in side)])
    blocks += _chapter("Deployments", [_deployments(snapshot)])
    for title, kind in (("Decisions", DecisionNode), ("Open tasks", TaskNode)):
        blocks += _chapter(title, [_list(f"{prose(each.title)} {_at(each)}" for each in snapshot.of_kind(kind))])
    blocks += _chapter("Notes", [f"### {prose(note['title'])}\n\n{_quoted(note['text'])}" for note in contents.notes])
    blocks += _chapter("Memories", [block for memory in contents.memories for block in _memory(memory)])
    return "\n\n".join(filter(None, blocks)) + "\n"


def _summary(snapshot: Snapshot, contracts: list[ContractNode]) -> str:
    rows = [
        [
            prose(label(contract)),
            str(len(functions_of(snapshot, contract.id))),
            str(len(keys_of(snapshot, [contract]))),
            prose(some(map(label, ends(links_from(snapshot, contract.id, CallsEdge), ContractNode)))),
            prose(upgrade_phrase(contract)),
            str(len(open_warnings(findings_on(snapshot, contract)))),
        ]
        for contract in contracts
    ]
    totals = f"{plural(len(contracts), 'contract')}, {plural(len(open_warnings(snapshot.findings)), 'open warning')}."
    return f"{totals}\n\n" + _table(["Contract", "Entry points", "Keys", "Calls", "Upgrade", "Warnings"], rows)


def _warning(finding: Finding) -> Blocks:
    steps = (f"{code(place(step.path, step.line))} {prose(step.text)}" for step in finding.evidence)
    heading = f"### {finding.category}: {code(finding.id)}"
    return [heading, f"{prose(finding.message)} {_at(finding)}".rstrip(), _list(steps), f"Fix: {prose(finding.fix)}"]


def _other_findings(findings: list[Finding]) -> str:
    rows = [
        [
            standing(each),
            each.category,
            prose(each.message + (f" Accepted: {each.accepted.reason}" if each.accepted else "")),
            _at(each),
        ]
        for each in findings
        if standing(each) != "warn"
    ]
    return _table(["Standing", "Category", "Finding", "Where"], rows)


def _contract(snapshot: Snapshot, contract: ContractNode) -> Blocks:
    entry_points = [
        [
            code(signature(row.function)),
            prose(row.who),
            ", ".join(code(key_name(key)) for key in row.writes),
            prose("; ".join([*row.value, *(["replaces the code"] if row.upgrades else [])])),
        ]
        for row in authority_table(snapshot, contract.id)
    ]
    keys = [
        [
            code(key_name(key)),
            key.durability,
            code(key.value_type) if key.value_type else "",
            "yes" if is_extended(snapshot, key) else "none seen",
            ", ".join(code(each.title) for each in ends(links_to(snapshot, key.id, WritesEdge))),
        ]
        for key in keys_of(snapshot, [contract])
    ]
    called: list[tuple[str, CallsEdge | AssetNode]] = []
    called += [(possibly(c) + label(c.node), c.edge) for c in links_from(snapshot, contract.id, CallsEdge)]
    called += [(asset.title, asset) for asset in touched(snapshot, [contract], AssetNode)]
    calls = [[prose(name), ", ".join(map(code, each.methods)), prose(address_origin(each))] for name, each in called]
    for origin, unknown in unidentified_calls(functions_of(snapshot, contract.id)).items():
        methods = (code(call.method) if call.method else "any" for call in unknown)
        calls.append(["unidentified", some(methods, 100), prose(origin)])
    return [
        f"## Contract {prose(label(contract))}",
        f"{_at(contract)}, {prose(upgrade_phrase(contract))}.",
        prose(contract.summary or ""),
        _table(["Entry point", "Who may call it", "Writes", "Value moved, or upgrade"], entry_points),
        _table(["Key", "Tier", "Holds", "TTL extended", "Written by"], keys),
        _table(["Calls", "Methods", "Where"], calls),
    ]


def _deployments(snapshot: Snapshot) -> str:
    rows = [
        [
            prose(some(map(label, snapshot.sources(each.id, DeployedAsEdge)))),
            prose(each.network),
            code(each.contract_id),
            prose(each.verdict or each.drift),
        ]
        for each in snapshot.of_kind(DeploymentNode)
    ]
    return _table(["Contract", "Network", "Address", "Verdict"], rows)


def _memory(memory: Json) -> Blocks:
    kind = "rule" if memory["state"] == "promoted" else memory["kind"]
    about = [code(memory["id"]), prose(kind), "shared" if memory["shared"] else "personal"]
    about += [f"on {code(anchor)}" for anchor in memory["anchors"]]
    learned = f"\n\nLearned: {memory['learned']}" if memory["learned"] else ""
    return [f"### {prose(memory['title'])}", ", ".join(about), _quoted(memory["what"] + learned)]


def _chapter(title: str, blocks: Blocks) -> Blocks:
    return [f"## {title}", *blocks] if any(blocks) else []


def _table(headings: list[str], rows: list[list[str]]) -> str:
    return "\n".join(table(headings, rows)) if rows else ""


def _list(items: Iterable[str]) -> str:
    return "\n".join(f"- {item}".rstrip() for item in items)


def _quoted(text: str) -> str:
    return "\n".join(f"> {prose(line)}".rstrip() for line in text.strip().splitlines())


def _at(placed: Node | Finding) -> str:
    return code(place(placed.path, placed.line)) if placed.path else ""
