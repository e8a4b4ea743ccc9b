"""Functions as values."""

from collections.abc import Iterable
from dataclasses import dataclass

from ...rust import ir
from ...rust.items import Item
from ...rust.types import Type
from ..terms import Term

Bindings = tuple[tuple[str, Type | None], ...]


@dataclass(slots=True, eq=False)
class Closure(Term):
    code: ir.Lambda
    captured: tuple[Term, ...]
    body: ir.Body
    generics: Bindings
    type: None = None

    def parts(self) -> Iterable[Term]:
        return self.captured


@dataclass(slots=True, eq=False)
class Uncalled(Term):
    """A function or a constructor, named and not yet called."""

    target: Item | tuple[str, ...] | Type
    generics: Bindings
    type: None = None
