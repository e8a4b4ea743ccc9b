"""The methods of `Option` and `Result`, and the `?` operator."""

from __future__ import annotations

from collections.abc import Callable

from ..rust.items import Variant
from .effects import Raise
from .frame import Diverged, Frame
from .operators import outcomes
from .patterns import split_variants
from .values import Tagged, Value, alternatives, is_a

_SHARED_WITH_ITERATORS = ("map", "filter", "flatten", "take", "replace", "insert", "get_or_insert", "inspect")


def raise_error(frame: Frame, error: Value, line: int, *, returned: bool) -> None:
    for value, _ in alternatives(error):
        if isinstance(value, Tagged) and isinstance(value.tag, Variant):
            frame.record(Raise(value.tag, returned), line)


def returned_error(frame: Frame, error: Value, line: int) -> Value:
    raise_error(frame, error, line, returned=True)
    return frame.universe.tagged("Err", error)


def branch(
    frame: Frame, value: Value, full: Callable[[Value], Value], empty: Callable[[Tagged], Value], like: str = ""
) -> Value:
    """Run `full` on the content of a `Some` or an `Ok`, and `empty` on a `None` or an `Err` itself."""
    like = like or ("Ok" if is_a(value, "Result") else "Some")
    options = [each for option in alternatives(value) for each in split_variants(frame.universe, option, like)]
    return frame.fork(
        [
            (mask, lambda each=each: full(each.payload[0]) if each.tag in ("Some", "Ok") else empty(each))
            if isinstance(each, Tagged)
            else (mask, lambda each=each: each)
            for each, mask in options
        ]
    )


def panic(_: object = None) -> Value:
    raise Diverged


def propagate(frame: Frame, value: Value, line: int) -> Value:
    returns = frame.type(frame.summary.body.returns)

    def leave(failure: Tagged) -> Value:
        if failure.payload and returns and (wanted := returns.argument(1)):
            converted = frame.machine.convert(frame, failure.payload[0], wanted, line)
            frame.exit(failure if converted is failure.payload[0] else returned_error(frame, converted, line))
        else:
            frame.exit(failure)
        raise Diverged

    return branch(
        frame, value, lambda content: content, leave, "Some" if returns and returns.head == "Option" else "Ok"
    )


def option_method(frame: Frame, name: str, arguments: list[Value], line: int) -> Value | None:
    if name not in _NAMES or (name in _SHARED_WITH_ITERATORS and not is_a(arguments[0], "Option", "Result")):
        return None
    return _known_method(frame, name, arguments, line)


def _known_method(frame: Frame, name: str, arguments: list[Value], line: int) -> Value:
    universe, (receiver, *rest) = frame.universe, arguments
    first, last = (rest[0], rest[-1]) if rest else (universe.unknown, universe.unknown)
    wrapper = "Ok" if is_a(receiver, "Result") or name in ("is_ok", "is_err", "ok", "map_err") else "Some"

    def on(full: Callable[[Value], Value], empty: Callable[[Tagged], Value]) -> Value:
        return branch(frame, receiver, full, empty, wrapper)

    def run(function: Value, *given: Value) -> Value:
        return frame.machine.apply(frame, function, list(given), line)

    def same(value: Value) -> Value:
        return value

    def wrap(value: Value) -> Value:
        return universe.tagged(wrapper, value)

    def some_ok(content: Value) -> Value:
        return universe.tagged("Ok", wrap(content))

    def keep_if(content: Value) -> Value:
        results = wrap(content), universe.none
        return universe.either(
            [
                (each, mask)
                for each, mask in zip(results, outcomes(run(first, content)), strict=True)
                if mask is not None
            ]
        )

    match name:
        case "unwrap" | "expect" | "unwrap_optimized" | "expect_optimized" | "unwrap_infallible" | "unwrap_unchecked":
            return on(same, panic)
        case "unwrap_or":
            return on(
                lambda content: universe.typed(
                    content, first.type if is_a(first, "bool") or not content.type else None
                ),
                lambda _: first,
            )
        case "unwrap_or_else":
            return on(same, lambda failure: run(first, *failure.payload))
        case "unwrap_or_default":
            return on(same, lambda _: universe.derived(0))
        case "is_some" | "is_ok" | "is_none" | "is_err":
            full = name in ("is_some", "is_ok")
            return on(lambda _: universe.constant(full), lambda _: universe.constant(not full))
        case "is_some_and" | "is_ok_and" | "is_none_or":
            return on(lambda content: run(first, content), lambda _: universe.constant(name == "is_none_or"))
        case "ok_or":
            return on(lambda content: universe.tagged("Ok", content), lambda _: returned_error(frame, first, line))
        case "ok_or_else":
            return on(lambda content: universe.tagged("Ok", content), lambda _: returned_error(frame, run(first), line))
        case "ok":
            return on(lambda content: universe.tagged("Some", content), lambda _: universe.none)
        case "map":
            return on(lambda content: wrap(run(first, content)), same)
        case "inspect":
            return on(lambda content: (run(first, content), wrap(content))[1], same)
        case "map_err":
            return on(wrap, lambda failure: returned_error(frame, run(first, *failure.payload), line))
        case "map_or":
            return on(lambda content: run(last, content), lambda _: first)
        case "map_or_else":
            return on(lambda content: run(last, content), lambda failure: run(first, *failure.payload))
        case "and_then":
            return on(lambda content: run(first, content), same)
        case "or":
            return on(wrap, lambda _: first)
        case "or_else":
            return on(wrap, lambda failure: run(first, *failure.payload))
        case "filter":
            return on(keep_if, same)
        case "and":
            return on(lambda _: first, same)
        case "inspect_err":
            return receiver
        case "transpose" if is_a(receiver, "Result"):
            return universe.blur(arguments)
        case "transpose":
            return on(
                lambda result: branch(frame, result, some_ok, same, "Ok"), lambda none: universe.tagged("Ok", none)
            )
        case "flatten":
            return on(same, same)
        case "take" | "replace":
            arguments[0] = wrap(first) if rest else universe.none
            return receiver
        case _:
            content = first if name == "insert" else on(same, lambda _: first)
            arguments[0] = wrap(content)
            return content


_NAMES = frozenset(
    (
        *("unwrap", "expect", "unwrap_optimized", "expect_optimized", "unwrap_infallible", "unwrap_unchecked"),
        *("unwrap_or", "unwrap_or_else", "unwrap_or_default", "is_some", "is_ok", "is_none", "is_err", "is_some_and"),
        *("is_ok_and", "is_none_or", "ok_or", "ok_or_else", "ok", "map_err", "map_or", "map_or_else", "and_then"),
        *("or", "or_else", "and", "inspect_err", "transpose", *_SHARED_WITH_ITERATORS),
    )
)
