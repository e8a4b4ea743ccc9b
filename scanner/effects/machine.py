"""Runs functions. A function is run once for each list of arguments, however often it is called with them."""

from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import Protocol

from ..model import Problem
from ..rust import ir
from ..rust.items import Constant, Function, Item, Path, Struct, Variant
from ..rust.lower import lower_function, lower_value
from ..rust.macros import TooLarge
from ..rust.modules import LoadedCrate
from ..rust.scope import Scope
from ..rust.sources import too_deep
from ..rust.types import NUMBERS, Generics, Impls, Type, infer
from . import facts, values
from .calls import apply
from .effects import Unseen
from .evaluate import evaluate
from .frame import Diverged, Frame, Summary
from .patterns import bind
from .universe import Universe
from .values import Closure, Either, Tagged, Value, is_a, leaves

MAX_CALL_DEPTH = 200
MAX_RUNS = 20_000  # for one entry point
MAX_SPLIT = 16
TOO_NESTED = "code past our limit of nesting"  # the macro that stands for a body that we gave up on
LONG_CALCULATION = 400  # characters
# A function that keeps meeting new arguments under one entry point loses first their numbers, then their shapes.
RUNS_WITH_NUMBERS, RUNS_WITH_SHAPES = 24, 150
_PLAIN = values.Derived, values.Argument  # they learn nothing from being declared with the type that they have


class Host(Protocol):
    """What calls mean whose source is not in the project."""

    def attributes(self, frame: Frame, arguments: list[Value]) -> None: ...
    def function(self, frame: Frame, path: tuple[str, ...], arguments: list[Value], line: int) -> Value: ...
    def associated(self, frame: Frame, subject: Type, name: str, arguments: list[Value], line: int) -> Value: ...
    def may_act(self, method: str, arguments: list[Value]) -> bool: ...
    def macro(self, frame: Frame, path: tuple[str, ...], arguments: list[Value], line: int) -> Value: ...
    def method(
        self, frame: Frame, name: str, arguments: list[Value], types: list[Type | None], line: int
    ) -> Value | None: ...


