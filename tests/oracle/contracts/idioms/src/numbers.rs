use crate::*;
use soroban_sdk::{contractimpl, Env, I256, U256};

const SCALE: i128 = 10i128.pow(7);
const MASK: u32 = !0 >> 28;

#[derive(Clone, Copy, PartialEq, PartialOrd)]
struct Fixed(i128);

impl core::ops::Add for Fixed {
    type Output = Fixed;
    fn add(self, other: Fixed) -> Fixed {
        Fixed(self.0.saturating_add(other.0))
    }
}

impl core::ops::SubAssign for Fixed {
    fn sub_assign(&mut self, other: Fixed) {
        self.0 -= other.0 / 2;
    }
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Level {
    Low,
    Middle,
    High,
}

#[contractimpl]
impl Idioms {
    pub fn divide(a: i128, b: i128) -> (i128, i128) {
        (a / b, a % b)
    }
    pub fn remainder(a: i128, b: i128) -> i128 {
        a % b
    }
    pub fn euclid(a: i128, b: i128) -> (i128, i128) {
        (a.rem_euclid(b), a.div_euclid(b))
    }
    pub fn checked(a: i128, b: i128) -> (Option<i128>, Option<i128>, Option<i128>, Option<i128>) {
        (a.checked_sub(b), a.checked_div(b), a.checked_rem(b), a.checked_neg())
    }
    pub fn saturating(a: i128, b: i128, n: u32, m: u32) -> (i128, i128, u32, u32) {
        (a.saturating_mul(b), a.saturating_sub(b), n.saturating_sub(m), n.saturating_add(m))
    }
    pub fn wrapping(a: i128, b: i128, n: u32, m: u32) -> (i128, u32, u32) {
        (a.wrapping_add(b), n.wrapping_sub(m), n.wrapping_mul(m))
    }
    pub fn overflowing(n: u32, m: u32) -> (u32, bool) {
        n.overflowing_add(m)
    }
    pub fn casts(a: i128, n: u32) -> (u32, i128, u64, i32, u32) {
        (a as u32, a as u64 as i128, n as i32 as u64, n as i32, (a > 0) as u32)
    }
    pub fn narrow_sum(n: u32, m: u32) -> u32 {
        (n as u8 + m as u8) as u32
    }
    pub fn wide_sum(n: u32, m: u32) -> u64 {
        n as u64 + u64::from(m)
    }
    pub fn sum_then_widen(n: u32, m: u32) -> u64 {
        (n + m).into()
    }
    pub fn narrowing(a: i128) -> Result<u32, Fault> {
        let small: u32 = a.try_into().map_err(|_| Fault::First)?;
        Ok(small + u32::try_from(a - 2).unwrap_or(7))
    }
    pub fn magnitude(a: i128) -> (u128, i128, i128) {
        (a.unsigned_abs(), a.signum(), a.abs())
    }
    pub fn negate(a: i128) -> i128 {
        -(-a)
    }
    pub fn cancel_out(n: u32, m: u32) -> u32 {
        n - m + m
    }
    pub fn times_zero(a: i128, b: i128) -> i128 {
        (a + b) * 0 + a / 1 - a
    }
    pub fn unused_sum(n: u32, m: u32) -> bool {
        let _sum = n + m;
        n < m
    }
    pub fn shifts(a: i128, n: u32, m: u32) -> (u32, i128) {
        (n << m, a >> m)
    }
    pub fn bits(n: u32, m: u32) -> (u32, u32, bool) {
        (!n & MASK, n ^ m | 1, (n > 1) ^ (m > 1))
    }
    pub fn powers(a: i128, n: u32) -> (Option<i128>, u32) {
        (a.checked_pow(n % 200), 2u32.pow(n % 40))
    }
    pub fn clamp(a: i128, b: i128) -> i128 {
        a.clamp(b, 3)
    }
    pub fn limits(a: i128, n: u32) -> (bool, bool, i128) {
        (a == i128::MAX, n < u32::MAX, a.min(SCALE).max(i64::MIN as i128))
    }
    pub fn round_up(n: u32, m: u32) -> (u32, u32) {
        (n.div_ceil(m), n.abs_diff(m))
    }
    pub fn ordering(a: i128, b: i128) -> u32 {
        match a.cmp(&b) {
            core::cmp::Ordering::Less => 1,
            core::cmp::Ordering::Equal => 2,
            core::cmp::Ordering::Greater => 3,
        }
    }
    pub fn overloaded(a: i128, b: i128) -> (i128, bool) {
        let mut sum = Fixed(a) + Fixed(b);
        sum -= Fixed(b);
        (sum.0, sum > Fixed(b))
    }
    pub fn levels(n: u32) -> (u32, bool) {
        let level = [Level::Low, Level::Middle, Level::High][n as usize % 3];
        (level as u32 * 10, level >= Level::Middle)
    }
    pub fn wide(env: Env, a: i128, b: i128) -> Option<i128> {
        let (x, y) = (I256::from_i128(&env, a), I256::from_i128(&env, b));
        x.mul(&y).div(&I256::from_i32(&env, 3)).to_i128()
    }
    pub fn wide_unsigned(env: Env, n: u32, m: u32) -> Option<u128> {
        U256::from_u32(&env, n).sub(&U256::from_u32(&env, m)).to_u128()
    }
    pub fn inferred_width(n: u32) -> u32 {
        let mut total = 1;
        total *= 3;
        total += n;
        total
    }
}
