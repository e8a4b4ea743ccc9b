"""Operations on lists, dicts and JSON values that the standard library lacks."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import Any, TypeVar, cast

K = TypeVar("K")
V = TypeVar("V")


def grouped(pairs: Iterable[tuple[K, V]]) -> dict[K, list[V]]:
    """The values by their keys, both in the order given."""
    groups: dict[K, list[V]] = defaultdict(list)
    for key, value in pairs:
        groups[key].append(value)
    return dict(groups)


def distinct(values: list[V]) -> list[V]:
    """Without repeats, for values that cannot be hashed."""
    return [value for at, value in enumerate(values) if value not in values[:at]]


def without_empty(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value}


def as_list(value: object) -> list[Any]:
    """A list as it is, and anything else as a list of one."""
    return cast(list[Any], value) if isinstance(value, list) else [value]


def map_strings(value: Any, change: Callable[[str], str], change_key: Callable[[str], str]) -> Any:
    """A copy of a JSON value with every string and every key changed."""
    if isinstance(value, str):
        return change(value)
    if isinstance(value, list | tuple):
        return [map_strings(each, change, change_key) for each in cast(list[Any], value)]
    if isinstance(value, dict):
        items = cast(dict[str, Any], value).items()
        return {change_key(key): map_strings(each, change, change_key) for key, each in items}
    return value


def reached(starts: Iterable[K], neighbours: Callable[[K], Iterable[K] | None]) -> dict[K, K]:
    """Breadth-first search: all that lies beyond `starts`, nearest first, each with the step before it.

    networkx takes half a second to import, which hooks and scans cannot afford.
    """
    queue = list(starts)
    seen, found = set(queue), dict[K, K]()
    for current in queue:
        for neighbour in neighbours(current) or ():
            if neighbour not in seen:
                seen.add(neighbour)
                queue.append(neighbour)
                found[neighbour] = current
    return found
