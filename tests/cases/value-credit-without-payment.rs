//! A pledge raises the pot and moves no tokens, and the winner is paid the pot.
//! warn: value pledge
//! rule: unpaid-credit
//- raffle/src/lib.rs
#![no_std]
use soroban_sdk::{contract, contractimpl, contracttype, token, Address, Env};

#[contracttype]
pub enum Key {
    Host,
    Coin,
    Pot,
}

#[contract]
pub struct Raffle;

#[contractimpl]
impl Raffle {
    pub fn pledge(env: Env, donor: Address, amount: i128) {
        donor.require_auth();
        assert!(amount > 0);
        env.storage().instance().update(&Key::Pot, |pot: Option<i128>| pot.unwrap_or(0) + amount);
    }

    pub fn award(env: Env, winner: Address) {
        env.storage().instance().get::<_, Address>(&Key::Host).unwrap().require_auth();
        let pot: i128 = env.storage().instance().get(&Key::Pot).unwrap();
        env.storage().instance().remove(&Key::Pot);
        let coin: Address = env.storage().instance().get(&Key::Coin).unwrap();
        token::Client::new(&env, &coin).transfer(&env.current_contract_address(), &winner, &pot);
    }
}
