//! The pause stops both ways of paying in, and the only way out is left open on purpose.
//- holiday/src/lib.rs
#![no_std]
use soroban_sdk::{contract, contractimpl, contracttype, token, Address, Env};

#[contracttype]
pub enum Key {
    Agent,
    Coin,
    Paused,
    Saved(Address),
}

fn receive(env: &Env, payer: &Address, saver: Address, amount: i128) {
    assert!(amount > 0);
    assert!(!env.storage().instance().get::<_, bool>(&Key::Paused).unwrap_or(false));
    let coin: Address = env.storage().instance().get(&Key::Coin).unwrap();
    token::Client::new(env, &coin).transfer(payer, &env.current_contract_address(), &amount);
    let key = Key::Saved(saver);
    let saved: i128 = env.storage().persistent().get(&key).unwrap_or(0);
    env.storage().persistent().set(&key, &(saved + amount));
}

#[contract]
pub struct HolidayClub;

#[contractimpl]
impl HolidayClub {
    pub fn __constructor(env: Env, agent: Address, coin: Address) {
        env.storage().instance().set(&Key::Agent, &agent);
        env.storage().instance().set(&Key::Coin, &coin);
    }

    pub fn set_paused(env: Env, paused: bool) {
        env.storage().instance().get::<_, Address>(&Key::Agent).unwrap().require_auth();
        env.storage().instance().set(&Key::Paused, &paused);
    }

    pub fn save(env: Env, saver: Address, amount: i128) {
        saver.require_auth();
        receive(&env, &saver, saver.clone(), amount);
    }

    pub fn save_for(env: Env, payer: Address, saver: Address, amount: i128) {
        payer.require_auth();
        receive(&env, &payer, saver, amount);
    }

    pub fn leave(env: Env, saver: Address) {
        saver.require_auth();
        let key = Key::Saved(saver.clone());
        let saved: i128 = env.storage().persistent().get(&key).unwrap();
        env.storage().persistent().remove(&key);
        let coin: Address = env.storage().instance().get(&Key::Coin).unwrap();
        token::Client::new(&env, &coin).transfer(&env.current_contract_address(), &saver, &saved);
    }
}
