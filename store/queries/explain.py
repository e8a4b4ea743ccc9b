"""Everything that bears on a question: the direct answer, then matching code, notes, docs and memories."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import zip_longest
from typing import get_args

from ...scanner.model import Json, Node, without_none
from ...scanner.model.symbols import Symbol, SymbolKind
from ..errors import Misuse
from ..memory import anchors, present, recall
from ..memory.model import Memory
from ..memory.store import Memories
from ..search.graph import note_id, search_graph
from ..search.words import STOP_WORDS
from ..snapshot import Snapshot
from .code_search import evidence, search_code
from .questions.answers import answer, is_question
from .questions.inquiry import Inquiry
from .questions.passages import Answer, Passage, answer_text
from .questions.phrasings import FORBIDDEN, REASON
from .questions.words import words
from .reasons.answer import why, with_reasons
from .reasons.written import Written
from .statements import Fact, Section
from .wording import one_line, place

SYMBOL_KINDS: tuple[str, ...] = get_args(SymbolKind)
KINDS = (
    *("project", "crate", "contract", "function", "storage", "type", "error", "event", "asset", "deployment"),
    *("test", "module", "doc", "script", "task", "decision", "feature", "run", "note", "memory"),
)
DEFAULT_HITS = 8
MOST_MEMORIES = 3  # among the hits of every kind
MOST_NAMESAKES = 2  # before every other hit has had its turn
SEE_ALSO = 3  # hits under a direct answer
ANSWER_CHARS, STORY_CHARS = 1_900, 7_000
_NO_ANSWER = "Read as: a search for its words, as no direct answer was found."
_WRITTEN = ("note", "decision", "task")
_NAMED = "the question names it"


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

    def in_brief(self) -> "Match":
        """As under an answer, where only a memory is quoted."""
        return self if self.kind == "memory" else replace(self, why="related", summary=None)

    def lines(self, *, with_details: bool) -> list[str]:
        where = f"  [{place(self.path, self.line)}]" if self.path else ""
        is_named = self.kind not in (*_WRITTEN, "memory")  # their ids say nothing
        head = self.id + where if is_named else f"{self.kind}: {self.title}" + (where or f"  ({self.id})")
        details = [self.summary, self.why if self.kind == "memory" or ": " in self.why else None]
        return [head, *(f"  {one_line(detail, 260)}" for detail in details if detail and with_details)]


@dataclass(frozen=True)
class Reply:
    answer: Answer = field(default_factory=Answer)
    matches: list[Match] = field(default_factory=list[Match])  # the answer's subjects first
    is_question: bool = False  # and not a name or a few keywords

    @property
    def see_also(self) -> list[Match]:
        """The hits that add to the answer."""
        passages = self.answer.passages
        told = {fact.node_id for each in passages for section in each.sections for fact in section.facts}
        told |= {each.subject_id for each in passages}
        return [match for match in self.matches if match.id not in told][:SEE_ALSO]

    @property
    def read_as(self) -> str:
        return f"Read as: {self.answer.reading}." if self.answer.reading else _NO_ANSWER

    def answer_text(self, *, in_full: bool = False, is_tight: bool = False) -> str:
        """How the question was read, and the answer. Long lists are cut, unless `in_full`."""
        budget = None if in_full else STORY_CHARS if self.answer.is_story else ANSWER_CHARS
        told = answer_text(self.answer.passages, budget, is_tight=is_tight)
        return f"{self.read_as}\n{told}" if told else ""

    def text(self, *, in_full: bool = False) -> str:
        """Empty if nothing was found."""
        if not self.answer.passages:
            hits = [line for match in self.matches for line in match.lines(with_details=True)]
            if self.answer.reading:
                return "\n".join([self.read_as, *(["", "See also", *(f"  {hit}" for hit in hits)] if hits else [])])
            return "\n".join([self.read_as, *hits] if hits and self.is_question else hits)
        lines = [f"  {line}" for match in self.see_also for line in match.lines(with_details=match.kind == "memory")]
        return "\n".join([self.answer_text(in_full=in_full), *(["", "See also", *lines] if lines else [])])


def inquire(asked: Inquiry, memories: Memories, kind: str | None, limit: int, written: Callable[[], Written]) -> Reply:
    """With a kind and no words, lists that kind. `written` is called only if a reason is asked for."""
    snapshot, question = asked.snapshot, asked.question
    kinds = sorted({*KINDS, *SYMBOL_KINDS, *(node.kind for node in snapshot.nodes.values())})
    if kind and kind not in kinds:
        raise Misuse(f"There is no kind {kind}. Choose from {', '.join(kinds)}.")
    if not question.strip(" *"):
        listed = (
            [_of_symbol(s, "of that kind") for s in asked.code.index.symbols if s.kind == kind]
            if kind in SYMBOL_KINDS
            else []
        )
        return Reply(matches=listed[:limit] or _all_of(snapshot, memories, kind, limit))
    told = Answer() if kind else why(asked, written()) if asked.says(REASON) else answer(asked)
    if not kind and asked.says(FORBIDDEN) and not asked.says(REASON):
        told = with_reasons(told, asked, written())
    told = replace(told, passages=[_with_lessons(snapshot, memories, each) for each in told.passages])
    matches = [_of_node(each.node, _NAMED) for each in told.passages if each.node]
    matches += [_of_symbol(each.symbol, _NAMED) for each in told.passages if each.symbol]
    if kind == "memory":
        matches += [_of_memory(memories, hit.memory) for hit in recall.search(memories, question, limit)]
    else:
        found = [] if kind else recall.search(memories, question, MOST_MEMORIES, strict=True)
        hits = _hits(asked, told, kind, limit)
        matches += [*hits[:2], *(_of_memory(memories, hit.memory) for hit in found), *hits[2:]]
    distinct: dict[str, Match] = {}
    for match in matches:
        distinct.setdefault(match.id, match)
    return Reply(told, list(distinct.values())[: max(limit, len(told.passages))], is_question(asked))


def _hits(asked: Inquiry, told: Answer, kind: str | None, limit: int) -> list[Match]:
    if told.passages and is_question(asked):  # the code has spoken: only what is about the same thing adds to it
        hits = _searched(asked.snapshot, " ".join(asked.words), None, limit, only_relevant=True)
        docs = [hit for hit in hits if hit.kind == "doc" and len(asked.words) > 1]
        return [hit for hit in hits if hit.kind in _WRITTEN] + docs[:1]
    nodes = [] if kind in SYMBOL_KINDS else _searched(asked.snapshot, asked.question, kind, limit)
    symbols = _in_code(asked, kind, limit) if kind in (None, *SYMBOL_KINDS) else []
    hits = [hit for pair in zip_longest(nodes, symbols) for hit in pair if hit]
    return sorted(hits, key=lambda hit: bool(told.passages) and hit.kind not in _WRITTEN)


def _in_code(asked: Inquiry, kind: str | None, limit: int) -> list[Match]:
    """Symbols that hold most of the words. With no kind, those that a node stands for are left to the node."""
    code, sought = asked.code, asked.words or [word for word in words(asked.question) if word not in STOP_WORDS]
    among = (each for each in code.index.symbols if (each.kind == kind if kind else not code.nodes_of(each)))
    matches: list[Match] = []
    for near in [near for near in search_code(code, among, sought, asked.hints) if near.share > 0.6][:limit]:
        inside = [] if near.is_named else evidence(code, near.item, sought, 1)
        why = f"line {inside[0].line} says: {inside[0].text}" if inside else "its name or code matches"
        matches.append(_of_symbol(near.item, why))
    return matches


def _all_of(snapshot: Snapshot, memories: Memories, kind: str | None, limit: int) -> list[Match]:
    if kind == "memory":
        return [_of_memory(memories, memory) for memory in memories.listed(limit=limit)]
    if kind == "note":
        notes = [note for note in snapshot.writings() if note.node_id is None][:limit]
        return [Match(note_id(note.path), "note", note.title, "of that kind", note.path) for note in notes]
    return [_of_node(node, "of that kind") for node in snapshot.nodes.values() if node.kind == kind][:limit]


def _searched(
    snapshot: Snapshot, sought: str, kind: str | None, limit: int, *, only_relevant: bool = False
) -> list[Match]:
    matches: list[Match] = []
    seen = Counter[tuple[str, str]]()

    def is_one_too_many(match: Match) -> bool:
        seen[match.kind, match.title] += 1
        return seen[match.kind, match.title] > MOST_NAMESAKES and not kind

    for hit in search_graph(snapshot, sought, max(limit, 50), kind):
        if only_relevant and not hit.is_relevant:
            continue
        node = snapshot.nodes.get(hit.id)
        adds = hit.excerpt.strip("…") not in " ".join((node.summary or "").split() if node else ())
        why = f"its text says: {one_line(hit.excerpt, 240)}" if adds else "its name or description matches"
        matches.append(_of_node(node, why) if node else Match(hit.id, hit.kind, hit.title, why, hit.path))
    return sorted(matches, key=is_one_too_many)[:limit]


def _of_node(node: Node, why: str) -> Match:
    return Match(node.id, node.kind, node.title, why, node.path, node.line, node.summary)


def _of_symbol(symbol: Symbol, why: str) -> Match:
    summary = symbol.signature if symbol.kind == "constant" else symbol.summary or symbol.signature
    return Match(symbol.id, symbol.kind, symbol.label, why, symbol.path, symbol.line, summary)


def _of_memory(memories: Memories, memory: Memory) -> Match:
    return Match(memory.id, "memory", memory.title, _origin(memories, memory), summary=present.excerpt(memory))


def _origin(memories: Memories, memory: Memory) -> str:
    warning = present.warning(memories, memory)
    return f"memory: {present.origin(memory)}" + (f"; {warning}" if warning else "")


def _with_lessons(snapshot: Snapshot, memories: Memories, passage: Passage) -> Passage:
    """What people wrote about the subject belongs in the answer, quoted and with its origin."""
    if (subject := passage.subject_id) is None:
        return passage
    written = snapshot.human_text(subject)
    facts = [Fact(f'"{one_line(written, 600)}"', None, snapshot.note_path(subject))] if written else []
    facts += [
        Fact(f'"{memory.title}: {present.excerpt(memory)}" ({memory.id}, {_origin(memories, memory)})', memory.id)
        for memory in anchors.about(memories, subject)[:5]
    ]
    return replace(passage, sections=[*passage.sections, Section("Notes and memories", facts)]) if facts else passage
