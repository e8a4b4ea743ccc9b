"""What holds on a path: the conditions that it passed, and what they and its steps tell of parties and entries.

A fact is a condition, one of the flags below, or a pair of a kind and a term in general form.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import repeat
from typing import Any

from ...base.data import grouped
from .arithmetic import compare
from .normal import any_of, cases, is_op, is_positive, negate
from .sources import (
    CLOCK,
    HASH,
    ROUNDS,
    general,
    is_given,
    is_trusted,
    leaves,
    root,
    sources,
    stored_in,
)
from .terms import BOOL, TRUE, Carried, Choice, Const, Is, Left, Load, Op, Slot, Term, is_a, make, remembered

GATED = "gated"  # someone whom the contract's state names has signed
SIGNED = "signed"  # someone has signed
PROVED = "proved"  # a signature or a preimage was verified against stored state
UNSEEN = "unseen"  # code ran that we could not read
PAID = "paid"  # tokens came in from an address that the caller gave
IN_TIME = "in time"  # the clock has not passed some limit

# Of a source: a condition on it came out true, or false.
HELD, FAILED = "held", "failed"
# `a < b` and `b <= a` both count as held, but where their paths join neither does.
_ORDERS = {"<": "below", "<=": "not above"}
# Of an entry: it is there, it is not, the address in it signed.
PRESENT, ABSENT, HOLDER_SIGNS = "present", "absent", "holder signs"
HEEDED = "heeded"  # it is temporary, and for some content of it this path is not taken
# Of a value that may be an address.
SIGNS = "signs"
MATCHED = "matched"  # it equals a stored value, or is in a stored list
LISTED = "listed"  # it is matched, or an entry under its name exists, or it equals another argument
DEBITED = "debited"  # a token asks it to sign
HANDED = "handed"  # it was passed to another contract, which may ask it to sign
# Of a condition: a helper returned in the way that makes it true. Its caller tests this very term.
RETURNED = "returned"

Facts = frozenset[object]
NO_FACTS = Facts()
Fork = frozenset[Facts]  # ways that differ in who signs or proves, one of which is taken
MAX_FACTS = 400  # of one helper
MAX_WAYS = 16  # of one fork

_OF_PARTIES = (SIGNS, MATCHED, LISTED, DEBITED, HANDED)
_TELL_NOTHING = ("has_index", "fits", "decodes", "succeeds")
_KEPT_FROM_LOOPS = frozenset((GATED, SIGNED, PROVED, UNSEEN, PAID))


class OneOf:
    """Paths have joined, and one of these holds. A later condition may tell which."""

    def __init__(self, alternatives: Sequence[Facts]) -> None:
        self.alternatives = list(map(_Alternative, alternatives))
        self.varies = self.may_gate = self.is_a_fork = False
        self.clues: set[Term] = set()  # without one of these, no alternative is ruled out
        for each in self.alternatives:
            self.clues.update(each.opposites, *map(_denials, each.returned))
            self.varies |= each.varies
            self.may_gate |= each.names_a_signer
            self.is_a_fork |= each.asks_someone

    def ways(self, known: Facts) -> list[Facts]:
        """The alternatives that are still possible, with the forks within them spelt out. Empty if too many."""
        found: list[Facts] = []
        for each in (each for each in self.alternatives if not each.is_ruled_out(known)):
            ways = [_settled(each.facts)]
            for inner in _forks_in(each.facts):
                further = inner.ways(known | each.facts) or [NO_FACTS]
                ways = [one | other for one in ways for other in further]
                if len(ways) > MAX_WAYS:
                    return []
            found += ways
        return found if len(found) <= MAX_WAYS else []


class _Alternative:
    def __init__(self, facts: Facts) -> None:
        self.facts, self.varies = facts, False
        self.names_a_signer, self.asks_someone = SIGNED in facts, GATED in facts or PROVED in facts
        self.opposites: set[Term] = set()
        self.returned: list[Term] = []
        every: frozenset[Any] = facts
        for each in every:
            kind: object = each.__class__
            if kind is tuple:
                if each[0] == RETURNED:
                    self.opposites.add(negate(each[1]))
                    self.returned.append(each[1])
                elif each[0] == MATCHED:
                    self.names_a_signer = True
                elif each[0] == SIGNS:
                    self.asks_someone = True
            elif kind is OneOf:
                self.asks_someone |= each.is_a_fork
            elif kind is not str:
                self.varies |= each.varies
                if not each.is_vague:
                    self.opposites.add(negate(each))

    def is_ruled_out(self, known: Facts) -> bool:
        if not known.isdisjoint(self.opposites):
            return True
        return bool(self.returned) and any(_is_refuted(each, known) for each in self.returned)


class Guards:
    """Facts, with all that follows from them."""

    def __init__(self, facts: Facts, forks: frozenset[Fork] | None = None) -> None:
        self.facts, self._forks = facts, forks

    def __reduce__(self) -> tuple[object, ...]:
        """Of what joined paths may yet tell, only who signs is worth keeping."""
        return Guards, (self.settled, self.forks)

    @cached_property
    def settled(self) -> Facts:
        return _settled(self.facts)

    @property
    def forks(self) -> frozenset[Fork]:
        """Where paths with different signers have joined, what holds on each of them besides these facts."""
        if self._forks is None:
            found = (frozenset(each.ways(self.facts)) for each in _forks_in(self.facts))
            self._forks = frozenset(each for each in found if len(each) > 1)
        return self._forks

    def on(self, way: Facts) -> "Guards":
        """What holds if that way of a fork is taken."""
        facts = self.settled | way
        return Guards(facts | {GATED} if _is_gated(facts, facts) else facts, frozenset())

    @cached_property
    def ways(self) -> list[list["Guards"]]:
        """For each fork, what holds on each of its ways."""
        return [list(map(self.on, fork)) for fork in self.forks]

    @cached_property
    def either_ways(self) -> list[list["Guards"]]:
        """For each condition that joins tests with `||`, what holds if each of those is the one that passed."""
        choices = (each.parts() for each in self.conditions if is_op(each, "or"))
        return [[self.on(facts_of(test)) for test in tests] for tests in choices]

    def __contains__(self, flag: str) -> bool:
        return flag in self.facts

    def holds(self, subject: Term, *kinds: str) -> bool:
        wanted = (*kinds, *_ORDERS.values()) if HELD in kinds else kinds
        return not self.facts.isdisjoint(zip(wanted, repeat(subject)))

    def about(self, kind: str) -> set[Term]:
        return self._by_kind.get(kind) or set()

    @cached_property
    def tested(self) -> set[Term]:
        """The sources that some condition depends on."""
        return self.about(HELD) | self.about(FAILED)

    @cached_property
    def conditions(self) -> list[Term]:
        return [each for each in self.facts if isinstance(each, Term)]

    @cached_property
    def equals(self) -> dict[Term, list[Term]]:
        """In general form, what each value must be equal to."""
        equalities = (each for each in self.conditions if type(each) is Op and each.operator == "==")
        return grouped(pair for each in equalities for pair in compared_by(each))

    @cached_property
    def slots_tested(self) -> frozenset[Slot]:
        return frozenset[Slot]().union(*map(slots_tested, self.conditions))

    @cached_property
    def _by_kind(self) -> dict[str, set[Term]]:
        found: defaultdict[str, set[Term]] = defaultdict(set)
        for kind, subject in _pairs(self.facts):
            found[kind].add(subject)
        found[HELD].update(*map(found.__getitem__, _ORDERS.values()))
        return found


def _settled(facts: Facts) -> Facts:
    return facts.difference([each for each in facts if type(each) is OneOf])


def _forks_in(facts: Facts) -> list[OneOf]:
    return [each for each in facts if type(each) is OneOf and each.is_a_fork]


def _pairs(facts: Facts) -> list[tuple[str, Term]]:
    return [each for each in facts if type(each) is tuple]  # pyright: ignore[reportUnknownVariableType, reportUnknownArgumentType]


def join(paths: Iterable[Facts | None]) -> Facts | None:
    """What holds after one of these paths. None stands for a path that cannot be taken."""
    possible = [each for each in paths if each is not None]
    if len(possible) < 2:
        return possible[0] if possible else None
    common = possible[0].intersection(*possible[1:])
    own = [each - common for each in possible]
    if not any(map(_matters, own)):
        return common
    one_of = OneOf(own)
    return common | {one_of, GATED} if one_of.may_gate and _all_gated(own, common) else common | {one_of}


def _matters(facts: Facts) -> bool:
    if not _KEPT_FROM_LOOPS.isdisjoint(facts) or IN_TIME in facts or OneOf in map(type, facts):
        return True
    conditions = sum(isinstance(each, Term) for each in facts)  # one only tells the paths apart
    return conditions > 1 or any(kind in _OF_PARTIES or kind == RETURNED for kind, _ in _pairs(facts))


def _is_gated(facts: Facts, context: Facts) -> bool:
    """A signer that also matches stored state is a gate, whichever was checked first."""
    if GATED in facts:
        return True
    if SIGNED not in facts and SIGNED not in context:
        return False
    others = [((SIGNS if kind == MATCHED else MATCHED), who) for kind, who in _pairs(facts) if kind in (SIGNS, MATCHED)]
    return not (facts.isdisjoint(others) and context.isdisjoint(others))


def _all_gated(alternatives: Sequence[Facts], context: Facts) -> bool:
    """ "Sign, if there is an admin yet" is open only until there is one."""
    gated = [each for each in alternatives if _is_gated(each, context)]
    unset = {(ABSENT, slot) for each in gated for kind, slot in _pairs(each) if kind == HOLDER_SIGNS}
    return bool(gated) and all(each in gated or not unset.isdisjoint(each) for each in alternatives)


def closed(facts: Facts) -> Facts | None:
    """With what follows from them; None if they contradict one another."""
    found = _closed(facts)
    if found is None or GATED in found or SIGNED not in found:
        return found
    joins = [each for each in found if type(each) is OneOf]
    # One check may pass in a loop, and another be tried only if it did not: each way is then closed by itself.
    for one_of in (each for each in joins if joins[1:] and each.may_gate):
        ways = [way for each in one_of.alternatives if (way := _closed(found | each.facts))]
        if ways and all(GATED in way for way in ways):
            facts = facts.union(ways[0].intersection(*ways[1:]))
    return _closed(facts) if GATED in facts else found


def _closed(facts: Facts) -> Facts | None:
    fresh = facts
    undecided: list[OneOf] = []
    while fresh:
        every: frozenset[Any] = fresh
        for each in every:
            if (kind := each.__class__) is tuple:
                if each[0] == RETURNED and _is_refuted(each[1], facts):
                    return None
            elif kind is OneOf:
                undecided.append(each)
            elif kind is not str and not each.is_vague and negate(each) in facts:
                return None
        follows: set[object] = set()
        may_be_gated = GATED not in facts
        for one_of in undecided:
            if not (one_of.may_gate and may_be_gated) and facts.isdisjoint(one_of.clues):
                continue
            left = [each.facts for each in one_of.alternatives if not each.is_ruled_out(facts)]
            if not left:
                return None
            if len(left) < len(one_of.alternatives):
                follows |= left[0].intersection(*left[1:])
            if one_of.may_gate and may_be_gated and _all_gated(left, facts):
                follows.add(GATED)
        if fresh := frozenset(follows - facts):
            facts |= fresh
    return facts | {GATED} if GATED not in facts and _is_gated(facts, facts) else facts


def _is_refuted(condition: Term, known: Facts) -> bool:
    if negate(condition) in known:
        return True
    if type(condition) is Op and condition.operator in ("and", "or") and not known.isdisjoint(_denials(condition)):
        return (any if condition.operator == "and" else all)(_is_refuted(each, known) for each in condition.operands)
    return False


@remembered
def _denials(condition: Term) -> frozenset[Term]:
    """The opposite of each condition that it joins, at any depth."""
    parts = condition.parts() if is_op(condition, "and", "or") else ()
    return frozenset(map(negate, parts)).union(*map(_denials, parts))


def within_bounds(facts: Facts) -> Facts:
    """Helpers that fan out can make any number of facts. Past a bound, only those about signers and payments stay."""
    if len(facts) <= MAX_FACTS:
        return facts
    return (facts & _KEPT_FROM_LOOPS).union(pair for pair in _pairs(facts) if pair[0] in (SIGNS, MATCHED, DEBITED))


def after_all_rounds(facts: Facts) -> Facts:
    """A loop that asks each element of a list to sign is taken to have run."""
    facts = closed(facts) or NO_FACTS
    of_elements = (pair for pair in _pairs(facts) if pair[0] in _OF_PARTIES and _is_an_element(pair[1]))
    return (facts & _KEPT_FROM_LOOPS).union(of_elements)


def _is_an_element(term: Term) -> bool:
    return term is not root(term) and (is_op(term, "at") or _is_an_element(next(iter(term.parts()))))


def has_changed(variable: Carried) -> Term:
    return make(Op, "!=", (variable, variable.initial), BOOL)


def if_counted(variable: Carried, each_round: Facts) -> Facts:
    """A count that has gone up, such as that of good signatures, tells that some round took the path that counts."""
    counting = [condition for value, condition in cases(variable.next or variable).items() if value is not variable]
    gained = after_all_rounds(each_round | facts_of(any_of(counting))) if counting else NO_FACTS
    changed = has_changed(variable)
    return (gained and join([gained | {(RETURNED, changed)}, frozenset([(RETURNED, negate(changed))])])) or NO_FACTS


def for_any_round(facts: Facts) -> Facts:
    """Without the conditions that speak of the last round of some loop."""
    return facts.difference([each for each in facts if isinstance(each, (Term, OneOf)) and each.varies])


@remembered
def facts_of(condition: Term) -> Facts:
    """What holds when it is true."""
    return _when_true(condition, ROUNDS) or frozenset((condition,))


def _when_true(condition: Term, rounds: int) -> Facts | None:
    key = _when_true, rounds if condition.varies else 0
    if key not in condition.cache:
        found = _consequences(condition, rounds)
        condition.cache[key] = found if found is None or (rounds < ROUNDS and condition.varies) else found | {condition}
    return condition.cache[key]


def _consequences(condition: Term, rounds: int) -> Facts | None:
    if type(condition) is Const:
        return NO_FACTS if condition.value else None
    if type(condition) is Op and condition.operator == "or":
        return join(_when_true(each, rounds) for each in condition.operands)
    if type(condition) is Op and condition.operator == "and":
        return _together([_when_true(each, rounds) for each in condition.operands])
    holds = is_positive(condition) or is_op(condition, "<=")
    tested = condition if holds else negate(condition)

    def side(value: Term, left: int = rounds) -> Facts | None:
        return _when_true(value if holds else negate(value), left)

    if type(tested) is Choice:
        ways = (tested.condition, tested.then), (negate(tested.condition), tested.otherwise)
        return join(_together([_when_true(taken, rounds), side(value)]) for taken, value in ways)
    if type(tested) is Carried:
        return join([side(tested.initial), side(tested.next, rounds - 1) if rounds and tested.next else None])
    return frozenset(_of_a_test(tested, holds))


def _together(parts: list[Facts | None]) -> Facts | None:
    return None if None in parts else NO_FACTS.union(*filter(None, parts))


def _of_a_test(test: Term, holds: bool) -> Iterable[object]:
    if type(test) is Is and type(test.value) is Load:
        for slot in stored_in(test.value):
            yield from [(PRESENT, slot), *_listed(slot.key)] if holds else [(ABSENT, slot), (FAILED, slot)]
        return
    outcome = _ORDERS.get(test.operator, HELD) if type(test) is Op else HELD
    yield from ((outcome if holds else FAILED, each) for each in examined_by(test))
    if type(test) is not Op or not holds:
        return
    if test.operator in ("<", "<=") and CLOCK in sources(test.operands[0]) - sources(test.operands[1]):
        yield IN_TIME
    if test.operator in _ORDERS and type(count := test.operands[1]) is Carried:
        is_from_zero = type(count.initial) is Const and count.initial.value == 0
        if is_from_zero and compare(test.operator, test.operands[0], count.initial) is not TRUE:
            yield has_changed(count)
    if test.operator == "has_key":
        yield from _listed(general(test.operands[1]))
    for subject, other in compared_by(test):
        if HASH in sources(subject) and is_trusted(other):
            yield PROVED
        elif is_given(subject) and (is_a_match(other) or sources(other)):
            yield from [(MATCHED, subject), (LISTED, subject)] if is_a_match(other) else [(LISTED, subject)]


def _listed(key: Term) -> list[object]:
    return [(LISTED, leaf) for leaf in leaves(key) if is_given(leaf)]


def is_a_match(other: Term) -> bool:
    """To equal it, or to be in it, is to be someone whom the caller did not pick."""
    return is_trusted(other) or (not sources(other) and is_a(other, "Address"))


def examined_by(test: Term) -> frozenset[Term]:
    """The sources whose content a simple condition looks at."""
    if type(test) is Left or is_op(test, *_TELL_NOTHING) or (type(test) is Is and type(test.value) is Load):
        return frozenset()
    return sources(test.operands[0] if type(test) is Op and test.operator in ("has_key", "contains") else test)


def compared_by(test: Term) -> list[tuple[Term, Term]]:
    """Each value that a simple condition holds against another, or looks for in it."""
    if type(test) is not Op or test.operator not in ("==", "contains"):
        return []
    left, right = map(general, test.operands)
    return [(right, left)] if test.operator == "contains" else [(left, right), (right, left)]


@remembered
def tests_in(condition: Term) -> tuple[Term, ...]:
    """The simple conditions that it is made of, none of them negated."""
    found, waiting = dict[Term, None](), [condition]
    for each in waiting:
        each = each if is_positive(each) else negate(each)
        if each not in found:
            found[each] = None
            if type(each) is Choice or is_op(each, "and"):
                waiting += each.parts()
            elif type(each) is Carried:
                waiting += each.initial, each.next or each
    return tuple(each for each in found if not (type(each) in (Choice, Carried, Const) or is_op(each, "and")))


@remembered
def slots_tested(condition: Term) -> frozenset[Slot]:
    return frozenset[Slot]().union(*map(stored_in, tests_in(condition)))


@remembered
def heeded_by(condition: Term) -> Facts:
    """For a condition on which the call fails or returns."""
    tests = (test for test in tests_in(condition) if examined_by(test) or type(test) is Is)
    return frozenset((HEEDED, slot) for test in tests for slot in stored_in(test) if slot.tier == "temporary")
