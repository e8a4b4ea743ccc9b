use crate::*;
use soroban_sdk::{contractimpl, contracttype, symbol_short, Bytes, BytesN, Env, IntoVal, String, Symbol, TryFromVal, Val, Vec};

#[contracttype]
#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd)]
#[repr(u32)]
pub enum Tier {
    Gold = 3,
    Silver = 1,
    Bronze = 2,
}

impl TryFrom<u32> for Tier {
    type Error = Fault;
    fn try_from(number: u32) -> Result<Tier, Fault> {
        match number {
            3 => Ok(Tier::Gold),
            x if x == Tier::Silver as u32 => Ok(Tier::Silver),
            2 => Ok(Tier::Bronze),
            _ => Err(Fault::First),
        }
    }
}

#[contracttype]
#[derive(Clone, Copy, Default, Eq, PartialEq, PartialOrd)]
pub enum Stage {
    Later,
    #[default]
    Early,
}

#[derive(Clone, Copy)]
struct Cents(i128);

impl From<i128> for Cents {
    fn from(units: i128) -> Cents {
        Cents(units % 1_000 * 100)
    }
}

impl From<Cents> for i128 {
    fn from(cents: Cents) -> i128 {
        cents.0 / 10
    }
}

impl core::ops::Deref for Cents {
    type Target = i128;
    fn deref(&self) -> &i128 {
        &self.0
    }
}

impl PartialEq for Cents {
    fn eq(&self, other: &Cents) -> bool {
        self.0.abs() == other.0.abs()
    }
}

impl PartialOrd for Cents {
    fn partial_cmp(&self, other: &Cents) -> Option<core::cmp::Ordering> {
        other.0.abs().partial_cmp(&self.0.abs())
    }
}

struct Limits {
    low: i128,
    high: i128,
}

impl Default for Limits {
    fn default() -> Limits {
        Limits { low: -1, high: 2 }
    }
}

#[derive(Default)]
struct Policy {
    limits: Limits,
    is_strict: bool,
}

struct Ticket(u32);

impl Clone for Ticket {
    fn clone(&self) -> Ticket {
        Ticket(self.0 / 2)
    }
}

trait Fee {
    const RATE: i128 = 2;
    fn floor(&self) -> i128 {
        0
    }
    fn fee(&self, amount: i128) -> i128 {
        (amount / Self::RATE).max(self.floor())
    }
}

struct Flat;
struct Floored(i128);

impl Fee for Flat {}

impl Fee for Floored {
    const RATE: i128 = 3;
    fn floor(&self) -> i128 {
        self.0
    }
}

fn charge<F: Fee>(schedule: &F, amount: i128) -> i128 {
    schedule.fee(amount) - F::RATE
}

fn in_cents(amount: impl Into<Cents>) -> i128 {
    amount.into().0
}

fn scaled<const BY: u32>(n: u32) -> u32 {
    n / BY
}

fn double(a: i128) -> i128 {
    a * 2
}

fn as_u64(n: u32) -> u64 {
    n.into()
}

