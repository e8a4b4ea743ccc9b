"""A node's auto block: what it is, what is wrong with it, what it connects to, and where each fact comes from.

A note is rendered again only when memo.py finds it outdated, so that must know of whatever is drawn on here.
"""

from collections import defaultdict
from typing import TYPE_CHECKING

from ...base.data import as_list
from ...scanner.model import (
    ContractNode,
    DecisionNode,
    DefinesEdge,
    DependsOnEdge,
    DocNode,
    Edge,
    ErrorNode,
    EventNode,
    Finding,
    FunctionNode,
    Node,
    ProjectNode,
    ScriptNode,
    StorageNode,
    TaskNode,
    TypeNode,
)
from ..queries.authority import authority_table, who_may_call
from ..queries.builds import differences, only_built
from ..queries.links import LABELS
from ..queries.tests import Test, tests_of
from ..queries.wording import (
    event_text,
    key_name,
    labelled,
    sharing_phrase,
    short_id,
    signature,
    upgrade_phrase,
    variant_text,
)
from ..snapshot import Snapshot
from ..vault.markdown import code, link, prose, table

if TYPE_CHECKING:
    from ..memory.model import Memory

MAX_LINKS = 200  # under one heading
MAX_TESTS = 10
_ORDER = list(LABELS)
_IN_PROJECT_NOTE = {DecisionNode: "Decisions", TaskNode: "Open tasks", DocNode: "Docs", ScriptNode: "Scripts"}
_LIFE = {
    "instance": "It lives, and is archived, with the contract instance.",
    "persistent": "When its TTL ends it is archived, and must be restored before use.",
    "temporary": "When its TTL ends it is deleted, and reads as absent.",
}


