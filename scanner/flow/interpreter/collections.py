"""The methods of vectors, maps and iterators. An iterator is the list of what it gives."""

from ...rust.types import Type, fuller
from ..arithmetic import added, at, bounded, calculate, compare, element_type, has_index, has_key, length, lookup, put
from ..normal import all_of, choice, constant, equal, is_op, is_variant, items, op, opaque, payload, tagged
from ..steps import Row
from ..terms import BOOL, NONE, U32, UNIT, UNKNOWN, Items, Op, Term, is_a
from .frame import Frame
from .iterators import ADAPTERS, CONSUMERS, accumulate, iterator_method

_SAME_ELEMENTS = ("iter", "into_iter", "iter_mut", "peekable", "by_ref", "to_vec", "as_slice", "collect")
_AT_AN_END = {"first": 0, "peek": 0, "next": 0, "pop_front": 0, "last": -1, "pop": -1, "pop_back": -1}
_ADDING = {"push": "push_back", "push_back": "push_back", "push_front": "push_front"}
_APPENDING = ("append", "extend", "extend_from_array", "extend_from_slice")
_REORDERING = ("sort", "sort_unstable", "reverse", "truncate", "clear", "swap", "fill", "copy_from_slice", "dedup")
_SEARCHES = {"first_index_of": "index_of", "last_index_of": "last_index_of", "binary_search": "index_of"}
_OF_ROWS = ("get", "get_mut", "contains_key", "set", "insert", "remove")
_NAMES = frozenset(
    (
        *(*_SAME_ELEMENTS, *_AT_AN_END, *_ADDING, *_APPENDING, *_REORDERING, *_SEARCHES, *_OF_ROWS),
        *(*ADAPTERS, *CONSUMERS, "zip", "chain", "keys", "values", "contains"),
        *("len", "count", "is_empty", "rev", "step_by", "slice", "nth"),
    )
)
_ZERO, _ONE = constant(0, U32), constant(1, U32)


def collection_method(frame: Frame, name: str, arguments: list[Term], line: int) -> Term | None:
    plain = name.removesuffix("_unchecked")
    if plain not in _NAMES:
        return None
    if plain in _OF_ROWS and arguments[1:] and _is_a_map(plain, *arguments[:2]):
        result = _map_method(frame, plain, arguments, line)
    elif iterated := iterator_method(frame, plain, arguments, line):
        return iterated
    else:
        result = _changing_method(frame, plain, arguments, line) or _reading_method(frame, plain, arguments, line)
    if result is None or plain == name:
        return result
    frame.require(is_variant(result, "Some"), line)
    return frame.settled(payload(result, "Some"))


def _is_a_map(method: str, receiver: Term, key: Term) -> bool:
    if receiver.type and not is_a(receiver, "Val"):
        return is_a(receiver, "Map")
    return method == "contains_key" or (key.type is not None and not is_a(key, "u32", "usize"))


def _map_method(frame: Frame, name: str, arguments: list[Term], line: int) -> Term:
    table = arguments[0]
    key = frame.typed(arguments[1], table.type and table.type.argument(0))
    value = frame.typed(arguments[2], table.type and table.type.argument(1)) if arguments[2:] else None
    frame.steps.append(Row(line, table, key, value is not None or name == "remove", value))
    if value is not None:
        arguments[0] = put(table, key, value)
        return UNIT
    is_there = has_key(table, key)
    if name == "contains_key":
        return is_there
    if name == "remove":
        arguments[0] = bounded(op("delete", table, key, type=table.type))
    return choice(is_there, tagged("Some", UNIT if name == "remove" else lookup(table, key)), NONE)


