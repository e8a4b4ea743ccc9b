"""Whose signature an entry point needs."""

import pytest

from support.facts import authority, cases, scan_body, scan_crate

ITEMS = """
#[contracttype] pub struct Config { pub owner: Address }
fn config(e: &Env) -> Config { e.storage().instance().get(&Key::A).unwrap() }
fn require_admin(e: &Env) { admin(e).require_auth() }
fn ensure_admin(e: &Env, who: &Address) { if *who != admin(e) { panic_with_error!(e, Error::One) } }
fn members(e: &Env) -> Vec<Address> { e.storage().instance().get(&Key::B).unwrap() }
"""
CASES = {
    "nobody": ("put(&e, Key::A)", set()),
    "stored": ("admin(&e).require_auth()", {"stored Admin"}),
    "stored, in a helper": ("require_admin(&e)", {"stored Admin"}),
    "stored, by path": ("Address::require_auth(&admin(&e))", {"stored Admin"}),
    "field of a stored struct": ("config(&e).owner.require_auth()", {"stored A.owner"}),
    "destructured field": ("let Config { owner } = config(&e); owner.require_auth()", {"stored A.owner"}),
    "compared after": ("who.require_auth(); ensure_admin(&e, &who)", {"role who Admin"}),
    "compared before": ("assert_eq!(admin(&e), who); who.require_auth()", {"role who Admin"}),
    "compared as an option": (
        "who.require_auth(); assert!(e.storage().instance().get(&Key::Admin) == Some(who))",
        {"role who Admin"},
    ),
    "one of two roles": (
        "who.require_auth(); assert!(who == admin(&e) || who == config(&e).owner)",
        {"role who Admin", "role who A"},
    ),
    "in a stored list": ("who.require_auth(); assert!(members(&e).contains(&who))", {"role who B"}),
    "found by a loop": (
        "who.require_auth(); for m in members(&e) { if m == who { return; } } panic!()",
        {"role who B"},
    ),
    "listed under its name": (
        "who.require_auth(); assert!(e.storage().persistent().has(&Key::Of(who)))",
        {"role who Of"},
    ),
    "another is compared": ("who.require_auth(); ensure_admin(&e, &other)", {"signer who"}),
    "the comparison is ignored": ("who.require_auth(); let _ = who == admin(&e);", {"signer who"}),
    "the comparison is the wrong way round": ("who.require_auth(); assert!(who != admin(&e))", {"signer who"}),
    "only compared": ("ensure_admin(&e, &who)", set()),
    "its own entry": ("who.require_auth(); put(&e, Key::Of(who))", {"own who"}),
    "its own funds": ("who.require_auth(); token::Client::new(&e, &admin(&e)).transfer(&who, &other, &n)", {"own who"}),
    "restricts nobody": ("who.require_auth(); put(&e, Key::A)", {"signer who"}),
    "the contract": ("e.current_contract_address().require_auth()", {"self this contract"}),
    "on some paths": ("if flag { require_admin(&e) }", {"stored Admin?"}),
    "on every path": ("if flag { require_admin(&e) } else { admin(&e).require_auth() }", {"stored Admin"}),
    "after an early return": ("if flag { return; } require_admin(&e)", {"stored Admin?"}),
    "only where it fails": ("if flag { require_admin(&e); panic!() }", set()),
    "each of a list": ("for m in members(&e) { m.require_auth() }", {"stored B[]"}),
    "the token asks": (
        "token::Client::new(&e, &admin(&e)).transfer(&who, &e.current_contract_address(), &n)",
        {"callee who"},
    ),
    "granting authority checks nobody": ("e.authorize_as_current_contract(vec![&e])", set()),
    "a signature": ("e.crypto().ed25519_verify(&e.storage().instance().get(&Key::A).unwrap(), &n, &n)", {"proof A"}),
    "a role that was just overwritten": (
        "let old = admin(&e); e.storage().instance().set(&Key::Admin, &who); admin(&e).require_auth()",
        {"own who"},
    ),
    "a role that was loaded before it was overwritten": (
        "let old = admin(&e); e.storage().instance().set(&Key::Admin, &who); old.require_auth()",
        {"stored Admin"},
    ),
    "two branches on one condition": ("if flag { require_admin(&e) } if !flag { panic!() }", {"stored Admin"}),
    "a delegate": ("e.custom_account().delegate_auth(&admin(&e))", {"stored Admin"}),
}


@pytest.mark.parametrize(("body", "expected"), **cases(CASES))
def test_authority(body, expected):
    assert authority(scan_body(body, ITEMS)) == expected


def test_subjects_say_where_each_signer_comes_from():
    data = (
        scan_body("require_admin(&e); who.require_auth_for_args((n,).into_val(&e))", ITEMS)
        .nodes["function:C.f"]
        .data_json()
    )
    assert data["requiresAuth"]
    assert sorted(data["authSubjects"], key=str) == [
        {"expr": "Admin", "origin": "storage", "key": "Key::Admin", "forArgs": False},
        {"expr": "who", "origin": "param", "forArgs": True},
    ]


def test_a_guard_helpers_deep_makes_a_function_run_once():
    items = (
        "fn is_set(e: &Env) -> bool { e.storage().instance().has(&Key::A) } fn fresh(e: &Env) { assert!(!is_set(e)) }"
    )
    assert (
        scan_body("fresh(&e); put(&e, Key::A)", items).nodes["function:C.f"].auth_summary == "Anyone may call it, once."
    )


def test_a_contract_of_the_project_may_do_the_checking():
    graph = scan_crate("""
        #[contractimpl] impl C { pub fn f(e: Env, who: Address) { swap::SwapClient::new(&e,
        &admin(&e)).swap(&1, &who) } }
        //- swap/src/lib.rs
        #[contract] pub struct Swap;
        #[contractimpl] impl Swap { pub fn swap(e: Env, n: u32, party: Address) { party.require_auth() } }
    """)
    assert authority(graph) == {"callee who"}


def test_a_signer_that_absent_code_may_check_is_not_said_to_be_anyone():
    assert authority(scan_body("who.require_auth(); far::check(&e, &who); put(&e, Key::A)")) == {"unknown who"}
