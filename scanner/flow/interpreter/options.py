"""The methods of `Option` and `Result`, and the `?` operator."""

from collections.abc import Callable

from ..normal import choice, constant, is_variant, negate, payload, tagged, typed
from ..terms import NONE, UNKNOWN, Const, Term, is_a
from .frame import Diverged, Frame
from .implicit import default_of, drop_locals

_SHARED_WITH_ITERATORS = ("map", "filter", "flatten", "take", "replace", "insert", "get_or_insert", "inspect")
_UNWRAPPING = ("unwrap", "expect", "unwrap_optimized", "expect_optimized", "unwrap_infallible", "unwrap_unchecked")
_OF_RESULTS = ("is_ok", "is_err", "is_ok_and", "ok", "err", "map_err", "inspect_err")
_NAMES = frozenset(
    (
        *("unwrap_or", "unwrap_or_else", "unwrap_or_default", "is_some", "is_none", "is_some_and", "is_none_or"),
        *("ok_or", "ok_or_else", "map_or", "map_or_else", "and_then", "or", "or_else", "and", "transpose"),
        *(*_UNWRAPPING, *_OF_RESULTS, *_SHARED_WITH_ITERATORS),
    )
)


def branch(
    frame: Frame, value: Term, tag: str, full: Callable[[Term], Term], empty: Callable[[Term], Term], line: int
) -> Term:
    """Run `full` on the content of a `Some` or an `Ok`, and `empty` on a `None` or an `Err` itself."""
    return frame.fork(
        is_variant(value, tag),
        lambda: full(frame.settled(payload(value, tag))),
        lambda: empty(tagged("Err", frame.settled(payload(value, "Err"))) if tag == "Ok" else NONE),
        line,
    )


def propagate(frame: Frame, value: Term, line: int) -> Term:
    returns = frame.type(frame.summary.body.returns) if frame.summary.function else value.type
    wanted = returns.argument(1) if returns and frame.summary.function else None

    def leave(failure: Term) -> Term:
        if failure is not NONE and wanted:
            failure = tagged("Err", frame.machine.convert(frame, payload(failure, "Err"), wanted, line))
        drop_locals(frame, frame.to_drop, failure, line)
        frame.exit(failure, line)
        raise Diverged

    return branch(frame, value, "Some" if returns and returns.head == "Option" else "Ok", _same, leave, line)


def _same(value: Term) -> Term:
    return value


def option_method(frame: Frame, name: str, arguments: list[Term], line: int) -> Term | None:
    receiver = arguments[0]
    if name not in _NAMES or (name in _SHARED_WITH_ITERATORS and not is_a(receiver, "Option", "Result")):
        return None
    tag = "Ok" if is_a(receiver, "Result") or name in _OF_RESULTS else "Some"
    first = arguments[1] if arguments[1:] else UNKNOWN
    return _without_closure(frame, name, tag, arguments, first, line) or _with_closure(
        frame, name, tag, arguments, line
    )


def _without_closure(frame: Frame, name: str, tag: str, arguments: list[Term], first: Term, line: int) -> Term | None:
    receiver = arguments[0]
    is_full, content = frame.decide(is_variant(receiver, tag)), payload(receiver, tag)
    match name:
        case _ if name in _UNWRAPPING:
            frame.require(is_full, line, None, str(first.value) if isinstance(first, Const) else "")
            return frame.settled(content)
        case "unwrap_or":
            return choice(is_full, frame.typed(content, first.type), typed(first, content.type))
        case "unwrap_or_default":
            return frame.fork(is_full, lambda: content, lambda: default_of(frame, content.type, line), line)
        case "is_some" | "is_ok":
            return is_full
        case "is_none" | "is_err":
            return negate(is_full)
        case "ok_or":
            return choice(is_full, tagged("Ok", content), tagged("Err", first))
        case "ok":
            return choice(is_full, tagged("Some", content), NONE)
        case "err":
            return choice(is_full, NONE, tagged("Some", payload(receiver, "Err")))
        case "or":
            return choice(is_full, tagged(tag, content), first)
        case "and" | "flatten":
            failure = tagged("Err", payload(receiver, "Err")) if tag == "Ok" else NONE
            return choice(is_full, first if name == "and" else content, failure)
        case "transpose" if tag == "Ok":
            inner = choice(is_variant(content, "Some"), tagged("Some", tagged("Ok", payload(content, "Some"))), NONE)
            return choice(is_full, inner, tagged("Some", tagged("Err", payload(receiver, "Err"))))
        case "transpose":
            found, error = tagged("Ok", tagged("Some", payload(content, "Ok"))), tagged("Err", payload(content, "Err"))
            return choice(is_full, choice(is_variant(content, "Ok"), found, error), tagged("Ok", NONE))
        case "take" | "replace":
            arguments[0] = tagged(tag, first) if arguments[1:] else NONE
            return receiver
        case "insert" | "get_or_insert":
            kept = first if name == "insert" else choice(is_full, content, first)
            arguments[0] = tagged(tag, kept)
            return kept
        case _:
            return None


def _with_closure(frame: Frame, name: str, tag: str, arguments: list[Term], line: int) -> Term:
    receiver, first, last = arguments[0], arguments[1 % len(arguments)], arguments[-1]

    def on(full: Callable[[Term], Term], empty: Callable[[Term], Term]) -> Term:
        return branch(frame, receiver, tag, full, empty, line)

    def run(function: Term, *given: Term) -> Term:
        return frame.machine.apply(frame, function, list(given), line)

    def recover(failure: Term) -> Term:
        return run(first, *failure.parts())

    def wrap(value: Term) -> Term:
        return tagged(tag, value)

    match name:
        case "unwrap_or_else":
            return on(_same, recover)
        case "is_some_and" | "is_ok_and" | "is_none_or":
            return on(lambda content: run(first, content), lambda _: constant(name == "is_none_or"))
        case "ok_or_else":
            return on(lambda content: tagged("Ok", content), lambda _: tagged("Err", run(first)))
        case "map":
            return on(lambda content: wrap(run(first, content)), _same)
        case "inspect":
            return on(lambda content: (run(first, content), wrap(content))[1], _same)
        case "inspect_err":
            return on(wrap, lambda failure: (recover(failure), failure)[1])
        case "map_err":
            return on(wrap, lambda failure: tagged("Err", recover(failure)))
        case "map_or":
            return on(lambda content: run(last, content), lambda _: first)
        case "map_or_else":
            return on(lambda content: run(last, content), recover)
        case "and_then":
            return on(lambda content: run(first, content), _same)
        case "or_else":
            return on(wrap, recover)
        case _:
            return on(lambda content: choice(run(first, content), wrap(content), NONE), _same)  # `filter`
