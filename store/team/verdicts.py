"""Checks a change against one rule."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import Literal, get_args

from ...scanner.model import CATEGORIES, Finding
from ..lineage.change import Change, applies
from ..memory.blind_spots import BlindSpot, followed
from ..memory.globs import alternatives, guarded_files
from ..memory.model import Json, Memory
from ..project import VAULT
from .scope import Scope, gap_sentence

Verdict = Literal["violated", "unchecked", "kept", "not-applicable"]
VERDICTS: tuple[Verdict, ...] = get_args(Verdict)
MOST_EVIDENCE = 20


@dataclass
class Outcome:
    rule: Memory
    verdict: Verdict
    why: str = ""
    evidence: list[str] = field(default_factory=list[str])
    files: list[str] = field(default_factory=list[str])  # those that broke the rule, or else those that it covers
    inferred: bool = False  # a model's judgement
    obstructed: bool = False  # it has a guard, and that could not be checked

    def to_json(self) -> Json:
        fields = {"why": self.why, "evidence": self.evidence, "files": self.files, "inferred": self.inferred}
        return {"rule": self.rule.id, "title": self.rule.title, "verdict": self.verdict, **fields}


def judge(
    rule: Memory, change: Change, findings: list[Finding], known_files: Collection[str], blind: Sequence[BlindSpot] = ()
) -> Outcome:
    """`findings` are the new ones that the change is answerable for. `blind` are its globs that match nothing."""
    guard = followed(rule.guard, blind)
    scope = Scope(guard.applies_to, change.after, change.before)
    gaps = scope.gaps([*known_files, *change.files])
    note = " ".join([*map(gap_sentence, gaps), *(spot.sentence for spot in blind)])
    if gaps and set(gaps) == set(guard.applies_to):
        return Outcome(rule, "unchecked", note)
    covered = [path for path in change.files if scope.covers_file(path)]
    touched = not guard.applies_to or any(applies(target, change) for target in guard.applies_to)
    denied = {path: glob for glob in guard.deny_paths if touched for path in guarded_files(glob, covered)}
    categories = {name for each in guard.forbid_findings for name in re.findall(r"\w+", each.lower())}  # as typed
    categories = set(CATEGORIES) if "all" in categories else categories
    forbidden = [each for each in findings if each.category in categories and scope.covers_finding(each)]
    if denied or forbidden:
        evidence = [f"{path} changed, and it matches `{glob}`" for path, glob in denied.items()]
        evidence += [f"{_place(each)}new {each.category} finding {each.id}: {each.message}" for each in forbidden]
        more = [f"and {len(evidence) - MOST_EVIDENCE} more"] if len(evidence) > MOST_EVIDENCE else []
        files = sorted({*denied, *(each.path for each in forbidden if each.path)})
        return Outcome(rule, "violated", note, evidence[:MOST_EVIDENCE] + more, files)
    if unknown := sorted(categories.difference(CATEGORIES)):
        why = f"There is no category `{unknown[0]}`. In {rule.vault_path}, choose from {', '.join(CATEGORIES)}."
        return Outcome(rule, "unchecked", why, obstructed=True)
    if any(spot.is_mistake for spot in blind):
        return Outcome(rule, "unchecked", note, obstructed=True)
    unread = [problem for problem in change.after.problems if problem.is_unparsed]
    if guard.forbid_findings and unread:  # its last good facts would hide a new finding
        return Outcome(rule, "unchecked", unread[0].message, obstructed=True)
    covered = [path for path in covered if not path.startswith(f"{VAULT}/")]
    if not covered or not touched:
        return Outcome(rule, "not-applicable", note or "The change touches nothing that it applies to.")
    matching_globs = {each for glob in guard.deny_paths for each in alternatives(glob)} - {spot.glob for spot in blind}
    if matching_globs or guard.forbid_findings:
        return Outcome(rule, "kept", note, files=covered)
    if guard.deny_paths:
        return Outcome(rule, "unchecked", note)
    why = "It denies commands, which hooks block and a diff does not show." if guard.blocks else "It has no guard."
    return Outcome(rule, "unchecked", f"{why} {note}".strip(), files=covered)


def _place(finding: Finding) -> str:
    return f"{finding.path}:{finding.line or 1}: " if finding.path else ""
