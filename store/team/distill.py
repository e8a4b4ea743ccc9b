"""Proposes facts from episodes that agree, and rules from procedures that worked. A person decides."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from ...base.data import grouped
from ..errors import Misuse, NotFound, Refused
from ..lineage.runs import Runs
from ..memory import anchors, rules, saving
from ..memory.model import KINDS, STATES, Actor, Guard, Json, Memory, MemoryFields, digest
from ..memory.permissions import require
from ..memory.sharing import scrubbed_texts
from ..memory.similarity import NEAR, Relation, agree, compare, jaccard, relation, roots
from ..memory.store import Memories
from ..queries.wording import some

_CODE_NAME = re.compile(r"\b\w*(?:[^\W_]_[^\W_]|[a-z][A-Z])\w*")
AGREEING_RUNS = 3
TRIALS, SUCCESS_RATE = 5, 0.8
ORIGIN = "distilled"
OUTCOME_TAGS = {"success": True, "failure": False}
_DISTILLER = Actor("check", "distill")


class Group(NamedTuple):
    members: list[Memory]  # the first is the one that all the others agree with
    dissent: list[Memory]  # in much the same words, but with another claim


def groups(memories: list[Memory], text: Callable[[Memory], str]) -> Iterator[Group]:
    """Groups of memories that say one thing.

    Around a centre, not by chains: in a chain, the two ends need share nothing.
    """
    by_text = grouped((text(memory), memory) for memory in memories)
    agreeing = {each: [each] for each in by_text}
    dissenting: dict[str, list[str]] = {each: [] for each in by_text}
    for one, other in _alike(list(by_text)):
        mine, theirs = (set(_CODE_NAME.findall(each)) for each in (one, other))
        is_other_code = mine - theirs and theirs - mine
        if not is_other_code and (agree(one, other) or compare(one, other) is Relation.DIFFERS):
            found = agreeing if agree(one, other) else dissenting
            found[one].append(other)
            found[other].append(one)

    def saying(texts: list[str]) -> list[Memory]:
        return [memory for each in texts for memory in by_text[each]]

    taken: set[str] = set()
    for centre in sorted(by_text, key=lambda each: -len(saying(agreeing[each]))):
        if centre not in taken:
            free: list[str] = []
            for each in agreeing[centre]:  # "fees round" agrees with "fees round up" and with "fees round down"
                if each not in taken and not {*dissenting[each]}.intersection(free):
                    free.append(each)
            taken.update(free)
            yield Group(saying(free), saying([*dict.fromkeys(other for each in free for other in dissenting[each])]))


def _alike(texts: list[str]) -> Iterator[tuple[str, str]]:
    """Two texts that overlap enough share one of their rarest terms, so only those are looked up."""
    stems = {text: set(roots(text)) for text in texts}
    frequency = Counter(term for each in stems.values() for term in each)
    holders: dict[str, list[str]] = {}
    for text, own in stems.items():
        rarest = sorted(own, key=lambda term: (frequency[term], term))[: int(len(own) * (1 - NEAR)) + 1]
        for other in dict.fromkeys(other for term in rarest for other in holders.get(term, ())):
            if jaccard(own, stems[other]) >= NEAR:
                yield other, text
        for term in rarest:
            holders.setdefault(term, []).append(text)


@dataclass
class Proposal:
    kind: Literal["fact", "rule"]
    entry: MemoryFields  # as it would be saved
    sources: list[Memory]
    why: str
    runs: list[str] = field(default_factory=list[str])

    @property
    def id(self) -> str:
        """Follows its words, so that a person accepts what they read."""
        return f"pro_{digest([self.kind, self.entry.text, vars(self.entry.guard)])[:10]}"

    def to_json(self) -> Json:
        words = {name: getattr(self.entry, name) for name in ("title", "what", "learned", "anchors")}
        evidence = {"why": self.why, "sources": [each.id for each in self.sources], "runs": self.runs}
        return {"id": self.id, "kind": self.kind, **words, "applies_to": self.entry.guard.applies_to, **evidence}


def proposals(memories: Memories) -> list[Proposal]:
    """Worked out afresh each time. Nothing is written."""
    with memories.reading():
        evidence = _Evidence(memories)
        found: list[Proposal] = []
        for proposal in (*evidence.rules(), *evidence.facts()):
            if not any(agree(proposal.entry.text, each.entry.text) for each in found):
                found.append(proposal)
        everything = memories.listed(STATES) if found else []
        refused = [str(event.data.get("text")) for event in memories.events_of_type("rejected")]
        return [each for each in found if not _is_settled(memories, each, everything, refused)]


def find(memories: Memories, proposal_id: str) -> Proposal:
    found = [each for each in proposals(memories) if len(proposal_id) >= 8 and each.id.startswith(proposal_id)]
    if len(found) != 1:
        raise NotFound(f"There is no proposal {proposal_id}. `distill` lists those that stand now.", id=proposal_id)
    return found[0]


def accept(
    memories: Memories, proposal_id: str, actor: Actor, guard: Guard | None = None, *, shared: bool = False
) -> Memory:
    """A fact is personal unless `shared`. A rule is in force at once, with the parts of `guard` that are given."""
    require(actor, "accept")
    proposal = find(memories, proposal_id)
    if guard and proposal.kind == "fact":
        raise Misuse(f"{proposal.id} is a fact, and only a rule takes a guard.")
    guard = rules.checked_guard(memories, proposal.entry.guard.amended(guard or Guard()))
    with memories.writing():
        entry = replace(find(memories, proposal.id).entry, guard=Guard())  # again: another may have accepted it
        saved = saving.save(memories, entry, actor, shared or proposal.kind == "rule", anyway=True)
        memory = rules.promote(memories, saved.id, actor, guard) if proposal.kind == "rule" else memories.get(saved.id)
        sources = [each.id for each in proposal.sources]
        memories.record(memory.id, "distilled", actor, memory.shared, reason=proposal.why, sources=sources)
        return memory


def reject(memories: Memories, proposal_id: str, actor: Actor, reason: str = "") -> Proposal:
    """It is not proposed again, in these words or others. Its sources stay."""
    require(actor, "reject")
    proposal = find(memories, proposal_id)
    texts = scrubbed_texts(memories, False, text=proposal.entry.text, reason=reason)
    memories.record(proposal.id, "rejected", actor, **texts)
    return proposal


def _is_settled(memories: Memories, proposal: Proposal, everything: list[Memory], refused: list[str]) -> bool:
    """Whether a person has turned it down or withdrawn it, or the store has it already."""
    try:
        saving.refuse_if_forgotten(memories, proposal.entry)
    except Refused:
        return True
    as_strong = {"user_rule"} if proposal.kind == "rule" else set(KINDS) - {"episode", "session_summary"}
    said = [memory for memory in everything if memory.retirement or memory.pinned or memory.kind in as_strong]
    found = {relation(proposal.entry, memory) for memory in said} | {compare(proposal.entry.text, x) for x in refused}
    return bool(found - {None, Relation.DIFFERS})


class _Trial(NamedTuple):
    run: str
    worked: bool
    is_seen: bool  # by a hook, and not only claimed in a tag


class _Evidence:
    def __init__(self, memories: Memories) -> None:
        self._memories = memories
        self._runs = {run.id: run for run in Runs(memories.project).all()}
        # Runs by memory. One that saved a duplicate of a memory counts as its saver too.
        self._savers = grouped((lesson, run.id) for run in self._runs.values() for lesson in run.lessons)
        self._citers = grouped((cited, run.id) for run in self._runs.values() for cited in run.cited)
        self._episodes = self._undisputed("episode")

    def facts(self) -> Iterator[Proposal]:
        for members, dissent in groups(self._episodes, lambda memory: memory.text):
            runs, against = ({run for each in side for run in self._writers(each)} for side in (members, dissent))
            if len(runs) >= AGREEING_RUNS and len(against) < len(runs):
                doubt = f", and {len(dissent)} may not ({some(each.id for each in dissent)})" if dissent else ""
                why = f"episodes from {len(runs)} runs agree{doubt}"
                yield Proposal("fact", self._entry(members, "fact"), members, why, sorted(runs))

    def rules(self) -> Iterator[Proposal]:
        """Tries of one procedure go by their titles: a failure is told in other words, and must count."""
        for members, _ in groups(self._undisputed("task_pattern") + self._episodes, lambda memory: memory.title):
            trials = [trial for each in members for trial in self._trials(each)]
            runs = {trial.run for trial in trials}
            good = runs - {trial.run for trial in trials if not trial.worked}
            if len(runs) < TRIALS or len(good) / len(runs) < SUCCESS_RATE:
                continue
            patterns = [each for each in members if each.kind == "task_pattern"]
            entry = self._entry(patterns or [each for each in members if good & {*self._writers(each)}], "user_rule")
            served = [set(self._runs[each].features) for each in runs if each in self._runs]
            entry.guard.applies_to = sorted(set[str].intersection(*served) if served else ()) or list(entry.anchors)
            claimed = len(runs - {trial.run for trial in trials if trial.is_seen})
            doubt = f" ({claimed} of those outcomes were reported, not seen by a hook)" if claimed else ""
            why = f"it succeeded in {len(good)} of {len(runs)} runs{doubt}"
            yield Proposal("rule", entry, members, why, sorted(runs))

    def _undisputed(self, kind: str) -> list[Memory]:
        """Oldest first, so that new evidence seldom changes a proposal's words."""
        found = reversed(self._memories.listed(["active"], kind, newest=True))
        return [
            memory for memory in found if not (memory.conflict or memory.waiting) and memory.untrue <= memory.useful
        ]

    def _writers(self, memory: Memory) -> list[str]:
        """The runs that wrote it. Where none is on record, each author and day counts as one run."""
        savers = (self._runs[each] for each in self._savers.get(memory.id, ()))
        runs = [memory.run] if memory.run else []
        runs += [run.id for run in savers if not run.project or run.origin == memory.origin]
        return runs or [f"{memory.author or 'by hand'} on {memory.created[:10]}"]

    def _trials(self, memory: Memory) -> Iterator[_Trial]:
        """What a hook saw outweighs a claim of success. A confessed failure always counts."""
        claims = [OUTCOME_TAGS[tag.lower()] for tag in memory.tags if tag.lower() in OUTCOME_TAGS]
        writers = self._writers(memory)
        for run in (*writers, *(self._citers.get(memory.id, ()) if memory.kind == "task_pattern" else ())):
            outcome = self._runs[run].outcome if run in self._runs else "unverified"
            if outcome != "unverified":
                yield _Trial(run, outcome == "succeeded", True)
            if claims and run in writers:
                yield _Trial(run, all(claims), False)

    def _entry(self, sources: list[Memory], kind: str) -> MemoryFields:
        """The words of the first, and the tags and anchors that most of them have."""

        def common(lists: list[list[str]]) -> list[str]:
            counts = Counter(name for names in lists for name in names)
            return [name for name, count in counts.items() if count * 2 > len(lists)]

        states = (anchors.states(self._memories, memory) for memory in sources)
        places = common([[each.target for each in found if each.state != "gone"] for found in states])
        tags = [tag for tag in common([memory.tags for memory in sources]) if tag.lower() not in OUTCOME_TAGS]
        words: Json = {**sources[0].words, "kind": kind, "tags": tags}
        return MemoryFields(**words, anchors=places, author=str(_DISTILLER), origin=ORIGIN)
