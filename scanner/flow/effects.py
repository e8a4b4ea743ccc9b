"""An entry point's tree as one list of effects, each with its guards and the calls that lead to it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Final, Generic, NamedTuple, TypeVar

from ..rust import ir
from ..rust.items import Function
from ..rust.types import Type, fuller
from .facts import (
    NO_FACTS,
    Facts,
    Guards,
    closed,
    compared_by,
    examined_by,
    for_any_round,
    is_a_match,
    tests_in,
    within_bounds,
)
from .guards import Placed, analysed
from .normal import cases, is_op, is_variant
from .sources import general, in_order, is_given, known_options, leaves, options, slots_of, stored_in
from .steps import (
    Branch,
    Call,
    Compare,
    Deploy,
    Emit,
    Extend,
    Fail,
    Ignore,
    Invoke,
    Movement,
    Read,
    Require,
    Row,
    Sign,
    Site,
    Step,
    Summary,
    Unseen,
    Upgrade,
    Verify,
    Write,
    summaries_under,
    with_site,
)
from .terms import Choice, Const, Load, Payload, Record, Reply, Tagged, Term, is_a

S = TypeVar("S", bound=Step, covariant=True)


@dataclass(eq=False, repr=False)
class _Reach:
    """The ways into one summary."""

    chain: tuple[Site, ...]
    attribute: str | None
    types: tuple[dict[Term, Type], ...]  # what it and its callers learn of what is loaded, the nearest first
    ways: list[tuple[_Reach, Placed]] = field(default_factory=list["tuple[_Reach, Placed]"])
    _guards: dict[object, Guards | None] = field(default_factory=dict[object, Guards | None])

    @cached_property
    def facts(self) -> Facts | None:
        """What holds outside it on every successful path through it."""
        if len(self.ways) == 1:
            ((outer, call),) = self.ways
            facts = outer.around(call)
            return facts and within_bounds(facts)
        each = [guards.facts for outer, call in self.ways if (guards := outer.guards(call))]
        return within_bounds(each[0].intersection(*each[1:])) if each else None if self.ways else NO_FACTS

    @cached_property
    def earlier(self) -> Facts:
        each = [outer.earlier | call.before for outer, call in self.ways] or [NO_FACTS]
        return each[0].intersection(*each[1:])

    @cached_property
    def always(self) -> bool:
        return not self.ways or any(call.always and outer.always for outer, call in self.ways)

    def around(self, placed: Placed) -> Facts | None:
        if placed.after is None or self.facts is None:
            return None
        return (for_any_round(self.facts) if placed.repeats else self.facts).union(placed.before, placed.after)

    def guards(self, placed: Placed) -> Guards | None:
        if (key := (placed.before, placed.after, placed.repeats)) not in self._guards:
            facts = self.around(placed)
            facts = facts and closed(facts)
            self._guards[key] = None if facts is None else Guards(facts)
        return self._guards[key]


class Effect(Generic[S]):
    """A step of an entry point. Where helpers reach it in several ways, it tells what is true of them all."""

    def __init__(self, step: S, placed: Placed, reach: _Reach, path: str | None, position: int) -> None:
        self.step: Final = step  # in general form
        self.exact: Final[S] = placed.step  # pyright: ignore[reportAttributeAccessIssue]
        self.position = position  # in running order
        self._placed, self._reach, self._path = placed, reach, path

    @cached_property
    def chain(self) -> tuple[Site, ...]:
        """From the entry point down; lines inside well-known libraries are left out."""
        return with_site(self._reach.chain, self._path, self.step.line)

    @property
    def site(self) -> Site:
        return self.chain[-1]

    @property
    def attribute(self) -> str | None:
        return self._reach.attribute

    @property
    def commits(self) -> bool:
        """False if it only happens on the way to a failure."""
        return self._reach.guards(self._placed) is not None

    @property
    def always(self) -> bool:
        return self._placed.always and self._reach.always and self.commits

    @cached_property
    def guards(self) -> Guards:
        """What holds on every successful path that has this effect, whether it is checked before or after."""
        return self._reach.guards(self._placed) or Guards(NO_FACTS)

    @cached_property
    def earlier(self) -> Guards:
        """What was checked before it."""
        return Guards(closed(self._reach.earlier | self._placed.before) or NO_FACTS)

    @property
    def value_type(self) -> Type | None:
        """Of what a `Read` finds or a `Write` stores. A type belongs to the read that learned it."""
        if isinstance(self.exact, Write):
            value = self.exact.value
            if value is None or value.type or (not is_op(value, "+", "-") and not isinstance(value, Choice)):
                return value and value.type
            return next(filter(None, map(self._learned_type, in_order(stored_in(value)))), None)  # a count
        if not isinstance(self.exact, Read) or self.exact.verb == "has":
            return None
        found = self.exact.value
        return (found.type and found.type.argument(0)) or self._learned_type(slots_of(self.exact.slot)[0])

    def _learned_type(self, slot: Term) -> Type | None:
        return next((types[slot] for types in self._reach.types if slot in types), None)


class Effects(NamedTuple):
    effects: list[Effect[Step]]  # in running order
    on_success: Guards | None  # None if it never succeeds
    examined: frozenset[Term]  # the sources whose content some condition depends on
    types: dict[Term, Type]  # of entries and replies
    result: Term | None
    constants: set[Const]  # the named strings that it mentions
    constant_texts: set[str]  # the source of every constant that it mentions
    calls: dict[Function, set[Function]]  # every function that runs, with those that it calls
    signature: ir.Body


class _Prepared(NamedTuple):
    """What is kept of a summary for all the entry points that share it."""

    steps: list[tuple[Placed, list[Step]]]  # each with its general forms
    types: dict[Term, Type]


def effects_of(entry: Summary, anchor: Site) -> Effects:
    """`anchor` stands for the entry point where its body is inherited from a library."""
    effects: list[Effect[Step]] = []
    reaches: dict[Summary, _Reach] = {}

    def visit(summary: Summary, reach: _Reach) -> None:
        reaches[summary], path = reach, summary.path
        for placed, forms in _prepared(summary).steps:
            if not isinstance(call := placed.step, Call):
                effects.extend([Effect(each, placed, reach, path, len(effects)) for each in forms])
            elif known := reaches.get(call.summary):
                known.ways.append((reach, placed))
                if len(reach.chain) + 1 < len(known.chain):
                    known.chain = with_site(reach.chain, path, call.line)
            else:
                chain, own = with_site(reach.chain, path, call.line), _prepared(call.summary).types
                types = (own, *reach.types) if own else reach.types
                visit(call.summary, _Reach(chain, reach.attribute or call.summary.attribute, types, [(reach, placed)]))

    visit(entry, _Reach(() if entry.path else (anchor,), None, (_prepared(entry).types,)))
    facts = analysed(entry).facts
    facts = None if facts is None else closed(facts)
    ran = summaries_under(entry)
    tests = {test for each in ran for condition in each.tested for test in tests_in(condition)}
    types = {term: kind for each in ran for term, kind in _prepared(each).types.items()}
    examined = frozenset[Term]().union(*map(examined_by, tests))
    constants = {constant for each in ran for constant in each.constants}
    texts = {constant.source or "" for body in {each.body for each in ran} for constant in body.constants}
    on_success = None if facts is None else Guards(facts)
    return Effects(effects, on_success, examined, types, entry.value, constants, texts, _calls(ran), entry.body)


def _calls(ran: list[Summary]) -> dict[Function, set[Function]]:
    """A closure's calls count as those of the function that runs it."""
    calls: dict[Function, set[Function]] = {}
    for summary in ran:
        if summary.function:
            called, waiting = calls.setdefault(summary.function, set()), list(summary.ran)
            for each in waiting:
                called.add(each.function) if each.function else waiting.extend(each.ran)
    return calls


