//! The gate may be in a crate that is not here, so there is a note and no warning.
//! note: auth-not-seen-through set_rate
//! note: auth-unseen-code project
//! no-note: no-visible-gate set_rate
//! no-note: never-extended Rate
//- meter/src/lib.rs
#![no_std]
use soroban_sdk::{contract, contractimpl, contracttype, Env, IntoVal, Val};

#[contracttype]
pub enum Key {
    Rate,
}

fn save<V: IntoVal<Env, Val>>(env: &Env, key: Key, value: V) {
    env.storage().persistent().set(&key, &value);
}

#[contract]
pub struct Meter;

#[contractimpl]
impl Meter {
    pub fn set_rate(env: Env, rate: u32) {
        house_rules::only_staff(&env);
        save(&env, Key::Rate, rate);
    }
}