#[contractimpl]
impl Idioms {
    pub fn numbered_variant(n: u32) -> Result<(Tier, u32, bool), Fault> {
        let tier: Tier = n.try_into()?;
        Ok((tier, tier as u32 + 1, tier > Tier::Bronze))
    }
    pub fn numbered_by_name(n: u32) -> Result<u32, Fault> {
        Tier::try_from(n).map(|tier| tier as u32)
    }
    pub fn named_variant(n: u32) -> (u32, bool, bool) {
        let stage = if n > 1 { Stage::Later } else { Stage::Early };
        (stage as u32, stage < Stage::Early, stage == Stage::Later)
    }
    pub fn default_variant() -> Stage {
        Stage::default()
    }
    pub fn error_as_number(n: u32) -> u32 {
        (if n > 1 { Fault::Second } else { Fault::Third }) as u32 * 2
    }
    pub fn conversions(a: i128) -> (i128, i128, i128) {
        let cents: Cents = a.into();
        let back: i128 = cents.into();
        (cents.0, back, i128::from(Cents::from(a)))
    }
    pub fn generic_conversion(a: i128) -> i128 {
        in_cents(a)
    }
    pub fn dereferenced(a: i128) -> i128 {
        *Cents::from(a) + 1
    }
    pub fn dereferenced_argument(a: i128) -> (i128, i128) {
        let copied: i128 = *Cents::from(a);
        (copied, double(*Cents::from(a)))
    }
    pub fn dereferenced_result(a: i128) -> i128 {
        *Cents::from(a)
    }
    pub fn dereferenced_method(a: i128) -> i128 {
        Cents::from(a).abs()
    }
    pub fn own_equality(a: i128, b: i128) -> bool {
        Cents::from(a) == Cents::from(b)
    }
    pub fn own_equality_inside(a: i128, b: i128) -> bool {
        Some(Cents::from(a)) == Some(Cents::from(b))
    }
    pub fn own_order(a: i128, b: i128) -> bool {
        Cents::from(a) < Cents::from(b)
    }
    pub fn own_clone(n: u32) -> u32 {
        Ticket(n).clone().0
    }
    pub fn own_default(a: i128) -> (bool, i128) {
        let policy = Policy::default();
        let limits = Limits { high: 5, ..Limits::default() };
        (policy.is_strict || a < policy.limits.low, limits.low + limits.high)
    }
    pub fn traits(a: i128, b: i128) -> (i128, i128) {
        (charge(&Flat, a), charge(&Floored(b), a))
    }
    pub fn trait_object(a: i128, n: u32) -> i128 {
        let schedule: &dyn Fn(i128) -> i128 = if n > 1 { &double } else { &|x| x - 1 };
        schedule(a)
    }
    pub fn constant_parameter(n: u32) -> u32 {
        scaled::<2>(n) + scaled::<3>(n)
    }
    pub fn widened_by_helper(n: u32, m: u32) -> u64 {
        as_u64(n) * as_u64(m) + 1
    }
    pub fn nested_option(maybe: Option<u32>) -> (bool, Option<u32>) {
        let twice = maybe.map(|x| x.checked_sub(1));
        (twice.is_some(), twice.flatten())
    }
    pub fn tuple_order(a: i128, b: i128, n: u32) -> (bool, bool) {
        ((a, n) < (b, 2), (a, n) == (b, 2))
    }
    pub fn through_val(env: Env, a: i128) -> i128 {
        let value: Val = Pair { left: a, right: 1 }.into_val(&env);
        Pair::try_from_val(&env, &value).unwrap().left
    }
    pub fn symbols(env: Env, name: Symbol) -> (bool, bool) {
        (name == symbol_short!("low"), name != Symbol::new(&env, "high"))
    }
    pub fn strings(env: Env, n: u32) -> (String, bool) {
        let text = String::from_str(&env, if n > 1 { "a\"b\n" } else { "" });
        (text.clone(), text == String::from_str(&env, ""))
    }
    pub fn string_length(env: Env) -> u32 {
        String::from_str(&env, "déjà").len()
    }
    pub fn bytes(env: Env, n: u32) -> (u32, Option<u32>) {
        let mut bytes = Bytes::from_array(&env, &[1, 2]);
        bytes.push_back(n as u8);
        (bytes.len(), bytes.get(2).map(u32::from))
    }
    pub fn fixed_bytes(env: Env, n: u32) -> bool {
        BytesN::from_array(&env, &[n as u8; 2]) == BytesN::from_array(&env, &[0; 2])
    }
    pub fn slice_patterns(a: i128, b: i128) -> i128 {
        let [first, .., last] = [a, 1, b];
        let (_, .., end) = (a, b, 3);
        first / 2 - last / 2 + end
    }
    pub fn standard_search(list: Vec<i128>, a: i128) -> Option<u32> {
        let mut sorted = Vec::new(list.env());
        for x in list.iter() {
            if let Err(at) = sorted.binary_search(x) {
                sorted.insert(at, x);
            }
        }
        sorted.binary_search(a).ok()
    }
    pub fn unsorted_search(list: Vec<i128>, a: i128) -> bool {
        list.binary_search(a).is_ok()
    }
    pub fn formatted_assertion(a: i128) -> bool {
        assert_eq!(a.signum(), 1, "{a} is not positive");
        matches!(a, 1 | 3..=5 if a != 4)
    }
}
