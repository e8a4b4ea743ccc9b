"""The graph: nodes, edges, findings and the evidence for each. docs/graph.md lists ids and `data` fields."""

import hashlib
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, Literal

Json = dict[str, Any]
Severity = Literal["warn", "info"]
CATEGORIES = ("drift", "ttl", "auth", "abi", "value", "tests", "upgrade")
PROSE_KINDS = ("doc", "decision", "script", "task")  # nothing but a file's words stands behind these
NO_VISIBLE_GATE = "no-visible-gate"  # the rule whose notes count as warnings when they are new


def without_none(fields: Json) -> Json:
    """Optional JSON fields are left out, never null."""
    return {name: value for name, value in fields.items() if value is not None}


@lru_cache(maxsize=1 << 16)
def source(file: str, line: int | None = None) -> Json:
    """A provenance entry that points into source code. Shared between its users, so never to be changed."""
    return {"source": "source", "file": file, "line": line} if line else {"source": "source", "file": file}


def code_hash(rust: str) -> str:
    """A hash that comments and formatting do not change: rustfmt also adds and drops braces after `=>` and `|x|`."""
    strings_and_comments = r"""(?s)"(?:[^"\\]++|\\.)*+"|'\\?"'|//[^\n]*|/\*.*?\*/"""
    code = re.sub(strings_and_comments, lambda found: "" if found[0][0] == "/" else found[0], rust)
    pieces, opened = re.split(r"(\{|\}|;\})", "".join(code.split())), list[int]()
    for at in range(1, len(pieces), 2):
        if pieces[at] == "{":
            opened.append(at)
        elif opened:
            before = pieces[(start := opened.pop()) - 1]
            if before.endswith("=>") or (before.endswith("|") and ";" not in "".join(pieces[start : at + 1])):
                pieces[start], pieces[at] = "", "," * before.endswith(">")
    code = re.sub(r",(?:(?<=[},],)|,*(?=[)\]}>]))", "", "".join(pieces))
    return hashlib.sha256(code.encode()).hexdigest()[:12]


@dataclass(slots=True)
class Node:
    id: str
    kind: str
    title: str
    path: str | None = None
    line: int | None = None
    summary: str | None = None
    data: Json = field(default_factory=Json)
    provenance: list[Json] = field(default_factory=list[Json])

    def to_json(self) -> Json:
        names = {"id": self.id, "kind": self.kind, "title": self.title, "path": self.path, "line": self.line}
        return without_none({**names, "summary": self.summary, "data": self.data, "provenance": self.provenance})

    @staticmethod
    def from_json(raw: Json) -> "Node":
        place = raw.get("path"), raw.get("line"), raw.get("summary")
        return Node(raw["id"], raw["kind"], raw["title"], *place, raw.get("data") or {}, raw.get("provenance") or [])


@dataclass(slots=True)
class Edge:
    """Unique on source, target and kind; `reads` and `writes` are also unique on the note (the verb).

    For an effect, `provenance` is the chain of calls from the entry point down to the line that acts.
    """

    source: str
    target: str
    kind: str
    note: str | None = None
    data: Json = field(default_factory=Json)
    provenance: list[Json] = field(default_factory=list[Json])

    def to_json(self) -> Json:
        fields: Json = {"from": self.source, "to": self.target, "kind": self.kind}
        if self.note is not None:
            fields["note"] = self.note
        if self.data:
            fields["data"] = self.data
        fields["provenance"] = self.provenance
        return fields

    @staticmethod
    def from_json(raw: Json) -> "Edge":
        data: Json = raw.get("data") or {}
        provenance: list[Json] = raw.get("provenance") or []
        return Edge(raw["from"], raw["to"], raw["kind"], raw.get("note"), data, provenance)


@dataclass(frozen=True)
class Evidence:
    """One step of a finding's story."""

    path: str
    line: int
    text: str

    def to_json(self) -> Json:
        return {"path": self.path, "line": self.line, "text": self.text}


