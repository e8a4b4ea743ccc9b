//! Issuing and recalling move a holding and the total together, while surrendering lowers only the holding.
//! warn: state surrender
//! rule: total-out-of-step
//- racehorse/src/lib.rs
#![no_std]
use soroban_sdk::{contract, contractimpl, contracttype, Address, Env};

#[contracttype]
pub enum Key {
    Trainer,
    Total,
    Parts(Address),
}

fn parts(env: &Env, who: &Address) -> u64 {
    env.storage().persistent().get(&Key::Parts(who.clone())).unwrap_or(0)
}

fn total(env: &Env) -> u64 {
    env.storage().instance().get(&Key::Total).unwrap_or(0)
}

#[contract]
pub struct Syndicate;

#[contractimpl]
impl Syndicate {
    pub fn __constructor(env: Env, trainer: Address) {
        env.storage().instance().set(&Key::Trainer, &trainer);
    }

    pub fn issue(env: Env, owner: Address, count: u64) {
        env.storage().instance().get::<_, Address>(&Key::Trainer).unwrap().require_auth();
        env.storage().persistent().set(&Key::Parts(owner.clone()), &(parts(&env, &owner) + count));
        env.storage().instance().set(&Key::Total, &(total(&env) + count));
    }

    pub fn recall(env: Env, owner: Address, count: u64) {
        env.storage().instance().get::<_, Address>(&Key::Trainer).unwrap().require_auth();
        let left = parts(&env, &owner).checked_sub(count).unwrap();
        env.storage().persistent().set(&Key::Parts(owner), &left);
        env.storage().instance().set(&Key::Total, &(total(&env) - count));
    }

    pub fn surrender(env: Env, owner: Address, count: u64) {
        owner.require_auth();
        let left = parts(&env, &owner).checked_sub(count).unwrap();
        env.storage().persistent().set(&Key::Parts(owner), &left);
    }

    pub fn share_bps(env: Env, owner: Address) -> u64 {
        parts(&env, &owner) * 10_000 / total(&env).max(1)
    }
}
