"""A memory as JSON, and as quoted text for an agent. Every front door shows the same fields."""

from contextlib import suppress

from ...base.data import without_empty
from ..errors import Failure
from ..text import plural, printable, shortened
from . import anchors, neighbours
from .constants import contradictions
from .lifecycle import undo_command
from .model import Json, Memory
from .recall import Hit
from .similarity import own_words
from .store import Memories

SCHEMA_VERSION = 1
CUT_SHORT = "\n(cut short: `mem_get` has the rest)"
LONGEST_RECALL = 900  # characters of one memory in a hook's answer
EXCERPT = 240
CONFLICT = "it has competing versions that a person must settle"
_MOST_RESTATEMENTS, _MOST_WORDS = 5, 8


def origin(memory: Memory) -> str:
    place = "rule" if memory.state == "promoted" else "shared" if memory.shared else "personal"
    if memory.everywhere:
        place += ", kept for all projects"
    if memory.advice:
        place += ", advice that nobody here has made a rule"
    parts = [place, memory.origin and f"from {memory.origin}", f"by {memory.author}" if memory.author else "by hand"]
    return ", ".join(filter(None, [*parts, memory.created[:10], "confirmed" if memory.confirmed else ""]))


def warning(memories: Memories, memory: Memory) -> str | None:
    return _standing(memories, memory).get("warning")


def wrong_values(memories: Memories, memory: Memory) -> list[str]:
    """Where it gives a constant a value that the code does not. An episode tells of the past, and is left alone."""
    if memory.recalled and memory.kind not in ("episode", "session_summary"):
        with suppress(Failure), memories.reading():
            return contradictions(memories.view, memory.text)
    return []


def _standing(memories: Memories, memory: Memory, near: neighbours.Neighbours | None = None) -> Json:
    """How it stands with the code and with other memories, less what is empty."""
    with memories.reading():
        found, near = anchors.states(memories, memory), near or neighbours.of(memories, memory)
        warnings = [anchors.warning(found), *wrong_values(memories, memory), CONFLICT if memory.conflict else None]
    warnings += [_dispute(memory, rival) for rival in near.rivals]
    if memory.waiting:
        warnings.append(f"it resembles {memory.waiting}, which a person had forgotten, and waits for their word")
    if memory.untrue:
        warnings.append(f"cited as untrue {plural(memory.untrue, 'time')}")
    rivals = [{"id": each.id, "title": each.title, "newer": neighbours.is_newer(each, memory)} for each in near.rivals]
    restated = [
        {"id": each.id, "adds": [shortened(word, 30) for word in own_words(each, memory)[:_MOST_WORDS]]}
        for each in near.restatements[:_MOST_RESTATEMENTS]
    ]
    fields = {"anchors": [each.to_json() for each in found], "warning": "; ".join(filter(None, warnings))}
    return without_empty(fields | {"conflicts_with": rivals, "restated_by": restated})


def _dispute(memory: Memory, rival: Memory) -> str:
    if rival.supersedes == memory.id:
        return f"the writer of {rival.id} says that it supersedes this, which no person has settled"
    if memory.supersedes == rival.id:
        return f"its writer says that it supersedes {rival.id}, which no person has settled"
    which = "the rule" if rival.pinned else "the newer" if neighbours.is_newer(rival, memory) else "the older"
    return f"it may conflict with {which} {rival.id}"


def restated(fields: Json) -> list[str]:
    """A line for each memory that shares this one's slot, with the words that only it has."""
    return [
        f"also said by {each['id']}" + (f", which adds: {', '.join(each['adds'])}" if each["adds"] else "")
        for each in fields.get("restated_by", ())
    ]


def excerpt(memory: Memory) -> str:
    return shortened(" ".join((memory.learned or memory.what).split()), EXCERPT)


def brief(memories: Memories, memory: Memory) -> Json:
    fields = {"id": memory.id, "title": memory.title, "kind": memory.kind, "state": memory.state}
    fields |= {"excerpt": excerpt(memory), "origin": origin(memory)}
    return fields | without_empty({"tags": memory.tags}) | _standing(memories, memory)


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
    fields |= without_empty({"waiting": bool(memory.waiting), "everywhere": memory.everywhere})
    if why := memory.tombstone or memory.retirement:
        fields |= {**why, "undo": undo_command(memory)}
    return fields


def full(memories: Memories, memory: Memory) -> Json:
    fields = summary(memory) | memory.words | {"anchors": list[Json]()} | _standing(memories, memory)
    extra = {
        "updated": memory.updated,
        "origin": origin(memory),
        "path": memory.path,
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
    return _heading(memory, warning(memories, memory))


def _heading(memory: Memory, note: str | None) -> str:
    return printable(f"{memory.id} ({memory.kind}; {origin(memory)})" + (f" [{note}]" if note else ""))


def paragraphs(title: str, what: str, learned: str, guard: dict[str, list[str]]) -> list[str]:
    """A memory's words and its guard, less what is empty."""
    guarded = (f"{name.replace('_', ' ')}: {', '.join(values)}" for name, values in guard.items() if values)
    return list(filter(None, [title, what, learned and f"Learned: {learned}", *guarded]))


def quoted(memories: Memories, memory: Memory) -> str:
    """Its origin, then every line behind `> `: nothing in it can pass for our own words."""
    return _quoted(memory, _standing(memories, memory), memory.what, memory.learned)


def quoted_within(memories: Memories, memory: Memory, limit: int, near: neighbours.Neighbours | None = None) -> str:
    """The words are cut before they are quoted, so that the origin and any warning always show."""
    standing = _standing(memories, memory, near)
    whole = _quoted(memory, standing, memory.what, memory.learned)
    if len(whole) <= limit:
        return whole
    room = max(limit - len(CUT_SHORT) - len(_quoted(memory, standing, "…", "")) - 30, 80)
    learned = shortened(" ".join(memory.learned.split()), max(room // 2, room - len(memory.what)))
    what = shortened(" ".join(memory.what.split()), room - len(learned))
    return _quoted(memory, standing, what, learned) + CUT_SHORT


def _quoted(memory: Memory, standing: Json, what: str, learned: str) -> str:
    what = "" if memory.what == memory.title or memory.unmerged else what
    parts = paragraphs(memory.title, what, learned, vars(memory.guard) if memory.pinned else {})
    lines = printable("\n".join([*parts, *(f"({line})" for line in restated(standing))])).splitlines()
    return "\n".join([_heading(memory, standing.get("warning")), *(f"> {line}".rstrip() for line in lines)])
