"""Which of a node's facts differ between two scans."""

import re
from typing import NamedTuple, cast

from ...scanner.model import Node

_POSITIONS = {"line", "lines", "endLine", "stale", "summaryFrom", "bodyHash", "reachHash"}


class FactChange(NamedTuple):
    name: str
    before: str | None
    after: str | None


def changed_facts(before: Node, after: Node) -> list[FactChange]:
    old, new = _facts(before), _facts(after)
    names = (name for name in {**old, **new} if old.get(name) != new.get(name))
    return [FactChange(_words(name), old.get(name), new.get(name)) for name in names]


def _facts(node: Node) -> dict[str, str]:
    values = {"title": node.title, "file": node.path, "description": node.summary, **node.data_json()}
    return {name: text for name, value in values.items() if name not in _POSITIONS and (text := _text(value))}


def _text(value: object) -> str:
    if isinstance(value, dict):
        fields = ((name, _text(each)) for name, each in cast(dict[str, object], value).items())
        return ", ".join(f"{_words(name)} {text}" for name, text in fields if text and name not in _POSITIONS)
    if isinstance(value, list | tuple):
        return "; ".join(map(_text, cast(list[object], value)))
    return "" if value is None else "yes" if value is True else "no" if value is False else str(value)


def _words(name: str) -> str:
    return re.sub("(?<=[a-z])(?=[A-Z])", " ", name).lower()
