"""droids-mem's `shared.jsonl`: a JSON object a line, with kind, task_type, title, what, learned and tags."""

import json
from collections.abc import Iterator
from typing import Any, cast

from ...base.data import as_list
from ...base.dates import sortable
from ..memory.model import KINDS, Json, MemoryFields, digest, kind_named, timestamp
from .drafts import Draft

_TEXTS = ("title", "what", "learned", "task_type", "kind")
_LAST_SECOND = 2**33  # a larger time is in milliseconds, or is none


def read_droids(text: str, problems: list[str]) -> Iterator[Draft]:
    for number, line in enumerate(text.split("\n"), 1):
        try:
            if line.strip():
                entry = _entry(json.loads(line))
                yield Draft(entry, digest(entry.words), line)
        except (json.JSONDecodeError, RecursionError):
            problems.append(f"line {number} was passed over: it is not JSON. Give one object a line")
        except ValueError as error:
            problems.append(f"line {number} was passed over: {error}")


def _entry(value: Any) -> MemoryFields:
    row: Json = {name.lower(): each for name, each in cast(Json, value).items()} if isinstance(value, dict) else {}
    title, what, learned, task_type, kind = texts = [row.get(name) or "" for name in _TEXTS]
    tags: list[Any] = as_list(row.get("tags") or [])
    if not all(isinstance(each, str) for each in (*texts, *tags)):
        raise ValueError("a field that must be text is not")
    if not title.strip() or not (what + learned).strip():
        raise ValueError("it needs a `title`, and `what` or `learned`")
    if kind and kind_named(kind) not in KINDS:
        raise ValueError(f"its kind is not one of {', '.join(KINDS)}")
    what, learned = (what, learned) if what.strip() else (learned, "")
    entry = MemoryFields(title, what, learned, kind_named(kind) or "fact", [*" ".join(tags).split()], task_type)
    entry.created = _date(row.get("created_at"))
    return entry


def _date(value: Any) -> str:
    """Its pool has no dates; the rows of its `list` have seconds."""
    if isinstance(value, int | float) and 0 < value < _LAST_SECOND * 1000:
        return timestamp(value if value < _LAST_SECOND else value / 1000)
    return sortable(value) if isinstance(value, str) else ""
