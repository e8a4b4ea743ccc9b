//! A SEP-41 token with a supply cap, frozen accounts and an admin handed over in two steps.
#![no_std]

mod allowance;
mod balance;
mod types;

use common::bump_instance;
use soroban_sdk::{assert_with_error, contract, contractimpl, panic_with_error, symbol_short, Address, Env, String, Vec};
use types::{Approve, Burn, DataKey, Metadata, Mint, TokenError, Transfer, METADATA};

const MAX_BATCH: u32 = 3;

#[contract]
pub struct Token;

#[contractimpl]
impl Token {
    pub fn __constructor(e: Env, admin: Address, decimals: u32, name: String, cap: i128) {
        if decimals > 18 {
            panic!("too many decimals");
        }
        e.storage().instance().set(&DataKey::Admin, &admin);
        e.storage().instance().set(&METADATA, &Metadata { decimals, name, cap });
    }

    pub fn mint(e: Env, to: Address, amount: i128) {
        check_nonnegative(&e, amount);
        admin(&e).require_auth();
        bump_instance(&e);

        let supply = balance::change_supply(&e, amount);
        assert_with_error!(&e, supply <= metadata(&e).cap, TokenError::CapExceeded);
        balance::receive(&e, &to, amount);
        Mint { to, amount }.publish(&e);
    }

    pub fn transfer(e: Env, from: Address, to: Address, amount: i128) {
        from.require_auth();
        bump_instance(&e);
        move_funds(&e, from, to, amount);
    }

    /// Pays several accounts at once, and returns the total.
    pub fn batch_transfer(e: Env, from: Address, payments: Vec<(Address, i128)>) -> i128 {
        from.require_auth();
        if payments.is_empty() || payments.len() > MAX_BATCH {
            panic_with_error!(&e, TokenError::BadBatch);
        }
        let mut total = 0;
        for (to, amount) in payments.iter() {
            if amount == 0 {
                continue;
            }
            move_funds(&e, from.clone(), to, amount);
            total += amount;
        }
        total
    }

    pub fn approve(e: Env, from: Address, spender: Address, amount: i128, live_until: u32) {
        from.require_auth();
        check_nonnegative(&e, amount);
        allowance::write(&e, &from, &spender, amount, live_until);
        Approve { from, spender, amount, live_until }.publish(&e);
    }

    pub fn transfer_from(e: Env, spender: Address, from: Address, to: Address, amount: i128) {
        spender.require_auth();
        check_nonnegative(&e, amount);
        allowance::spend(&e, &from, &spender, amount);
        move_funds(&e, from, to, amount);
    }

    pub fn burn(e: Env, from: Address, amount: i128) {
        from.require_auth();
        check_nonnegative(&e, amount);
        balance::spend(&e, &from, amount);
        balance::change_supply(&e, -amount);
        Burn { from, amount }.publish(&e);
    }

    #[allow(deprecated)]
    pub fn set_frozen(e: Env, account: Address, frozen: bool) {
        admin(&e).require_auth();
        let key = DataKey::Frozen(account.clone());
        match frozen {
            true => e.storage().persistent().set(&key, &()),
            false => e.storage().persistent().remove(&key),
        }
        e.events().publish((symbol_short!("frozen"), account), frozen);
    }

    pub fn offer_admin(e: Env, successor: Address) {
        admin(&e).require_auth();
        e.storage().temporary().set(&DataKey::Successor, &successor);
    }

    pub fn accept_admin(e: Env) -> Address {
        let successor: Address = e
            .storage()
            .temporary()
            .get(&DataKey::Successor)
            .unwrap_or_else(|| panic_with_error!(&e, TokenError::NoOffer));
        let previous = admin(&e);
        e.storage().temporary().remove(&DataKey::Successor);
        e.storage().instance().set(&DataKey::Admin, &successor);
        admin(&e).require_auth();
        previous
    }

    pub fn balance(e: Env, id: Address) -> i128 {
        balance::read(&e, &id)
    }

    pub fn allowance(e: Env, from: Address, spender: Address) -> i128 {
        allowance::read(&e, &from, &spender).amount
    }

    pub fn total_supply(e: Env) -> i128 {
        e.storage().instance().get(&DataKey::Supply).unwrap_or_default()
    }

    /// One whole token, in its smallest unit.
    pub fn unit(e: Env) -> i128 {
        10i128.pow(metadata(&e).decimals)
    }
}

fn move_funds(e: &Env, from: Address, to: Address, amount: i128) {
    check_nonnegative(e, amount);
    balance::spend(e, &from, amount);
    balance::receive(e, &to, amount);
    Transfer { from, to, amount }.publish(e);
}

fn check_nonnegative(e: &Env, amount: i128) {
    if amount.is_negative() {
        panic_with_error!(e, TokenError::NegativeAmount)
    }
}

fn admin(e: &Env) -> Address {
    e.storage().instance().get(&DataKey::Admin).expect("no admin")
}

fn metadata(e: &Env) -> Metadata {
    e.storage().instance().get(&METADATA).unwrap()
}
