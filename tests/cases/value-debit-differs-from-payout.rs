//! The balance goes down by one, and the payout is whatever the caller asks.
//! warn: value collect
//! rule: amount-mismatch
//- silo/src/lib.rs
#![no_std]
use soroban_sdk::{contract, contractimpl, contracttype, token, Address, Env};
#[contracttype]
pub enum Key {
    Admin,
    Coin,
    Held(Address),
}

fn admin(env: &Env) -> Address {
    env.storage().instance().get(&Key::Admin).unwrap()
}

fn coin(env: &Env) -> token::Client<'_> {
    token::Client::new(env, &env.storage().instance().get(&Key::Coin).unwrap())
}

#[contract]
pub struct Silo;

#[contractimpl]
impl Silo {
    pub fn __constructor(env: Env, admin: Address, coin: Address) {
        env.storage().instance().set(&Key::Admin, &admin);
        env.storage().instance().set(&Key::Coin, &coin);
    }

    pub fn fund(env: Env, from: Address, amount: i128) {
        from.require_auth();
        coin(&env).transfer(&from, &env.current_contract_address(), &amount);
    }

    pub fn pay(env: Env, to: Address, amount: i128) {
        admin(&env).require_auth();
        coin(&env).transfer(&env.current_contract_address(), &to, &amount);
    }

    pub fn store(env: Env, who: Address, amount: i128) {
        who.require_auth();
        coin(&env).transfer(&who, &env.current_contract_address(), &amount);
        let key = Key::Held(who);
        let held: i128 = env.storage().persistent().get(&key).unwrap_or(0);
        env.storage().persistent().set(&key, &(held + amount));
    }

    pub fn collect(env: Env, who: Address, amount: i128) {
        who.require_auth();
        let key = Key::Held(who.clone());
        let held: i128 = env.storage().persistent().get(&key).unwrap_or(0);
        assert!(held >= 1);
        env.storage().persistent().set(&key, &(held - 1));
        coin(&env).transfer(&env.current_contract_address(), &who, &amount);
    }
}
