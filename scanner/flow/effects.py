"""An entry point's tree as one list of effects, each with its guards and the calls that lead to it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import groupby
from typing import Generic, NamedTuple, TypeVar

from msgspec import Struct

from ..rust import ir
from ..rust.items import Function, Item
from ..rust.types import Type
from .facts import (
    GATED,
    NO_FACTS,
    SIGNED,
    Facts,
    Guards,
    closed,
    examined_by,
    for_any_round,
    join,
    tests_in,
    within_bounds,
)
from .general_steps import general_forms, learned_types
from .guards import Placed, analysed
from .normal import is_op
from .sources import in_order, lowered, raised, slots_of, sources, stored_in
from .steps import (
    Call,
    Compare,
    Compute,
    Edit,
    Fail,
    Invoke,
    Read,
    Row,
    Site,
    Step,
    Summary,
    Write,
    summaries_under,
)
from .terms import Choice, Const, Op, Term

S = TypeVar("S", bound=Step, covariant=True)
_WITHOUT_GUARDS = (Read, Row, Compare, Compute, Fail)  # they change nothing, and are most of all steps
_NO_GUARDS = Guards(NO_FACTS)


class Line(NamedTuple):
    """Counted from the start of an item, so that it stays true when an edit moves that item."""

    item: Item
    offset: int


class Effect(Struct, Generic[S], eq=False):
    """A step of an entry point. Where helpers reach it in several ways, it tells what is true of them all."""

    step: S  # in general form; for its place, see `site`
    exact: S
    position: int  # in running order
    lines: tuple[Line | Site, ...]
    attribute: str | None  # the guard attribute that runs it
    commits: bool  # False if it only happens on the way to a failure
    always: bool
    guards: Guards  # what holds on every successful path that has it, whether that is checked before or after
    value_type: Type | None  # of what a `Read` finds or a `Write` stores
    lowers: bool  # what a `Write` stores is the old value, less something
    raises: bool

    @property
    def chain(self) -> tuple[Site, ...]:
        """From the entry point down; lines inside well-known libraries are left out."""
        return tuple([site for site, _ in groupby(map(_site, self.lines))])

    @property
    def site(self) -> Site:
        return _site(self.lines[-1])

    @property
    def macro(self) -> str | None:
        """The outermost procedural macro that wrote the way to it."""
        places = ((each.item, _site(each).line) for each in self.lines if isinstance(each, Line))
        return next(filter(None, (item.macro_at(line) for item, line in places if isinstance(item, Function))), None)


_line = lru_cache(1 << 14)(Line)  # one that is shared is also pickled once


@lru_cache(1 << 14)
def _site(line: Line | Site) -> Site:
    return line if isinstance(line, Site) else Site(line.item.origin.path, line.item.origin.line + line.offset)


class Signature(NamedTuple):
    parameters: list[ir.Parameter]
    returns: Type | None
    written_returns: str | None


class Effects(NamedTuple):
    """All that the graph and the rules know of one entry point."""

    effects: list[Effect[Step]]  # in running order
    on_success: Guards | None  # None if it never succeeds
    examined: frozenset[Term]  # the sources whose content some condition depends on
    comparisons: list[Op]  # each `<` and `==` that it evaluates, on any path and with either outcome
    tests: frozenset[Term]  # the simple conditions that it evaluates, on any path and with either outcome
    edits: list[Effect[Edit]]
    types: dict[Term, Type]  # of entries and replies
    result: Term | None
    constants: set[Const]  # the named strings that it mentions
    constant_texts: set[str]  # the source of every constant that it mentions
    calls: dict[Function, set[Function]]  # every function that runs, with those that it calls
    signature: Signature
    resolved: set[object]  # its calls that were understood, each with its place
    unresolved: set[object]


class _Prepared(NamedTuple):
    """What is kept of a summary for all the entry points that share it."""

    steps: list[tuple[Placed, list[Step]]]  # each with its general forms
    types: dict[Term, Type]


@dataclass(eq=False, repr=False)
class _Reach:
    """The ways into one summary."""

    lines: tuple[Line | Site, ...]
    attribute: str | None
    types: tuple[dict[Term, Type], ...]  # what it and its callers learn of what is loaded, the nearest first
    closures: dict[Facts, Guards | None]  # shared by the whole entry point
    ways: list[tuple[_Reach, Placed]] = field(default_factory=list["tuple[_Reach, Placed]"])

    def __post_init__(self) -> None:
        self._around: dict[tuple[bool, Facts, Facts], Facts] = {}

    @cached_property
    def facts(self) -> Facts | None:
        """What holds outside it on every successful path through it."""
        each = [facts for outer, call in self.ways if (facts := outer.around(call)) is not None]
        if len(each) > 1:
            each = [guards.facts for facts in each if (guards := self.closed(facts))]
        if not each:
            return None if self.ways else NO_FACTS
        common = each[0].intersection(*each[1:]) if each[1:] else each[0]
        if each[1:] and GATED not in common and any(SIGNED in facts for facts in each):
            common = join(each) or common  # each caller may have a signer of its own
        return within_bounds(common)

    @cached_property
    def may_succeed(self) -> bool:
        """Far cheaper than `facts`, which only steps that act need. It does not look for contradictions."""
        return not self.ways or any(call.after is not None and outer.may_succeed for outer, call in self.ways)

    @cached_property
    def always(self) -> bool:
        return not self.ways or any(call.always and outer.always for outer, call in self.ways)

    @cached_property
    def _facts_of_any_round(self) -> Facts:
        return for_any_round(self.facts or NO_FACTS)

    def around(self, placed: Placed) -> Facts | None:
        if placed.after is None or self.facts is None:
            return None
        key = placed.repeats, placed.before, placed.after  # the same for steps in a row
        if key not in self._around:
            self._around[key] = (self._facts_of_any_round if placed.repeats else self.facts).union(*key[1:])
        return self._around[key]

    def closed(self, facts: Facts | None) -> Guards | None:
        if facts is not None and facts not in self.closures:
            found = closed(facts)
            self.closures[facts] = None if found is None else Guards(found)
        return None if facts is None else self.closures[facts]

    def effect(self, step: Step, placed: Placed, lines: tuple[Line | Site, ...], position: int) -> Effect[Step]:
        if isinstance(step, _WITHOUT_GUARDS):
            guards = _NO_GUARDS if placed.after is not None and self.may_succeed else None
        else:
            guards = self.closed(self.around(placed))
        commits, value_type = guards is not None, self._value_type(placed.step)
        always = commits and placed.always and self.always
        known = guards or _NO_GUARDS
        exact = step if isinstance(step, Compare) else placed.step
        return Effect(step, exact, position, lines, self.attribute, commits, always, known, value_type, *_trend(step))

    def _value_type(self, step: Step) -> Type | None:
        """A type belongs to the read that learned it."""
        if isinstance(step, Read) and step.verb != "has":
            return (step.value.type and step.value.type.argument(0)) or self._learned(slots_of(step.slot))
        if not isinstance(step, Write) or step.value is None:
            return None
        is_a_count = is_op(step.value, "+", "-") or isinstance(step.value, Choice)
        return step.value.type or (self._learned(in_order(stored_in(step.value))) if is_a_count else None)

    def _learned(self, slots: Sequence[Term]) -> Type | None:
        return next((types[slot] for slot in slots for types in self.types if slot in types), None)


def _trend(step: Step) -> tuple[bool, bool]:
    if not isinstance(step, Write) or step.value is None or step.slot not in sources(step.value):
        return False, False
    return step.slot in lowered(step.value), step.slot in raised(step.value)


def effects_of(entry: Summary, anchor: Line | Site) -> Effects:
    """`anchor` stands for the entry point where its body is inherited from a library."""
    ran = summaries_under(entry)
    authors = {each.body: each.function for each in ran if each.function}
    found: list[tuple[_Reach, Summary, Placed, list[Step]]] = []
    reaches: dict[Summary, _Reach] = {}

    def lines_of(reach: _Reach, summary: Summary, step: Step) -> tuple[Line | Site, ...]:
        if summary.path is None:
            return reach.lines
        author = authors.get(summary.body)
        return *reach.lines, _line(author, step.line - author.origin.line) if author else Site(summary.path, step.line)

    def visit(summary: Summary, reach: _Reach) -> None:
        reaches[summary] = reach
        for placed, forms in _prepared(summary).steps:
            if not isinstance(call := placed.step, Call):
                found.append((reach, summary, placed, forms))
            elif known := reaches.get(call.summary):
                known.ways.append((reach, placed))
                if len(reach.lines) + 1 < len(known.lines):
                    known.lines = lines_of(reach, summary, call)
            else:
                own, attribute = _prepared(call.summary).types, reach.attribute or call.summary.attribute
                types = (own, *reach.types) if own else reach.types
                visit(
                    call.summary,
                    _Reach(lines_of(reach, summary, call), attribute, types, reach.closures, [(reach, placed)]),
                )

    visit(entry, top := _Reach(() if entry.path else (anchor,), None, (_prepared(entry).types,), {}))
    effects = [
        reach.effect(step, placed, lines_of(reach, summary, step), position)
        for position, (reach, summary, placed, forms) in enumerate(found)
        for step in forms
    ]
    tests = {test for condition in {one for each in ran for one in each.tested} for test in tests_in(condition)}

    def edited(summary: Summary, edit: Edit) -> Effect[Edit]:
        lines = lines_of(reaches.get(summary, top), summary, edit)
        return Effect(edit, edit, 0, lines, None, True, False, _NO_GUARDS, None, False, False)

    def places(calls: Callable[[Summary], set[tuple[int, object]]]) -> set[object]:
        every = {(each.body, call) for each in ran for call in calls(each)}
        return {(authors.get(body), line - body.origin.line, callee) for body, (line, callee) in every}

    edits = [edited(each, edit) for each in ran if each.path for edit in each.edits]
    found.clear()  # `visit` refers to itself, and would hold on to these while the collector is paused
    reaches.clear()
    return Effects(
        effects,
        top.closed(analysed(entry).facts),
        frozenset[Term]().union(*map(examined_by, tests)),
        [test for test in tests if type(test) is Op and test.operator in ("<", "==")],
        frozenset(tests),
        edits,
        {term: kind for each in ran for term, kind in _prepared(each).types.items()},
        entry.value,
        {constant for each in ran for constant in each.constants},
        {constant.source or "" for body in authors for constant in body.constants},
        _calls(ran),
        Signature(entry.body.parameters, entry.body.returns, entry.body.written_returns),
        places(lambda each: each.resolved),
        places(lambda each: each.unresolved),
    )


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
        steps = [(each, list(general_forms(each.step))) for each in analysed(summary).steps]
        replies = [each.step.reply for each, _ in steps if isinstance(each.step, Invoke)]
        kept = [(each, forms) for each, forms in steps if forms or isinstance(each.step, Call)]
        summary.prepared = _Prepared(kept, learned_types([*replies, *(typed for _, typed in summary.typed)]))
    assert isinstance(summary.prepared, _Prepared)
    return summary.prepared
