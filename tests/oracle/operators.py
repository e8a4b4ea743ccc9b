"""What each operator of a term means. An operator that is undefined on its operands raises one of `UNDEFINED`."""

import math
import operator

from oracle.values import Map, stored

UNDEFINED = (ArithmeticError, LookupError, ValueError)


def bounds(name):
    """The least and greatest value of a Rust integer type. The driver is native code, with a `usize` of 64 bits."""
    bits = 64 if name.endswith("size") else int(name[1:])
    return (0, 2**bits - 1) if name[0] in "uU" else (-(2 ** (bits - 1)), 2 ** (bits - 1) - 1)


def wrap(number, low, high):
    return (number - low) % (high - low + 1) + low


def divide(x, y):
    return abs(x) // abs(y) * (1 if (x < 0) == (y < 0) else -1)


def power(x, exponent):
    if exponent < 0 or (abs(x) > 1 and exponent > 256):
        raise OverflowError
    return x**exponent


def rows(collection):
    return collection.rows if isinstance(collection, Map) else collection


def splice(items, start, end, *new):
    if not 0 <= start <= end <= len(items):
        raise IndexError(start)
    return (*items[:start], *new, *items[end:])


def at(collection, index):
    if index < 0:
        raise IndexError(index)
    return rows(collection)[index]


def shift_count(count, low, high):
    if not 0 <= count < (high - low).bit_length():
        raise OverflowError
    return count


def divisor(x, y, high):
    """Rust has no remainder where it has no quotient."""
    if divide(x, y) > high:
        raise OverflowError
    return y


# These also take the least and the greatest value of the term's type.
OF_A_WIDTH = {
    "as": wrap,
    "wrap": wrap,
    "saturate": lambda x, low, high: min(max(x, low), high),
    "~": lambda x, low, high: low + high - x,
    "<<": lambda x, count, *limits: wrap(x << shift_count(count, *limits), *limits),
    ">>": lambda x, count, *limits: x >> shift_count(count, *limits),
    "%": lambda x, y, _, high: x - divide(x, y) * divisor(x, y, high),
    "rem_euclid": lambda x, y, _, high: x % abs(divisor(x, y, high)),
}

OPERATORS = {
    "not": operator.not_,
    "==": lambda x, y: stored(x) == stored(y),
    "!=": lambda x, y: stored(x) != stored(y),
    "<": operator.lt,
    "<=": operator.le,
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": divide,
    "neg": operator.neg,
    "abs": abs,
    "pow": power,
    "min": min,
    "max": max,
    "&": operator.and_,
    "|": operator.or_,
    "^": operator.xor,
    "div_euclid": lambda x, y: (x - x % abs(y)) // y,
    "div_ceil": lambda x, y: -(-x // y),
    "isqrt": math.isqrt,
    "abs_diff": lambda x, y: abs(x - y),
    "signum": lambda x: (x > 0) - (x < 0),
    "mul_div_floor": lambda x, y, d: x * y // d,
    "mul_div_ceil": lambda x, y, d: -(-x * y // d),
    "convert": lambda x: x,
    "decodes": lambda x: True,
    "len": len,
    "at": at,
    "has_index": lambda items, index: 0 <= index < len(items),
    "push_back": lambda items, x: (*items, x),
    "push_front": lambda items, x: (x, *items),
    "set_at": lambda items, index, x: splice(items, index, index + 1, x),
    "insert_at": lambda items, index, x: splice(items, index, index, x),
    "remove_at": lambda items, index: tuple(each for place, each in enumerate(items) if place != index),
    "append": operator.add,
    "slice": lambda items, start, end: tuple(items[index] for index in range(start, end)),
    "contains": lambda items, x: stored(x) in stored(items),
    "index_of": lambda items, x: stored(items).index(stored(x)),
    "last_index_of": lambda items, x: len(items) - 1 - stored(items)[::-1].index(stored(x)),
    "reverse": lambda items: rows(items)[::-1],
    "range": range,
    "enumerate": lambda items: tuple(enumerate(rows(items))),
    "zip": lambda left, right: tuple(zip(rows(left), rows(right), strict=False)),
    "take": lambda items, count: rows(items)[:count],
    "skip": lambda items, count: rows(items)[count:],
    "step_by": lambda items, count: rows(items)[::count],
    "empty_map": lambda: Map(()),
    "has_key": lambda table, key: stored(key) in table,
    "lookup": lambda table, key: table[stored(key)],
    "put": lambda table, key, value: Map.of(dict(table.rows) | {stored(key): value}),
    "delete": lambda table, key: Map(tuple(row for row in table.rows if row[0] != stored(key))),
    "keys": lambda table: tuple(key for key, _ in table.rows),
    "values": lambda table: tuple(value for _, value in table.rows),
}
