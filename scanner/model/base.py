"""What every node and edge is built on. A class's fields declare its JSON: camelCase, in order, less the defaults.

They are msgspec Structs: importing msgspec costs half as much as defining this many dataclasses would.
"""

from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any, TypeVar

from msgspec import Struct, field

from ...base.features import Label

Json = dict[str, Any]
T = TypeVar("T")

BULLET = "•"  # in a summary, which is one line, starts each item of a list
TAG = "$"  # the key that names the class of a packed node or edge


def without_none(fields: Json) -> Json:
    """Optional JSON fields are left out, never null."""
    return {name: value for name, value in fields.items() if value is not None}


def kept(make: Callable[[], T], name: str | None = None) -> T:
    """A default that is still written to JSON. msgspec leaves out only those that it can see."""
    return field(default_factory=lambda: make(), name=name)


def only(kind: type[T], items: Iterable[object]) -> list[T]:
    return [item for item in items if isinstance(item, kind)]


class Record(Struct, rename="camel", omit_defaults=True, gc=False):
    """Plain data. It is never part of a cycle, so the collector need not track it."""


class FrozenRecord(Struct, rename="camel", omit_defaults=True, gc=False, frozen=True):
    """One that is shared between its users."""


class Labelled(Record, kw_only=True):
    """Something that may exist only under some Cargo features."""

    features: list[str] = []
    builds: Label = []  # when several choices of features give it: each of them

    @property
    def label(self) -> Label:
        """The smallest builds that hold it. Empty if the default build does."""
        return self.builds or ([self.features] if self.features else [])

    def is_built(self, build: Iterable[str] = ()) -> bool:
        return not self.label or any(map(set(build).issuperset, self.label))


class Provenance(FrozenRecord, frozen=True):
    """Where a fact was read: a file, or a network at some ledger."""

    source: str = kept(lambda: "source")  # source, config, wasm or rpc
    file: str = ""
    line: int | None = None
    network: str | None = None
    ledger: int | None = None


@lru_cache(maxsize=1 << 16)
def source(file: str, line: int | None = None) -> Provenance:
    """A place in source code."""
    return Provenance("source", file, line or None)
