"""Iterators with closures. A chain of adapters and what consumes it are one loop, as they are when Rust runs them."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from ...rust.types import Type
from ..arithmetic import added, calculate, compare, element_type
from ..normal import choice, constant, equal, is_variant, items, negate, op, payload, tagged, tuple_of
from ..terms import FALSE, NONE, TRUE, U32, UNIT, Term, is_a, make
from .frame import Frame
from .loops import jump, run_loop
from .scalars import operate

_WITH_A_CLOSURE = ("map", "filter", "filter_map", "take_while", "skip_while")
ADAPTERS = frozenset((*_WITH_A_CLOSURE, "enumerate", "skip", "take"))
_SEARCHING = ("any", "all", "find", "position", "find_map", "for_each", "try_for_each")
CONSUMERS = frozenset((*_SEARCHING, "fold", "sum", "product", "min", "max"))
_ZERO, _ONE = constant(0, U32), constant(1, U32)

Stage = tuple[str, Term]  # an adapter and its argument


@dataclass(slots=True, eq=False)
class Chain(Term):
    """Adapters that have not run yet. It is made only where the next call or a `for` consumes it."""

    source: Term
    stages: tuple[Stage, ...]
    type: Type | None = None


def chained(name: str, arguments: list[Term]) -> Chain | None:
    """None where the adapter gives a plain list, or is a method of something else."""
    listed, stage = arguments[0], (name, arguments[-1] if arguments[1:] else UNIT)
    if not isinstance(listed, Chain):
        is_a_list = is_a(listed, "Vec", "[]", "Map")
        return make(Chain, listed, (stage,)) if is_a_list and name in _WITH_A_CLOSURE else None
    if name == "take" and all(each == "map" for each, _ in listed.stages):
        return make(Chain, op("take", listed.source, stage[1], type=listed.source.type), listed.stages)
    return make(Chain, listed.source, (*listed.stages, stage))


def run_over(
    frame: Frame,
    listed: Term | None,
    each_element: Callable[[Term], object],
    line: int,
    *,
    at_the_end: Term = UNIT,
    assigned: Iterable[int] = (),
    key: object = None,
) -> Term:
    if not isinstance(listed, Chain):
        return run_loop(frame, listed, each_element, line, at_the_end=at_the_end, assigned=assigned, key=key)
    stages, first = listed.stages, len(frame.locals)
    frame.locals = [*frame.locals, *[_ZERO] * len(stages)]  # what each stage has counted

    def stop() -> Term:
        jump(frame, at_the_end, line)

    def pass_on(at: int, element: Term) -> Term:
        if at == len(stages):
            each_element(element)
            return UNIT
        (name, argument), counted = stages[at], frame.locals[first + at] or _ZERO

        def result() -> Term:
            return frame.machine.apply(frame, argument, [element], line)

        def only_if(condition: Term, kept: Term = element, otherwise: Callable[[], Term] = lambda: UNIT) -> Term:
            return frame.fork(condition, lambda: pass_on(at + 1, kept), otherwise, line)

        match name:
            case "map":
                return pass_on(at + 1, result())
            case "filter":
                return only_if(result())
            case "filter_map":
                return only_if(is_variant(found := result(), "Some"), payload(found, "Some"))
            case "take_while":
                return only_if(result(), otherwise=stop)
            case "skip_while":
                is_skipped = frame.fork(equal(counted, _ZERO), result, lambda: FALSE, line)
                frame.locals[first + at] = choice(is_skipped, _ZERO, _ONE)
                return only_if(negate(is_skipped))
            case _:
                frame.locals[first + at] = calculate("+", counted, _ONE)
                kept = tuple_of([counted, element]) if name == "enumerate" else element
                return only_if(compare("<=", argument, counted) if name == "skip" else TRUE, kept)

    def each_round(element: Term) -> None:
        for at, (name, count) in enumerate(stages):
            if name == "take":
                frame.fork(compare("<", frame.locals[first + at] or _ZERO, count), lambda: UNIT, stop, line)
        pass_on(0, element)

    counters = [
        first + at for at, (name, _) in enumerate(stages) if name in ("enumerate", "skip", "take", "skip_while")
    ]
    value = run_loop(frame, listed.source, each_round, line, at_the_end=at_the_end, assigned=[*assigned, *counters])
    frame.locals = frame.locals[:first]
    return value


def accumulate(frame: Frame, over: Term, initial: Term, step: Callable[[Term, Term], Term], line: int) -> Term:
    """A fold: `step` takes the result so far and an element."""
    slot = len(frame.locals)
    frame.locals = [*frame.locals, initial]

    def each_element(element: Term) -> None:
        result = step(frame.locals[slot] or initial, element)
        frame.locals[slot] = result

    run_over(frame, over, each_element, line, assigned=[slot])
    *frame.locals, result = frame.locals
    return result or initial


def iterator_method(frame: Frame, name: str, arguments: list[Term], line: int) -> Term | None:
    listed, *rest = arguments

    def run(*given: Term) -> Term:
        return frame.machine.apply(frame, rest[-1], list(given), line)

    def extreme(best: Term, element: Term) -> Term:
        return tagged(
            "Some", choice(is_variant(best, "Some"), calculate(name, payload(best, "Some"), element), element)
        )

    match name, rest:
        case "sum" | "product", []:
            symbol, start = "+" if name == "sum" else "*", constant(int(name == "product"), element_type(listed))
            return accumulate(
                frame, listed, start, lambda total, each: operate(frame, symbol, [total, each], line), line
            )
        case "min" | "max", []:
            return accumulate(frame, listed, NONE, extreme, line)
        case "fold", [initial, _]:
            return accumulate(frame, listed, initial, run, line)
        case _, [_] if name in _SEARCHING:
            return _search(frame, name, listed, run, line)
        case _ if name in ADAPTERS and (type(listed) is Chain or (rest and name in _WITH_A_CLOSURE)):
            chain = chained(name, arguments) or make(Chain, listed, ((name, rest[0]),))
            return accumulate(frame, chain, items([]), lambda built, each: added("push_back", built, each), line)
        case _:
            return None


def _search(frame: Frame, name: str, listed: Term, run: Callable[[Term], Term], line: int) -> Term:
    is_counted = name == "position" and type(listed) is Chain

    def select(element: Term) -> None:
        index, element = element.parts() if is_counted else (frame.loops[-1].round, element)
        stops, value = _stopping(name, run(element), element, index)
        frame.fork(stops, lambda: jump(frame, value, line), lambda: UNIT, line)

    ends = {"any": FALSE, "all": TRUE, "for_each": UNIT, "try_for_each": tagged("Ok", UNIT)}
    counted = chained("enumerate", [listed]) if is_counted else None
    return run_over(frame, counted or listed, select, line, at_the_end=ends.get(name, NONE))


def _stopping(method: str, result: Term, element: Term, index: Term) -> tuple[Term, Term]:
    """When a closure's result ends the search, and what the search then gives."""
    match method:
        case "any":
            return result, TRUE
        case "all":
            return equal(result, FALSE), FALSE
        case "find" | "position":
            return result, tagged("Some", element if method == "find" else index)
        case "find_map":
            return is_variant(result, "Some"), tagged("Some", payload(result, "Some"))
        case "try_for_each":
            return is_variant(result, "Err"), tagged("Err", payload(result, "Err"))
        case _:
            return FALSE, UNIT
