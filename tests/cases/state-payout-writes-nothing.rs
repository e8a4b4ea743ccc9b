//! The grant is paid on the strength of a stored award that the call never clears, so it can be drawn again and again.
//! warn: state draw
//! rule: repeatable-payout
//- insulation/src/lib.rs
#![no_std]
use soroban_sdk::{contract, contractimpl, contracttype, token, Address, Env};

#[contracttype]
pub enum Key {
    Surveyor,
    Coin,
    Award(Address),
}

#[contract]
pub struct InsulationGrant;

#[contractimpl]
impl InsulationGrant {
    pub fn __constructor(env: Env, surveyor: Address, coin: Address) {
        env.storage().instance().set(&Key::Surveyor, &surveyor);
        env.storage().instance().set(&Key::Coin, &coin);
    }

    pub fn award(env: Env, household: Address, amount: i128) {
        env.storage().instance().get::<_, Address>(&Key::Surveyor).unwrap().require_auth();
        assert!(amount > 0);
        let key = Key::Award(household);
        assert!(!env.storage().persistent().has(&key));
        env.storage().persistent().set(&key, &amount);
    }

    pub fn draw(env: Env, household: Address) {
        household.require_auth();
        let amount: i128 = env.storage().persistent().get(&Key::Award(household.clone())).unwrap();
        let coin: Address = env.storage().instance().get(&Key::Coin).unwrap();
        token::Client::new(&env, &coin).transfer(&env.current_contract_address(), &household, &amount);
    }
}
