"""JSON on its way out."""

import json
from typing import Any, cast

from .text import printable

try:
    import orjson
except ImportError:  # it has no wheel for Python 3.15
    orjson = None

_PLAIN = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"))


def compact(value: object) -> bytes:
    """Through orjson, for speed: a scan encodes the whole graph."""
    if orjson:
        try:
            return bytes(memoryview(orjson.dumps(value)))  # a copy: the original keeps a buffer of 4 KiB or more
        except orjson.JSONEncodeError:  # a number beyond 64 bits, or half of a surrogate pair
            pass
    return _PLAIN.encode(value).encode(errors="backslashreplace")


def all_printable(value: Any) -> Any:
    """With every string in it made safe to show."""
    if isinstance(value, str):
        return printable(value)
    if isinstance(value, list | tuple):
        return [all_printable(item) for item in cast("list[Any]", value)]
    if isinstance(value, dict):
        return {printable(name): all_printable(item) for name, item in cast("dict[str, Any]", value).items()}
    return value
