//! One helper rounds the fee to zero for any small payment. That is one finding, though two functions call it.
//! warn: value pay
//! rule: divide-before-multiply
//- kiosk/src/lib.rs
#![no_std]
use soroban_sdk::{contract, contractimpl, contracttype, token, Address, Env};

#[contracttype]
pub enum Key {
    Coin,
    Rate,
}

fn charge(env: &Env, payer: &Address, payee: &Address, amount: i128) {
    let rate: u32 = env.storage().instance().get(&Key::Rate).unwrap();
    let fee = amount / 10_000 * i128::from(rate);
    let coin = token::Client::new(env, &env.storage().instance().get(&Key::Coin).unwrap());
    coin.transfer(payer, &env.current_contract_address(), &fee);
    coin.transfer(payer, payee, &(amount - fee));
}

#[contract]
pub struct Kiosk;

#[contractimpl]
impl Kiosk {
    pub fn pay(env: Env, payer: Address, payee: Address, amount: i128) {
        payer.require_auth();
        charge(&env, &payer, &payee, amount);
    }

    pub fn tip(env: Env, payer: Address, payee: Address, amount: i128) {
        payer.require_auth();
        charge(&env, &payer, &payee, amount * 2);
    }
}
