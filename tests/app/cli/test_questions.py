"""Questions as people put them, about a workspace whose names collide as real ones do."""

import pytest

from support.shop import open_shop

POOL = """
//- {crate}/src/lib.rs
#![no_std]
use soroban_sdk::{{contract, contractimpl, contracttype, Address, BytesN, Env}};

#[contracttype]
pub enum Key {{ Admin, Router, Killed, Config, Volume }}

#[contracttype]
pub struct Config {{ pub oracle: Address, pub cap: u32 }}

fn only_admin(e: &Env) {{
    e.storage().instance().get::<_, Address>(&Key::Admin).unwrap().require_auth();
}}

fn settle_liquidation(e: &Env) {{ e.storage().persistent().set(&Key::Volume, &1u32); }}

#[contract]
pub struct {name};

#[contractimpl]
impl {name} {{
    pub fn set_admin(e: Env, admin: Address) {{ only_admin(&e); e.storage().instance().set(&Key::Admin, &admin); }}
    pub fn link(e: Env, router: Address, config: Config) {{
        only_admin(&e);
        e.storage().instance().set(&Key::Router, &router);
        e.storage().instance().set(&Key::Config, &config);
    }}
    pub fn swap(e: Env, user: Address) {{ user.require_auth(); settle_liquidation(&e); }}
    /// Pauses trading.
    pub fn kill_swap(e: Env) {{ only_admin(&e); e.storage().instance().set(&Key::Killed, &true); }}
    pub fn is_swap_killed(e: Env) -> bool {{ e.storage().instance().has(&Key::Killed) }}
    pub fn renew(e: Env, code: BytesN<32>) {{ only_admin(&e); e.deployer().update_current_contract_wasm(code); }}
}}
"""
OPAQUE = """
//- opaque/src/lib.rs
#![no_std]
use soroban_sdk::{contract, contractimpl, Env};

#[contract]
pub struct Opaque;

#[contractimpl]
impl Opaque {
    pub fn run(e: Env) { elsewhere::run(&e); }
}
"""
CONTRACTS = {"flat": "FlatPool", "stableswap": "CurvedPool", "ranged": "RangedPool", "hub": "PoolRouter"}


@pytest.fixture
def ask(project, cli):
    open_shop(project, cli, "".join(POOL.format(crate=crate, name=name) for crate, name in CONTRACTS.items()))

    def answers(question):
        """The facts of each answer, by its title and then by section."""
        found = (hit["answer"] for hit in cli("explain", question, "--json").json if "answer" in hit)
        return {a["title"]: {s["title"]: [fact["text"] for fact in s["facts"]] for s in a["sections"]} for a in found}

    return answers


def only(answers):
    (sections,) = answers.values()
    return sections


def test_the_words_around_a_name_tell_a_contract_from_a_key(ask):
    assert list(ask("who can upgrade the router?")) == ["Who can upgrade: PoolRouter"]
    assert list(ask("what does the router call?")) == ["PoolRouter"]
    assert list(ask("who can change the router in the flat pool?")) == ["Key::Router (instance) of FlatPool"]
    assert list(ask("how does swap work in the stableswap pool?")) == ["CurvedPool.swap"]
    assert list(ask("who can upgrade the pools?")) == ["Who can upgrade: FlatPool, RangedPool, CurvedPool"]


def test_a_deed_is_found_by_the_projects_own_comments_and_no_getter_is(ask):
    assert list(ask("who can pause swaps in the router?")) == ["PoolRouter.kill_swap"]


def test_a_field_leads_to_the_key_that_holds_it(ask):
    told = ask("where is the oracle of the ranged pool stored?")["Key::Config (instance) of RangedPool"]
    assert "Its fields: oracle: Address, cap: u32" in told["About"]


def test_namesakes_that_agree_share_a_line(ask):
    (line,) = only(ask("who can change the admin?"))["Written by"]
    assert line.startswith("set_admin (Key::Admin): The stored `Admin` must sign. In ")
    assert all(name in line for name in CONTRACTS.values())
    gates = only(ask("what can the admin do?"))
    assert list(gates) == ["Decides who may call"]
    assert gates["Decides who may call"][0].endswith(": set_admin, link, kill_swap, renew")


def test_a_helper_is_told_by_the_entry_points_that_run_it(ask):
    told = ask("who calls settle_liquidation?")["hub::settle_liquidation"]
    assert told["Called by"] == told["Entry points that reach it"] == ["PoolRouter.swap"]
    assert "flat::settle_liquidation" in ask("how do liquidations work?")


def test_questions_about_the_whole_project(ask):
    assert "Anyone may call it: is_swap_killed" in only(ask("which functions require auth?"))["FlatPool"]
    assert list(ask("which functions do not require auth?")) == ["Entry points that ask for no signature"]
    assert only(ask("what is not tested in the router?")).popitem()[1][0].startswith("PoolRouter: 0 of 6; not set_")
    assert list(only(ask("what contracts are there?"))) == ["FlatPool", "PoolRouter", "RangedPool", "CurvedPool"]
    assert only(ask("who can mint?"))["Moves"] == ["No entry point was seen to mint a token through a token client."]


def test_why_is_left_to_what_people_wrote(ask):
    assert ask("why do we keep the volume?") == {}


def test_a_deed_that_nothing_is_named_for_is_not_passed_off_as_answered(ask, cli):
    assert "the first lacks “cancel”" in cli("explain", "who can cancel a swap in the router?").out
    assert cli("explain", "who can swap in the router?").out.startswith("Read as: who may call PoolRouter.swap.\n")


def test_a_contract_with_code_that_is_not_seen_through_is_not_called_fixed(project, cli):
    open_shop(project, cli, OPAQUE)
    hits = cli("explain", "who can upgrade this?", "--json").json
    titles = [section["title"] for section in hits[0]["answer"]["sections"]]
    assert titles == ["Nobody, as far as was seen", "Cannot be told"]
