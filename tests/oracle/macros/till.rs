#![no_std]
use gates::{announce, only, Replaceable, Role};
use soroban_sdk::{contract, contractimpl, symbol_short, token, Address, Env};

#[derive(Role)]
struct Owner;

#[derive(Clone, Role)]
#[tier(persistent)]
struct Coin;

#[contract]
#[derive(Replaceable)]
pub struct Till;

#[contractimpl]
impl Till {
    pub fn __constructor(env: Env, owner: Address, coin: Address) {
        Owner::save(&env, &owner);
        Coin::save(&env, &coin);
    }

    /// Pays out of the till.
    #[only(Owner)]
    pub fn pay(env: Env, to: Address, amount: i128) {
        assert!(amount > 0);

        let coin = token::Client::new(&env, &Coin::load(&env));
        coin.transfer(&env.current_contract_address(), &to, &amount);
        announce!(paid amount);
    }

    #[only(Owner)]
    pub fn set_note(env: Env, note: u32) {
        env.storage().instance().set(&symbol_short!("note"), &note);
    }
}
