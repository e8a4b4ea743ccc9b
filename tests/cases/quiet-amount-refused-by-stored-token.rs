//! No line checks the sign, but the same amount goes through the stored token, which refuses a negative one.
//- laundry/src/lib.rs
#![no_std]
use soroban_sdk::{contract, contractimpl, contracttype, token, Address, Env};

#[contracttype]
pub enum Key {
    Coin,
    Card(Address),
}

#[contract]
pub struct Laundry;

#[contractimpl]
impl Laundry {
    pub fn __constructor(env: Env, coin: Address) {
        env.storage().instance().set(&Key::Coin, &coin);
    }

    pub fn load(env: Env, tenant: Address, amount: i128) {
        tenant.require_auth();
        let coin: Address = env.storage().instance().get(&Key::Coin).unwrap();
        token::Client::new(&env, &coin).transfer(&tenant, &env.current_contract_address(), &amount);
        let key = Key::Card(tenant);
        let held: i128 = env.storage().persistent().get(&key).unwrap_or(0);
        env.storage().persistent().set(&key, &(held + amount));
    }

    pub fn unload(env: Env, tenant: Address, amount: i128) {
        tenant.require_auth();
        let key = Key::Card(tenant.clone());
        let held: i128 = env.storage().persistent().get(&key).unwrap_or(0);
        assert!(held >= amount);
        env.storage().persistent().set(&key, &(held - amount));
        let coin: Address = env.storage().instance().get(&Key::Coin).unwrap();
        token::Client::new(&env, &coin).transfer(&env.current_contract_address(), &tenant, &amount);
    }
}
