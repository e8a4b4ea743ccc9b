//! warn: auth approve
//! warn: auth raise_allowance
//! warn: auth approve_swapped
//! rule: self-granted-allowance
//- token/src/lib.rs
use soroban_sdk::{contract, contractimpl, contracttype, Address, Env};

#[contracttype]
pub enum Key {
    Balance(Address),
    Allowance(Address, Address),
    Invoice(Address, Address),
}

fn amount_at(env: &Env, key: &Key) -> i128 {
    env.storage().persistent().get(key).unwrap_or(0)
}

fn take(env: &Env, key: Key, amount: i128) {
    let held = amount_at(env, &key);
    assert!(amount > 0 && held >= amount);
    env.storage().persistent().set(&key, &(held - amount));
}

fn give(env: &Env, key: Key, amount: i128) {
    env.storage().persistent().set(&key, &(amount_at(env, &key) + amount));
}

#[contract]
pub struct Token;

#[contractimpl]
impl Token {
    pub fn approve(env: Env, owner: Address, spender: Address, amount: i128) {
        spender.require_auth();
        env.storage().persistent().set(&Key::Allowance(owner, spender), &amount);
    }

    pub fn raise_allowance(env: Env, owner: Address, spender: Address, amount: i128) {
        spender.require_auth();
        give(&env, Key::Allowance(owner, spender), amount);
    }

    pub fn approve_swapped(env: Env, owner: Address, spender: Address, amount: i128) {
        owner.require_auth();
        env.storage().persistent().set(&Key::Allowance(spender, owner), &amount);
    }

    pub fn approve_rightly(env: Env, owner: Address, spender: Address, amount: i128) {
        owner.require_auth();
        env.storage().persistent().set(&Key::Allowance(owner, spender), &amount);
    }

    pub fn give_up(env: Env, owner: Address, spender: Address, amount: i128) {
        spender.require_auth();
        take(&env, Key::Allowance(owner, spender), amount);
    }

    pub fn transfer_from(env: Env, spender: Address, from: Address, to: Address, amount: i128) {
        spender.require_auth();
        take(&env, Key::Allowance(from.clone(), spender), amount);
        take(&env, Key::Balance(from), amount);
        give(&env, Key::Balance(to), amount);
    }

    // The payee asks, and the payer signs for the payment.
    pub fn invoice(env: Env, payer: Address, payee: Address, amount: i128) {
        payee.require_auth();
        env.storage().persistent().set(&Key::Invoice(payer, payee), &amount);
    }

    pub fn settle(env: Env, payer: Address, payee: Address, amount: i128) {
        payer.require_auth();
        take(&env, Key::Invoice(payer.clone(), payee.clone()), amount);
        take(&env, Key::Balance(payer), amount);
        give(&env, Key::Balance(payee), amount);
    }
}
