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

    def down_to_variables(term: Term) -> tuple[frozenset[T], frozenset[Term]]:
        own, further = look(term)
        found, variables = frozenset(own) if own else _NONE, _NONE
        for part in further:
            if type(part) is Carried:
                variables = variables if part in variables else variables | {part}
                continue
            more, others = part.cache.get(look) or down_to_variables(part)
            if more and not more <= found:  # most often one holds the other, and is shared
                found = more if found <= more else found | more
            if others and not others <= variables:
                variables = others if variables <= others else variables | others
        result = term.cache[look] = found, variables
        return result

    @remembered
    def in_all_rounds(variable: Term) -> frozenset[T]:
        found, waiting, seen = set[T](), [variable], {variable}
        for each in waiting:
            more, others = each.cache.get(look) or down_to_variables(each)
            found |= more
            waiting += others - seen
            seen |= others
        return frozenset(found)

    @remembered
    def gather(term: Term) -> frozenset[T]:
        found, variables = term.cache.get(look) or down_to_variables(term)
        return found.union(*map(in_all_rounds, variables)) if variables else found

    return gather
