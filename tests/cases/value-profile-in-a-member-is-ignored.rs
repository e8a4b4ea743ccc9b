//! Cargo ignores a member's profile, so the price of many tickets wraps. A capped count and a paid sum cannot.
//! warn: value buy
//! rule: wrapping-arithmetic
//- Cargo.toml
[workspace]
members = ["fair"]
//- fair/Cargo.toml
[package]
name = "fair"
[lib]
crate-type = ["cdylib"]
[dependencies]
soroban-sdk = "27"
[profile.release]
overflow-checks = true
//- fair/src/lib.rs
#![no_std]
use soroban_sdk::{contract, contractimpl, contracttype, token, Address, Env};

#[contracttype]
pub enum Key {
    Coin,
    Tickets(Address),
}

fn sell(env: &Env, buyer: Address, count: i128, price: i128) {
    buyer.require_auth();
    assert!(count > 0);
    let coin: Address = env.storage().instance().get(&Key::Coin).unwrap();
    token::Client::new(env, &coin).transfer(&buyer, &env.current_contract_address(), &price);
    env.storage().persistent().update(&Key::Tickets(buyer), |old: Option<i128>| old.unwrap_or(0) + count);
}

#[contract]
pub struct Fair;

#[contractimpl]
impl Fair {
    pub fn buy_a_few(env: Env, buyer: Address, count: i128) {
        assert!(count <= 10);
        sell(&env, buyer, count, count * 64);
    }

    pub fn buy_at_par(env: Env, buyer: Address, count: i128) {
        sell(&env, buyer, count, count);
    }

    pub fn buy(env: Env, buyer: Address, count: i128) {
        sell(&env, buyer, count, count * 64);
    }
}
