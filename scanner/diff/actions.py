"""An entry point's tree as a flat list of what it does, each with the conditions on which it does it.

Helpers, early returns and the nesting of branches are gone from that list, so most refactorings leave it as it was.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from ..flow import steps as flow
from ..flow.arithmetic import at, fits, lookup, range_of
from ..flow.normal import all_of, choice, is_op, negate
from ..flow.state import family_of
from ..flow.terms import FALSE, TRUE, UNIT, Carried, Const, Is, Left, Op, Round, Tagged, Term, make
from ..model.traces import Place, StepKind
from ..trace.names import bare
from ..trace.reshape import one_for_each_error
from .forms import Form, Forms, hashed
from .logic import Prover

MOST_ACTIONS = 20_000  # past these, a helper that ran before is not unfolded again
TELLING: tuple[StepKind, ...] = (
    "signs",
    "moves",
    "writes",
    "returns",
    "calls",
    "emits",
    "unseen",
    "requires",
    "extends",
)
_RUN, _STEPS = 4, 200  # writes to one key that are held against one another, and the steps of each proof
_SUBJECTS = ("signer", "key", "payer", "payee", "contract", "variable", "round")
_REPEATABLE = ("signs", "requires", "extends", "loop")  # doing it twice is doing it once


@dataclass(eq=False, repr=False)
class Action:
    kind: StepKind
    head: str  # what tells it from others of its kind at a glance: a method, a key's name
    step: flow.Step
    terms: Mapping[str, Term]  # by role: "signer", "payee", "value"
    path: tuple[Term, ...]  # all hold where it happens; for a requirement, where it fails
    sites: tuple[Place, ...]
    test: Term | None = None  # of a requirement: on what it fails, without the branches around it
    helpers: tuple[tuple[int, str], ...] = ()  # those that it is in, each with the number of `sites` up to its call
    user: "Action | None" = None  # for the course of a loop: the first action that depends on it
    order: int = 0
    may_fail_unnoticed: bool = False  # a `try_` call whose outcome nothing looks at
    is_for_effect: bool = False  # a call whose reply is not used, so it is there to check, write or pay
    is_incidental: bool = False  # a requirement that only comes with working out a value
    roles: dict[str, Form] = field(default_factory=dict[str, Form])
    when: dict[str, Form] = field(default_factory=dict[str, Form])  # `path`, by digest
    own: Form | None = None  # `test`

    @cached_property
    def body(self) -> str:
        """What it does, on whatever condition."""
        return hashed(self.kind, self.head, *(role + form.digest for role, form in self.roles.items()))

    @cached_property
    def id(self) -> str:
        return hashed(self.body, *sorted(self.when))

    @cached_property
    def subject(self) -> str:
        """What it acts on: a signer, a key, two parties, a method, an event's name, a test."""
        roles = [self.roles[each].digest for each in _SUBJECTS if each in self.roles]
        if self.kind == "emits":
            return hashed(self.kind, *(each.digest for each in self.roles["topics"].parts[:1]))
        return hashed(self.kind, self.head, *roles, *([self.own.digest] if self.own else []))

    @property
    def is_repeatable(self) -> bool:
        return self.kind in _REPEATABLE

    @property
    def is_blurred(self) -> bool:
        return any(each.is_blurred for each in (*self.roles.values(), *self.when.values()))

    @property
    def unwrapped(self) -> Term | None:
        """For a requirement that the source did not ask for in words of its own: the value that it takes out."""
        step = self.step
        if isinstance(step, flow.Compute):
            return step.value
        if not isinstance(step, flow.Fail) or self.test is None:
            return None
        wanted = negate(self.test)
        if is_op(wanted, "fits"):
            return next(iter(wanted.parts()))
        return None if step.error else _taken_out(wanted)


def _taken_out(wanted: Term) -> Term | None:
    match wanted:
        case Is(tag="Some" | "Ok"):
            return wanted.value
        case Op(operator="has_index" | "has_key", operands=(table, row)):
            return at(table, row) if wanted.operator == "has_index" else lookup(table, row)
        case Op(operator="decodes", operands=(value,)):
            return value
        case _:
            return None


