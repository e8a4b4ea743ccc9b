"""Runs functions. One that is called again with the same arguments, on the same storage, is not run again."""

from collections.abc import Generator
from contextlib import contextmanager
from typing import Protocol

from ...model import Problem
from ...rust import ir
from ...rust.items import Constant, Enum, Function, Path, Struct
from ...rust.lower import lower_function, lower_value
from ...rust.macros import TooLarge
from ...rust.modules import LoadedCrate
from ...rust.scope import Scope
from ...rust.sources import too_deep
from ...rust.types import NUMBERS, Generics, Impls, Type, infer, member_types, substitute
from ..normal import constant, field, opaque, record, sides_of, tuple_of
from ..state import UNSEEN_CODE, State, after_repeats
from ..steps import TOO_NESTED, Call, Recur, Return, Summary, Unseen
from ..terms import (
    ENV,
    UNKNOWN,
    Choice,
    Const,
    Context,
    Items,
    Param,
    Record,
    Tagged,
    Term,
    forget_unused,
    is_a,
    is_from_unseen_code,
    make,
)
from .calculations import LONG, gives_only_numbers, length_of_calculation, takes_only_numbers
from .calls import apply
from .evaluate import evaluate, leave
from .frame import Diverged, Frame, decision_among, selected
from .functions import Closure
from .implicit import coerced
from .patterns import bind
from .references import escaped
from .runs import RUNS_OF_CALCULATIONS, SHARED_CALLS, Budget, Run

MAX_SPLIT = 16
_SHORT = 300  # characters; a shorter function is not tried as a long calculation
_FIXED = frozenset((Const, Context))


class Host(Protocol):
    """What calls mean whose source is not in the project."""

    def attributes(self, frame: Frame, arguments: list[Term]) -> None: ...
    def function(self, frame: Frame, path: tuple[str, ...], arguments: list[Term], line: int) -> Term: ...
    def associated(self, frame: Frame, subject: Type, name: str, arguments: list[Term], line: int) -> Term: ...
    def may_act(self, method: str, arguments: list[Term]) -> bool: ...
    def macro(self, frame: Frame, path: tuple[str, ...], arguments: list[Term], line: int) -> Term: ...
    def method(
        self, frame: Frame, name: str, arguments: list[Term], types: list[Type | None], line: int
    ) -> Term | None: ...


