//! Two of the three calls that move a member's money stop while halted, and the third pays out regardless.
//! warn: state pay_supplier
//! rule: pause-skipped
//- coop/src/lib.rs
#![no_std]
use soroban_sdk::{contract, contractimpl, contracttype, token, Address, Env};

#[contracttype]
pub enum Key {
    Steward,
    Coin,
    Halted,
    Account(Address),
}

fn ensure_running(env: &Env) {
    assert!(!env.storage().instance().get::<_, bool>(&Key::Halted).unwrap_or(false));
}

fn book(env: &Env, member: &Address, change: i128) {
    let key = Key::Account(member.clone());
    let held: i128 = env.storage().persistent().get(&key).unwrap_or(0);
    assert!(held + change >= 0);
    env.storage().persistent().set(&key, &(held + change));
}

fn send(env: &Env, from: &Address, to: &Address, amount: i128) {
    assert!(amount > 0);
    let coin: Address = env.storage().instance().get(&Key::Coin).unwrap();
    token::Client::new(env, &coin).transfer(from, to, &amount);
}

#[contract]
pub struct Coop;

#[contractimpl]
impl Coop {
    pub fn __constructor(env: Env, steward: Address, coin: Address) {
        env.storage().instance().set(&Key::Steward, &steward);
        env.storage().instance().set(&Key::Coin, &coin);
    }

    pub fn set_halted(env: Env, halted: bool) {
        env.storage().instance().get::<_, Address>(&Key::Steward).unwrap().require_auth();
        env.storage().instance().set(&Key::Halted, &halted);
    }

    pub fn pay_in(env: Env, member: Address, amount: i128) {
        ensure_running(&env);
        member.require_auth();
        send(&env, &member, &env.current_contract_address(), amount);
        book(&env, &member, amount);
    }

    pub fn take_out(env: Env, member: Address, amount: i128) {
        ensure_running(&env);
        member.require_auth();
        book(&env, &member, -amount);
        send(&env, &env.current_contract_address(), &member, amount);
    }

    pub fn pay_supplier(env: Env, member: Address, supplier: Address, amount: i128) {
        member.require_auth();
        book(&env, &member, -amount);
        send(&env, &env.current_contract_address(), &supplier, amount);
    }
}
