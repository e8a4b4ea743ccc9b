"""Which part of which entry a term stands for, and what a condition asks of that part."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ...flow.arithmetic import compare
from ...flow.facts import slots_tested, tests_in
from ...flow.gathering import gathering
from ...flow.normal import is_op, is_variant
from ...flow.sources import slots_of
from ...flow.terms import (
    FALSE,
    TRUE,
    Carried,
    Choice,
    Const,
    Elided,
    Field,
    Is,
    Load,
    Op,
    Payload,
    Term,
    remembered,
    tag_name,
)
from ...soroban.contract import Contract, Entry, per_contract, per_entry
from ...soroban.keys import Key

Path = tuple[str, ...]  # the fields that lead into a stored value
ROW = "[]"  # in a path, any row of a map or element of a list
EXISTS = "?"  # at the end of a path, whether it is there at all


class Place(NamedTuple):
    """One part of the entries under a key, in whichever entry point."""

    key: Key
    path: Path

    def __str__(self) -> str:
        return ".".join([self.key.short, *(each for each in self.path if each not in (ROW, EXISTS))])

    def overlaps(self, other: "Place") -> bool:
        return self.key == other.key and all(a == b for a, b in zip(self.path, other.path, strict=False))


class Part(NamedTuple):
    """One part of what a read found."""

    load: Load
    path: Path

    def place(self, contract: Contract) -> Place:
        return Place(contract.key(slots_of(self.load.slot)[0]), self.path)


def asks_if_there(test: Term) -> bool:
    return (type(test) is Is and type(test.value) is Load) or is_op(test, "has_key", "has_index")


@remembered
def ways(term: Term) -> tuple[Term, ...]:
    """Each thing that it may be. The default that stands in for an absent entry is left out."""
    if type(term) is Choice:
        then = ways(term.then)
        if all(map(asks_if_there, tests_in(term.condition))) and all(map(part_of, then)):
            return then + tuple(each for each in ways(term.otherwise) if part_of(each) and each not in then)
        return tuple(dict.fromkeys((*then, *ways(term.otherwise))))
    if type(term) is Op and term.operator in ("and", "or"):  # a flag with a default
        flags = [each for each in term.operands if not all(map(asks_if_there, tests_in(each)))]
        return tuple(flags) if len(flags) == 1 else (term,)
    return (term,)


def part_of(term: Term) -> Part | None:
    """What it is in storage, if it is nothing but that."""
    return next(iter(parts_of(term)), None)


@remembered
def parts_of(term: Term) -> tuple[Part, ...]:
    """The same, for each thing that it may be."""
    match term:
        case Load():
            return (Part(term, ()),)
        case Payload():
            return parts_of(term.whole) if isinstance(term.tag, str) else _within(term.whole, tag_name(term.tag))
        case Field():
            return _within(term.whole, term.name)
        case Op(operator="lookup" | "at"):
            return _within(term.operands[0], ROW)
        case Op(operator="convert" | "as"):
            return parts_of(term.operands[0])
        case _:
            return tuple(dict.fromkeys(part for each in ways(term) if each is not term for part in parts_of(each)))


def _within(whole: Term, name: str) -> tuple[Part, ...]:
    """A row is still the stored one after other rows have changed."""
    while name == ROW and (isinstance(whole, Carried) or is_op(whole, "put", "set_at", "delete")):
        whole = whole.initial if isinstance(whole, Carried) else next(iter(whole.parts()))
    return tuple(Part(load, (*path, name)) for load, path in parts_of(whole))


def terms_under(terms: Iterable[Term | None]) -> Iterator[Term]:
    """They and all that they are made of, in any round of a loop. A read is not taken apart."""
    found = list(dict.fromkeys(filter(None, terms)))
    seen = set(found)
    for term in found:
        yield term
        for each in inside(term):
            if each not in seen:
                seen.add(each)
                found.append(each)


def inside(term: Term) -> Iterable[Term]:
    """One step of `terms_under`."""
    if type(term) is Carried:
        return term.initial, term.next or term
    return term.inputs if type(term) is Elided else () if type(term) is Load else term.parts()


def parts_in(terms: Iterable[Term | None]) -> set[Part]:
    """The stored parts that have a say in these terms."""
    return set[Part]().union(*map(_parts_in, filter(None, terms)))


@gathering
def _parts_in(term: Term) -> tuple[Iterable[Part], Iterable[Term]]:
    if asks_if_there(term) and (parts := parts_of(whole := next(iter(term.parts())))):
        ending = (EXISTS,) if type(whole) is Load and type(term) is Is else (ROW, EXISTS)
        return [Part(load, path + ending) for load, path in parts], ()
    if type(term) is not Choice and not is_op(term, "and", "or") and (parts := parts_of(term)):
        return parts, ()
    return (), inside(term)


@gathering
def loads_in(term: Term) -> tuple[Iterable[Load], Iterable[Term]]:
    """The reads among `terms_under`."""
    return [term] if type(term) is Load else (), inside(term)


def places_in(contract: Contract, terms: Iterable[Term | None]) -> set[Place]:
    return {each.place(contract) for each in parts_in(terms)}


@per_contract
def places_of_parts(contract: Contract, parts: frozenset[Part]) -> set[Place]:
    return {each.place(contract) for each in parts}


@per_entry
def tested_parts(entry: Entry) -> set[Part]:
    """Those that any condition of the entry point looks at."""
    return parts_in(entry.found.tests)


@per_entry
def tested_places(entry: Entry) -> set[Place]:
    return {each.place(entry.contract) for each in tested_parts(entry)}


def looks_at(entry: Entry, place: Place) -> bool:
    return any(place.overlaps(each) for each in tested_places(entry))


def refuses(contract: Contract, conditions: Iterable[Term], place: Place, value: Term) -> bool:
    """One of the conditions fails while the place holds this constant."""

    def is_it(term: Term) -> bool:
        return any(each.place(contract) == place for each in parts_of(term))

    def outcome(test: Term) -> Term | None:
        if type(test) is Is:
            if type(test.value) is Load:
                return TRUE if Part(test.value, ()).place(contract).key == place.key else None
            return is_variant(value, test.tag) if is_it(test.value) else None
        if type(test) is not Op:
            return value if type(test) is not Choice and is_it(test) else None
        if test.operator in ("and", "or"):
            neutral, deciding = (TRUE, FALSE) if test.operator == "and" else (FALSE, TRUE)
            outcomes = set(map(outcome, test.operands))
            return deciding if deciding in outcomes else neutral if outcomes == {neutral} else None
        if test.operator == "not":
            inner = outcome(test.operands[0])
            return FALSE if inner is TRUE else TRUE if inner is FALSE else None
        if test.operator in ("==", "!=", "<", "<=") and any(type(each) is Const for each in test.operands):
            return compare(test.operator, *(value if is_it(each) else each for each in test.operands))
        return value if is_it(test) else None

    about_it = (each for each in conditions if place.key in map(contract.key, slots_tested(each)))
    return any(outcome(each) is FALSE for each in about_it)
