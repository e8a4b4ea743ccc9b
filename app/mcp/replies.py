"""Replies that an agent can afford: paged lists, clipped text, and one size limit for both."""

import json
from collections.abc import Callable, Sequence
from typing import Any, TypeVar, cast

from mcp.types import ToolAnnotations

from ...scanner.model import Json
from ...store.errors import Misuse
from ...store.queries.lookup import caveats
from ...store.snapshot import Snapshot

MAX_CHARS = 16_000
READ_ONLY = ToolAnnotations(read_only_hint=True, idempotent_hint=True, open_world_hint=False)
Cursor = str | None  # next_cursor of the page before, as the server's instructions say

Item = TypeVar("Item")


def size(data: object) -> int:
    """Counted with non-ASCII text escaped, the longest way that a client can write it compactly."""
    return len(json.dumps(data, separators=(",", ":")))


def paged(key: str, items: Sequence[Any], cursor: str | None, *, limit: int | None = None, **rest: Any) -> Json:
    """`rest`, and under `key` as many items from `cursor` on as fit in one reply."""
    return page(items, cursor, lambda some: {**rest, key: list(some)}, limit)


def page(
    items: Sequence[Item], cursor: str | None, present: Callable[[Sequence[Item]], Json], limit: int | None = None
) -> Json:
    """The longest run of items whose presentation fits, and never an empty one, so that paging always ends."""
    start = _offset(cursor, len(items))

    def reply(count: int) -> Json:
        more = {"next_cursor": str(start + count)} if start + count < len(items) else {}
        return {**present(items[start : start + count]), "total": len(items), **more}

    most = min(len(items) - start, limit or MAX_CHARS)
    fits, too_many = min(1, most), most + 1
    while too_many - fits > 1:
        trial = min(fits * 2, (fits + too_many) // 2)
        fits, too_many = (trial, too_many) if size(reply(trial)) <= MAX_CHARS else (fits, trial)
    return reply(fits)


def _offset(cursor: str | None, total: int) -> int:
    if not cursor:
        return 0
    if not (cursor.isdecimal() and len(cursor) < 12 and int(cursor) <= total):
        raise Misuse("That cursor does not belong to this list, or the list has changed. Call again without one.")
    return int(cursor)


def clipped(text: str, limit: int = MAX_CHARS) -> str:
    """At most `limit` characters, cut after a whole line where there is one, saying what was left out."""
    if len(text) <= limit:
        return text
    kept = text[: max(limit - 45, 0)]
    if "\n" in kept[len(kept) // 2 :]:
        kept = kept[: kept.rindex("\n")]
    return f"{kept}\n[{len(text) - len(kept)} more characters left out]"


def fitted(data: Json, limit: int = MAX_CHARS) -> Json:
    """The last resort, for one item too large for a page: long texts and lists are cut, and the reply says so."""
    shorter, most = data, limit
    while size(shorter) > limit and most:
        most = most * 3 // 4
        shorter = {**_cut(data, most), "truncated": True}
    return shorter


def _cut(value: Any, most: int) -> Any:
    if isinstance(value, str):
        return clipped(value, max(most, 300))
    if isinstance(value, list):
        return [_cut(item, most) for item in cast("list[Any]", value)[: max(most // 10, 1)]]
    if isinstance(value, dict):
        return {name: _cut(item, most) for name, item in list(cast("Json", value).items())[: max(most, 30)]}
    return value


def grouped(entries: Sequence[tuple[str, Any]], *keys: str) -> Json:
    """Several lists that share one cursor: each entry names the list that it goes in."""
    return {key: [item for name, item in entries if name == key] for key in keys}


def note(snapshot: Snapshot, *remarks: str | None) -> Json:
    text = " ".join(filter(None, [*remarks, *caveats(snapshot)]))
    return {"note": clipped(text, 1500)} if text else {}
