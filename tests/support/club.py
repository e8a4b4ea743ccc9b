"""A small protocol with roles, events, errors and lifetimes, for the tables."""

CLUB = """
//- club/src/lib.rs
use soroban_sdk::{contract, contractclient, contracterror, contractimpl, contracttype, panic_with_error};
use soroban_sdk::{symbol_short, token, Address, BytesN, Env};

const DAY: u32 = 17_280;

#[contracttype] pub enum Key { Chair, Next, Rules, Token, Dues(Address), Pass(Address), Motto }
#[contracttype] pub struct Rules { pub clerk: Address, pub fee: i128 }
#[contracterror] pub enum Error { TooSmall = 7, Unused = 2 }
#[contractclient(name = "ArchiveClient")] pub trait Filing { fn file(env: Env, page: u32); }

fn address(e: &Env, key: Key) -> Address { e.storage().instance().get(&key).unwrap() }
fn rules(e: &Env) -> Rules { e.storage().instance().get(&Key::Rules).unwrap() }
fn pay(e: &Env, from: &Address, to: &Address, amount: i128) {
    if amount < 1 { panic_with_error!(e, Error::TooSmall) }
    token::Client::new(e, &address(e, Key::Token)).transfer(from, to, &amount)
}

#[contract] pub struct Club;
#[contractimpl] impl Club {
    pub fn __constructor(e: Env, chair: Address, token: Address) {
        e.storage().instance().set(&Key::Chair, &chair);
        e.storage().instance().set(&Key::Token, &token);
    }
    pub fn nominate(e: Env, next: Address) {
        address(&e, Key::Chair).require_auth();
        e.storage().instance().set(&Key::Next, &next);
    }
    pub fn take_over(e: Env) {
        let next = address(&e, Key::Next);
        next.require_auth();
        e.storage().instance().set(&Key::Chair, &next);
        e.events().publish((symbol_short!("club"), symbol_short!("chair")), next);
    }
    pub fn set_rules(e: Env, rules: Rules) {
        address(&e, Key::Chair).require_auth();
        e.storage().instance().set(&Key::Rules, &rules);
        e.storage().persistent().set(&Key::Motto, &1u32);
    }
    pub fn renew(e: Env, code: BytesN<32>) {
        address(&e, Key::Chair).require_auth();
        e.deployer().update_current_contract_wasm(code);
    }
    pub fn spend(e: Env, to: Address, amount: i128) {
        rules(&e).clerk.require_auth();
        address(&e, Key::Chair).require_auth();
        pay(&e, &e.current_contract_address(), &to, amount);
    }
    pub fn join(e: Env, member: Address, amount: i128, ledgers: u32) {
        member.require_auth();
        pay(&e, &member, &e.current_contract_address(), amount);
        e.storage().persistent().set(&Key::Dues(member.clone()), &amount);
        e.storage().persistent().extend_ttl(&Key::Dues(member.clone()), 100 * DAY, 120 * DAY);
        e.storage().temporary().set(&Key::Pass(member.clone()), &true);
        e.storage().temporary().extend_ttl(&Key::Pass(member.clone()), ledgers, ledgers);
        e.storage().instance().extend_ttl(DAY / 2, DAY / 2);
        e.events().publish((symbol_short!("club"), symbol_short!("joined"), member), amount);
    }
    pub fn report(e: Env, archive: Address, page: u32) {
        if page > 9 { address(&e, Key::Chair).require_auth() }
        ArchiveClient::new(&e, &archive).file(&page)
    }
    pub fn fee(e: Env) -> i128 { rules(&e).fee }
}
//- archive/src/lib.rs
use soroban_sdk::{contract, contractimpl, Env};
#[contract] pub struct Archive;
#[contractimpl] impl Archive { pub fn file(env: Env, page: u32) { env.storage().instance().set(&0u32, &page) } }
//- mocks/src/lib.rs
use soroban_sdk::{contract, contractimpl};
#[contract] pub struct AMock;
#[contractimpl] impl AMock { pub fn a() {} pub fn b() {} pub fn c() {} pub fn d() {} }
"""
