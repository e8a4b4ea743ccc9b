"""A node's auto block: what it is, what is wrong with it, what it connects to, and where each fact comes from.

Whatever is drawn on here must enter the note's digest in `writer.note_inputs`.
"""

from collections import defaultdict
from collections.abc import Callable
from typing import TYPE_CHECKING

from ...scanner.model import Edge, Finding, Json, Node
from ..queries.authority import authority_table, who_may_call
from ..queries.builds import differences, only_built
from ..queries.links import LABELS
from ..queries.wording import labelled, signature, upgrade_phrase, variant_text
from ..snapshot import Snapshot
from ..vault.markdown import code, link, prose, table

if TYPE_CHECKING:
    from ..memory.model import Memory

MAX_LINKS = 200  # under one heading

_ORDER = {(kind, side): (side, at) for at, kind in enumerate(LABELS) for side in (0, 1)}
_LISTED = {"decision": "Decisions", "task": "Open tasks", "doc": "Docs", "script": "Scripts"}  # in the project's note
_LIFE = {
    "instance": "It lives, and is archived, with the contract instance.",
    "persistent": "When its TTL ends it is archived, and must be restored before use.",
    "temporary": "When its TTL ends it is deleted, and reads as absent.",
}


class Renderer:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._paths = snapshot.wikilinks
        self._links = {node.id: link(self._paths[node.id], _label(node)) for node in snapshot.nodes.values()}
        self._layouts: dict[str, Callable[[Node], list[str]]] = {
            "project": self._project,
            "contract": self._contract,
            "function": self._function,
            "storage": self._storage,
            **dict.fromkeys(("type", "error", "event"), self._type),
        }

    def render(self, node: Node, memories: str = "") -> str:
        parts = [f"# {prose(_label(node))}"]
        if node.data.get("stale"):
            parts.append("> [!warning] Last good facts\n> A file that they rest on cannot be parsed at present.")
        if node.summary:
            parts.append(prose(node.summary).replace("#", "\\#", node.summary.startswith("#")))
        if node.path:
            parts.append(f"**Source:** {code(node.path)}")
        parts += [f"{prose(told)}." for told in (only_built(node), *differences(node)) if told]
        parts += self._layouts.get(node.kind, _plain_data)(node)
        findings = self._snapshot.findings_of(node.id)
        if node.kind == "project":
            findings += [finding for finding in self._snapshot.findings if finding.node_id is None]
        parts += _section("Findings", [_finding(finding) for finding in findings], "\n\n")
        parts += _section("Connections", self._connections(node), "\n\n")
        return "\n\n".join([*parts, memories] if memories else parts)

    def _project(self, _node: Node) -> list[str]:
        """With no totals: any two branches that add a node would conflict over them."""
        sections = _section("Warnings", self._warnings(self._snapshot.findings))
        for kind, title in _LISTED.items():
            sections += _section(title, _capped([f"- {self._links[node.id]}" for node in self._snapshot.of_kind(kind)]))
        return sections

    def _contract(self, node: Node) -> list[str]:
        facts = [f"- It is {prose(upgrade_phrase(node))}."]
        if traits := node.data.get("implementsTraits"):
            facts.append(f"- Implements {', '.join(map(code, traits))}.")
        if node.data.get("testOnly"):
            facts.append("- Only tests use it.")
        if node.data.get("external"):
            facts.append("- Known only from imported Wasm.")
        rows = authority_table(self._snapshot, node.id)
        cells = [
            [
                self._table_link(node, row.function, row.function.title),
                prose(row.who),
                ", ".join([self._table_link(node, key, key.data.get("key", key.title)) for key in row.writes]),
                "; ".join([*map(prose, row.value), *["**replaces the code**"] * row.upgrades]),
            ]
            for row in rows
        ]
        edges = [edge for row in rows for edge in self._snapshot.outgoing(row.function.id)]
        keys = sorted({edge.target for edge in edges if edge.target.startswith("storage:")} & self._links.keys())
        members = [*[row.function.id for row in rows], *keys]
        findings = [finding for member in members for finding in self._snapshot.findings_of(member)]
        return [
            "\n".join(facts),
            *_section("Authority", table(["Function", "Who may call it", "Writes", "Moves"], cells) if cells else []),
            *_section("Warnings", self._warnings(findings)),
            *_section("Interface", [f"- {code(signature(r.function))} {self._links[r.function.id]}" for r in rows]),
            *_section("Storage", [f"- {self._links[key]}" for key in keys]),
        ]

    def _function(self, node: Node) -> list[str]:
        data = node.data
        checks = [f"{prose(who_may_call(node))}."]
        for check in data.get("authority") or ():
            key = f", kept in {self._links[check['key']]}" if check.get("key") in self._links else ""
            when = "" if check.get("always", True) else ", on some paths only"
            place = f" at {code(check['path'])}" if check.get("path") else ""
            checks.append(f"- {code(str(check.get('who')))} ({check.get('kind')}){key}{when}{place}")
        facts = [
            *["- Replaces the contract's code."] * bool(data.get("upgrades")),
            *["- Deploys contracts."] * bool(data.get("deploys")),
            *[f"- Its body comes from {code(str(data.get('inherited')))}."] * bool(data.get("inherited")),
            *[
                f"- Calls {code(call.get('method') or 'a function')} on a contract that the source does not identify"
                f" at {code(call['path'])}"
                for call in data.get("unknownCalls", ())
            ],
            *[f"- Not seen through: {code(name)}" for name in data.get("notSeenThrough", ())],
        ]
        return [
            f"## Signature\n\n{code(signature(node))}",
            *_section("Authorization", checks),
            *_section("Also", facts),
        ]

    def _storage(self, node: Node) -> list[str]:
        data, tier = node.data, node.data.get("durability", "")
        facts = [f"- **Durability:** {code(tier)}. {_LIFE.get(tier, '')}", f"- **Key:** {code(data.get('key', ''))}"]
        if payload := data.get("payloadTypes"):
            facts.append(f"- **One entry for each:** {', '.join(map(code, payload))}")
        if value := data.get("valueType"):
            facts.append(f"- **Value:** {code(value)}")
        facts.append(f"- **TTL:** {'extended' if data.get('hasTtlExtension') else 'no extension was found'}")
        return _section("Storage", facts + self._types(node))

    def _type(self, node: Node) -> list[str]:
        fields = [f"- {code(_field(each))}" for each in node.data.get("fields") or ()]
        variants = [f"- {code(variant_text(each))}" for each in node.data.get("variants") or ()]
        return _section("Fields", fields) + _section("Variants", variants) + _section("Uses", self._types(node))

    def _types(self, node: Node) -> list[str]:
        used = [self._links[each] for each in node.data.get("types", {}).values() if each in self._links]
        return [f"- **Types:** {', '.join(used)}"] if used else []

    def _warnings(self, findings: list[Finding]) -> list[str]:
        return [
            f"- {self._links[finding.node_id]}: {prose(finding.message)}"
            for finding in findings
            if finding.severity == "warn" and not finding.accepted and finding.node_id in self._links
        ][:MAX_LINKS]

    def _connections(self, node: Node) -> list[str]:
        groups: dict[tuple[str, int], list[str]] = defaultdict(list)
        for edge in self._snapshot.outgoing(node.id):
            # A contract's functions are listed under Interface.
            if edge.target in self._links and not (edge.kind == "defines" and node.kind == "contract"):
                groups[edge.kind, 0].append(f"- {self._links[edge.target]}{_remark(edge)}{_evidence(edge)}")
        for edge in self._snapshot.incoming(node.id):
            if edge.source in self._links:
                groups[edge.kind, 1].append(f"- {self._links[edge.source]}{_remark(edge)}")
        blocks: list[str] = []
        for kind, side in sorted(groups, key=lambda group: (_ORDER.get(group, (group[1], len(_ORDER))), group)):
            heading = LABELS.get(kind, (kind, f"{kind} (incoming)"))[side].capitalize()
            blocks.append("\n".join([f"**{heading}**", *_capped(sorted(groups[kind, side]))]))
        return blocks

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
    checks: list[Json] = node.data.get("authority") or []
    return [*node.data.get("types", {}).values(), *[check["key"] for check in checks if check.get("key")]]


