"""The tree of steps tells apart what behaves differently, and not what is only written differently."""

import pytest

from soroban_memory.scanner.flow.digests import digest
from soroban_memory.scanner.flow.steps import Emit, Extend, Invoke, Loop, Require, Return, Sign, Write, walk
from soroban_memory.scanner.flow.terms import UNTOUCHED, Carried, Const, Elided, Load, Param, inputs
from support.facts import cases
from support.steps import behaviour_of, meaning, steps_of

ITEMS = """
#[contracttype] #[derive(PartialEq)] pub enum Status { Open, Done, Lost }
#[contracttype] pub struct Deal { status: Status, amount: i128, price: u64, timestamp: u64, paused: bool }
fn deal(e: &Env) -> Deal { e.storage().instance().get(&Key::A).unwrap() }
fn list(e: &Env) -> Vec<Address> { e.storage().instance().get(&Key::B).unwrap() }
fn of(e: &Env, who: &Address) -> i128 { e.storage().persistent().get(&Key::Of(who.clone())).unwrap_or(0) }
fn set(e: &Env, who: &Address, n: i128) { e.storage().persistent().set(&Key::Of(who.clone()), &n) }
fn need(e: &Env, holds: bool) { if !holds { panic_with_error!(e, Error::One) } }
fn positive(n: i128) -> Result<(), Error> { if n <= 0 { return Err(Error::One); } Ok(()) }
const LIMIT: i128 = 10 * 100;
"""
KEEP = "e.storage().instance().set(&Key::B, &l)"
DIFFERENT = {
    "another bound": ("if n < 0 { panic!() }", "if n > 1000 { panic!() }"),
    "the other side of a bound": ("if n < 0 { panic!() }", "if n > 0 { panic!() }"),
    "a bound that takes its limit in": ("if n < 0 { panic!() }", "if n <= 0 { panic!() }"),
    "division first": ("set(&e, &who, n * 30 / 10_000)", "set(&e, &who, n / 10_000 * 30)"),
    "a stale local": (
        "let old = of(&e, &who); set(&e, &who, n); let new = of(&e, &who); set(&e, &other, new)",
        "let old = of(&e, &who); set(&e, &who, n); let new = of(&e, &who); set(&e, &other, old)",
    ),
    "another status": ("need(&e, deal(&e).status != Status::Done)", "need(&e, deal(&e).status != Status::Open)"),
    "another field": ("need(&e, deal(&e).status != Status::Done)", "need(&e, deal(&e).amount != 0)"),
    "the clock against a price": (
        "need(&e, e.ledger().timestamp() < deal(&e).timestamp)",
        "need(&e, e.ledger().timestamp() < deal(&e).price)",
    ),
    "a longest or a shortest list": ("if list(&e).len() >= 100 { panic!() }", "if list(&e).len() < 1 { panic!() }"),
    "growth": (
        f"let mut l = list(&e); l.push_back(who); {KEEP}",
        f"let mut l = list(&e); l.set(0, who); {KEEP}",
    ),
    "both read before either is written": (
        "let a = of(&e, &who); set(&e, &who, a - n); let b = of(&e, &other); set(&e, &other, b + n)",
        "let a = of(&e, &who); let b = of(&e, &other); set(&e, &who, a - n); set(&e, &other, b + n)",
    ),
    "a negated flag": ("if deal(&e).paused { panic!() }", "if !deal(&e).paused { panic!() }"),
    "rounding": ("set(&e, &who, n.fixed_mul_floor(&e, 3, 7))", "set(&e, &who, n.fixed_mul_ceil(&e, 3, 7))"),
    "saturation": ("set(&e, &who, n - 1)", "set(&e, &who, n.saturating_sub(1))"),
}
SAME = {
    "a mirrored comparison": ("need(&e, n > 0)", "need(&e, 0 < n)"),
    "a mirrored equality": ("need(&e, who == other)", "need(&e, other == who)"),
    "a negated comparison": ("need(&e, !(n < 0))", "need(&e, n >= 0)"),
    "De Morgan": ("need(&e, !(flag || n < 0))", "need(&e, !flag && n >= 0)"),
    "an assignment with an operator": ("let mut x = n; x += 1; set(&e, &who, x)", "set(&e, &who, n + 1)"),
    "checked and unwrapped": ("set(&e, &who, n.checked_add(1).unwrap())", "set(&e, &who, n + 1)"),
    "swapped arms": (
        "if flag { put(&e, Key::A) } else { put(&e, Key::B) }",
        "if !flag { put(&e, Key::B) } else { put(&e, Key::A) }",
    ),
    "a helper": ("need(&e, flag)", "if !flag { panic_with_error!(&e, Error::One) }"),
    "an else that fails": ("assert!(flag); put(&e, Key::A)", "if flag { put(&e, Key::A) } else { panic!() }"),
    "a named constant": ("need(&e, n < LIMIT)", "need(&e, n < 1000)"),
    "a match": ("need(&e, deal(&e).status == Status::Open)", "need(&e, matches!(deal(&e).status, Status::Open))"),
    "a condition that is settled": (
        "need(&e, flag); if flag { put(&e, Key::A) } else { put(&e, Key::B) }",
        "need(&e, flag); put(&e, Key::A)",
    ),
}