class Machine:
    evaluate = staticmethod(evaluate)
    apply = staticmethod(apply)

    def __init__(self, crate: LoadedCrate, host: Host) -> None:
        self.host, self.impls, self.universe = host, Impls(crate), Universe()
        self.problems: list[Problem] = []
        self.resolved: set[tuple[ir.Body, int, object]] = set()
        self.not_resolved: set[tuple[ir.Body, int, object]] = set()
        self.files_read: set[str] = set()  # those whose functions' text the results rest on
        self.names: dict[object, Value] = {}  # what each path in a body stands for
        self._bodies: dict[Function, ir.Body] = {}
        self._summaries: dict[object, Summary] = {}
        self._constants: dict[object, Value] = {}
        self._runs: Counter[Function] = Counter()
        self._running: list[Function] = []
        self._given: list[list[Value]] = []  # the arguments of each
        self._finished = self._finished_before_entry = 0

    def body(self, function: Function) -> ir.Body:
        return self._bodies.get(function) or self._bodies.setdefault(function, self._lowered(function))

    def _lowered(self, function: Function) -> ir.Body:
        self.files_read.add(function.origin.path)
        shared = function.module.crate.bodies
        try:
            return shared.get(function) or shared.setdefault(function, lower_function(function))
        except (TooLarge, RecursionError):  # not shared, so that each crate that meets it reports it
            self.problems.append(too_deep(function.origin.path, function.origin.line))
            code = ir.Macro(("", TOO_NESTED), [], function.origin.line)
            return Scope(function.module, function.origin, []).body([], None, None, [], code, [])

    def run_entry(self, function: Function, generics: Generics) -> tuple[Summary, list[Value]]:
        """Run a function on symbolic arguments, and return those too."""
        self._finished_before_entry = self._finished
        self._runs.clear()
        body, universe = self.body(function), self.universe
        frame = Frame(self, Summary(function, body), generics)
        declared = [(each.name, frame.type(each.type)) for each in body.parameters]
        arguments: list[Value] = [
            universe.derived(0, kind) if kind and kind.head == "Env" else universe.argument(name, kind)
            for name, kind in declared
        ]
        try:
            return self._run(frame, body.parameters, body.code, arguments), arguments
        except RecursionError:
            self._running.clear()
            self._given.clear()
            self.problems.append(too_deep(function.origin.path, function.origin.line))
            frame = Frame(self, Summary(function, body), generics)
            return self._run(frame, [], ir.Macro(("", TOO_NESTED), [], function.origin.line), []), arguments

    def call(
        self, frame: Frame, function: Function, generics: dict[str, Type | None], arguments: list[Value], line: int
    ) -> Value:
        if split := _first_of_several_variants(arguments):
            return self._call_for_each_variant(frame, function, generics, arguments, line, *split)
        if not function.has_body:
            return self.unresolved(frame, function.name, arguments, line, acts=True, owner=generics.get("Self"))
        if limit := self._limit_reached(function):
            self.not_resolved.add((frame.summary.body, line, function))
            return self._lost(
                frame, Unseen(f"a call past our limit of {limit}", arguments=(*arguments,), is_past_a_limit=True), line
            )
        self.resolved.add((frame.summary.body, line, function))
        body = self.body(function)
        if result := self._arithmetic(frame, function, generics, arguments, line):
            return result
        given = self._loosened(function, arguments)
        if body.generics:
            for parameter, value in zip(body.parameters, given, strict=False):
                infer(parameter.type, value.type, generics)
        summary = self._summary(function, generics, given)
        if summary is None:
            return self.universe.blur(arguments, None if body.returns and body.returns.generic else body.returns)
        value = self._take(frame, summary, line)
        for at, parameter in enumerate(body.parameters[: len(arguments)] if summary.changed else ()):
            if parameter.mutable and isinstance(parameter.pattern, ir.Bind) and parameter.pattern.slot is not None:
                arguments[at] = summary.changed[parameter.pattern.slot]
        return value

    def _limit_reached(self, function: Function) -> str | None:
        """Only much-used functions are cut when the runs are spent, so that they cannot hide what comes after them."""
        if len(self._running) > MAX_CALL_DEPTH:
            return f"{MAX_CALL_DEPTH} deep"
        is_spent = self._finished - self._finished_before_entry > MAX_RUNS
        return f"{MAX_RUNS:,} runs" if is_spent and self._runs[function] > RUNS_WITH_NUMBERS else None

    def _summary(self, function: Function, generics: Generics, arguments: list[Value]) -> Summary | None:
        """None for a recursive call that has gone round twice, unless a new constant may steer it elsewhere."""
        key = function, *generics.items(), *arguments
        summary = self._summaries.get(key)
        if summary is None and (self._running.count(function) < 2 or self._is_steered(function, arguments)):
            body = self.body(function)
            self._runs[function] += 1
            self._running.append(function)
            self._given.append(arguments)
            frame = Frame(self, Summary(function, body), generics)
            summary = self._summaries[key] = self._run(frame, body.parameters, body.code, arguments)
            self._running.pop()
            self._given.pop()
        return summary

    def _is_steered(self, function: Function, arguments: list[Value]) -> bool:
        def known(given: list[Value]) -> list[Value | None]:
            return [each if _is_fixed(each) or _is_number(each) else None for each in given]

        rounds = (given for each, given in zip(self._running, self._given, strict=True) if each is function)
        return known(arguments) not in map(known, rounds)

    def _arithmetic(
        self, frame: Frame, function: Function, generics: Generics, arguments: list[Value], line: int
    ) -> Value | None:
        """A long calculation is followed once, on unknown numbers. Its result depends on all that it is given."""
        if len(function.source) < LONG_CALCULATION:
            return None
        body, universe = self.body(function), self.universe
        if not (_is_numeric(body.returns) and all(_is_plain(each) for each in body.parameters)):
            return None
        taint = universe.blur(arguments).taint
        unknowns: list[Value] = [universe.derived(0, each.type) for each in body.parameters]
        summary = self._summary(function, generics, unknowns) if taint else None
        if summary is None or summary.acts:
            return None
        return universe.derived(self._take(frame, summary, line).taint | taint, body.returns)

    def _call_for_each_variant(
        self,
        frame: Frame,
        function: Function,
        generics: dict[str, Type | None],
        arguments: list[Value],
        line: int,
        at: int,
        choice: Either,
    ) -> Value:
        """So that what the callee decides from a variant stays tied to that variant."""
        lists = [[*arguments[:at], variant, *arguments[at + 1 :]] for variant, _ in choice.alternatives]
        masks = [mask for _, mask in choice.alternatives]
        arms = [
            (mask, partial(self.call, frame, function, dict(generics), given, line))
            for given, mask in zip(lists, masks, strict=True)
        ]
        result = frame.fork(arms)
        arguments[:] = [
            choice if index == at else self.universe.any_of(column)
            for index, column in enumerate(zip(*lists, strict=True))
        ]
        return result

    def _loosened(self, function: Function, arguments: list[Value]) -> list[Value]:
        runs, blur = self._runs[function], self.universe.blur
        if runs > RUNS_WITH_SHAPES:
            given, plain = self.universe.arguments, self.universe.derived
            return [
                each if _is_fixed(each) else plain(each.taint & given, each.type and Type(each.type.head))
                for each in arguments
            ]
        if runs > RUNS_WITH_NUMBERS:
            return [blur([each], each.type) if _is_number(each) else each for each in arguments]
        return arguments.copy()

    def call_closure(self, frame: Frame, closure: Closure, arguments: list[Value], line: int) -> Value:
        inner = Frame(self, Summary(None, closure.body), closure.generics)
        for slot, value in zip(closure.code.captured, closure.captured, strict=True):
            inner.locals[slot] = value
        summary = self._run(inner, closure.code.parameters, closure.code.body, arguments, closure.code.captured)
        value = self._take(frame, summary, line)
        if closure.body is frame.summary.body:
            for slot, before in zip(closure.code.captured, closure.captured, strict=True):
                if summary.changed[slot] is not before:
                    frame.locals[slot] = self.universe.blur([before, summary.changed[slot]], before.type)
        return value

    def _run(
        self,
        frame: Frame,
        parameters: list[ir.Parameter],
        code: ir.Expression,
        arguments: list[Value],
        captured: list[int] | None = None,
    ) -> Summary:
        summary, universe = frame.summary, self.universe
        for parameter, value in zip(parameters, arguments, strict=False):
            if value.type != parameter.type or type(value) not in _PLAIN:
                value = self.declared(frame, value, frame.type(parameter.type))
            bind(frame, parameter.pattern, value)
        try:
            if summary.function and summary.body.attributes:
                self.host.attributes(frame, arguments)
            frame.exit(evaluate(frame, code))
        except Diverged:
            pass
        if exits := frame.exits:
            summary.facts, own = frame.common_facts(exits)
            value = universe.either([(path.value, mask) for path, mask in zip(exits, own, strict=True)])
            summary.value = value if captured is not None else universe.typed(value, frame.type(summary.body.returns))
            for slot in _borrowed(parameters) + (captured or []):
                summary.changed[slot] = universe.any_of([value for path in exits if (value := path.locals[slot])])
        self._finished += 1
        summary.order = self._finished
        return summary

    def _take(self, frame: Frame, summary: Summary, line: int) -> Value:
        frame.record(summary, line)
        if summary.value is None:
            raise Diverged
        frame.facts |= summary.facts
        return summary.value

    def maybe(self, frame: Frame, run: Callable[[], Value]) -> Value:
        return frame.fork([(0, run), (0, lambda: self.universe.unknown)])

    def constant(self, item: Constant | Variant, generics: Generics) -> Value:
        """The value of a constant, or the number of a variant."""
        key = item, *generics.items()
        if key not in self._constants:
            self._constants[key] = self.universe.unknown  # in case it refers to itself
            source = item.source if isinstance(item, Constant) else item.code
            try:
                body = lower_value(source, item) if source else None
            except (TooLarge, RecursionError):
                self.problems.append(too_deep(*item.origin[:2]))
            else:
                summary = body and self._run(Frame(self, Summary(None, body), generics), [], body.code, [])
                self._constants[key] = value = (summary and summary.value) or self.universe.unknown
                if isinstance(value, values.Constant) and isinstance(value.value, str):
                    self.universe.constant_names.setdefault(value.value, set()).add(item.name)
        return self._constants[key]

    def build(self, kind: Item | tuple[str, ...] | Type | None, fields: dict[str, Value], base: Value | None) -> Value:
        """A struct, whose declaration tells the types of its fields."""
        if not isinstance(kind, Type) or not isinstance(kind.head, Struct):
            return self.universe.record(kind if isinstance(kind, Type) else None, fields, base)
        generics: dict[str, Type | None] = {}
        for name, declared in self.universe.member_types(kind.head).items():
            if name in fields and declared and declared.generic:
                infer(declared, fields[name].type, generics)
            elif name in fields:
                fields[name] = self.universe.typed(fields[name], declared)
        arguments = tuple(generics.get(name) or kind.argument(at) for at, name in enumerate(kind.head.generics))
        if isinstance(base, values.Record):
            fields, base = base.fields | fields, base.base
        return self.universe.record(Type(kind.head, arguments), fields, base)

    def declared(self, frame: Frame, value: Value, kind: Type | None) -> Value:
        """`value` where its type is written out, which may tell at last what an `.into()` led to."""
        if kind and value.type and type(value.type.head) is str and type(kind.head) is not str:
            value = self.convert(frame, value, kind, frame.summary.body.origin.line)
        return self.universe.typed(value, kind)

    def convert(self, frame: Frame, value: Value, wanted: Type | None, line: int) -> Value:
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
        arguments: list[Value],
        line: int,
        acts: bool = False,
        owner: Path | Type | None = None,
    ) -> Value:
        """A call that cannot be followed. It can sign or touch storage only through an `Env` or an address."""
        universe = self.universe
        self.not_resolved.add((frame.summary.body, line, name))
        handles = any(is_a(leaf, "Env", "Address") for each in arguments for leaf in leaves(each))
        follows = any(each.taint & universe.unseen for each in arguments[:1])
        if not (acts or handles or follows):
            return universe.blur(arguments)
        return self._lost(frame, Unseen(name, owner, follows, (*arguments,)), line)

    def _lost(self, frame: Frame, call: Unseen, line: int) -> Value:
        frame.record(call, line)
        frame.facts |= facts.UNSEEN
        return self.universe.derived(self.universe.blur(call.arguments).taint | self.universe.unseen)


