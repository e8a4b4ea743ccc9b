"""The record of how each rule fared, and the unpinning of a distilled rule that fares badly."""

from collections import Counter
from typing import NamedTuple

from ...scanner.model import Run
from ..memory import rules
from ..memory.events import WORD_EVENTS, Event
from ..memory.model import Actor, Json, Memory
from ..memory.permissions import may
from ..memory.store import Memories
from ..memory.validation import scrub_all
from .verdicts import Outcome

VERIFIER = Actor("check", "rule verify")
FLOOR = 0.5
FEWEST, WINDOW = 5, 10  # outcomes
_MOST_FILES = 200


class Demotion(NamedTuple):
    rule: Memory
    reason: str

    @property
    def sentence(self) -> str:
        return f'Unpinned {self.rule.id} "{self.rule.title}": {self.reason}. `promote {self.rule.id}` pins it for good.'

    def to_json(self) -> Json:
        return {"rule": self.rule.id, "title": self.rule.title, "reason": self.reason}


def record(memories: Memories, outcomes: list[Outcome], commit: str, run: Run | None = None) -> None:
    """A run, or else a commit that is being worked on, has one outcome a rule: the last."""
    occasion = run.id if run else commit
    with memories.writing():
        events: list[Event] = []
        for outcome in outcomes:
            earlier = [each.data for each in _verified(memories, outcome.rule) if each.data.get("occasion") == occasion]
            data = _data(outcome, earlier[-1] if earlier else {}, run)
            if data and [data | {"occasion": occasion}] != earlier[-1:]:
                events.append(memories.new_event(outcome.rule.id, "verified", VERIFIER, occasion=occasion, **data))
        if events:
            memories.commit(events=events)


def track_record(memories: Memories, rule: Memory) -> list[bool]:
    """Whether each occasion went well, oldest first. Only what this tool saw counts: no citation, and no model."""
    last: dict[str, bool] = {}
    for data in (event.data for event in _verified(memories, rule) if not event.data.get("inferred")):
        last.pop(occasion := str(data.get("occasion")), None)
        if data.get("verdict") in ("kept", "violated") or "tests" in data:
            last[occasion] = data.get("verdict") != "violated" and data.get("tests") != "failed"
    return list(last.values())


def failing(memories: Memories) -> list[Demotion]:
    found: list[Demotion] = []
    with memories.reading():
        for rule in (each for each in rules.in_force(memories) if _is_demotable(memories, each)):
            recent = track_record(memories, rule)[-WINDOW:]
            if len(recent) >= FEWEST and sum(recent) < FLOOR * len(recent):
                score = f"{sum(recent)} of its last {len(recent)} verified outcomes were good"
                found.append(Demotion(rule, f"{score}, and the floor is {FLOOR:.0%}"))
    return found


def demote(memories: Memories) -> list[Demotion]:
    """It changes tracked files, so hooks leave it to `rule verify` and `distill`."""
    if not failing(memories):
        return []
    with memories.writing():
        return [Demotion(rules.unpin(memories, rule.id, VERIFIER, why), why) for rule, why in failing(memories)]


def _data(outcome: Outcome, before: Json, run: Run | None) -> Json | None:
    verdict, files = outcome.verdict, outcome.files
    is_blind = verdict == "unchecked" and outcome.rule.guard.deny_paths and not outcome.obstructed
    is_clear = verdict in ("kept", "not-applicable") or is_blind
    if before.get("verdict") == "violated" and not before.get("inferred") and is_clear:
        verdict, files = "kept", sorted({*files, *before.get("files", ())})  # it was taken back
    if verdict == "not-applicable" or (verdict == "unchecked" and not files):
        return None
    data: Json = {"verdict": verdict, "files": files[:_MOST_FILES], "evidence": outcome.evidence}
    if outcome.inferred:
        data["inferred"] = True
    if run:
        data["run"] = run.id
    # A rule about everything cannot be blamed for every failing test.
    results = {test.result for test in (run.tests if run else ()) if test.final} - {"unknown"}
    if results and outcome.rule.guard.applies_to:
        data["tests"] = "failed" if "failed" in results else "passed"
    return scrub_all(data, Counter())


def _verified(memories: Memories, rule: Memory) -> list[Event]:
    """This clone's own: a tracked file could claim anything."""
    return [event for event in memories.events(rule.id) if event.type == "verified" and not event.shared]


def _is_demotable(memories: Memories, rule: Memory) -> bool:
    """Once a person rewrites it, or pins it again, the rule is theirs."""
    if not may(VERIFIER, "unpin", rule) or rule.conflict:
        return False
    events = memories.events(rule.id)
    deciding = [event.type for event in events if event.type in ("promoted", "distilled", "edited")]
    first = next((event for event in events if event.type in WORD_EVENTS), None)
    return deciding[-1:] == ["distilled"] and first is not None and first.data["words"] == rule.words
