//! The hive adds up what the meadow says it paid. Anyone can have the meadow pay the hive, and that is never added.
//! warn: auth gather
//! rule: uncounted-claim
//- hive/src/lib.rs
#![no_std]
use meadow::MeadowClient;
use soroban_sdk::{contract, contractimpl, contracttype, Address, Env};

#[contracttype]
pub enum Key {
    Meadow,
    Honey,
}

#[contract]
pub struct Hive;

#[contractimpl]
impl Hive {
    pub fn __constructor(env: Env, meadow: Address) {
        env.storage().instance().set(&Key::Meadow, &meadow);
    }

    pub fn gather(env: Env) {
        let meadow: Address = env.storage().instance().get(&Key::Meadow).unwrap();
        let gained = MeadowClient::new(&env, &meadow).collect(&env.current_contract_address());
        let honey: i128 = env.storage().instance().get(&Key::Honey).unwrap_or(0);
        env.storage().instance().set(&Key::Honey, &(honey + gained));
    }
}
//- meadow/src/lib.rs
#![no_std]
use soroban_sdk::{contract, contractimpl, contracttype, token, Address, Env};

#[contracttype]
pub enum Key {
    Coin,
    Due(Address),
}

#[contract]
pub struct Meadow;

#[contractimpl]
impl Meadow {
    pub fn __constructor(env: Env, coin: Address, first: Address, due: i128) {
        env.storage().instance().set(&Key::Coin, &coin);
        env.storage().persistent().set(&Key::Due(first), &due);
    }

    pub fn collect(env: Env, keeper: Address) -> i128 {
        let due: i128 = env.storage().persistent().get(&Key::Due(keeper.clone())).unwrap_or(0);
        env.storage().persistent().remove(&Key::Due(keeper.clone()));
        let coin: Address = env.storage().instance().get(&Key::Coin).unwrap();
        token::Client::new(&env, &coin).transfer(&env.current_contract_address(), &keeper, &due);
        due
    }
}
