"""What rules can ask about order, conditions and ranges."""

import pytest

from soroban_memory.scanner.flow.arithmetic import compare
from soroban_memory.scanner.flow.effects import effects_of
from soroban_memory.scanner.flow.normal import constant
from soroban_memory.scanner.flow.queries import before, bounds, holds_on_success, may_alias
from soroban_memory.scanner.flow.steps import Sign, Write
from support.steps import behaviour_of

ITEMS = """
fn set(e: &Env, who: &Address, n: i128) { e.storage().persistent().set(&Key::Of(who.clone()), &n) }
fn check(n: i128) -> Result<(), Error> { if n < 0 { return Err(Error::One); } Ok(()) }
"""


def followed(body, kind=Write):
    """The effects of this kind, and the argument `n`."""
    behaviour = behaviour_of(body, ITEMS)
    effects = effects_of(behaviour.summary, behaviour.site).effects
    return [each for each in effects if isinstance(each.step, kind)], behaviour.parameters[2]


@pytest.mark.parametrize(
    ("body", "holds"),
    [
        ("if n < 0 { panic!() } set(&e, &who, n)", True),
        ("assert!(n > 10); set(&e, &who, n)", True),
        ("check(n).unwrap(); set(&e, &who, n)", True),
        ("if n >= 0 { set(&e, &who, n) }", True),
        ("if flag { assert!(n >= 0) } if flag { set(&e, &who, n) }", True),
        ("set(&e, &who, n); assert!(n >= 0)", True),
        ("if n > 1000 { panic!() } set(&e, &who, n)", False),
        ("let _ = check(n); set(&e, &who, n)", False),
        ("if flag { assert!(n >= 0) } set(&e, &who, n)", False),
    ],
)
def test_a_condition_holds_whether_it_is_checked_before_an_effect_or_after(body, holds):
    (write,), n = followed(body)
    is_no_debit = compare(">=", n, constant(0))
    assert holds_on_success(write, is_no_debit) is holds


def test_bounds_are_the_tightest_of_the_comparisons():
    (write,), n = followed("assert!(n > 0 && n <= 500 && n < 1000); set(&e, &who, n)")
    assert bounds(write.guards, n) == (1, 500)


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("set(&e, &who, 1); set(&e, &other, 2)", True),
        ("assert!(other != who); set(&e, &who, 1); set(&e, &other, 2)", False),
        ("set(&e, &who, 1); e.storage().persistent().set(&Key::A, &2)", False),
    ],
)
def test_two_keys_may_be_one_until_something_tells_them_apart(body, expected):
    (one, other), _ = followed(body)
    assert may_alias(other.guards, one.exact.slot, other.exact.slot) is expected


def test_effects_are_in_running_order_whatever_their_lines():
    (first, second), _ = followed("let sign = || who.require_auth();\nset(&e, &who, n);\nsign()", Sign | Write)
    assert isinstance(first.step, Write)
    assert before(first, second)


def test_what_holds_after_a_loop_does_not_undo_its_rounds():
    body = "let mut i = 0; while i < n { set(&e, &who, i); i += 1 } assert!(i >= n)"
    (write,), _ = followed(body)
    assert write.commits
