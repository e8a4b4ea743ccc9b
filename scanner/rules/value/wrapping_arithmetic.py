"""The release build has no overflow checks, and a caller can make an amount wrap round."""

from collections.abc import Iterator
from itertools import chain

from ...flow.effects import Effect
from ...flow.normal import is_op
from ...flow.sources import general, is_given
from ...flow.steps import Compute, Step
from ...flow.terms import Op, Term, is_a
from ...model import Rule
from ...soroban.contract import Entry
from ..queries.amounts import ceilings, chosen_in, first_chosen, goes_into, held_against, identity, is_about_zero
from ..queries.books import payments, receipts
from ..queries.faults import Fault
from ..queries.outsiders import is_open_to_users
from ..queries.stranger import Stranger

RULE = Rule(
    "wrapping-arithmetic",
    "value",
    "warn",
    "Arithmetic wraps in the release build",
    "Without `overflow-checks`, `+`, `-` and `*` wrap round in a release build, though they trap in tests. Here a "
    "caller's number can wrap an unsigned balance below zero, a price, or a sum that is held against a limit.",
    "Set `overflow-checks = true` under `[profile.release]` in the workspace's root Cargo.toml. Cargo ignores a "
    "member's profile.",
)
EXAMPLE = """
  pub fn spend(env: Env, from: Address, points: u64) {
      from.require_auth();
      let held: u64 = env.storage().persistent().get(&Key::Points(from.clone())).unwrap_or(0);
-     env.storage().persistent().set(&Key::Points(from), &(held - points));
+     env.storage().persistent().set(&Key::Points(from), &held.checked_sub(points).unwrap());
  }
"""
Wrap = tuple[Effect[Step], Term, str]  # what uses the result, the argument, and the harm


def check(stranger: Stranger) -> Iterator[Fault]:
    entry = stranger.entry
    for step in (each for each in entry.of(Compute) if each.step.wraps and chosen_in(each.step.value)):
        for effect, chosen, harm in chain(_underflows(entry, step.step.value), _overflows(entry, step.step.value)):
            if is_open_to_users(stranger, effect):
                name = stranger.describe(general(chosen))
                message = f"is built without overflow checks, so a large `{name}` wraps round and {harm}"
                steps = [(step, f"this wraps, and the result is used at {effect.site.path}:{effect.site.line}")]
                calls = [(entry, f"with a `{name}` so large that the result does not fit")]
                yield Fault(RULE, entry, message, "overflow-checks", steps, calls)
                return


def _underflows(entry: Entry, value: Term) -> Iterator[Wrap]:
    """Only the trap would have kept an unsigned number from going below zero."""
    if isinstance(value, Op) and value.operator == "-" and is_a(value, "u32", "u64", "u128"):
        taken = value.operands[1]
        limits = (each for part in chosen_in(taken) for each in held_against(entry, part))
        if chosen_in(taken) and all(map(is_about_zero, limits)):
            for write in (each for each in entry.writes if each.exact.value and goes_into(value, each.exact.value)):
                yield write, first_chosen(taken), f"leaves a huge `{entry.key(write).short}`"


def _overflows(entry: Entry, value: Term) -> Iterator[Wrap]:
    operands = value.parts() if is_op(value, "+", "*") else ()
    for chosen in (each for each in operands if is_given(each) and not _has_a_ceiling(entry, each)):
        for paid in (each for each in receipts(entry) if goes_into(value, each.amount)):
            yield paid.call, chosen, "makes the price small"
        for change in (each for each in entry.changes if not all(map(is_about_zero, ceilings(each.guards, value)))):
            yield change, chosen, "passes the limit that it is held against"


def _has_a_ceiling(entry: Entry, chosen: Term) -> bool:
    """It is compared on its own, before anything can wrap; or a token moves it, and has only so many."""
    sides = [(own, other) for test in entry.found.comparisons for own, other in (test.operands, test.operands[::-1])]
    is_compared = any(identity(own) == identity(chosen) and not is_about_zero(other) for own, other in sides)
    return is_compared or any(identity(each.amount) == identity(chosen) for each in payments(entry))
