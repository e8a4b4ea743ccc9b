"""A note's front matter, kept as the lines that people wrote: a YAML round trip would restyle them or fail on them."""

import json
import re
from typing import Any, cast

_DESCRIBING = ("id", "kind", "title", "path", "summary", "tags")
OWNED = (*_DESCRIBING, "first_seen", "last_changed", "former_ids", "moved_to", "stale", "stale_since")

MAX_NESTING = 50

Fields = dict[str, str]  # each key with its lines, verbatim

_KEY = re.compile(r"""["']?([^\s#:"'-][^:"']*)["']?:(?:\s|$)""")
_BARE = re.compile(r"[A-Za-z_](?:[\w./()@,+-]++|:(?=[\w:])|(?<=\S)#| (?=[\w(@]))*+", re.ASCII)
_NOT_TEXT = {"y", "n", "yes", "no", "on", "off", "true", "false", "null"}
_UNPRINTABLE = re.compile("[\x7f-\x9f\u2028\u2029\ud800-\udfff\ufeff\ufffe\uffff]")
_json_text = json.JSONEncoder(ensure_ascii=False).encode


def split(text: str) -> Fields:
    """A line that is no part of a key's value, such as a comment, or that repeats a key, is an entry of its own."""
    fields: Fields = {}
    key = None
    for line in text.split("\n"):
        if key is not None and (not line.strip() or line[0] in " \t]}" or line.startswith("- ")):
            fields[key] += f"\n{line}"
        elif line.strip():
            key = key_of(line) or line
            if fields.get(key, line) != line:
                key = line
            fields[key] = line
    return fields


def key_of(entry: str) -> str | None:
    return found[1] if (found := _KEY.match(entry)) else None


def scalar(fields: Fields, key: str) -> str | None:
    if key not in fields:
        return None
    text = fields[key].partition(":")[2].strip()
    if _BARE.fullmatch(text) or re.fullmatch(r"[\d:.TZ-]+", text):
        return text
    if re.fullmatch(r'"[^"\\\n]*"', text):
        return text[1:-1]
    value = _value(fields[key])
    return value if isinstance(value, str) else text or None


def strings(fields: Fields, key: str) -> list[str]:
    if key not in fields:
        return []
    first, *lines = fields[key].rstrip().split("\n")
    items = [line.strip().removeprefix("- ") for line in lines]
    if first == f"{key}:" and all(map(_BARE.fullmatch, items)):
        return items
    value = _value(fields[key])
    if isinstance(value, list):
        return [item for item in cast(list[Any], value) if isinstance(item, str) and item]
    return re.findall(r"""[^\s,\[\]"'-][^\s,\[\]"']*""", fields[key].partition(":")[2])


def line(key: str, value: str) -> str:
    return f"{key}: {_quoted(value)}"


def list_lines(key: str, values: list[str]) -> str:
    return f"{key}:" + "".join([f"\n  - {_quoted(value)}" for value in values])


def _quoted(value: str) -> str:
    if _BARE.fullmatch(value) and value.lower() not in _NOT_TEXT:
        return value
    return _json_text(_UNPRINTABLE.sub("\ufffd", value))


def is_too_nested(text: str) -> bool:
    """For PyYAML, which takes time for every open bracket at each token. Those in double quotes do not count."""
    depth = 0
    for mark in re.findall(r'"(?:[^"\\\n]|\\.)*+"?|[][{}]', text):
        depth = max(depth + (mark in "[{") - (mark in "]}"), 0)
        if depth > MAX_NESTING:
            return True
    return False


def _value(entry: str) -> Any:
    """None if the entry is not valid YAML. Every scalar is read as text."""
    if is_too_nested(entry):
        return None
    import yaml

    try:
        return next(iter(yaml.load(entry, yaml.BaseLoader).values()))
    except (yaml.YAMLError, AttributeError, StopIteration, RecursionError, ValueError):
        return None
