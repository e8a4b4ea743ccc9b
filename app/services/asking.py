"""Puts a question to the project, for every front door."""

from functools import partial

from ...base.progress import Progress
from ...store.memory.store import Memories
from ...store.queries.explain import DEFAULT_HITS, Reply, inquire
from ...store.queries.questions.inquiry import Inquiry
from ...store.queries.reasons.written import Written
from ...store.snapshot import Snapshot
from ..pipeline.symbols import code_of
from ..pipeline.tracing import tracer


def inquiry(snapshot: Snapshot, question: str) -> Inquiry:
    return Inquiry(snapshot, question, tracer(snapshot.project), partial(code_of, snapshot))


def ask(
    snapshot: Snapshot,
    memories: Memories,
    question: str,
    kind: str | None = None,
    limit: int = DEFAULT_HITS,
    progress: Progress | None = None,
) -> Reply:
    """It may trace entry points, and index the code and its history first, so a screen runs it off its own thread."""

    def written() -> Written:
        from .reasons.gathering import gather  # loads the parser

        return gather(snapshot, progress)

    return inquire(inquiry(snapshot, question), memories, kind, limit, written)
