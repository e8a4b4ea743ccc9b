"""Calls on a new `Idioms` contract with their results. `make oracle` checks that the host gives the same."""

from oracle.ledger import TRAP, Request
from oracle.scenarios.idioms import PARAMETER_TYPES
from oracle.values import U32, Text, struct

I128_MIN = -(2**127)


def pair(left, right):
    return struct(left=left, right=right)


EXAMPLES = [
    # A change through a mutable reference reaches its owner.
    ("field_reference", (5, 1), (5, pair(3, 1))),
    ("chosen_reference", (9, 1, 2), (8, 4)),
    ("chosen_reference", (1, 9, 0), (4, 8)),
    ("moved_reference", (2, 0), pair(2, 8)),
    ("moved_alias", (2, 0), (2, 8)),
    ("destructured_reference", (1, 2), pair(2, 1)),
    ("variant_in_place", (0, 8), (4, 6)),
    ("variant_in_place", (2, 8), (1, 0)),
    ("ref_mut", (4,), 3),
    ("borrowed_option", (4, 1), 1),
    ("named_borrow", (4,), 2),
    ("closure_edits", (1, 7), pair(2, 7)),
    ("reference_in_loop", ((4, 0),), pair(1, -1)),
    ("arrays", (8, 2, 1), (0, 7)),
    ("arrays", (8, 3, 1), TRAP),
    ("swaps", (1, 2), (5, 0, 2)),
    # Adapters run for one element at a time, and only for those that are asked for.
    ("lazy_take", ((3, 0),), 2),
    ("lazy_adapters", ((1, 0),), 6),
    ("counted_adapters", ((-1, 2, 3, 5, 0), 2), (31, 0)),
    ("read_in_adapter", (2,), 2),
    ("while_adapters", ((1, 2, 0, 3),), (2, 3)),
    ("extremes", ((2, -1, 3),), (3, -1, 2)),
    ("sums", ((2, 3),), (5, 6)),
    # Two spellings of a key are one entry.
    ("key_from_caller", ("low", 3), (None, 1, 3)),
    ("key_from_caller", ("high", 3), (None, None, 1)),
    ("key_as_tuple", (1,), 6),
    ("twin_keys", (7,), 7),
    # Numbers have a width.
    ("shifts", (-1, 2**31 + 1, 2), (4, -1)),
    ("shifts", (1, 0, 32), TRAP),
    ("remainder", (I128_MIN, -1), TRAP),
    ("magnitude", (-2,), (2, -1, 2)),
    ("loop_value", (10,), (2, 3)),
    ("nested_loops", ((1, 2), 9), (4, 2)),
    # The project's own traits run where Rust runs them.
    ("conversions", (2,), (200, 20, 20)),
    ("generic_conversion", (2,), 200),
    ("dereferenced", (2,), 201),
    ("dereferenced_argument", (2,), (200, 400)),
    ("dereferenced_result", (2,), 200),
    ("dereferenced_method", (-2,), 200),
    ("own_clone", (4,), 2),
    ("dropped", (1,), 2),
    ("dropped_early", (), 1),
    ("named_variant", (3,), (0, True, True)),
    ("strings", (0,), (Text(""), True)),
    ("map_order", (2, 0), 231),
]


def request_for(contract, function, arguments):
    typed = zip(arguments, PARAMETER_TYPES[function], strict=True)
    return Request(contract, function, tuple(U32(each) if "u32" in kind else each for each, kind in typed))
