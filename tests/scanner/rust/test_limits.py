"""Hostile or generated source costs bounded work, is refused by name, and leaves the rest of the project readable."""

import pytest

from soroban_memory.scanner.flow import normal
from soroban_memory.scanner.flow.interpreter.frame import Frame
from soroban_memory.scanner.rust import collect, lower_macros
from soroban_memory.scanner.rust.modules import Module
from support.facts import cases, does, effects, scan_crate
from support.workspaces import scan_text

DEEP = 20_000
DOUBLING = "macro_rules! twice { () => {}; (x $($r:tt)*) => { twice!($($r)*); twice!($($r)*); } }"
TOO_MUCH = {
    "parentheses": f"pub fn go() {{ {'(' * DEEP}1{')' * DEEP}; }}",
    "blocks": f"pub fn go() {'{' * DEEP}{'}' * DEEP}",
    "method chain": f"pub fn go() {{ 1{'.a()' * DEEP}; }}",
    "modules": f"pub fn go() {{}} {'mod a {' * DEEP}{'}' * DEEP}",
    "types": f"pub fn go() {{}} struct S({'Vec<' * DEEP}u8{'>' * DEEP});",
    "imports": f"pub fn go() {{}} use {'a::{' * DEEP}b{'}' * DEEP};",
    "cfg": f"pub fn go() {{}} #[cfg({'not(' * DEEP}a{')' * DEEP})] fn x() {{}}",
    "constant": f"pub fn go() {{ N; }} const N: u32 = {'(' * DEEP}1{')' * DEEP};",
    "macro arguments": f"macro_rules! m {{ ($x:tt) => {{ $x }} }} pub fn go() {{ m!({'(' * DEEP}{')' * DEEP}); }}",
    "endless macro in a body": "macro_rules! m { () => { m!() } } pub fn go() { m!() }",
    "endless macro among items": "macro_rules! m { () => { m!(); } } m!(); pub fn go() {}",
    "growing macro": "macro_rules! m { ($($x:tt)*) => { m!($($x)* $($x)*); } } m!(a); pub fn go() {}",
    "doubling macro in a body": f"{DOUBLING} pub fn go() {{ twice!({'x ' * 40}); }}",
    "doubling macro among items": f"{DOUBLING} twice!({'x ' * 40}); pub fn go() {{}}",
}


@pytest.fixture
def count(monkeypatch):
    """Counts the calls of some functions together."""

    def watch(*places):
        calls = []
        for holder, name in places:
            real = getattr(holder, name)
            monkeypatch.setattr(holder, name, lambda *given, real=real: calls.append(1) or real(*given))
        return calls

    return watch


@pytest.mark.parametrize("code", **cases(TOO_MUCH))
def test_too_much_is_refused_by_file_and_the_rest_is_scanned(code, count):
    parses = count((collect, "parse"), (lower_macros, "parse"))
    graph = scan_crate(f"""
        mod bad;
        macro_rules! a {{ () => {{ b!(); }} }}
        macro_rules! b {{ () => {{ fn late(e: &Env) {{ put(e, Key::A) }} }} }}
        a!();
        #[contractimpl] impl C {{ pub fn f(e: Env) {{ late(&e) }} pub fn g() {{ bad::go() }} }}
        //- c/src/bad.rs
        {code}
    """)
    assert {(each.kind, each.path) for each in graph.problems} == {("limit", "c/src/bad.rs")}
    assert all("c/src/bad.rs" in each.message and "Simplify" in each.message for each in graph.problems)
    assert effects(graph) == {"writes Key::A"}
    assert len(parses) < 3_000


def test_a_refused_function_is_unseen_and_not_taken_to_be_open():
    graph = scan_crate(f"#[contractimpl] impl C {{ pub fn f(e: Env) {{ {'(' * DEEP}1{')' * DEEP}; }} }}")
    assert [each.kind for each in graph.nodes["function:C.f"].authority] == ["unknown"]


CYCLES = {
    "aliases": "type X = Y; type Y = X; fn go(e: &Env) { let _: X = 1; }",
    "imports": "use x as y; use y as x; fn go(e: &Env) { x(); }",
    "constants": "const X: u32 = Y; const Y: u32 = X; fn go(e: &Env) { X; }",
    "modules": '#[path = "lib.rs"] mod again; fn go(e: &Env) {}',
    "functions": "fn go(e: &Env) { if true { back(e) } } fn back(e: &Env) { go(e) }",
    "growing types": "fn go(e: &Env) { grow(1) } fn grow<T>(x: T) { grow((x, x)) }",
    "associated types": (
        "trait P { type X; } impl P for C { type X = <C as P>::X; } fn go(e: &Env) { <C as P>::X::f(); }"
    ),
}