class Renderer:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._paths = snapshot.wikilinks
        self._links: dict[str, str] = {}

    def render(self, node: Node, memories: str = "") -> str:
        parts = [f"# {prose(_label(node))}"]
        if node.stale:
            parts.append("> [!warning] Last good facts\n> A file that they rest on cannot be parsed at present.")
        if node.summary:
            escape = "\\" if node.summary.startswith("#") else ""  # or it would read as a heading
            parts.append(escape + prose(node.summary))
        if node.path:
            parts.append(f"**Source:** {code(node.path)}")
        parts += [f"{prose(sentence)}." for sentence in (only_built(node), *differences(node)) if sentence]
        parts += self._layout(node)
        findings = self._snapshot.findings_of(node.id)
        if isinstance(node, ProjectNode):
            findings += [finding for finding in self._snapshot.findings if finding.node_id is None]
        parts += _section("Findings", [_finding(finding) for finding in findings], "\n\n")
        parts += _section("Connections", self._connections(node), "\n\n")
        return "\n\n".join([*parts, memories] if memories else parts)

    def _layout(self, node: Node) -> list[str]:
        match node:
            case ProjectNode():
                return self._project()
            case ContractNode():
                return self._contract(node)
            case FunctionNode():
                return self._function(node)
            case StorageNode():
                return self._storage(node)
            case TypeNode() | ErrorNode() | EventNode():
                return self._type(node)
            case _:
                return _plain_data(node)

    def _project(self) -> list[str]:
        """With no totals: any two branches that add a node would conflict over them."""
        sections = _section("Warnings", self._warnings(self._snapshot.findings))
        for kind, title in _IN_PROJECT_NOTE.items():
            sections += _section(title, _capped([f"- {self._link(node.id)}" for node in self._snapshot.of_kind(kind)]))
        return sections

    def _contract(self, node: ContractNode) -> list[str]:
        facts = [f"- It is {prose(upgrade_phrase(node))}."]
        if traits := node.implements_traits:
            facts.append(f"- Implements {', '.join(map(code, traits))}.")
        if node.shares_wasm_with:
            facts.append(f"- {prose(sharing_phrase(node))}")
        if node.test_only:
            facts.append("- Only tests use it.")
        if node.external:
            facts.append("- Known only from imported Wasm.")
        rows = authority_table(self._snapshot, node.id)
        cells = [
            [
                self._table_link(node, row.function, row.function.title),
                prose(row.who),
                ", ".join([self._table_link(node, key, key_name(key)) for key in row.writes]),
                "; ".join([*map(prose, row.value), *(["**replaces the code**"] if row.upgrades else [])]),
            ]
            for row in rows
        ]
        edges = [edge for row in rows for edge in self._snapshot.outgoing(row.function.id)]
        keys = sorted({e.target for e in edges if e.target.startswith("storage:") and e.target in self._paths})
        members = [*[row.function.id for row in rows], *keys]
        findings = [finding for member in members for finding in self._snapshot.findings_of(member)]
        return [
            "\n".join(facts),
            *_section("Authority", table(["Function", "Who may call it", "Writes", "Moves"], cells) if cells else []),
            *_section("Warnings", self._warnings(findings)),
            *_section("Interface", [f"- {code(signature(r.function))} {self._link(r.function.id)}" for r in rows]),
            *_section("Storage", [f"- {self._link(key)}" for key in keys]),
        ]

    def _function(self, node: FunctionNode) -> list[str]:
        checks = [f"{prose(who_may_call(node))}."]
        for check in node.authority:
            key = f", kept in {self._link(check.key)}" if check.key in self._paths else ""
            when = "" if check.always else ", or another of these" if check.one_of else ", on some paths only"
            checks.append(f"- {code(check.who)} ({check.kind}){key}{when} at {code(check.path)}")
        facts = ["- Replaces the contract's code."] if node.upgrades else []
        if node.deploys:
            facts.append("- Deploys contracts.")
        if node.inherited:
            facts.append(f"- Its body comes from {code(node.inherited)}.")
        facts += [
            f"- Calls {code(call.method or 'a function')} on a contract that the source does not identify"
            f" at {code(call.path)}"
            for call in node.unknown_calls
        ]
        facts += [
            f"- Lets others call {code(call.method or 'any function')} at {code(call.address)} in the contract's name"
            for call in node.authorized_calls
        ]
        facts += [f"- Not seen through: {code(name)}" for name in node.not_seen_through]
        return [
            f"## Signature\n\n{code(signature(node))}",
            *_section("Authorization", checks),
            *_section("Also", facts),
            *_section("Tests", [_test(each) for each in tests_of(self._snapshot, node)[:MAX_TESTS]]),
        ]

    def _storage(self, node: StorageNode) -> list[str]:
        tier = node.durability
        facts = [f"- **Durability:** {code(tier)}. {_LIFE.get(tier, '')}", f"- **Key:** {code(node.key)}"]
        if payload := node.payload_types:
            facts.append(f"- **One entry for each:** {', '.join(map(code, payload))}")
        if value := node.value_type:
            facts.append(f"- **Value:** {code(value)}")
        facts.append(f"- **TTL:** {'extended' if node.has_ttl_extension else 'no extension was found'}")
        return _section("Storage", facts + self._types(node))

    def _type(self, node: TypeNode | ErrorNode | EventNode) -> list[str]:
        fields = [] if isinstance(node, ErrorNode) else [f"- {code(str(each))}" for each in node.fields or ()]
        variants = [] if isinstance(node, EventNode) else [f"- {code(variant_text(v))}" for v in node.variants or ()]
        parts = _section("Topics and payload", [code(event_text(node))]) if isinstance(node, EventNode) else []
        return parts + _section("Fields", fields) + _section("Variants", variants) + _section("Uses", self._types(node))

    def _types(self, node: Node) -> list[str]:
        used = [self._link(each) for each in node.used_types.values() if each in self._paths]
        return [f"- **Types:** {', '.join(used)}"] if used else []

    def _warnings(self, findings: list[Finding]) -> list[str]:
        return [
            f"- {self._link(finding.node_id)}: {prose(finding.message)}"
            for finding in findings
            if finding.severity == "warn" and not finding.accepted and finding.node_id in self._paths
        ][:MAX_LINKS]

    def _connections(self, node: Node) -> list[str]:
        groups: dict[tuple[str, int], list[str]] = defaultdict(list)
        for edge in self._snapshot.outgoing(node.id):
            # A contract's functions are listed under Interface.
            if edge.target in self._paths and not (isinstance(edge, DefinesEdge) and isinstance(node, ContractNode)):
                groups[edge.kind, 0].append(f"- {self._link(edge.target)}{_remark(edge)}{_evidence(edge)}")
        for edge in self._snapshot.incoming(node.id):
            if edge.source in self._paths:
                groups[edge.kind, 1].append(f"- {self._link(edge.source)}{_remark(edge)}")
        return [
            "\n".join([f"**{LABELS[kind][side].capitalize()}**", *_capped(sorted(groups[kind, side]))])
            for kind, side in sorted(groups, key=lambda group: (group[1], _ORDER.index(group[0])))
        ]

    def _link(self, node_id: str) -> str:
        if node_id not in self._links:
            self._links[node_id] = link(self._paths[node_id], _label(self._snapshot.nodes[node_id]))
        return self._links[node_id]

    def _table_link(self, here: Node, there: Node, label: str) -> str:
        """A wikilink's bar would end the cell."""
        climb = "../" * self._paths[here.id].count("/")
        return f"[{code(label)}]({climb}{self._paths[there.id]}.md)"