@pytest.mark.parametrize(("one", "other"), **cases(DIFFERENT))
def test_what_behaves_differently_differs(one, other):
    assert meaning(one, ITEMS) != meaning(other, ITEMS)


@pytest.mark.parametrize(("one", "other"), **cases(SAME))
def test_what_is_only_written_differently_is_the_same(one, other):
    assert meaning(one, ITEMS) == meaning(other, ITEMS)


def test_an_error_that_reaches_the_host_is_a_requirement_where_it_is_made():
    body = "positive(n)?; put(&e, Key::A); Ok(())"
    assert meaning(body, ITEMS, "Result<(), Error>") == meaning(
        "need(&e, n > 0); put(&e, Key::A); Ok(())", ITEMS, "Result<(), Error>"
    )
    summary = behaviour_of(body, ITEMS, "Result<(), Error>").summary
    ((required, sites),) = [(step, sites) for step, sites in walk(summary) if isinstance(step, Require)]
    assert (required.failure.error.tag.name, len(sites)) == ("One", 2)


def test_a_read_sees_the_last_write_to_its_key():
    body = "let old = admin(&e); e.storage().instance().set(&Key::Admin, &who); admin(&e).require_auth()"
    (sign,) = steps_of(Sign, body)
    assert isinstance(sign.signer, Param)


@pytest.mark.parametrize(("write", "may_be_the_same"), [("set(&e, &other, n)", True), ("put(&e, Key::A)", False)])
def test_a_read_notes_writes_to_keys_that_may_be_its_own(write, may_be_the_same):
    *_, result = steps_of(Return, f"{write}; of(&e, &who)", ITEMS, "i128")
    (load,) = inputs(result.value)
    assert (load.version is not UNTOUCHED) is may_be_the_same


def test_a_write_says_which_fields_change():
    (write,) = steps_of(Write, "let mut d = deal(&e); d.amount -= n; e.storage().instance().set(&Key::A, &d)", ITEMS)
    assert (write.value.names, write.value.values[0].operator) == (("amount",), "-")


def test_a_loop_carries_only_what_its_rounds_change():
    body = "let mut d = deal(&e); for m in list(&e) { d.amount += of(&e, &m); } d.price"
    (loop,) = steps_of(Loop, body, ITEMS, "u64")
    assert [each.name for each in loop.carried] == ["d.amount"]
    assert {type(each) for each in inputs(loop.carried[0].next)} == {Carried, Load}


def test_a_later_round_does_not_read_what_was_there_before_the_loop():
    body = "set(&e, &who, 1); for _ in 0..n { set(&e, &who, of(&e, &who) * 2) }"
    first, doubled = steps_of(Write, body, ITEMS)
    assert isinstance(first.value, Const)
    assert not isinstance(doubled.value, Const)


def test_the_same_call_made_twice_may_get_two_replies():
    coin = "token::Client::new(&e, &other)"
    before, move, after = steps_of(Invoke, f"{coin}.balance(&who); {coin}.burn(&who, &n); {coin}.balance(&who);")
    assert move.movement.sender.name == "who"
    assert before.reply is not after.reply


def test_constants_keep_their_names_and_long_terms_get_the_sources():
    (extend,) = steps_of(Extend, "e.storage().instance().extend_ttl(1, LIMIT)", ITEMS)
    assert (extend.high.name, extend.high.value) == ("LIMIT", 1000)
    assert "fee" in behaviour_of("let fee = n * 30 / 10_000; set(&e, &who, fee)", ITEMS).names.values()


def test_a_declared_event_has_its_topics():
    items = '#[contractevent(topics = ["pay", "v2"])] struct Paid { #[topic] to: Address, n: i128 }'
    (emit,) = steps_of(Emit, "Paid { to: who, n }.publish(&e)", items)
    assert [getattr(each, "value", None) or each.name for each in emit.topics.values] == ["pay", "v2", "who"]


def test_a_change_deep_inside_a_term_that_is_cut_still_shows():
    def written(start):
        return steps_of(Write, f"let mut x = n + {start}; {'x = x * n; ' * 200} set(&e, &who, x)", ITEMS)[0].value

    def has_a_cut(term):
        return isinstance(term, Elided) or any(map(has_a_cut, term.parts()))

    assert has_a_cut(written(1))
    assert digest(written(1)) != digest(written(2))


@pytest.mark.parametrize(("kind", "place"), [("[i128; 2]", "x[1]"), ("(i128, i128)", "x.1")])
def test_a_helper_changes_a_borrowed_array_or_tuple(kind, place):
    start = f"let mut x: {kind} = {'[0, 0]' if '[' in kind else '(0, 0)'};"
    helper = f"fn change(x: &mut {kind}, n: i128) {{ {place} = n; }}"
    (lent,) = steps_of(Write, f"{start} change(&mut x, n); set(&e, &who, {place})", ITEMS + helper)
    (direct,) = steps_of(Write, f"{start} {place} = n; set(&e, &who, {place})", ITEMS)
    assert digest(lent.value) == digest(direct.value)
