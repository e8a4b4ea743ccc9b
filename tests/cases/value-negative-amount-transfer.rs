//! A negative number of minutes passes the balance check and pulls the other member's minutes to the signer.
//! warn: value give
//! rule: negative-amount
//- timebank/src/lib.rs
#![no_std]
use soroban_sdk::{contract, contractimpl, contracttype, Address, Env};

#[contracttype]
pub enum Key {
    Minutes(Address),
}

fn minutes_of(env: &Env, who: &Address) -> i128 {
    env.storage().persistent().get(&Key::Minutes(who.clone())).unwrap_or(0)
}

fn take(env: &Env, who: &Address, minutes: i128) {
    let held = minutes_of(env, who);
    assert!(held >= minutes);
    env.storage().persistent().set(&Key::Minutes(who.clone()), &(held - minutes));
}

fn add(env: &Env, who: &Address, minutes: i128) {
    let held = minutes_of(env, who);
    env.storage().persistent().set(&Key::Minutes(who.clone()), &(held + minutes));
}

#[contract]
pub struct TimeBank;

#[contractimpl]
impl TimeBank {
    pub fn __constructor(env: Env, founder: Address) {
        add(&env, &founder, 60_000);
    }

    pub fn give(env: Env, member: Address, helper: Address, minutes: i128) {
        member.require_auth();
        take(&env, &member, minutes);
        add(&env, &helper, minutes);
    }
}