def _changing_method(frame: Frame, name: str, arguments: list[Term], line: int) -> Term | None:
    listed, *rest = arguments
    if name in _ADDING and rest:
        arguments[0] = added(_ADDING[name], listed, rest[0])
    elif name in ("set", "insert") and len(rest) == 2:
        frame.require(has_index(listed, rest[0]) if name == "set" else compare("<=", rest[0], length(listed)), line)
        arguments[0] = added(f"{name}_at", listed, *rest)
    elif name in _APPENDING and rest:
        arguments[0] = _appended(listed, rest[0])
    elif name in _REORDERING:
        arguments[0] = opaque(name, arguments, listed.type)
    elif name == "remove" and rest:
        arguments[0] = _without(listed, rest[0])
        return choice(has_index(listed, rest[0]), tagged("Some", UNIT), NONE)
    elif name in ("next", "pop", "pop_front", "pop_back"):
        index = _end(listed, name)
        arguments[0] = _without(listed, index)
        return _element(listed, index)
    else:
        return None
    return UNIT


def _without(listed: Term, index: Term) -> Term:
    """Where the index is not there, `remove_at` changes nothing."""
    return bounded(op("remove_at", listed, index, type=listed.type))


def _appended(listed: Term, more: Term) -> Term:
    if type(listed) is Items and type(more) is Items:
        return items((*listed.elements, *more.elements))
    return bounded(op("append", listed, more, type=fuller(listed.type, more.type)))


def _end(listed: Term, method: str) -> Term:
    return calculate("-", length(listed), _ONE) if _AT_AN_END[method] else _ZERO


def _element(listed: Term, index: Term) -> Term:
    return choice(has_index(listed, index), tagged("Some", at(listed, index)), NONE)


def _reading_method(frame: Frame, name: str, arguments: list[Term], line: int) -> Term | None:
    listed, *rest = arguments
    element = element_type(listed)
    same = listed.type if listed.type and not is_a(listed, "Map") else Type("Vec", (element,))
    match name, rest:
        case "collect", _ if element and element.head == "Result":
            return _collected_results(frame, listed, line)
        case _ if name in _SAME_ELEMENTS:
            return listed
        case "len" | "count", _:
            return length(listed)
        case "is_empty", _:
            return equal(length(listed), _ZERO)
        case "first" | "last" | "peek", _:
            return _element(listed, _end(listed, name))
        case "get" | "get_mut" | "nth", [index]:
            return _element(listed, index)
        case "contains", [wanted]:
            if type(listed) is Op and listed.operator == "range":
                return all_of([compare("<=", listed.operands[0], wanted), compare("<", wanted, listed.operands[1])])
            return op("contains", listed, wanted, type=BOOL)
        case _, [wanted] if name in _SEARCHES:
            index, is_there = op(_SEARCHES[name], listed, wanted, type=U32), op("contains", listed, wanted, type=BOOL)
            if name == "binary_search":
                is_found = all_of([is_there, opaque(name, arguments, BOOL)])  # in an unsorted list it can miss
                place = opaque(f"{name} index", arguments, U32)
                return choice(is_found, tagged("Ok", place), tagged("Err", place))
            return choice(is_there, tagged("Some", index), NONE)
        case "keys" | "values", _:
            return op(name, listed, type=Type("Vec", (listed.type and listed.type.argument(name == "values"),)))
        case "enumerate", _:
            return op(name, listed, type=Type("Vec", (Type("()", (U32, element)),)))
        case "zip", [other]:
            return op(name, listed, other, type=Type("Vec", (Type("()", (element, element_type(other))),)))
        case "chain", [other]:
            return _appended(listed, other)
        case "rev", _:
            return op("reverse", listed, type=same)
        case "slice", [limits] if isinstance(limits, Op) and is_op(limits, "range"):
            start, end = limits.operands
            frame.require(all_of([compare("<=", start, end), compare("<=", end, length(listed))]), line)
            return op("slice", listed, start, end, type=same)
        case "slice", [limits]:
            return op("slice", listed, limits, UNKNOWN, type=same)
        case "skip" | "take" | "step_by", [count]:
            return op(name, listed, count, type=same)
        case _:
            return None


def _collected_results(frame: Frame, results: Term, line: int) -> Term:
    def keep(kept: Term, result: Term) -> Term:
        grown = tagged("Ok", added("push_back", payload(kept, "Ok"), payload(result, "Ok")))
        return choice(is_variant(kept, "Ok"), choice(is_variant(result, "Ok"), grown, result), kept)

    return accumulate(frame, results, tagged("Ok", items([])), keep, line)
