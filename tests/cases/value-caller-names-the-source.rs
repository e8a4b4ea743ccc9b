//! The caller names the contract whose answer decides how much they are paid.
//! warn: value collect
//! rule: untrusted-contract
//- feedin/src/lib.rs
#![no_std]
use soroban_sdk::{contract, contractclient, contractimpl, contracttype, token, Address, Env};

const PER_KWH: i128 = 1_200;

#[contractclient(name = "MeterClient")]
pub trait Meter {
    fn exported(env: Env, home: Address) -> u64;
}

#[contracttype]
pub enum Key {
    Coin,
    PaidUpTo(Address),
}

#[contract]
pub struct FeedIn;

#[contractimpl]
impl FeedIn {
    pub fn __constructor(env: Env, coin: Address) {
        env.storage().instance().set(&Key::Coin, &coin);
    }

    pub fn collect(env: Env, home: Address, meter: Address) {
        home.require_auth();
        let reading = MeterClient::new(&env, &meter).exported(&home);
        let key = Key::PaidUpTo(home.clone());
        let before: u64 = env.storage().persistent().get(&key).unwrap_or(0);
        assert!(reading > before);
        env.storage().persistent().set(&key, &reading);
        let due = i128::from(reading - before) * PER_KWH;
        let coin: Address = env.storage().instance().get(&Key::Coin).unwrap();
        token::Client::new(&env, &coin).transfer(&env.current_contract_address(), &home, &due);
    }
}
