use crate::types::{DataKey, TokenError};
use soroban_sdk::{panic_with_error, Address, Env};

pub fn read(e: &Env, account: &Address) -> i128 {
    let key = DataKey::Balance(account.clone());
    if let Some(balance) = e.storage().persistent().get::<DataKey, i128>(&key) {
        common::bump(e, &key);
        balance
    } else {
        0
    }
}

fn write(e: &Env, account: &Address, amount: i128) {
    common::save(e, &DataKey::Balance(account.clone()), &amount);
}

pub fn receive(e: &Env, account: &Address, amount: i128) {
    write(e, account, read(e, account) + amount);
}

pub fn spend(e: &Env, account: &Address, amount: i128) {
    if e.storage().persistent().has(&DataKey::Frozen(account.clone())) {
        panic_with_error!(e, TokenError::Frozen);
    }
    let balance = read(e, account);
    if balance < amount {
        panic_with_error!(e, TokenError::InsufficientBalance);
    }
    write(e, account, balance - amount);
}

pub fn change_supply(e: &Env, change: i128) -> i128 {
    e.storage().instance().update(&DataKey::Supply, |supply: Option<i128>| {
        match supply.unwrap_or(0).checked_add(change) {
            Some(sum) => sum,
            None => panic_with_error!(e, TokenError::Overflow),
        }
    })
}
