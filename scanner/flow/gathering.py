"""Collects things from all that a term is made of. Each term is looked at once, however many others share it."""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from .terms import Carried, Term, remembered

T = TypeVar("T")
_NONE = frozenset[Any]()


def gathering(look: Callable[[Term], tuple[Iterable[T], Iterable[Term]]]) -> Callable[[Term], frozenset[T]]:
    """`look` gives what one term adds, and the terms to look into next. Every term keeps its set, so find few things.

    Only a loop's variable can lead back to itself, so sets are first made down to those.
    """

    @remembered
    def down_to_variables(term: Term) -> tuple[frozenset[T], frozenset[Term]]:
        own, further = look(term)
        found, variables = frozenset(own) or _NONE, _NONE
        for part in further:
            more, others = (_NONE, frozenset([part])) if type(part) is Carried else down_to_variables(part)
            found, variables = _union(found, more), _union(variables, others)
        return found, variables

    @remembered
    def in_all_rounds(variable: Term) -> frozenset[T]:
        found, waiting, seen = _NONE, [variable], {variable}
        for each in waiting:
            more, others = down_to_variables(each)
            found = _union(found, more)
            waiting += others - seen
            seen |= others
        return found

    @remembered
    def gather(term: Term) -> frozenset[T]:
        found, variables = down_to_variables(term)
        for each in variables:
            found = _union(found, in_all_rounds(each))
        return found

    return gather


def _union(one: frozenset[T], other: frozenset[T]) -> frozenset[T]:
    """Most often one holds the other, and is shared."""
    return one if one is other or other <= one else other if one <= other else one | other
