"""A memory as JSON, and as quoted text for an agent. Every front door shows the same fields."""

from dataclasses import replace

from ...base.data import without_empty
from ..text import plural, printable, shortened
from . import anchors
from .lifecycle import undo_command
from .model import Json, Memory
from .recall import Hit
from .store import Memories

SCHEMA_VERSION = 1
CUT_SHORT = "\n(cut short: `mem_get` has the rest)"
LONGEST_RECALL = 900  # characters of one memory in a hook's answer
EXCERPT = 240
CONFLICT = "it has competing versions that a person must settle"


def origin(memory: Memory) -> str:
    place = "rule" if memory.state == "promoted" else "shared" if memory.shared else "personal"
    if memory.advice:
        place += ", advice that nobody here has made a rule"
    parts = [place, memory.origin and f"from {memory.origin}", f"by {memory.author}" if memory.author else "by hand"]
    return ", ".join(filter(None, [*parts, memory.created[:10], "confirmed" if memory.confirmed else ""]))


def warning(memory: Memory, found: list[anchors.AnchorState]) -> str | None:
    disputed = memory.untrue and f"cited as untrue {plural(memory.untrue, 'time')}"
    warnings = anchors.warning(found), CONFLICT if memory.conflict else None, disputed
    return "; ".join(each for each in warnings if each) or None


def excerpt(memory: Memory) -> str:
    return shortened(" ".join((memory.learned or memory.what).split()), EXCERPT)


def brief(memories: Memories, memory: Memory) -> Json:
    found = anchors.states(memories, memory)
    fields = {"id": memory.id, "title": memory.title, "kind": memory.kind, "state": memory.state}
    fields |= {"excerpt": excerpt(memory), "origin": origin(memory)}
    extra = {"tags": memory.tags, "anchors": [each.to_json() for each in found], "warning": warning(memory, found)}
    return fields | without_empty(extra)


def results(memories: Memories, hits: list[Hit]) -> list[Json]:
    with memories.reading():
        return [brief(memories, hit.memory) | {"score": round(hit.score, 3)} for hit in hits]


def scores(memory: Memory) -> Json:
    names = ("citations", "useful", "unhelpful", "untrue", "streak", "usefulness", "truthfulness", "promotable")
    return {name: getattr(memory, name) for name in names}


def summary(memory: Memory) -> Json:
    """A row of a list. It needs no graph."""
    names = ("id", "title", "kind", "state", "shared", "tags", "task_type", "author", "created", "version", "confirmed")
    fields = {name: getattr(memory, name) for name in names} | scores(memory) | {"conflict": bool(memory.conflict)}
    if why := memory.tombstone or memory.retirement:
        fields |= {**why, "undo": undo_command(memory)}
    return fields


def full(memories: Memories, memory: Memory) -> Json:
    found = anchors.states(memories, memory)
    fields = summary(memory) | memory.words | {"anchors": [each.to_json() for each in found]}
    extra = {
        "updated": memory.updated,
        "origin": origin(memory),
        "path": memory.path,
        "warning": warning(memory, found),
        "versions": memory.conflict,
        "ended_anchors": memory.ended,
        "published": memory.published,
        "run": memory.run,
    }
    return fields | without_empty(extra | vars(memory.guard))


def for_agent(memories: Memories, memory: Memory) -> Json:
    """Without the text of a forgotten memory: a person had it taken out of agents' reach."""
    withheld = ("path", "what", "learned", "versions") if memory.state == "forgotten" else ("path",)
    return {name: value for name, value in full(memories, memory).items() if name not in withheld}


def heading(memories: Memories, memory: Memory) -> str:
    note = warning(memory, anchors.states(memories, memory))
    return printable(f"{memory.id} ({memory.kind}; {origin(memory)})" + (f" [{note}]" if note else ""))


def paragraphs(title: str, what: str, learned: str, guard: dict[str, list[str]]) -> list[str]:
    """A memory's words and its guard, less what is empty."""
    guarded = (f"{name.replace('_', ' ')}: {', '.join(values)}" for name, values in guard.items() if values)
    return list(filter(None, [title, what, learned and f"Learned: {learned}", *guarded]))


def quoted(memories: Memories, memory: Memory) -> str:
    """Its origin, then every line behind `> `: nothing in it can pass for our own words."""
    what = "" if memory.what == memory.title or memory.unmerged else memory.what
    parts = paragraphs(memory.title, what, memory.learned, vars(memory.guard) if memory.pinned else {})
    lines = printable("\n".join(parts)).splitlines()
    return "\n".join([heading(memories, memory), *(f"> {line}".rstrip() for line in lines)])


def quoted_within(memories: Memories, memory: Memory, limit: int) -> str:
    """The words are cut before they are quoted, so that the origin and any warning always show."""
    whole = quoted(memories, memory)
    if len(whole) <= limit:
        return whole
    room = max(limit - len(CUT_SHORT) - len(quoted(memories, replace(memory, what="…", learned=""))) - 30, 80)
    learned = shortened(" ".join(memory.learned.split()), max(room // 2, room - len(memory.what)))
    what = shortened(" ".join(memory.what.split()), room - len(learned))
    return quoted(memories, replace(memory, what=what, learned=learned)) + CUT_SHORT
