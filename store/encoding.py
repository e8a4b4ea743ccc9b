"""JSON on its way out, and on its way in."""

import json
from typing import Any, cast

import msgspec

from ..base.data import map_strings
from .text import printable


def compact(value: object) -> bytes:
    """Through msgspec, for speed: a scan encodes the whole graph."""
    try:
        return msgspec.json.encode(value)
    except UnicodeEncodeError:  # half of a surrogate pair
        return json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode(errors="backslashreplace")


def parsed(text: str | bytes) -> Any:
    """As `json.loads`, which is slower and is left what msgspec refuses: half of a surrogate pair, NaN, a BOM."""
    try:
        return msgspec.json.decode(text)
    except ValueError:
        return json.loads(text)


def all_printable(value: Any) -> Any:
    """With every string in it made safe to show."""
    return map_strings(value, printable, printable)


def conforms(value: object, shape: Any) -> bool:
    """Whether a JSON value has a declared type. Keys that a TypedDict does not name are allowed."""
    try:
        msgspec.convert(value, shape)
    except (msgspec.ValidationError, UnicodeEncodeError):
        return False
    return True


def parse_record(text: str | bytes, newest_format: int) -> dict[str, Any]:
    """A stored JSON object; empty for any other JSON value. Raises ValueError with the cause."""
    try:
        raw = parsed(text)
    except (ValueError, RecursionError) as error:
        raise ValueError("it is not valid JSON") from error
    fields = cast(dict[str, Any], raw) if isinstance(raw, dict) else {}
    if isinstance(fields.get("format"), int) and fields["format"] > newest_format:
        raise ValueError("a newer stellar-memory wrote it, so upgrade")
    return fields
