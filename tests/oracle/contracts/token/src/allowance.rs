use crate::types::{Allowance, AllowanceKey, DataKey, TokenError};
use soroban_sdk::{panic_with_error, Address, Env};

fn key(from: &Address, spender: &Address) -> DataKey {
    DataKey::Allowance(AllowanceKey { from: from.clone(), spender: spender.clone() })
}

pub fn read(e: &Env, from: &Address, spender: &Address) -> Allowance {
    match e.storage().temporary().get::<_, Allowance>(&key(from, spender)) {
        Some(stale) if stale.live_until < e.ledger().sequence() => Allowance { amount: 0, ..stale },
        Some(allowance) => allowance,
        None => Allowance { amount: 0, live_until: 0 },
    }
}

pub fn write(e: &Env, from: &Address, spender: &Address, amount: i128, live_until: u32) {
    if amount > 0 && live_until < e.ledger().sequence() {
        panic_with_error!(e, TokenError::BadExpiry);
    }
    let key = key(from, spender);
    e.storage().temporary().set(&key, &Allowance { amount, live_until });
    if amount > 0 {
        let live_for = live_until.checked_sub(e.ledger().sequence()).unwrap();
        e.storage().temporary().extend_ttl(&key, live_for, live_for);
    }
}

pub fn spend(e: &Env, from: &Address, spender: &Address, amount: i128) {
    let allowance = read(e, from, spender);
    if allowance.amount < amount {
        panic_with_error!(e, TokenError::InsufficientAllowance);
    }
    if amount > 0 {
        write(e, from, spender, allowance.amount - amount, allowance.live_until);
    }
}
