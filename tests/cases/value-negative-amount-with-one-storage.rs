//! Before SDK 0.9 storage had no tiers, and gave a `Result` within the `Option`.
//! warn: value burn
//! rule: negative-amount
//- coupons/src/lib.rs
#![no_std]
use soroban_sdk::{contractimpl, Address, Env};

pub struct Coupons;

#[contractimpl]
impl Coupons {
    pub fn burn(env: Env, from: Address, amount: i128) {
        from.require_auth();
        let held: i128 = env.storage().get(&from).unwrap_or(Ok(0)).unwrap();
        env.storage().set(&from, &(held - amount));
    }

    pub fn tear(env: Env, from: Address, amount: i128) {
        from.require_auth();
        assert!(amount > 0 && env.storage().has(&from));
        let held: i128 = env.storage().get_unchecked(&from).unwrap();
        env.storage().set(&from, &(held - amount));
    }
}