class Machine:
    evaluate = staticmethod(evaluate)
    apply = staticmethod(apply)

    def __init__(self, crate: LoadedCrate, host: Host, *, is_thrifty: bool = False) -> None:
        """A thrifty machine takes a loop to change all that it can, which saves following its body a second time."""
        forget_unused()
        self.host, self.impls, self.is_thrifty = host, Impls(crate), is_thrifty
        self.checks_overflow = crate.manifest.checks_overflow
        self.has_drops = "drop" in self.impls.method_names
        self.problems: list[Problem] = []
        self.files_read: set[str] = set()  # those whose functions' text the results rest on
        self.names: dict[object, Term] = {}  # what each path in a body stands for
        self._bodies: dict[Function, ir.Body] = {}
        self._may_be_long: set[Function] = set()  # those among them that may be long calculations
        self._constants: dict[object, Term] = {}
        self._shared: dict[object, list[Run]] = {}  # runs that met no limit, which any entry point may use
        self._calculations: dict[object, tuple[Run | None, int]] = {}
        self.budget = Budget()

    def body(self, function: Function) -> ir.Body:
        if (body := self._bodies.get(function)) is None:
            body = self._bodies[function] = self._lowered(function)
            if len(function.source) > _SHORT and takes_only_numbers(body):
                self._may_be_long.add(function)
        return body

    def _lowered(self, function: Function) -> ir.Body:
        self.files_read.add(function.origin.path)
        shared = function.module.crate.bodies
        try:
            return shared.get(function) or shared.setdefault(function, lower_function(function))
        except (TooLarge, RecursionError):  # not shared, so that each crate that meets it reports it
            self.problems.append(too_deep(function.origin.path, function.origin.line))
            code = ir.Macro(("", TOO_NESTED), [], function.origin.line)
            return Scope(function.module, function.origin, []).body([], None, None, [], code, [])

    def run_entry(self, function: Function, generics: Generics) -> tuple[Summary, list[Param]]:
        """Run a function on its own parameters, and return those too."""
        self.budget = Budget()
        body = self.body(function)
        frame = Frame(self, Summary(function, body), generics, {})
        declared = [(each.name, frame.type(each.type)) for each in body.parameters]
        arguments: list[Term] = [ENV if kind == ENV.type else make(Param, name, kind) for name, kind in declared]
        frame.error_fails = _is_a_result(frame.type(body.returns))
        try:
            self._run(frame, body.parameters, body.code, arguments)
        except (TooLarge, RecursionError):
            self.problems.append(too_deep(function.origin.path, function.origin.line))
            frame = Frame(self, Summary(function, body), generics, {})
            self._run(frame, [], ir.Macro(("", TOO_NESTED), [], function.origin.line), [])
        return frame.summary, [each for each in arguments if isinstance(each, Param)]

    def call(
        self,
        frame: Frame,
        function: Function,
        generics: dict[str, Type | None],
        arguments: list[Term],
        line: int,
        propagates: bool = False,
    ) -> Term:
        """With `propagates`, the caller returns any `Err` that it gets."""
        if not function.has_body:
            return self.unresolved(frame, function.name, arguments, line, acts=True, owner=generics.get("Self"))
        if limit := self.budget.limit_reached(function):
            frame.summary.unresolved.add((line, function))
            return _lost(frame, Unseen(line, f"a call past our limit of {limit}", None, False, (*arguments,), True))
        frame.summary.resolved.add((line, function))
        body = self.body(function)
        for at, value in enumerate(arguments):
            if type(value) is Choice and _is_one_of_few_variants(value):
                return self._call_for_each_case(frame, function, generics, arguments, line, propagates, at)
        if calculation := self._calculation(function, generics, arguments):
            self._take(frame, calculation, arguments, line)
            return opaque(function.name, arguments, body.returns)
        returns = substitute(body.returns, generics, self.impls)
        error_fails = (
            propagates and frame.error_fails and _has_one_error(returns, frame.type(frame.summary.body.returns))
        )
        run, is_exact = self._run_for(frame, function, generics, arguments, error_fails)
        if run is None:
            self.budget.cut_short.add(function)
            frame.steps.append(Recur(line, function.name, (*arguments,)))
            return opaque(function.name, arguments, returns, "unknown")
        value = self._take(frame, run, arguments, line)
        if not is_exact and is_a(value, *NUMBERS):
            value = opaque(function.name, [*arguments, value], value.type)
        if run.changed:
            _hand_back(run, body.parameters, arguments, lends="&mut" in (body.written_returns or ""))
        return value

    def _call_for_each_case(
        self,
        frame: Frame,
        function: Function,
        generics: dict[str, Type | None],
        arguments: list[Term],
        line: int,
        propagates: bool,
        at: int,
    ) -> Term:
        """So that what the callee decides from a variant stays tied to that variant."""

        def run(variant: Term) -> Term:
            given = [*arguments[:at], variant, *arguments[at + 1 :]]
            return tuple_of([self.call(frame, function, dict(generics), given, line, propagates), *given])

        results = frame.for_each_case(arguments[at], run, line)
        for position, parameter in enumerate(self.body(function).parameters[: len(arguments)]):
            arguments[position] = field(results, str(position + 1)) if parameter.mutable else arguments[position]
        return field(results, "0")

    def _run_for(
        self, frame: Frame, function: Function, generics: Generics, arguments: list[Term], error_fails: bool
    ) -> tuple[Run | None, bool]:
        """With whether it is for these very arguments. None for a recursive call that has gone round twice."""
        budget, start = self.budget, (function, error_fails, *generics.items())
        key, is_recursive = (*start, *arguments), function in budget.running
        budget.is_sharing = budget.is_sharing and len(budget.calls) < SHARED_CALLS and not is_recursive
        if budget.is_sharing:
            if (run := _fitting(frame, self._shared.get(key))) and budget.may_share(run):
                budget.calls += run.calls
                budget.loops += run.loops
                budget.touched |= run.touched
                return run, True
            first, loops = len(budget.calls), budget.loops
            budget.calls.append(function)
            run = self._run_function(function, generics, arguments, frame.whole_state(), error_fails)
            run.calls, run.loops = tuple(budget.calls[first:]), budget.loops - loops
            if budget.is_sharing and not (run.loops and budget.open_loops):
                self._shared.setdefault(key, []).append(run)
            return run, True
        if run := _fitting(frame, budget.own.get(key)):
            return run, True
        loose = budget.loosened(function, arguments, frame.named_numbers)
        if loose is not None and (key := (*start, None, *loose)) in budget.own:
            return budget.own[key][0], False
        if is_recursive and budget.goes_round(function, loose or arguments):
            return None, False
        budget.runs[function] += 1
        budget.total += 1
        outer = frame.whole_state() if loose is None else None
        run = self._run_function(function, generics, loose or arguments, outer, error_fails)
        budget.own.setdefault(key, []).append(run)
        return run, loose is None

    def _run_function(
        self, function: Function, generics: Generics, arguments: list[Term], outer: State | None, error_fails: bool
    ) -> Run:
        body, budget = self.body(function), self.budget
        if body.generics:
            generics = dict(generics)
            for parameter, value in zip(body.parameters, arguments, strict=False):
                infer(parameter.type, value.type, generics)
        frame = Frame(self, Summary(function, body), generics, outer)
        frame.error_fails = error_fails
        touched, budget.touched = budget.touched, {function}
        budget.running.append(function)
        budget.given.append(arguments)
        run = self._run(frame, body.parameters, body.code, arguments)
        if function in budget.cut_short:
            run.state = after_repeats(run.state)
        budget.running.pop()
        budget.given.pop()
        run.touched = frozenset(budget.touched)
        touched |= run.touched
        budget.touched = touched
        return run

    @contextmanager
    def _apart(self) -> Generator[None]:
        """For what all entry points share, whichever of them needs it first."""
        budget, self.budget = self.budget, Budget()
        try:
            yield
        finally:
            self.budget = budget

    def _calculation(self, function: Function, generics: Generics, arguments: list[Term]) -> Run | None:
        """The run that stands for this call: of a long calculation, or of any that has had its exact runs."""
        is_spent = self.budget.runs.get(function, 0) >= RUNS_OF_CALCULATIONS
        if not (is_spent or function in self._may_be_long) or _FIXED.issuperset(map(type, arguments)):
            return None
        if (key := (function, *generics.items())) not in self._calculations:
            self._calculations[key] = None, 0
            if gives_only_numbers(body := self.body(function)):
                types = [substitute(each.type, generics, self.impls) for each in body.parameters]
                pairs = zip(body.parameters, types, strict=True)
                given: list[Term] = [ENV if kind == ENV.type else opaque(each.name, [], kind) for each, kind in pairs]
                with self._apart():
                    run = self._run_function(function, generics, given, {}, False)
                self._calculations[key] = run, length_of_calculation(run.summary)
        run, length = self._calculations[key]
        if run:
            self.budget.touched |= run.touched
        return run if length > (0 if is_spent else LONG) else None

    def call_closure(self, frame: Frame, closure: Closure, arguments: list[Term], line: int) -> Term:
        code, is_at_home = closure.code, closure.body is frame.summary.body
        inner = Frame(self, Summary(None, closure.body), dict(closure.generics), frame.whole_state())
        for slot, value in zip(code.captured, closure.captured, strict=True):
            if slot in code.assigned:  # by now, an earlier call may have changed it
                value = (is_at_home and frame.locals[slot]) or opaque("", [value], value.type, "unknown")
            inner.locals[slot] = value
        run = self._run(inner, code.parameters, code.body, arguments, code.assigned.intersection(code.captured))
        value = self._take(frame, run, arguments, line)
        _hand_back(run, code.parameters, arguments)
        frame.closures_run.add(closure)
        for slot in run.changed.keys() & code.captured if is_at_home else ():
            frame.locals[slot] = run.changed[slot]
        return value

    def _run(
        self,
        frame: Frame,
        parameters: list[ir.Parameter],
        code: ir.Expression,
        arguments: list[Term],
        captured: set[int] | None = None,
    ) -> Run:
        summary = frame.summary
        try:
            for parameter, value in zip(parameters, arguments, strict=False):
                if value.type != parameter.type or type(value) is Choice:
                    value = self.declared(frame, value, frame.type(parameter.type))
                bind(frame, parameter.pattern, value)
            if summary.function and summary.body.attributes:
                self.host.attributes(frame, arguments)
            leave(frame, evaluate(frame, code), ir.last_line(code) or summary.body.origin.line)
        except Diverged:
            pass
        run = Run(summary, frame.consulted, {}, {}, {})
        if exits := frame.exits:
            decision = decision_among(exits)
            summary.value = selected(decision, [path.value for path in exits])
            run.state, run.known = frame.joined_state(decision, exits), {} if exits[1:] else exits[0].known
            for slot in _borrowed(parameters, captured):
                run.changed[slot] = selected(decision, [path.locals[slot] for path in exits]) or UNKNOWN
        return run

    def _take(self, frame: Frame, run: Run, arguments: list[Term], line: int) -> Term:
        summary = run.summary
        frame.summary.ran[summary] = None
        if run.consulted:
            frame.consult(run.consulted)
        if len(summary.steps) != 1 or type(summary.steps[0]) is not Return:
            frame.steps.append(Call(line, summary, tuple(arguments)))
        if summary.value is None:
            raise Diverged
        if run.state:
            frame.state = frame.state | run.state
        frame.known.update(run.known)
        return summary.value

    def constant(self, item: Constant, generics: Generics) -> Term:
        key = item, *generics.items()
        if key not in self._constants:
            self._constants[key] = UNKNOWN  # in case it refers to itself
            try:
                body = lower_value(item.source, item) if item.source else None
            except (TooLarge, RecursionError):
                self.problems.append(too_deep(*item.origin[:2]))
            else:
                self._constants[key] = self._value_of(item, body, generics) if body else UNKNOWN
        return self._constants[key]

    def _value_of(self, item: Constant, body: ir.Body, generics: Generics) -> Term:
        frame = Frame(self, Summary(None, body), generics, {})
        with self._apart():
            value = frame.typed(self._run(frame, [], body.code, []).summary.value or UNKNOWN, frame.type(body.returns))
        is_named = isinstance(value, Const) and not isinstance(value.value, bool)
        return constant(value.value, value.type, item.qualified) if isinstance(value, Const) and is_named else value

    def build(self, frame: Frame, kind: object, fields: dict[str, Term], base: Term | None) -> Term:
        """A struct, whose declaration tells the types of its fields."""
        if not isinstance(kind, Type) or not isinstance(kind.head, Struct):
            return record(kind if isinstance(kind, Type) else None, fields, base)
        generics: dict[str, Type | None] = {}
        for name, declared in member_types(kind.head).items():
            if name in fields and declared and declared.generic:
                infer(declared, fields[name].type, generics)
            elif name in fields:
                fields[name] = frame.typed(fields[name], declared)
        arguments = tuple(generics.get(name) or kind.argument(at) for at, name in enumerate(kind.head.generics))
        built = Type(kind.head, arguments)
        return record(built, fields, base and frame.typed(base, built))

    def declared(self, frame: Frame, value: Term, kind: Type | None) -> Term:
        """`value` where its type is written out, which may tell at last what an `.into()` led to."""
        if kind and value.type and type(value.type.head) is str and type(kind.head) is not str:
            value = self.convert(frame, value, kind, frame.summary.body.origin.line)
        return frame.typed(coerced(frame, value, kind, frame.summary.body.origin.line), kind)

    def convert(self, frame: Frame, value: Term, wanted: Type | None, line: int) -> Term:
        """Apply the project's `From` impl, if exactly one leads from the value's type to `wanted`."""
        found = self.impls.conversions(value.type, wanted)
        if len(found) != 1:
            return value
        function, target = found[0]
        return self.call(frame, function, {"Self": target}, [value], line)

    def unresolved(
        self,
        frame: Frame,
        name: str,
        arguments: list[Term],
        line: int,
        acts: bool = False,
        owner: Path | Type | None = None,
    ) -> Term:
        """A call that cannot be followed. It can sign or touch storage only through an `Env` or an address."""
        frame.summary.unresolved.add((line, name))
        follows = any(map(is_from_unseen_code, arguments[:1]))
        if not (acts or follows or any(map(_holds_a_handle, arguments))):
            return opaque(name, arguments)
        return _lost(frame, Unseen(line, name, owner, follows, (*arguments,)))


