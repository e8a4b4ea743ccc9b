"""Invariants as the current graph holds them: what must stay, why, and whether it does."""

from typing import Literal

from .base import Json, Record, without_none
from .findings import Evidence, Finding, Rule, finding_id

State = Literal["holds", "broken", "unverified"]
_LONGEST_QUOTE = 600


class Invariant(Record):
    id: str  # its file's name, without `.md`
    path: str
    statement: str  # what must stay, on one line; empty if its file cannot be read
    why: str
    state: State
    node_id: str | None = None  # the entry point or key that it is on now
    trouble: str = ""  # why it does not hold
    evidence: list[Evidence] = []
    renamed_from: str | None = None
    proposal: str | None = None  # the memory that proposed it
    is_waiting: bool = False  # for a source file to parse again

    @property
    def brief_why(self) -> str:
        words = " ".join(self.why.split())
        return words if len(words) <= _LONGEST_QUOTE else words[: _LONGEST_QUOTE - 1] + "…"

    def finding(self, rule: Rule, message: str) -> Finding:
        """It stands at the first evidence, and the last is the invariant's own file."""
        evidence = [*self.evidence, Evidence(self.path, 1, self.statement or "The invariant's file.")]
        told = rule.id, rule.severity, rule.category, message, rule.fix.replace(" ID`", f" {self.id}`")
        id = finding_id(rule.id, None, self.id)
        return Finding(id, *told, self.node_id, evidence[0].path, evidence[0].line, evidence)

    def to_json(self) -> Json:
        told = {"id": self.id, "state": self.state, "nodeId": self.node_id, "statement": self.statement}
        told |= {"why": self.why, "trouble": self.trouble or None, "renamedFrom": self.renamed_from}
        return without_none({**told, "path": self.path})
