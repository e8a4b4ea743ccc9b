//! Both balances are read first, but the two addresses are required to differ.
//- stamps/src/lib.rs
#![no_std]
use soroban_sdk::{contract, contractimpl, contracttype, Address, Env};

#[contracttype]
pub enum Key {
    Stamps(Address),
}

fn count(env: &Env, who: &Address) -> u64 {
    env.storage().persistent().get(&Key::Stamps(who.clone())).unwrap_or(0)
}

fn shift(env: &Env, from: Address, to: Address, stamps: u64) {
    let (theirs, ours) = (count(env, &to), count(env, &from));
    assert!(stamps <= ours);
    env.storage().persistent().set(&Key::Stamps(from), &(ours - stamps));
    env.storage().persistent().set(&Key::Stamps(to), &(theirs + stamps));
}

#[contract]
pub struct CoffeeCard;

#[contractimpl]
impl CoffeeCard {
    pub fn __constructor(env: Env, cafe: Address) {
        env.storage().persistent().set(&Key::Stamps(cafe), &100_000u64);
    }

    pub fn pass(env: Env, from: Address, to: Address, stamps: u64) {
        from.require_auth();
        if from == to {
            return;
        }
        shift(&env, from, to, stamps);
    }
}
