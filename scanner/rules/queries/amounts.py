"""What an amount is made of, and what the conditions of an entry point say about it. Ask these of exact terms."""

from collections.abc import Callable, Collection, Iterable, Iterator

from ...flow.arithmetic import number_of
from ...flow.digests import digest
from ...flow.facts import Guards
from ...flow.gathering import gathering
from ...flow.normal import is_op
from ...flow.sources import general, given_in, is_given, sources
from ...flow.terms import Carried, Elided, Load, Op, Reply, Term, data_parts, is_a, remembered
from ...rust.types import NUMBERS
from ...soroban.contract import Entry

Addends = list[tuple[int, Term]]  # each with its sign, 1 or -1


def unconverted(amount: Term) -> Term:
    while isinstance(amount, Op) and amount.operator in ("convert", "as", "saturate", "wrap"):
        amount = amount.operands[0]
    return amount


@remembered
def identity(amount: Term) -> str:
    """The same for one number in any type, and for the elements of one list in any round."""
    amount = unconverted(amount)
    return digest(general(amount) if is_given(amount) else amount)


def addends(amount: Term, sign: int = 1) -> Addends:
    """`a - (b - c)` is a, less b, plus c."""
    found: Addends = []
    waiting = [(sign, amount)]
    while waiting:
        sign, term = waiting.pop()
        term = unconverted(term)
        if isinstance(term, Op) and term.operator in ("+", "-", "neg") and len(found) + len(waiting) < 32:
            *first, last = term.operands
            waiting += [(sign if term.operator == "+" else -sign, last), *((sign, each) for each in first)]
        elif number_of(term) != 0:
            found.append((sign, term))
    return found


def net(parts: Iterable[tuple[int, Term]]) -> Addends:
    """Without those that cancel out."""
    totals: dict[str, tuple[int, Term]] = {}
    for sign, term in parts:
        totals[identity(term)] = totals.get(identity(term), (0, term))[0] + sign, term
    return [each for each in totals.values() if each[0]]


@remembered
def made_of(value: Term) -> list[Term]:
    """It, and all that is calculated or put together to give it, down to arguments, entries and replies."""
    found, seen = [value], {value}
    for each in found:
        for part in _ingredients(each):
            if part not in seen:
                seen.add(part)
                found.append(part)
    return found


@remembered
def _ingredients(value: Term) -> Iterable[Term]:
    if type(value) is Load or type(value) is Reply or is_given(value):
        return ()
    if type(value) is Carried:
        return value.initial, value.next or value
    return sorted(value.inputs, key=digest) if type(value) is Elided else data_parts(value)


@gathering
def _arguments_in(value: Term) -> tuple[Iterable[Term], Iterable[Term]]:
    """Those of `made_of` that the caller gives."""
    return [value] if is_given(value) else (), _ingredients(value)


@remembered
def chosen_in(value: Term) -> set[Term]:
    """The numbers in it that the caller gives."""
    return {each for each in _arguments_in(value) if is_a(each, *NUMBERS)} if given_in(value) else set()


def nearest_first(parts: Collection[Term], value: Term) -> list[Term]:
    """`parts` are among those that it is made of."""
    return [each for each in made_of(value) if each in parts] if len(parts) > 1 else list(parts)


def first_chosen(value: Term) -> Term:
    return nearest_first(chosen_in(value), value)[0]


def goes_into(part: Term, value: Term) -> bool:
    if not sources(part) <= sources(value):
        return False
    is_an_argument = is_given(unconverted(part))
    return identity(part) in (map(identity, _arguments_in(value)) if is_an_argument else _identities(value))


@remembered
def _identities(value: Term) -> frozenset[str]:
    return frozenset(map(identity, made_of(value)))


def is_balance(term: Term) -> bool:
    """What a token answers to SEP-41's `balance`."""
    return isinstance(term, Reply) and term.method == "balance"


def held_against(entry: Entry, part: Term, operators: tuple[str, ...] = ("<", "==")) -> Iterator[Term]:
    """The other side of each comparison that it goes into, on any path."""
    for test in (each for each in entry.found.comparisons if each.operator in operators):
        left, right = test.operands
        yield from (other for own, other in ((left, right), (right, left)) if goes_into(part, own))


def is_held_against(entry: Entry, part: Term, is_the_limit: Callable[[Term], bool]) -> bool:
    """As `held_against`, and quicker where few limits are of interest."""
    sides = (pair for test in entry.found.comparisons for pair in (test.operands, test.operands[::-1]))
    return any(is_the_limit(other) and goes_into(part, own) for own, other in sides)


def is_about_zero(limit: Term) -> bool:
    return number_of(unconverted(limit)) in (-1, 0, 1)


def floors(guards: Guards, amount: Term) -> list[Term]:
    """What these conditions keep the amount above, or something that grows with it."""
    return _limits(guards, amount, 1)


def ceilings(guards: Guards, amount: Term) -> list[Term]:
    return _limits(guards, amount, -1)


def _limits(guards: Guards, amount: Term, direction: int) -> list[Term]:
    found: list[Term] = []
    for test in (each for each in guards.conditions if isinstance(each, Op) and is_op(each, "<", "<=", "==")):
        small, large = test.operands
        for own, other, wanted in ((large, small, direction), (small, large, -direction)):
            if goes_into(amount, own) and (test.operator == "==" or _trend(own, amount) != -wanted):
                found.append(other)
    return found


def _trend(value: Term, amount: Term) -> int:
    """Whether the value is added (1) or taken away (-1) where the amount first goes into it."""
    signs = [(identity(term) != identity(amount), sign) for sign, term in addends(value) if goes_into(amount, term)]
    return min(signs, key=lambda each: each[0])[1] if signs else 0
