//! Calling the recipient after a payout does not make it a flash loan: nothing checks repayment.
//! warn: value lend
//! rule: loan-not-repaid
//- granary/src/lib.rs
#![no_std]
use soroban_sdk::{contract, contractimpl, contracttype, symbol_short, token, vec, Address, Env};
#[contracttype]
pub enum Key {
    Admin,
    Coin,
}

fn admin(env: &Env) -> Address {
    env.storage().instance().get(&Key::Admin).unwrap()
}

fn coin(env: &Env) -> token::Client<'_> {
    token::Client::new(env, &env.storage().instance().get(&Key::Coin).unwrap())
}

#[contract]
pub struct Granary;

#[contractimpl]
impl Granary {
    pub fn __constructor(env: Env, admin: Address, coin: Address) {
        env.storage().instance().set(&Key::Admin, &admin);
        env.storage().instance().set(&Key::Coin, &coin);
    }

    pub fn fund(env: Env, from: Address, amount: i128) {
        from.require_auth();
        coin(&env).transfer(&from, &env.current_contract_address(), &amount);
    }

    pub fn pay(env: Env, to: Address, amount: i128) {
        admin(&env).require_auth();
        coin(&env).transfer(&env.current_contract_address(), &to, &amount);
    }

    pub fn lend(env: Env, to: Address, amount: i128) {
        coin(&env).transfer(&env.current_contract_address(), &to, &amount);
        env.invoke_contract::<()>(&to, &symbol_short!("notify"), vec![&env]);
    }
}
