use crate::{state::State, PoolError};
use common::{mul_div, Rounding, BPS};

pub fn sqrt(n: i128) -> i128 {
    let mut root = n;
    let mut next = (n + 1) >> 1;
    while next < root {
        root = next;
        next = (n / next + next) / 2;
    }
    root
}

/// The most that can be deposited at the pool's present ratio.
pub fn deposit_amounts(state: &State, max_a: i128, max_b: i128) -> Result<(i128, i128), PoolError> {
    let b = mul_div(max_a, state.reserve_b, state.reserve_a, Rounding::Up).ok_or(PoolError::Overflow)?;
    if b <= max_b {
        return Ok((max_a, b));
    }
    let a = mul_div(max_b, state.reserve_a, state.reserve_b, Rounding::Up).ok_or(PoolError::Overflow)?;
    Ok((a, max_b))
}

/// What a sale buys, and its fee.
pub fn amount_out((sold, bought): (i128, i128), amount: i128, fee_bps: u32) -> Result<(i128, i128), PoolError> {
    if amount <= 0 {
        return Err(PoolError::BadAmount);
    }
    if sold == 0 || bought == 0 {
        return Err(PoolError::NoLiquidity);
    }
    let fee = mul_div(amount, fee_bps as i128, BPS, Rounding::Up).ok_or(PoolError::Overflow)?;
    let net = amount - fee;
    let out = sold
        .checked_add(net)
        .and_then(|after| mul_div(net, bought, after, Rounding::Down))
        .ok_or(PoolError::Overflow)?;
    Ok((out, fee))
}
