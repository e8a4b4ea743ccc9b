//! Paying one stroop is no authorization: anyone becomes the admin.
//! warn: auth succeed
//! rule: fee-for-a-gate
//- mill/src/lib.rs
#![no_std]
use soroban_sdk::{contract, contractimpl, contracttype, token, Address, Env};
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
pub struct Mill;

#[contractimpl]
impl Mill {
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

    pub fn succeed(env: Env, heir: Address) {
        heir.require_auth();
        coin(&env).transfer(&heir, &env.current_contract_address(), &1);
        env.storage().instance().set(&Key::Admin, &heir);
    }
}
