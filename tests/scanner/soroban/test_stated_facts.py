"""Facts that readers take at their word: who signs, what must come first, what moves, and what is not known."""

import pytest

from support.facts import cases, scan_body, scan_crate
from support.workspaces import scan_text

ITEMS = """
#[contracttype] pub struct Config { pub owner: Address, pub keeper: Address, pub votes: u32, pub quorum: u32 }
fn config(e: &Env) -> Config { e.storage().instance().get(&Key::A).unwrap() }
"""
SIGNERS = {
    "the field that it is checked against": (
        "who.require_auth(); assert!(who == config(&e).keeper);",
        "`who` must sign, and is checked against `A.keeper`.",
    ),
    "two fields of one key": (
        "who.require_auth(); assert!(who == config(&e).keeper || who == config(&e).owner);",
        "`who` must sign, and is checked against `A.keeper` or `A.owner`.",
    ),
    "one of two": (
        "if flag { admin(&e).require_auth() } else { who.require_auth() }",
        "Either the stored `Admin` or `who` (any address) must sign.",
    ),
    "one of two, beside one that always signs": (
        "who.require_auth(); if flag { admin(&e).require_auth() } else { config(&e).owner.require_auth() }",
        "`who` must sign, but can be any address; either the stored `Admin` or the stored `A.owner` must sign.",
    ),
    "two that may both be skipped": (
        "if flag { admin(&e).require_auth() } else if n > 0 { config(&e).owner.require_auth() }",
        "On some paths the stored `Admin` must sign; on some paths the stored `A.owner` must sign.",
    ),
}


@pytest.mark.parametrize(("body", "summary"), **cases(SIGNERS))
def test_who_signs(body, summary):
    assert scan_body(body, ITEMS).nodes["function:C.f"].auth_summary == summary


BALLOT = """
#[contracttype] #[derive(PartialEq)] pub enum Stage { Open, Passed, Dropped }
#[contracttype] pub struct Motion { pub stage: Stage, pub due: u64, pub votes: u32, pub quorum: u32 }
fn motion(e: &Env) -> Motion { e.storage().instance().get(&Key::A).unwrap() }
fn keep(e: &Env, motion: Motion) { e.storage().instance().set(&Key::A, &motion) }
#[contractimpl] impl C {
    pub fn vote(e: Env) { let mut m = motion(&e); m.votes += 1; keep(&e, m) }
    pub fn pass(e: Env) { let mut m = motion(&e); m.stage = Stage::Passed; keep(&e, m) }
    pub fn drop(e: Env) { let mut m = motion(&e); m.stage = Stage::Dropped; keep(&e, m) }
}
"""
FIRST = {
    "a stage and a delay": (
        "assert!(m.stage == Stage::Passed); assert!(e.ledger().timestamp() >= m.due);",
        "`A.stage` is `Passed` (by `pass`) and the time in `A.due` has come",
    ),
    "a count": ("assert!(m.votes >= m.quorum);", "`A.votes` (by `vote`) has reached `A.quorum`"),
    "an early return": ("if e.ledger().timestamp() < m.due + 60 { return; }", "a time that depends on `A` has come"),
    "a deadline is nothing to wait for": ("assert!(e.ledger().timestamp() < m.due);", ""),
    "nor is the time that is left": ("assert!(m.due - e.ledger().timestamp() > 60);", ""),
    "a check on some paths": ("if flag { assert!(m.stage == Stage::Passed); }", ""),
}


@pytest.mark.parametrize(("checks", "first"), **cases(FIRST))
def test_what_must_come_first(checks, first):
    graph = scan_body(f"let m = motion(&e); {checks} put(&e, Key::B);", BALLOT)
    only_when = first and f", but it takes effect only when {first}"
    assert graph.nodes["function:C.f"].auth_summary == f"Anyone may call it{only_when}."


def authorizing(name, arguments):
    context = f"ContractContext {{ contract: admin(&e), fn_name: {name}, args: {arguments} }}"
    entry = (
        f"InvokerContractAuthEntry::Contract(SubContractInvocation {{ context: {context}, sub_invocations: vec![&e] }})"
    )
    imports = "use soroban_sdk::auth::{ContractContext, InvokerContractAuthEntry, SubContractInvocation};"
    return scan_body(
        f"let me = e.current_contract_address(); e.authorize_as_current_contract(vec![&e, {entry}]);", imports
    )


