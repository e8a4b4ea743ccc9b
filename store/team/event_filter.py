"""What an event may carry into a pool or out of one. Both directions pass through here, and all else is dropped."""

import re
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import Any, cast

from ..errors import Failure
from ..memory.events import Event
from ..memory.lifecycle import MAX_REASON
from ..memory.markdown import parse, render
from ..memory.model import Guard, Json, Memory, MemoryFields
from ..memory.validation import checked, scrub_all, scrubbed
from ..memory.withheld import withheld_parts
from ..scrub import Scrubbed, scrub, scrub_for_sharing
from ..text import printable

VERSIONS = ("saved", "edited")
WITHDRAWALS = ("retired", "forgotten")
DECISIONS = (*WITHDRAWALS, "reaffirmed", "restored")
TYPES = (*VERSIONS, *DECISIONS, "published")
_LARGEST_COUNTER = 2**40  # far below the store's limit, so that an event here can always follow one from a pool
_MOST_NAMES, _LONGEST_NAME = 100, 500
_TIME = re.compile(r"\d{4}-\d\d-\d\d[0-9T:.+Z -]{0,24}")


def description(memory: Memory, pool: str) -> Json:
    """The data of a `published` event: what a memory's file says besides its words."""
    fields = {"author": memory.author, "created": memory.created, "run": memory.run, "anchors": memory.anchors}
    return {"pool": pool, **fields, "rule": memory.pinned, "guard": vars(memory.guard)}


def sanitised(event: Event, root: Path) -> Event:
    """Scrubbed and within the limits. Raises ValueError with the cause."""

    def scrubber(text: str) -> Scrubbed:
        return scrub_for_sharing(text, root)

    def line(value: Any, limit: int) -> str:
        return scrub_all(" ".join(value.split()), Counter(), scrubber)[:limit] if isinstance(value, str) else ""

    if event.lamport > _LARGEST_COUNTER:
        raise ValueError("its counter is out of range")
    old = event.data
    data: Json
    if event.type in VERSIONS:
        marks = {name: mark for name, mark in old.get("marks", {}).items() if _is_plain(name, *mark, *mark.values())}
        parents = [each for each in old.get("parents", ()) if re.fullmatch(r"[\w-]{1,80}", each, re.ASCII)]
        data = {"words": _words(old["words"], root), "parents": parents, "marks": marks}
    elif event.type == "published":
        guard = cast(Json, old["guard"]) if isinstance(old.get("guard"), dict) else {}
        data = {
            "author": line(old.get("author"), 80),
            "created": _time(old.get("created")),
            "run": line(old.get("run"), 80),
            "anchors": _names(old.get("anchors", [])),
            "rule": old.get("rule") is True,
            "guard": {name: _names(guard.get(name, [])) for name in vars(Guard())},
        }
    else:
        names = ("successor",) if withheld_parts(event) else ("reason", "evidence", "successor")
        data = {name: line(old[name], MAX_REASON) for name in names if name in old}
        if event.type == "forgotten" and old.get("erased") is True:
            data["erased"] = True
    return replace(event, at=_time(event.at), by=line(event.by, 80), data=data)


def _words(words: Json, root: Path) -> Json:
    try:
        entry = scrubbed(checked(MemoryFields(**words))[0], lambda text: scrub_for_sharing(text, root))[0]
    except Failure as error:
        raise ValueError(str(error).partition(". ")[0]) from error
    if entry.kind == "session_summary":  # the newest one is put before every agent, in full
        raise ValueError("a session summary does not travel")
    return parse(render(entry)).entry.words  # as its file will read


def _time(value: Any) -> str:
    return value if isinstance(value, str) and _TIME.fullmatch(value) else ""


def _names(value: Any) -> list[str]:
    """Globs and anchors are taken as they are or not at all: a scrubbed guard would block something else."""
    names: list[Any] = cast(list[Any], value) if isinstance(value, list) else [None]
    if len(names) > _MOST_NAMES or not _is_plain(*names):
        raise ValueError("a guard or an anchor is damaged, too long, or holds a secret")
    return names


def _is_plain(*texts: Any) -> bool:
    return all(
        isinstance(text, str)
        and 0 < len(text) <= _LONGEST_NAME
        and printable(text).replace("\n", "").strip() == text
        and not scrub(text).counts
        for text in texts
    )