def _borrowed(parameters: list[ir.Parameter]) -> list[int]:
    slots: list[int] = []
    for each in parameters:
        if each.mutable and type(each.pattern) is ir.Bind and each.pattern.slot is not None:
            slots.append(each.pattern.slot)
    return slots


def _first_of_several_variants(arguments: list[Value]) -> tuple[int, Either] | None:
    for at, value in enumerate(arguments):
        if type(value) is Either and len(value.alternatives) <= MAX_SPLIT:
            first = value.alternatives[0][0]
            if (
                type(first) is Tagged
                and isinstance(first.tag, Variant)
                and not first.tag.enum.attribute("contracterror")
            ):
                return at, value
    return None


def _is_numeric(kind: Type | None) -> bool:
    if kind and kind.head == "()":
        return bool(kind.arguments) and all(map(_is_numeric, kind.arguments))
    return kind is not None and kind.head in NUMBERS


def _is_plain(parameter: ir.Parameter) -> bool:
    kind = parameter.type
    return not parameter.mutable and kind is not None and (kind.head in ("Env", "bool") or _is_numeric(kind))


def _is_fixed(value: Value) -> bool:
    """A name, a flag or a bare variant, such as a storage key. Unlike numbers, these are few."""
    if type(value) is Tagged:
        return not value.payload
    return type(value) is values.Constant and not _is_number(value)


def _is_number(value: Value) -> bool:
    return (
        type(value) is values.Constant and type(value.value) is int and (not value.type or value.type.head in NUMBERS)
    )
