//! The absent crate never learns who the keeper is, so it cannot be the gate.
//! warn: auth set_keeper
//! rule: no-visible-gate
//- gate/Cargo.toml
[package]
name = "gate"
version = "0.1.0"

[dependencies]
soroban-sdk = "27"
diary = "1"
//- gate/src/lib.rs
#![no_std]
use soroban_sdk::{contract, contractimpl, contracttype, Address, Env};

#[contracttype]
pub enum Key {
    Keeper,
}

#[contract]
pub struct Gate;

#[contractimpl]
impl Gate {
    pub fn set_keeper(env: Env, keeper: Address) {
        diary::note(&env);
        env.storage().instance().set(&Key::Keeper, &keeper);
    }

    pub fn open(env: Env) {
        let keeper: Address = env.storage().instance().get(&Key::Keeper).unwrap();
        keeper.require_auth();
    }
}
