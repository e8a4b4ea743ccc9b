//! Arithmetic, upkeep and interfaces that the contracts share.
#![no_std]

use soroban_sdk::{contractclient, Env, IntoVal, Val};

pub const BPS: i128 = 10_000;
pub const DAY_IN_LEDGERS: u32 = 17_280;
const INSTANCE_BUMP: u32 = 7 * DAY_IN_LEDGERS;
const INSTANCE_THRESHOLD: u32 = INSTANCE_BUMP - DAY_IN_LEDGERS;
const ENTRY_BUMP: u32 = 30 * DAY_IN_LEDGERS;
const ENTRY_THRESHOLD: u32 = ENTRY_BUMP - DAY_IN_LEDGERS;

#[contractclient(name = "ReservesClient")]
pub trait Reserves {
    fn reserves(env: Env) -> (i128, i128);
}

pub fn bump_instance(env: &Env) {
    env.storage().instance().extend_ttl(INSTANCE_THRESHOLD, INSTANCE_BUMP);
}

pub fn bump<K: IntoVal<Env, Val>>(env: &Env, key: &K) {
    env.storage().persistent().extend_ttl(key, ENTRY_THRESHOLD, ENTRY_BUMP);
}

/// Stores a persistent entry and keeps it alive.
pub fn save<K: IntoVal<Env, Val>, V: IntoVal<Env, Val>>(env: &Env, key: &K, value: &V) {
    env.storage().persistent().set(key, value);
    bump(env, key);
}

#[derive(Clone, Copy, PartialEq)]
pub enum Rounding {
    Down,
    Up,
}

pub fn mul_div(x: i128, y: i128, denominator: i128, rounding: Rounding) -> Option<i128> {
    let product = x.checked_mul(y)?;
    let quotient = product.checked_div(denominator)?;
    if rounding == Rounding::Up && product % denominator > 0 {
        quotient.checked_add(1)
    } else {
        Some(quotient)
    }
}

pub trait BasisPoints {
    fn bps(self, rate: u32) -> Self;
}

impl BasisPoints for i128 {
    fn bps(self, rate: u32) -> i128 {
        self * i128::from(rate) / BPS
    }
}

/// Returns the error unless the condition holds.
#[macro_export]
macro_rules! ensure {
    ($condition:expr, $error:expr) => {
        if !$condition {
            return Err($error);
        }
    };
}
