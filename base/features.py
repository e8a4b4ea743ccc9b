"""The label on what only some builds of a crate hold, and its words.

A build is named by how it departs from the default: `["clawback", "not(bonding)"]`. A label lists the smallest builds
that hold a thing.
"""

from typing import TypedDict

Label = list[list[str]]


def switched_off(feature: str) -> str:
    return f"not({feature})"


class LabelFields(TypedDict):
    features: list[str]
    builds: Label


def label_fields(label: Label) -> LabelFields:
    """As a node or an edge holds it. `features` says it all unless there are several builds."""
    features = list(dict.fromkeys(name for build in label for name in build))
    return {"features": features, "builds": label if len(label) > 1 else []}


def label_words(label: Label) -> str:
    """Such as "with the Cargo feature `clawback` and without `bonding`"."""
    words = ", or ".join(map(_build_words, label))
    first_clause = words.partition(" with")[0]
    noun = "features" if "` and `" in first_clause else "feature"
    return words.replace(" `", f" the Cargo {noun} `", 1)


def _build_words(build: list[str]) -> str:
    on = [f"`{name}`" for name in build if not name.startswith("not(")]
    off = [f"`{name[4:-1]}`" for name in build if name.startswith("not(")]
    return " and ".join(f"{word} {' and '.join(names)}" for word, names in (("with", on), ("without", off)) if names)
