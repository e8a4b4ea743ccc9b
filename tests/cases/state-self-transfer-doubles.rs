//! Both balances are read before either is written, so sending miles to oneself adds them.
//! warn: state share
//! rule: aliased-entries
//- miles/src/lib.rs
#![no_std]
use soroban_sdk::{contract, contractimpl, contracttype, Address, Env};

#[contracttype]
pub enum Key {
    Miles(Address),
}

fn read(env: &Env, who: &Address) -> i128 {
    env.storage().persistent().get(&Key::Miles(who.clone())).unwrap_or(0)
}

fn write(env: &Env, who: &Address, miles: i128) {
    env.storage().persistent().set(&Key::Miles(who.clone()), &miles);
}

#[contract]
pub struct Miles;

#[contractimpl]
impl Miles {
    pub fn __constructor(env: Env, airline: Address) {
        write(&env, &airline, 1_000_000_000);
    }

    pub fn share(env: Env, giver: Address, taker: Address, miles: i128) {
        giver.require_auth();
        let giver_has = read(&env, &giver);
        let taker_has = read(&env, &taker);
        assert!(miles > 0 && miles <= giver_has);
        write(&env, &giver, giver_has - miles);
        write(&env, &taker, taker_has + miles);
    }

    pub fn miles(env: Env, who: Address) -> i128 {
        read(&env, &who)
    }
}