def memories_section(memories: "list[Memory]") -> str:
    return "\n".join(["## Memories", "", *map(memory_line, memories)])


def memory_line(memory: "Memory") -> str:
    target = (memory.vault_path or "").removesuffix(".md")
    shown = prose(memory.title) if set(target) & set("[]|#^<>\n") else link(target, memory.title)
    return f"- {shown} ({'rule' if memory.pinned else memory.kind})"


def linked_ids(node: Node) -> list[str]:
    """The nodes that its note links to without an edge."""
    checks = node.authority if isinstance(node, FunctionNode) else []
    return [*node.used_types.values(), *[check.key for check in checks if check.key]]


def _test(test: Test) -> str:
    return f"- {code(test.command or test.case.name)}" + (
        f", through {code(through)}" if (through := test.case.through) else ""
    )


def _label(node: Node) -> str:
    return short_id(node.id) if isinstance(node, FunctionNode) else node.title


def _capped(lines: list[str]) -> list[str]:
    return lines if len(lines) <= MAX_LINKS else [*lines[:MAX_LINKS], f"- and {len(lines) - MAX_LINKS} more"]


def _section(title: str, lines: list[str], between: str = "\n") -> list[str]:
    return [f"## {title}\n\n{between.join(lines)}"] if lines else []


def _remark(edge: Edge) -> str:
    needed = f" {prose(labelled('', edge).strip())}" if edge.features else ""
    return (f": {prose(edge.note)}" if edge.note else "") + needed


def _evidence(edge: Edge) -> str:
    """The file that acts, and that of the entry point that leads there."""
    if not edge.provenance or isinstance(edge, DefinesEdge | DependsOnEdge) or not edge.provenance[-1].file:
        return ""
    first, last = edge.provenance[0], edge.provenance[-1]
    through = f", from {code(first.file)}" if first != last and first.file else ""
    return f" ({code(last.file)}{through})"


def _finding(finding: Finding) -> str:
    style = "note" if finding.accepted else "warning" if finding.severity == "warn" else "info"
    lines = [f"[!{style}] {prose(finding.message)}"]
    lines += [f"{n}. {code(step.path)} {prose(step.text)}" for n, step in enumerate(finding.evidence, 1)]
    lines += ["", f"**Fix:** {prose(finding.fix)}"]
    if finding.accepted:
        lines += ["", f"**Accepted:** {prose(finding.accepted.reason)}"]
    return "\n".join([f"> {line}".rstrip() for line in [*lines, "", code(finding.id)]])


def _plain_data(node: Node) -> list[str]:
    """For a kind with no layout of its own: the fields that are a word, a number or a list of words."""
    lines: list[str] = []
    for name, value in node.data_json().items():
        values = as_list(value)
        if name in ("stale", "contract", "hash") or not values:
            continue
        if all(isinstance(each, str | int) and len(str(each)) <= 200 for each in values):
            words = [("yes" if each else "no") if isinstance(each, bool) else code(str(each)) for each in values]
            heading = "".join([f" {letter}" if letter.isupper() else letter for letter in name]).capitalize()
            lines.append(f"- **{prose(heading)}:** {', '.join(words[:MAX_LINKS])}")
    return ["\n".join(lines)] if lines else []
