"""The project as a Markdown report, for a review or a hand-over."""

from collections.abc import Iterable

from ...base import git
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
)
from ..queries.authority import authority_table
from ..queries.findings import open_warnings, ranked, standing
from ..queries.links import ends, functions_of, links_from, touched
from ..queries.lookup import caveats, side_role
from ..queries.overview import main_first
from ..queries.storage import keys_of
from ..queries.story import findings_on
from ..queries.value import address_origin, possibly, unidentified_calls
from ..queries.wording import NO_CONTRACT, key_name, label, place, signature, some, upgrade_phrase
from ..snapshot import Snapshot
from ..tables.catalog import OVERVIEW, TABLES
from ..tables.table import PARTIAL
from ..tables.text import as_grid
from ..text import plural
from ..vault.markdown import code, prose, table
from .contents import Contents
from .steps import for_report

Blocks = list[str]  # paragraphs, lists and tables
_CODE = (".rs", "Cargo.toml", "Cargo.lock")


def as_markdown(contents: Contents) -> str:
    snapshot = contents.snapshot
    contracts = [each for each in main_first(snapshot) if not side_role(each)]
    findings = ranked(snapshot.findings)
    side = [each for each in snapshot.of_kind(ContractNode) if side_role(each)]
    blocks = [f"# {prose(snapshot.name)}", prose(snapshot.purpose or "")]
    blocks += [f"> Caution: {prose(caveat)}" for caveat in caveats(snapshot)]
    blocks.append(_summary(snapshot, contracts) if contracts else NO_CONTRACT)
    overview = [entry for _, entries in OVERVIEW.by_contract(snapshot) for entry in entries]
    blocks += _chapter(OVERVIEW.title, [as_grid(OVERVIEW, overview)])
    notes = (f"**{each.title}.** {each.note}" for each in TABLES.values() if contracts)
    blocks += _chapter("How to read the tables", [_list(notes)])
    blocks += _chapter("Warnings", [block for each in open_warnings(findings) for block in _warning(each)])
    blocks += _chapter("Invariants", [_invariants(snapshot)])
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
    headings = ["Contract", "Entry points", "Keys", "Calls", "Upgrade", "Warnings"]
    return f"{totals} {_commit(snapshot)}\n\n{_table(headings, rows)}"


def _commit(snapshot: Snapshot) -> str:
    """What was reviewed. Only code counts as a change, or writing the report would change the next one."""
    if (head := snapshot.git.head) is None:
        return "The code is in no commit."
    try:
        changed = sorted(path for path in git.uncommitted(snapshot.project.root) if path.endswith(_CODE))
    except git.GitError:
        return f"Commit {code(head)}; git could not say whether the code differs from it."
    changes = f", **with uncommitted changes** to {some(map(code, changed))}" if changed else ""
    return f"Commit {code(head)}{changes}."


def _warning(finding: Finding) -> Blocks:
    steps = (f"{code(place(step.path, step.line))} {prose(step.text)}" for step in finding.evidence)
    heading = f"### {finding.category}: {code(finding.id)}"
    return [heading, f"{prose(finding.message)} {_at(finding)}".rstrip(), _list(steps), f"Fix: {prose(finding.fix)}"]


def _invariants(snapshot: Snapshot) -> str:
    rows = [
        [each.state, prose(each.statement or each.trouble), prose(" ".join(each.why.split())), code(each.id)]
        for each in snapshot.invariants
    ]
    return _table(["State", "What must stay", "Why", "Id"], rows)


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
    tables = (each for each in TABLES.values() if each is not OVERVIEW)
    grids = {each.title: as_grid(each, each.entries(snapshot, contract)) for each in tables}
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
        "" if contract.complete else PARTIAL,
        _table(["Entry point", "Who may call it", "Writes", "Value moved, or upgrade"], entry_points),
        _table(["Calls", "Methods", "Where"], calls),
        *(f"### {title} of {prose(label(contract))}\n\n{grid}" for title, grid in grids.items() if grid),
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