def _label(node: Node) -> str:
    if node.kind == "function":
        return node.id.partition(":")[2]
    return node.title


def _capped(lines: list[str]) -> list[str]:
    return lines if len(lines) <= MAX_LINKS else [*lines[:MAX_LINKS], f"- and {len(lines) - MAX_LINKS} more"]


def _section(title: str, lines: list[str], between: str = "\n") -> list[str]:
    return [f"## {title}\n\n{between.join(lines)}"] if lines else []


def _remark(edge: Edge) -> str:
    variants = edge.data.get("variants")
    needed = f" {prose(labelled('', edge.data).strip())}" if "features" in edge.data else ""
    if variants and not edge.note:
        return ": " + code(", ".join(variants)) + needed
    return (f": {prose(edge.note)}" if edge.note else "") + needed


def _evidence(edge: Edge) -> str:
    """The file that acts, and that of the entry point that leads there."""
    if not edge.provenance or edge.kind in ("defines", "depends_on") or "file" not in edge.provenance[-1]:
        return ""
    first, last = edge.provenance[0], edge.provenance[-1]
    through = f", from {code(first['file'])}" if first != last and "file" in first else ""
    return f" ({code(last['file'])}{through})"


def _finding(finding: Finding) -> str:
    style = "note" if finding.accepted else "warning" if finding.severity == "warn" else "info"
    lines = [f"[!{style}] {prose(finding.message)}"]
    lines += [f"{n}. {code(step.path)} {prose(step.text)}" for n, step in enumerate(finding.evidence, 1)]
    lines += ["", f"**Fix:** {prose(finding.fix)}"]
    if finding.accepted:
        lines += ["", f"**Accepted:** {prose(str(finding.accepted.get('reason', '')))}"]
    return "\n".join([f"> {line}".rstrip() for line in [*lines, "", code(finding.id)]])


def _field(field: Json | str) -> str:
    return field if isinstance(field, str) else f"{field.get('name')}: {field.get('type')}"


def _plain_data(node: Node) -> list[str]:
    """For a kind with no layout of its own: the fields that are a word, a number or a list of words."""
    lines: list[str] = []
    for name, value in node.data.items():
        values: list[object] = value if isinstance(value, list) else [value]  # pyright: ignore[reportUnknownVariableType]
        if name in ("stale", "contract", "hash") or not values:
            continue
        if all(isinstance(each, str | int) and len(str(each)) <= 200 for each in values):
            words = [("yes" if each else "no") if isinstance(each, bool) else code(str(each)) for each in values]
            heading = "".join([f" {letter}" if letter.isupper() else letter for letter in name]).capitalize()
            lines.append(f"- **{prose(heading)}:** {', '.join(words[:MAX_LINKS])}")
    return ["\n".join(lines)] if lines else []