class _Scope(NamedTuple):
    summary: flow.Summary
    sites: tuple[Place, ...]
    loops: tuple[Round, ...]  # around the present step, those of callers too
    own_loops: int  # how many of the last are this function's
    fails: Term | None = None  # within the arm of a requirement that fails: on what
    helpers: tuple[tuple[int, str], ...] = ()

    def at(self, line: int) -> tuple[Place, ...]:
        path = self.summary.path
        return self.sites if path is None or self.sites[-1:] == ((path, line),) else (*self.sites, (path, line))


class Actions:
    """Those of one entry point, in running order."""

    def __init__(self, entry: flow.Summary, site: Place, forms: Forms) -> None:
        self.forms, self._found = forms, list[Action]()
        self._exits: dict[Round, list[Action]] = {}
        self._entered: set[flow.Summary] = set()
        self._jumped: set[Round] = set()  # the loops that were left for somewhere beyond their end
        self.is_cut_short = False
        scope = _Scope(entry, () if entry.path else (site,), (), 0)
        self._block(entry.steps, scope, ())
        if entry.value is not None and entry.gives(bare(entry.value)):
            line = entry.steps[-1].line if entry.steps else site[1]
            self._add("returns", "", flow.Return(line, entry.value), {"value": entry.value}, scope, ())
        for order, action in enumerate(self._found):
            action.order = order
        self.used: set[str] = set()  # the digests of all that it does something with, other than to unwrap it
        self.all = self._without_overwritten(sorted(self._formed(), key=lambda each: each.order))
        self.is_blurred = self.is_cut_short or any(each.is_blurred for each in self.all)

    def _without_overwritten(self, actions: list[Action]) -> list[Action]:
        """A write that later ones always replace is no effect. Whatever read it in between has its value."""
        rivals, prover = self.forms.rival_keys(), Prover()
        runs, replaced = dict[str, list[Action]](), set[Action]()  # a run is of writes to one key, by its name
        for action in actions:
            if prover.is_spent:
                break
            if action.kind == "unseen":
                runs.clear()
            elif isinstance(action.step, flow.Write):
                key, run = action.roles["key"], runs.pop(action.head, [])
                if "loop 0" in action.roles or key.is_blurred or key.parts[0].digest in rivals:
                    continue
                run = runs[action.head] = [*(each for each in run[-_RUN:] if each.subject == action.subject), action]
                for later, earlier in enumerate(run[:-1], 1):
                    missed = (prover.fails(each.when.values()) for each in run[later:])
                    if prover.never(prover.holds(earlier.when.values()), *missed, steps=_STEPS):
                        replaced.add(earlier)
        return [each for each in actions if each not in replaced]

    def _formed(self) -> Iterator[Action]:
        """The most telling first, since the course of a loop is told as part of the first action that needs it."""
        ranked = sorted(self._found, key=lambda each: TELLING.index(each.kind))
        yield from (formed for each in ranked if each.unwrapped is None for formed in self._with_loops(each))
        self.used = self.forms.digests()
        for each in ranked:
            if isinstance(each.step, flow.Invoke):
                is_unused = self.forms.of(each.step.reply).digest not in self.used
                each.may_fail_unnoticed = is_unused and each.step.is_tried
                each.is_for_effect = is_unused and not each.step.holder
        for each in (each for each in ranked if each.unwrapped is not None):
            value = self.forms.of(each.unwrapped or UNIT)
            is_arithmetic = isinstance(each.step, flow.Compute) or is_op(negate(each.test or TRUE), "fits")
            may_guard = (
                value.label == "-" and (range_of(value.term.type) or (0, 0))[0] == 0
            )  # `held - amount`, unsigned
            each.is_incidental = value.digest in self.used or (is_arithmetic and bool(value.parts) and not may_guard)
            is_a_trap = is_arithmetic and "error" not in each.terms and bool(value.parts)
            yield from () if each.is_incidental and is_a_trap else self._with_loops(each)

    def _with_loops(self, user: Action) -> Iterator[Action]:
        waiting, forms = [user], self.forms
        for action in waiting:
            action.when = {form.digest: form for each in action.path for form in conjuncts(forms.of(each))}
            action.roles = {role: forms.of(each) for role, each in action.terms.items()}
            action.own = action.test and forms.of(action.test)
            if not any(each.term is FALSE for each in action.when.values()):
                yield action
            while forms.met:
                for course in self._course(forms.met.pop().term, user):
                    course.user, course.order = user, user.order
                    waiting.append(course)

    def _course(self, term: Term, user: Action) -> list[Action]:
        if isinstance(term, Carried) and term.next:
            return [
                Action(
                    "loop", "becomes", flow.Step(user.step.line), {"variable": term, "value": term.next}, (), user.sites
                )
            ]
        return self._exits.pop(term, []) if isinstance(term, Round) else []

    def _block(self, steps: Sequence[flow.Step], scope: _Scope, path: tuple[Term, ...]) -> Term:
        """Gives the condition on which it runs to its end. A path that fails counts as one that does."""
        goes_on = TRUE
        for step in steps:
            if (further := self._step(step, scope, path)) is not TRUE:
                goes_on, path = all_of([goes_on, further]), (*path, further)
        return goes_on

    def _step(self, step: flow.Step, scope: _Scope, path: tuple[Term, ...]) -> Term:
        match step:
            case flow.Read() | flow.Row() | flow.Ignore():
                pass
            case flow.Compute():
                if step.is_checked and not scope.fails:
                    test = negate(fits(step.value))
                    self._add("requires", "", step, {}, scope, (*path, test), test)
            case flow.Call():
                self._call(step, scope, path)
            case flow.Return():
                self._leave(step, scope.loops[len(scope.loops) - scope.own_loops :], scope, path)
                return FALSE
            case flow.Break() | flow.Continue():
                self._leave(step, scope.loops[scope.loops.index(step.round) :], scope, path)
                return FALSE
            case flow.Branch():
                then = self._block(step.then, scope, (*path, step.condition))
                return choice(step.condition, then, self._block(step.otherwise, scope, (*path, negate(step.condition))))
            case flow.Loop():
                self.forms.enter(step, scope.loops)
                self._block(
                    step.body, scope._replace(loops=(*scope.loops, step.round), own_loops=scope.own_loops + 1), path
                )
                return negate(make(Left, step.round)) if step.round in self._jumped else TRUE
            case flow.Require() | flow.Fail():
                for each in one_for_each_error(step):
                    self._requirement(each, scope, path)
            case _ if not scope.fails and (described := _described(step)):
                self._add(described[0], described[1], step, described[2], scope, path)
            case _:
                pass
        return TRUE

    def _call(self, call: flow.Call, scope: _Scope, path: tuple[Term, ...]) -> None:
        if len(self._found) > MOST_ACTIONS and call.summary in self._entered:
            self.is_cut_short = True
            return
        self._entered.add(call.summary)
        sites, function = scope.at(call.line), call.summary.function
        helpers = (*scope.helpers, (len(sites), function.name)) if function else scope.helpers
        self._block(call.summary.steps, _Scope(call.summary, sites, scope.loops, 0, scope.fails, helpers), path)

    def _leave(self, step: flow.Step, loops: Sequence[Round], scope: _Scope, path: tuple[Term, ...]) -> None:
        """`loops` are those that the jump concerns, the outermost first."""
        self._jumped.update(loops if isinstance(step, flow.Return) else loops[1:])
        for round in loops[1:] if isinstance(step, flow.Continue) else loops:
            leaving = Action("loop", "ends", step, {"round": round}, path, scope.at(step.line))
            self._exits.setdefault(round, []).append(leaving)

    def _requirement(self, step: flow.Step, scope: _Scope, path: tuple[Term, ...]) -> None:
        if isinstance(step, flow.Require):
            fails = negate(step.condition)
            for test in fails.parts() if is_op(fails, "or") else [fails]:
                if len(step.otherwise) == 1 and isinstance(failure := step.otherwise[0], flow.Fail):
                    self._failure(failure, step.line, scope, (*path, test), test)
                else:
                    self._block(step.otherwise, scope._replace(fails=test), (*path, test))
        elif isinstance(step, flow.Fail):
            self._failure(step, step.line, scope, path, scope.fails)

    def _failure(self, fail: flow.Fail, line: int, scope: _Scope, path: tuple[Term, ...], test: Term | None) -> None:
        placed, error = flow.Fail(line, fail.error, fail.message), {"error": fail.error}
        exits = self._exits.get(test.round, []) if isinstance(test, Left) else []
        if isinstance(test, Left) and exits and all(each.path and {*path[:-1]} <= {*each.path} for each in exits):
            for each in self._exits.pop(test.round):  # to fail if a search finds something is to fail on finding it
                self._add("requires", "", placed, error, scope, each.path, each.path[-1])
        else:
            self._add("requires", "", placed, error, scope, path, test)

    def _add(
        self,
        kind: StepKind,
        head: str,
        step: flow.Step,
        terms: Mapping[str, Term | None],
        scope: _Scope,
        path: tuple[Term, ...],
        test: Term | None = None,
    ) -> None:
        given = {role: each for role, each in terms.items() if each is not None}
        if kind != "requires" or (test and not test.varies):  # what depends on a round already names its loop
            given |= {f"loop {depth}": round for depth, round in enumerate(scope.loops)}
        self._found.append(Action(kind, head, step, given, path, scope.at(step.line), test, scope.helpers))