@pytest.mark.parametrize("items", **cases(CYCLES))
def test_cycles_end(items):
    assert does("put(&e, Key::A); go(&e)", items) == {"writes Key::A"}


def test_a_long_chain_of_helpers_is_followed_to_its_end():
    items = "".join(f"fn h{at}(e: &Env, k: Key) {{ h{at + 1}(e, k) }}" for at in range(150))
    assert does("h0(&e, Key::A)", items + "fn h150(e: &Env, k: Key) { put(e, k) }") == {"writes Key::A"}


# Each level calls the next twice, so a scanner that walks every path takes 2**levels steps.
LEVELS = {
    "same arguments": "NEXT(e, who, n); NEXT(e, who, n);",
    "branches": "if n > 0 { NEXT(e, who, n) } else { NEXT(e, who, -n) }",
    "new numbers": "NEXT(e, who, n * 2); NEXT(e, who, n * 2 + 1);",
    "new shapes": "NEXT(e, (who, 1), n); NEXT(e, Some(who), n);",
    "closures": "let go = || NEXT(e, who, n); go(); go();",
    "closures passed down": "NEXT(e, || who, n); NEXT(e, || n, n);",
    "stored values": (
        "NEXT(e, e.storage().persistent().get(&(who, 1)).unwrap(), n); "
        "NEXT(e, e.storage().temporary().get(&who).unwrap(), n);"
    ),
}


@pytest.mark.parametrize("step", **cases(LEVELS))
def test_helpers_that_fan_out_and_rejoin_cost_polynomial_work(step, count):
    frames = count((Frame, "__init__"))

    def work(levels):
        frames.clear()
        items = [
            f"fn h{at}<W>(e: &Env, who: W, n: i128) {{ {step.replace('NEXT', f'h{at + 1}')} }}" for at in range(levels)
        ]
        last = f"fn h{levels}<W>(e: &Env, who: W, n: i128) {{ put(e, Key::A) }}"
        found = does("h0(&e, who, 1)", "".join([*items, last]))
        assert "writes Key::A" in found
        assert not any(each.startswith("unseen") for each in found)
        return len(frames)

    assert work(24) <= 4 * work(12)


def test_many_branches_in_a_row_cost_linear_work(count):
    forks = count((Frame, "fork"))
    body = "let mut k = Key::A;" + "".join(f"if n == {at} {{ k = Key::B; }}" for at in range(60)) + "put(&e, k)"
    assert does(body) == {"writes Key::A", "writes Key::B"}
    assert len(forks) < 200


def test_a_value_that_doubles_over_and_over_is_cut():
    body = f"let x = (who, n); {'let x = (x.clone(), x);' * 40} e.storage().instance().set(&Key::A, &x);"
    assert does(body) == {"writes Key::A"}


def test_a_signer_that_may_be_any_of_many_needs_no_condition_for_each(count):
    junctions = count((normal, "_junction"))
    picks = "".join(f"if n > {at} {{ a = e.storage().instance().get(&{at}).unwrap(); }}" for at in range(200))
    assert "writes Key::A" in does(f"let mut a = who; {picks} a.require_auth(); put(&e, Key::A)")
    assert len(junctions) < 200 * 20


def test_modules_that_all_glob_one_another_cost_polynomial_work(count):
    lookups = count((Module, "resolve_prefix"))
    globs = "".join(f"pub use crate::m{at}::*;" for at in range(14))
    items = "".join(f"mod m{at} {{ {globs} use nowhere::*; }}" for at in range(14))
    assert does("m0::missing(n); put(&e, Key::A)", items) == {"writes Key::A"}
    assert len(lookups) < 14**4


def test_imports_that_lead_nowhere_through_globs_cost_polynomial_work(count):
    lookups = count((Module, "resolve_prefix"))
    hubs = "".join(f"pub mod hub{at} {{ pub use crate::*; }}" for at in range(30))
    items = "".join(f"pub use m{at}::*; mod m{at} {{ pub use crate::hub{at}::missing; }}" for at in range(30))
    assert does("missing(n); put(&e, Key::A)", hubs + items) == {"writes Key::A"}
    assert len(lookups) < 30**3


def test_a_file_for_tests_alone_is_not_parsed():
    graph = scan_text(
        """
        //- shop/src/lib.rs
        mod checks;
        //- shop/src/checks.rs
        //! Half written.
        #![allow(unused)]
        #![cfg(test)]
        fn broken( {
        """
    )
    assert not graph.problems