def _prepared(summary: Summary) -> _Prepared:
    if summary.prepared is None:
        steps = [(each, list(_general_forms(each.step))) for each in analysed(summary).steps]
        replies = [each.step.reply for each, _ in steps if isinstance(each.step, Invoke)]
        kept = [(each, forms) for each, forms in steps if forms or isinstance(each.step, Call)]
        summary.prepared = _Prepared(kept, _learned([*replies, *(typed for _, typed in summary.typed)]))
    assert isinstance(summary.prepared, _Prepared)
    return summary.prepared


def _learned(typed: list[Term]) -> dict[Term, Type]:
    found: dict[Term, Type] = {}
    for term in typed:
        for option in cases(term):
            if (
                isinstance(option, Tagged)
                or (isinstance(option, Record) and is_a(option, "()"))
                or is_op(option, "and", "or")
            ):
                typed += option.parts()
            elif isinstance(option, Reply) and option.type:
                found.setdefault(general(option), option.type)
            elif isinstance(load := option.whole if isinstance(option, Payload) else option, Load):
                kind = option.type if isinstance(option, Payload) else option.type and option.type.argument(0)
                found |= {slot: fuller(found.get(slot), kind) or kind for slot in slots_of(load.slot) if kind}
    return found


def _general_forms(step: Step) -> Iterator[Step]:
    """One for each place or party that the step may be about."""
    line = step.line
    match step:
        case Read():
            yield from (Read(line, slot, step.verb, slot) for slot in slots_of(step.slot))
        case Write():
            yield from (
                Write(line, slot, step.verb, step.value and general(step.value)) for slot in slots_of(step.slot)
            )
        case Extend():
            yield from (replace(step, slot=slot) for slot in (slots_of(step.slot) if step.slot else [None]))
        case Require() | Branch():
            yield from _comparisons(step.condition, line)
        case Ignore():
            test = step.value if is_a(step.value, "bool") else is_variant(step.value, "Some")
            yield from (*_comparisons(test, line), Ignore(line, test))
        case Fail() if step.error:
            yield from (Fail(line, each) for each in options(general(step.error)) if isinstance(each, Tagged))
        case Sign():
            yield from (Sign(line, each, step.arguments) for each in known_options(general(step.signer)))
        case Row():  # only a map in storage, under an address that the caller gives, holds someone's entry
            key = general(step.key)
            if stored_in(step.table) and any(is_given(each) and is_a(each, "Address") for each in leaves(key)):
                yield Row(line, general(step.table), key, step.writes, step.value and general(step.value))
        case Invoke():
            moved = step.movement and Movement(
                step.movement[0], *(each and general(each) for each in step.movement[1:])
            )  # pyright: ignore
            reply = general(step.reply)
            assert isinstance(reply, Reply)
            yield replace(step, address=reply.address, arguments=reply.arguments, reply=reply, movement=moved)
        case Emit():
            yield replace(step, topics=general(step.topics))
        case Verify():
            yield replace(step, key=general(step.key))
        case Deploy() | Upgrade():
            yield replace(step, code=general(step.code))
        case Unseen():
            yield replace(step, arguments=tuple(map(general, step.arguments)))
        case _:
            pass


def _comparisons(condition: Term, line: int) -> Iterator[Compare]:
    pairs = (pair for test in tests_in(condition) for pair in compared_by(test))
    return (Compare(line, subject, other) for subject, other in pairs if is_given(subject) and is_a_match(other))
