"""The label on what only some builds of a crate hold, and its words.

A build is named by how it departs from the default: `["clawback", "not(bonding)"]`. A label lists the smallest builds
that hold a thing.
"""

from collections.abc import Iterable, Mapping
from typing import Any

Label = list[list[str]]


def switched_off(feature: str) -> str:
    return f"not({feature})"


def label_fields(label: Label) -> dict[str, Any]:
    """For `data`. `features` says it all unless there are several builds."""
    features = list(dict.fromkeys(name for build in label for name in build))
    return ({"features": features} if label else {}) | ({"builds": label} if label[1:] else {})


def label_of(data: Mapping[str, Any]) -> Label:
    return data.get("builds") or ([data["features"]] if data.get("features") else [])


def is_built(data: Mapping[str, Any], build: Iterable[str] = ()) -> bool:
    """Whether a node or an edge is part of this build, which by default is the default one."""
    chosen, label = set(build), label_of(data)
    is_added = not label or any(map(chosen.issuperset, label))
    return is_added and not any(map(chosen.issuperset, data.get("removedBy", ())))


def label_words(label: Label) -> str:
    """Such as "with the Cargo feature `clawback` and without `bonding`"."""
    words = ", or ".join(map(_build_words, label))
    return words.replace(" `", f" the Cargo feature{'s' * ('` and `' in words.partition(' with')[0])} `", 1)


def _build_words(build: list[str]) -> str:
    on = [f"`{name}`" for name in build if not name.startswith("not(")]
    off = [f"`{name[4:-1]}`" for name in build if name.startswith("not(")]
    return " and ".join(f"{word} {' and '.join(names)}" for word, names in (("with", on), ("without", off)) if names)
