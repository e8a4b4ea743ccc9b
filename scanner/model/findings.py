"""What the rules find, the evidence for it, and input that could not be read."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Literal, get_args

from msgspec import to_builtins

from .base import FrozenRecord, Json, without_none
from .nodes import Node

Severity = Literal["warn", "info"]
Category = Literal[
    "drift", "ttl", "auth", "abi", "value", "tests", "upgrade", "state", "growth", "behaviour", "invariant"
]
CATEGORIES: tuple[str, ...] = get_args(Category)
NO_VISIBLE_GATE = "no-visible-gate"  # the rule whose notes count as warnings when they are new


class Evidence(FrozenRecord, frozen=True):
    """One step of a finding's story."""

    path: str
    line: int
    text: str


class Accepted(FrozenRecord, frozen=True):
    """Why a person says that a finding is no fault, and the file or comment where they say it."""

    reason: str
    path: str
    line: int | None = None  # of a source comment
    names: list[str] = []  # the harms that the comment names


class BrokenCheck(FrozenRecord, frozen=True):
    """The one cause of several findings: a helper that fails as a gate, or an entry point that has none."""

    id: str  # of the one finding that tells theirs
    name: str
    path: str
    line: int
    opening: str = ""  # of an entry point: the words of each message, up to its deed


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
    accepted: Accepted | None = None
    # What it warns of, where that can grow under one id: a name for each harm, and its words in the message.
    harms: dict[str, str] = field(default_factory=dict[str, str])
    check: BrokenCheck | None = None
    parts: "tuple[Finding, ...]" = ()  # the findings with one `check` that this one tells

    @property
    def marks(self) -> set[str]:
        """Whoever has met all of these has met this finding."""
        if self.parts:
            return {mark for each in self.parts for mark in each.marks}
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
                "evidence": to_builtins(self.evidence),
                "fix": self.fix,
                "accepted": to_builtins(self.accepted),
                "harms": self.harms or None,
            }
        )


def joined(findings: Iterable[Finding]) -> list[Finding]:
    """Those with one broken check become one. Each that is accepted stays apart, under its own id."""
    groups: dict[object, list[Finding]] = {}
    for at, each in enumerate(findings):
        groups.setdefault(each.check if each.check and not each.accepted else at, []).append(each)
    return [_whole(parts[0].check, parts) if parts[1:] and parts[0].check else parts[0] for parts in groups.values()]


def _whole(check: BrokenCheck, parts: list[Finding]) -> Finding:
    first, *others = parts
    if check.opening:
        *most, last = (each.message.removeprefix(check.opening).rstrip(".") for each in parts)
        message = f"{check.opening}{','.join(most)} and{last}."
        evidence = list(dict.fromkeys(step for each in parts for step in each.evidence))
    else:
        names = ", ".join(f"`{(each.node_id or '').rpartition('.')[2]}`" for each in others)
        message = f"{first.message} The cause is in `{check.name}`, also reached from {names}."
        evidence = [*first.evidence, *(Evidence(each.path or "", each.line or 1, each.message) for each in others)]
    harms = {name: words for each in parts for name, words in each.harms.items()}
    told = replace(first, id=check.id, message=message, path=check.path, line=check.line, evidence=evidence)
    return replace(told, harms=harms, parts=tuple(parts))


def parted(findings: Iterable[Finding]) -> list[Finding]:
    """Undoes `joined`."""
    return [part for each in findings for part in each.parts or (each,)]


def finding_id(rule: str, node_id: str | None, about: str) -> str:
    digest = hashlib.sha256(f"{node_id}\0{about}".encode()).hexdigest()[:8]
    return f"{rule}-{digest}"


class Rule(FrozenRecord, frozen=True):
    """What a finding means and how to mend it, whatever it is found on."""

    id: str
    category: Category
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


class Problem(FrozenRecord, frozen=True):
    """Input that could not be used in full. The message names the cause and the way out."""

    kind: Literal["syntax", "manifest", "absent", "encoding", "limit", "wasm", "config", "macro"]
    path: str
    message: str
    line: int | None = None

    @property
    def is_unparsed(self) -> bool:
        """A source file or a manifest does not parse or is absent, so facts that rest on it are old or missing."""
        return self.kind in ("syntax", "manifest", "absent")

    def to_json(self) -> Json:
        return to_builtins(self)
