"""JSON on its way out."""

import json
from typing import Any, cast

import msgspec

from .text import printable


def compact(value: object) -> bytes:
    """Through msgspec, for speed: a scan encodes the whole graph."""
    try:
        return msgspec.json.encode(value)
    except UnicodeEncodeError:  # half of a surrogate pair
        return json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode(errors="backslashreplace")


def all_printable(value: Any) -> Any:
    """With every string in it made safe to show."""
    if isinstance(value, str):
        return printable(value)
    if isinstance(value, list | tuple):
        return [all_printable(item) for item in cast("list[Any]", value)]
    if isinstance(value, dict):
        return {printable(name): all_printable(item) for name, item in cast("dict[str, Any]", value).items()}
    return value
