"""Shapes in which a simpler trace, or a simpler account of who signs, would be false."""

import pytest

from soroban_memory.scanner.behaviour import behaviours
from soroban_memory.scanner.model.traces import all_steps
from soroban_memory.scanner.trace.render import render
from soroban_memory.scanner.workspace.tree import MemoryTree
from soroban_memory.store.queries.traces.outline import outline
from support.facts import PARAMETERS, PRELUDE, authority, cases, scan_body
from support.workspaces import workspace

ITEMS = """
fn get(e: &Env, who: &Address) -> i128 { e.storage().persistent().get(&Key::Of(who.clone())).unwrap_or(0) }
fn set(e: &Env, who: &Address, n: i128) { e.storage().persistent().set(&Key::Of(who.clone()), &n) }
fn appoint(e: &Env, who: &Address) { e.storage().instance().set(&Key::Admin, who) }
fn owner(e: &Env, of: &Address) -> Address { e.storage().instance().get(&Key::Of(of.clone())).unwrap() }
fn count(e: &Env, who: &Address, n: i128) { if n > 0 { set(e, who, get(e, who) + 1); count(e, who, n - 1) } }
fn ping(e: &Env, n: i128) { put(e, Key::A); pong(e, n) }
fn pong(e: &Env, n: i128) { if n > 0 { ping(e, n - 1) } }
fn power(n: i128) -> i128 { if n < 1 { 1 } else { 2 * power(n - 1) } }
"""
TOLD = {
    "a read from before a loop": (
        "let b = get(&e, &who); for x in v.iter() { set(&e, &who, b + x) }",
        "writes Of(who) = old Of(who) + x",
    ),
    "a read in each round": ("for x in v.iter() { set(&e, &who, get(&e, &who) + x) }", "writes Of(who) += x"),
    "a write before an early return": (
        "let b = get(&e, &who); if flag { set(&e, &who, 0); return } set(&e, &who, b + n)",
        "writes Of(who) += n",
    ),
    "one key in two tiers": (
        "let a: Address = e.storage().persistent().get(&Key::Admin).unwrap(); appoint(&e, &a)",
        "writes instance[Admin] = persistent[Admin]",
    ),
    "a zero that must be there": (
        "if e.storage().instance().get::<_, i128>(&Key::A) != Some(0) { panic!() }",
        "requires A is set and A == 0, else panic",
    ),
    "recursion": ("count(&e, &who, n)", "repeats count(who, n - 1 - 1), and so on"),
    "mutual recursion": ("ping(&e, n)", "repeats ping(n - 1 - 1), and so on"),
    "a read after recursion": ("count(&e, &who, n); set(&e, &other, get(&e, &who))", "writes Of(other) = Of(who)"),
    "a search": ("if v.iter().any(|x| x == n) { panic!() }", "requires not any(x in v: x == n), else panic"),
    "a sum that stops": (
        "let mut t = 0; for x in v.iter() { if x > n { break } t += x } set(&e, &who, t)",
        "t = at first 0, and after each round t + x, for x in v, until n < x",
    ),
    "a check across unseen code": (
        "let a = get(&e, &who); absent::hook(&e); if a < get(&e, &who) { panic!() }",
        "requires Of(who) <= old Of(who), else panic",
    ),
    "a write before unseen code": (
        "set(&e, &who, 1); absent::hook(&e); set(&e, &other, get(&e, &who))",
        "writes Of(other) = Of(who)",
    ),
    "a write after unseen code": (
        "absent::hook(&e); set(&e, &who, 1); set(&e, &other, get(&e, &who))",
        "writes Of(other) = 1",
    ),
    "a number that may be a constant key": (
        "let s = e.storage().instance(); s.set(&n, &1); s.set(&7i128, &2); set(&e, &who, s.get(&n).unwrap())",
        "writes Of(who) = instance[n]",
    ),
    "clone_from": ("let mut x = n; x.clone_from(&5); set(&e, &who, x)", "writes Of(who) = 5"),
    "a constant of an absent crate": ("set(&e, &who, absent::MOST)", "writes Of(who) = MOST"),
    "an ordering": ("if let core::cmp::Ordering::Less = n.cmp(&0) { put(&e, Key::A) }", "if n < 0"),
    "arguments in a list": (
        'e.invoke_contract::<()>(&other, &symbol_short!("go"), v.into_val(&e))',
        "calls other.go(..v)",
    ),
}


def trace_of(body):
    function = f"#[contractimpl] impl C {{ pub fn f({PARAMETERS}, v: Vec<i128>) {{ {body} }} }}"
    files = workspace(f"//- c/src/lib.rs\n{PRELUDE}{ITEMS}{function}\n")
    return render("function:C.f", behaviours(MemoryTree(files)))


def told(body):
    trace = trace_of(body)
    steps = [f"{step.word} {step.text}" for step, _, _ in outline(trace.steps, None, False)]
    return steps + [f"{name} = {term.text}" for name, term in trace.terms.items()]


@pytest.mark.parametrize(("body", "line"), **cases(TOLD))
def test_a_trace_says(body, line):
    assert line in told(body)


def test_a_last_call_with_no_semicolon_is_no_result():
    assert told("far::VaultClient::new(&e, &who).pay_out(&n)") == ["calls who.pay_out(n)"]


def test_recursion_that_only_calculates_is_no_step():
    assert not [each for each in told("set(&e, &who, power(n))") if each.startswith("repeats")]


def test_a_later_arm_holds_only_where_the_earlier_ones_do_not():
    trace = trace_of("if flag { put(&e, Key::A) } else if n > 1 { put(&e, Key::B) } else { put(&e, Key::Admin) }")
    conditions = [step.condition for step in all_steps(trace.steps) if step.kind == "if"]
    assert conditions == ["flag", "not flag and n > 1", "not flag and n <= 1"]


PLANTED = {
    "before unseen code": "appoint(&e, &who); absent::hook(&e); admin(&e).require_auth();",
    "in a loop": "for _ in 0..n { appoint(&e, &who) } admin(&e).require_auth();",
    "under a key that may be equal": (
        "e.storage().instance().set(&Key::Of(who.clone()), &who); owner(&e, &other).require_auth();"
    ),
}


@pytest.mark.parametrize("body", **cases(PLANTED))
def test_a_role_that_the_call_may_have_given_away_need_not_sign(body):
    found = authority(scan_body(body, ITEMS))
    assert "own who?" in found
    assert all(each.endswith("?") for each in found)
