"""Counts what was scrubbed, and looks for what was not."""

from collections.abc import Iterator

from ....base.secrets.redact import redact
from ....store.memory import removal
from ....store.memory.store import Memories
from ....store.project import Project
from ....store.text import listed_counts
from ..leaks import leaks
from ..result import Result


def check(project: Project) -> Iterator[Result]:
    memories = Memories(project)
    counts = removal.scrubbed_so_far(memories)
    yield Result(
        "scrubbed",
        "ok",
        listed_counts(counts) or "Nothing in today's memories",
        {"total": counts.total(), "counts": counts},
    )
    for path, found in (removal.unscrubbed(memories) | leaks(project)).items():
        yield Result(
            "secrets", "fail", f"{redact(str(path))} holds {listed_counts(found)}. `doctor --rescrub` removes it."
        )