@pytest.mark.parametrize(
    ("method", "arguments", "direction"),
    [
        ("transfer", "(me, who, n).into_val(&e)", "out"),
        ("approve", "vec![&e, me.into_val(&e), who.into_val(&e), n.into_val(&e), 9u32.into_val(&e)]", "approve"),
    ],
)
def test_a_movement_that_the_contract_authorizes_is_a_flow(method, arguments, direction):
    graph = authorizing(f'Symbol::new(&e, "{method}")', arguments)
    ((flow,),) = [edge.flows for edge in graph.edges if edge.target == "asset:C.Token.Admin"]
    assert (flow.method, flow.direction, flow.recipient, flow.authorized) == (method, direction, "who", True)


def test_an_authorized_call_that_is_chosen_at_run_time_is_listed():
    graph = authorizing("e.storage().instance().get(&Key::A).unwrap()", "vec![&e]")
    assert [(call.method, call.address) for call in graph.nodes["function:C.f"].authorized_calls] == [(None, "Admin")]


EVENTS = {
    "constants around a value": (
        'let paid = n * 2; e.events().publish(("shop", who, symbol_short!("paid")), (paid, flag));',
        {"shop:paid": (["shop", "<who: Address>", "paid"], ["paid: i128", "flag: bool"])},
    ),
    "a topic that is one of two": (
        'e.events().publish(("shop", if flag { "opened" } else { "closed" }), ());',
        {"shop:opened": (["shop", "opened"], []), "shop:closed": (["shop", "closed"], [])},
    ),
    "a number is no name": (
        'let code = Error::One; e.events().publish(("failed", code), n);',
        {"failed": (["failed", "<code: Error>"], ["n: i128"])},
    ),
}


@pytest.mark.parametrize(("body", "events"), **cases(EVENTS))
def test_an_event_has_its_topics_and_payload(body, events):
    found = [node for node in scan_body(body).nodes.values() if node.kind == "event"]
    assert {node.id.removeprefix("event:C."): (node.topics, node.payload) for node in found} == events


SECOND = """
#[contractimpl] impl C { pub fn %s(e: Env, code: BytesN<32>) {
    admin(&e).require_auth(); e.deployer().update_current_contract_wasm(code) } }
#[contract] pub struct D;
#[contractimpl] impl D { pub fn hand_over(e: Env, to: Address) {
    admin(&e).require_auth(); e.storage().instance().set(&Key::Admin, &to) } }
"""


def test_two_contracts_of_one_crate_have_one_storage_and_one_upgrade():
    graph = scan_crate(SECOND % "upgrade")
    (key,) = [node for node in graph.nodes.values() if node.kind == "storage"]
    other = graph.nodes["contract:D"]

    assert (key.id, key.aliases) == ("storage:C.instance.Key::Admin", ["storage:D.instance.Key::Admin"])
    assert [edge.source for edge in graph.edges if edge.kind == "writes" and edge.target == key.id] == [
        "function:D.hand_over"
    ]
    assert (other.upgradeable, other.upgrade_fns, other.shares_wasm_with) == (True, ["C.upgrade"], ["contract:C"])


def test_two_that_export_one_name_cannot_be_one_wasm():
    other = scan_crate(SECOND % "hand_over").nodes["contract:D"]
    assert (other.upgradeable, other.shares_wasm_with) == (False, [])


CLIENT = """
//- front/src/lib.rs
use soroban_sdk::{contract, contractclient, contractimpl, Address, Env};
#[contractclient(name = "%(name)sClient")] pub trait %(name)s { fn owed(e: Env, to: %(type)s) -> i128; }
#[contract] pub struct Front;
#[contractimpl] impl Front { pub fn ask(e: Env, at: Address, to: %(type)s) { %(name)sClient::new(&e, &at).owed(&to); } }
//- book/src/lib.rs
use soroban_sdk::{contract, contractimpl, Env};
#[contract] pub struct BookContract;
#[contractimpl] impl BookContract { pub fn owed(env: &Env, who: soroban_sdk::Address) -> i128 { 0 } pub fn more() {} }
"""


@pytest.mark.parametrize(
    ("name", "kind", "targets"),
    [
        ("Book", "Address", {"contract:BookContract": True}),
        ("Debts", "Address", {"contract:BookContract": True, "contract:Debts": True}),
        ("Book", "u32", {"contract:Book": False}),
    ],
)
def test_a_hand_written_client_reaches_the_contract_that_it_fits(name, kind, targets):
    graph = scan_text(CLIENT % {"name": name, "type": kind})
    assert {edge.target: edge.possible for edge in graph.edges if edge.source == "function:Front.ask"} == targets