def conjuncts(condition: Form) -> list[Form]:
    if condition.label == "and":
        return [each for part in condition.parts for each in conjuncts(part)]
    return [] if condition.term is TRUE else [condition]


def _described(step: flow.Step) -> tuple[StepKind, str, Mapping[str, Term | None]] | None:
    """Its kind, its head and its terms."""
    match step:
        case flow.Write():
            is_named = isinstance(step.slot.key, Const | Tagged)
            return "writes", str(family_of(step.slot)[1]) if is_named else "", {"key": step.slot, "value": step.value}
        case flow.Sign():
            return "signs", "", {"signer": step.signer, "arguments": step.arguments}
        case flow.Invoke(movement=flow.Movement() as moved):
            parties = {"payer": moved.sender, "payee": moved.recipient, "spender": moved.signer}
            return (
                "moves",
                "try_" * step.is_tried + moved.method,
                {**parties, "token": step.address, "amount": moved.amount},
            )
        case flow.Invoke():
            return (
                "calls",
                f"{'try_' * step.is_tried}{step.method}",
                {"contract": step.address, **_listed(step.arguments)},
            )
        case flow.Emit():
            return "emits", _layout(step), {"topics": step.topics, "data": step.data}
        case flow.Extend():
            return (
                "extends",
                "",
                {"key": step.slot, "threshold": step.low, "lifetime": step.high, "target": step.target},
            )
        case flow.Verify():
            return "requires", "signature", {"signer": step.key, **_listed(step.arguments)}
        case flow.Authorize():
            return "calls", "authorizes", {"calls": step.entries}
        case flow.Deploy():
            return "writes" if step.replaces else "calls", "deploys", {"code": step.code, "deployer": step.deployer}
        case flow.Upgrade():
            return "writes", "upgrades", {"code": step.code}
        case flow.Unseen():
            return "unseen", step.name.rpartition("::")[2], _listed(step.arguments)
        case flow.Recur():
            return "calls", "repeats", _listed(step.arguments)
        case _:
            return None


def _listed(arguments: Sequence[Term]) -> dict[str, Term]:
    return {f"argument {position}": each for position, each in enumerate(arguments)}


def _layout(emit: flow.Emit) -> str:
    """How a declared event is encoded, beyond its topics and the names of its fields."""
    declared = emit.declared and emit.declared.attribute("contractevent")
    if not (emit.declared and declared):
        return ""
    encoding = next((each for each in ("vec", "single-value") if f'"{each}"' in declared.arguments), "map")
    fields = [f"{each.name}: {''.join(each.type.path[-1:])}" for each in emit.declared.members]
    return f"{encoding} of {', '.join(fields if encoding == 'vec' else sorted(fields))}"
