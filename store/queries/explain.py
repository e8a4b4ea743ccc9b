"""Everything that bears on a question: the direct answer, then matching nodes, notes, docs and memories."""

import re
from collections import Counter
from dataclasses import dataclass, replace

from ...scanner.model import Json, Node, without_none
from ..errors import Misuse
from ..memory import anchors, present, recall
from ..memory.model import Memory
from ..memory.store import Memories
from ..search.graph import note_id, search_graph
from ..snapshot import Snapshot
from .questions.answers import Passage, answer
from .statements import Fact, Section
from .traces.story import traced_sections, woven
from .traces.turned import Tracer
from .wording import one_line

KINDS = (
    *("project", "crate", "contract", "function", "storage", "type", "error", "event", "asset", "deployment"),
    *("test", "module", "doc", "script", "task", "decision", "feature", "run", "note", "memory"),
)
MOST_MEMORIES = 3  # among the hits of every kind
MOST_NAMESAKES = 2  # before every other hit has had its turn
_WRITTEN = ("note", "decision", "task")
_WHAT_IT_DOES = re.compile(r"(?i)\bhow\b|\b(do|happens?)\W*$|\bwhat happens\b|\bsteps?\b|^\S+$")
_ASKING = re.compile(r"(?i)^\s*how\b(.*)\bworks?\b")  # "work" is no part of what is sought


@dataclass(frozen=True)
class Match:
    id: str
    kind: str
    title: str
    why: str
    path: str | None = None
    line: int | None = None
    summary: str | None = None

    def to_json(self, why_field: str) -> Json:
        names = {"id": self.id, "kind": self.kind, "title": self.title, "path": self.path, "line": self.line}
        return without_none({**names, "summary": self.summary and one_line(self.summary), why_field: self.why})


def inquire(
    snapshot: Snapshot, memories: Memories, question: str, kind: str | None, limit: int, tracer: Tracer
) -> tuple[list[Passage], list[Match]]:
    """With a kind and no words, lists that kind."""
    kinds = sorted({*KINDS, *(node.kind for node in snapshot.nodes.values())})
    if kind and kind not in kinds:
        raise Misuse(f"There is no kind {kind}. Choose from {', '.join(kinds)}.")
    if not question.strip(" *"):
        return [], _all_of(snapshot, memories, kind, limit)
    passages = [] if kind else answer(snapshot, question)
    passages = [_with_lessons(snapshot, memories, _with_steps(snapshot, tracer, each, question)) for each in passages]
    matches = [_of_node(passage.node, "the question names it") for passage in passages if passage.node]
    if kind == "memory":
        matches += [_of_memory(memories, hit.memory) for hit in recall.search(memories, question, limit)]
    else:
        found = [] if kind else recall.search(memories, question, MOST_MEMORIES, strict=True)
        hits = _searched(snapshot, question, kind, limit)
        if passages:  # the code has spoken: what people wrote adds most
            hits.sort(key=lambda hit: hit.kind not in _WRITTEN)
        matches += [*hits[:2], *(_of_memory(memories, hit.memory) for hit in found), *hits[2:]]
    distinct: dict[str, Match] = {}
    for match in matches:
        distinct.setdefault(match.id, match)
    return passages, list(distinct.values())[:limit]


def _all_of(snapshot: Snapshot, memories: Memories, kind: str | None, limit: int) -> list[Match]:
    if kind == "memory":
        return [_of_memory(memories, memory) for memory in memories.listed(limit=limit)]
    if kind == "note":
        notes = [note for note in snapshot.writings() if note.node_id is None][:limit]
        return [Match(note_id(note.path), "note", note.title, "of that kind", note.path) for note in notes]
    return [_of_node(node, "of that kind") for node in snapshot.nodes.values() if node.kind == kind][:limit]


def _searched(snapshot: Snapshot, question: str, kind: str | None, limit: int) -> list[Match]:
    matches: list[Match] = []
    sought, seen = _ASKING.sub(r"\1", question), Counter[tuple[str, str]]()

    def is_one_too_many(match: Match) -> bool:
        seen[match.kind, match.title] += 1
        return seen[match.kind, match.title] > MOST_NAMESAKES and not kind

    for hit in search_graph(snapshot, sought, max(limit, 50), kind):
        node = snapshot.nodes.get(hit.id)
        adds = hit.excerpt.strip("…") not in " ".join((node.summary or "").split() if node else ())
        why = f"its text says: {one_line(hit.excerpt, 240)}" if adds else "its name or description matches"
        matches.append(_of_node(node, why) if node else Match(hit.id, hit.kind, hit.title, why, hit.path))
    return sorted(matches, key=is_one_too_many)[:limit]


def _of_node(node: Node, why: str) -> Match:
    return Match(node.id, node.kind, node.title, why, node.path, node.line, node.summary)


def _of_memory(memories: Memories, memory: Memory) -> Match:
    return Match(memory.id, "memory", memory.title, _origin(memories, memory), summary=present.excerpt(memory))


def _origin(memories: Memories, memory: Memory) -> str:
    warning = present.warning(memory, anchors.states(memories, memory))
    return f"memory: {present.origin(memory)}" + (f"; {warning}" if warning else "")


def _with_steps(snapshot: Snapshot, tracer: Tracer, passage: Passage, question: str) -> Passage:
    """The steps lead where they are the answer. After a narrower question, they follow what it asked for."""
    if not (passage.node and passage.wants_steps):
        return passage
    traced = traced_sections(snapshot, passage.node, tracer, passage.variants)
    leads = _WHAT_IT_DOES.search(question.strip())
    return replace(passage, sections=woven(passage.sections, traced) if leads else passage.sections + traced)


def _with_lessons(snapshot: Snapshot, memories: Memories, passage: Passage) -> Passage:
    """What people wrote about the subject belongs in the answer, quoted and with its origin."""
    if passage.node is None:
        return passage
    written = snapshot.human_text(passage.node.id)
    facts = [Fact(f'"{one_line(written, 600)}"', None, snapshot.note_path(passage.node.id))] if written else []
    facts += [
        Fact(f'"{memory.title}: {present.excerpt(memory)}" ({memory.id}, {_origin(memories, memory)})', memory.id)
        for memory in anchors.about(memories, passage.node.id)[:5]
    ]
    lessons = [Section("Notes and memories", facts)] if facts else []
    return Passage(passage.title, passage.node, passage.sections + lessons)