@dataclass(slots=True)
class Finding:
    id: str
    rule: str
    severity: Severity
    category: str
    message: str
    fix: str
    node_id: str | None = None
    path: str | None = None
    line: int | None = None
    evidence: list[Evidence] = field(default_factory=list[Evidence])
    accepted: Json | None = None  # {"reason", "path", "line"?} once a person accepts it
    # What it warns of, where that can grow under one id: a name for each harm, and its words in the message.
    harms: dict[str, str] = field(default_factory=dict[str, str])

    @property
    def marks(self) -> set[str]:
        """Whoever has met all of these has met this finding."""
        return {self.id, *(f"{self.id} {harm}" for harm in self.harms)}

    def to_json(self) -> Json:
        return without_none(
            {
                "id": self.id,
                "rule": self.rule,
                "severity": self.severity,
                "category": self.category,
                "message": self.message,
                "nodeId": self.node_id,
                "scope": None if self.node_id else "project",
                "path": self.path,
                "line": self.line,
                "evidence": [step.to_json() for step in self.evidence],
                "fix": self.fix,
                "accepted": self.accepted,
                "harms": self.harms or None,
            }
        )

    @staticmethod
    def from_json(raw: Json) -> "Finding":
        told = raw["id"], raw["rule"], raw["severity"], raw["category"], raw["message"], raw["fix"]
        evidence = [Evidence(**step) for step in raw["evidence"]]
        place = raw.get("nodeId"), raw.get("path"), raw.get("line")
        return Finding(*told, *place, evidence, raw.get("accepted"), raw.get("harms") or {})


def finding_id(rule: str, node_id: str | None, about: str) -> str:
    digest = hashlib.sha256(f"{node_id}\0{about}".encode()).hexdigest()[:8]
    return f"{rule}-{digest}"


@dataclass(frozen=True, slots=True)
class Rule:
    """What a finding means and how to mend it, whatever it is found on."""

    id: str
    category: str
    severity: Severity
    title: str
    explanation: str
    fix: str

    def finding(self, node: Node | None, message: str, evidence: Iterable[Evidence] = (), about: str = "") -> Finding:
        """`about` tells apart several findings of this rule on one node. Neither wording nor lines enter the id."""
        steps = list(evidence)
        node_id, path, line = (node.id, node.path, node.line) if node else (None, None, None)
        if steps and not path:
            path, line = steps[0].path, steps[0].line
        told = self.id, self.severity, self.category, message, self.fix
        return Finding(finding_id(self.id, node_id, about), *told, node_id, path, line, steps)


@dataclass(frozen=True, slots=True)
class Problem:
    """Input that could not be used in full. The message names the cause and the way out."""

    kind: Literal["syntax", "manifest", "absent", "encoding", "limit", "wasm", "config"]
    path: str
    message: str
    line: int | None = None

    @property
    def is_unparsed(self) -> bool:
        """A source file or a manifest does not parse or is absent, so facts that rest on it are old or missing."""
        return self.kind in ("syntax", "manifest", "absent")

    def to_json(self) -> Json:
        return without_none({"kind": self.kind, "path": self.path, "message": self.message, "line": self.line})


@dataclass(slots=True)
class Routine:
    """A Rust function that some entry point runs: a helper, or the entry point's own body."""

    name: str  # crate::module::Type::function
    path: str
    line: int
    end_line: int
    body_hash: str
    calls: list[str]  # names of routines
    reached_by: list[str]  # ids of function nodes


@dataclass(slots=True)
class Graph:
    nodes: dict[str, Node] = field(default_factory=dict[str, Node])
    edges: list[Edge] = field(default_factory=list[Edge])
    findings: list[Finding] = field(default_factory=list[Finding])
    problems: list[Problem] = field(default_factory=list[Problem])
    routines: list[Routine] = field(default_factory=list[Routine])
    calls_resolved: int = 0
    calls_unresolved: int = 0

    def add(self, node: Node) -> Node:
        """Add `node` unless its id is taken, and return the one that the graph holds."""
        return self.nodes.setdefault(node.id, node)

    def of_kind(self, kind: str) -> list[Node]:
        return [node for node in self.nodes.values() if node.kind == kind]

    def merge(self, other: "Graph") -> None:
        for node in other.nodes.values():
            self.add(node)
        self.edges += other.edges
        self.findings += other.findings
        self.problems += other.problems
        self.routines += other.routines
        self.calls_resolved += other.calls_resolved
        self.calls_unresolved += other.calls_unresolved
