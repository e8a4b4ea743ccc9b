"""Functions as values."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from ...rust import ir
from ...rust.items import Item
from ...rust.types import Type
from ..terms import Opaque, Term, make

Bindings = tuple[tuple[str, Type | None], ...]


@dataclass(slots=True, eq=False)
class Closure(Term):
    code: ir.Lambda
    captured: tuple[Term, ...]
    body: ir.Body
    generics: Bindings
    type: Type | None = None

    def parts(self) -> Iterable[Term]:
        return self.captured

    def __reduce__(self) -> tuple[Any, ...]:
        """Once the run is over, only what it holds matters."""
        return make, (Opaque, "closure", self.captured, "pure", None)


@dataclass(slots=True, eq=False)
class Uncalled(Term):
    """A function or a constructor, named and not yet called."""

    target: Item | tuple[str, ...] | Type
    generics: Bindings
    type: Type | None = None