def _is_one_of_few_variants(value: Term) -> bool:
    kind = value.type and value.type.head
    if not isinstance(kind, Enum) or kind.attribute("contracterror"):
        return False
    return len(sides_of(value)) <= MAX_SPLIT and all(isinstance(each, Tagged) for each in sides_of(value))


def _fitting(frame: Frame, runs: list[Run] | None) -> Run | None:
    """The run that found storage as it is now."""
    for run in runs or ():
        for family, version in run.consulted.items():
            if frame.peek(family) is not version:
                break
        else:
            return run
    return None


def _lost(frame: Frame, call: Unseen) -> Term:
    frame.steps.append(call)
    if any(is_a(each, "Env") for each in call.arguments):
        frame.state = frame.state | {UNSEEN_CODE: opaque("unseen code", [frame.version(UNSEEN_CODE)])}
    return opaque(call.name, call.arguments, None, "unseen")


def _holds_a_handle(value: Term) -> bool:
    if isinstance(value, Choice | Tagged | Record | Items):
        return any(map(_holds_a_handle, sides_of(value) if isinstance(value, Choice) else value.parts()))
    return is_a(value, "Env", "Address")


def _is_a_result(kind: Type | None) -> bool:
    return kind is not None and kind.head == "Result"


def _has_one_error(inner: Type | None, outer: Type | None) -> bool:
    return inner is not None and outer is not None and _is_a_result(inner) and inner.argument(1) == outer.argument(1)


def _hand_back(run: Run, parameters: list[ir.Parameter], arguments: list[Term], *, lends: bool = False) -> None:
    """What a call made of its `&mut` arguments. With `lends`, its result can change them further."""
    for at, parameter in enumerate(parameters[: len(arguments)]):
        if parameter.mutable and isinstance(parameter.pattern, ir.Bind) and parameter.pattern.slot in run.changed:
            changed = run.changed[parameter.pattern.slot]
            arguments[at] = escaped(changed) if lends else changed


def _borrowed(parameters: list[ir.Parameter], captured: set[int] | None) -> list[int]:
    """The slots whose changes the caller sees."""
    slots: list[int] = []
    for each in parameters:
        if each.mutable and type(each.pattern) is ir.Bind and each.pattern.slot is not None:
            slots.append(each.pattern.slot)
    return [*slots, *captured] if captured else slots
