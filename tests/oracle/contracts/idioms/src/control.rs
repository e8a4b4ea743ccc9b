use crate::*;
use soroban_sdk::{contractimpl, panic_with_error, Env, Vec};

struct Refusal(i128);

impl From<Refusal> for Fault {
    fn from(refusal: Refusal) -> Fault {
        if refusal.0 < -1 { Fault::Second } else { Fault::Third }
    }
}

fn positive(a: i128) -> Result<i128, Refusal> {
    if a > 0 { Ok(a) } else { Err(Refusal(a)) }
}

fn next(counter: &mut i128) -> i128 {
    *counter += 1;
    *counter
}

fn add_then_check(pair: &mut Pair, amount: i128) -> Result<(), Fault> {
    pair.left += amount;
    if pair.left > 3 {
        return Err(Fault::First);
    }
    pair.right += 1;
    Ok(())
}

fn larger(pair: &mut Pair) -> &mut i128 {
    if pair.left > pair.right { &mut pair.left } else { &mut pair.right }
}

fn twice(mut apply: impl FnMut(i128) -> i128, a: i128) -> i128 {
    let once = apply(a);
    apply(once)
}

fn by_value(mut pair: Pair) -> i128 {
    pair.left = 9;
    pair.left - pair.right
}

fn factorial(n: u32) -> u32 {
    if n == 0 { 1 } else { n * factorial(n - 1) }
}

#[contractimpl]
impl Idioms {
    pub fn converted_error(a: i128, b: i128) -> Result<i128, Fault> {
        Ok(positive(a)? - positive(b).unwrap_or(1))
    }
    pub fn unwrapped_error(a: i128) -> i128 {
        positive(a).map_err(Fault::from).unwrap()
    }
    pub fn late_error(env: Env, a: i128, b: i128) -> Result<i128, Fault> {
        let result = positive(a).map_err(Fault::from);
        if b == 1 {
            panic_with_error!(&env, Fault::First);
        }
        result
    }
    pub fn eager_default(n: u32, m: u32, maybe: Option<u32>) -> u32 {
        maybe.unwrap_or(n - m)
    }
    pub fn lazy_default(n: u32, m: u32, maybe: Option<u32>) -> u32 {
        maybe.unwrap_or_else(|| n - m)
    }
    pub fn short_circuit(a: i128, b: i128) -> (bool, bool) {
        (b != 0 && a / b > 1, b == 0 || a % b == 0)
    }
    pub fn no_short_circuit(a: i128, b: i128) -> bool {
        (b != 0) & (a / b > 1)
    }
    pub fn effect_in_condition(mut a: i128, b: i128) -> i128 {
        if b > 0 && next(&mut a) > 2 || next(&mut a) == 2 {
            a *= 2;
        }
        a
    }
    pub fn argument_order(mut a: i128) -> (i128, i128, i128) {
        (a, next(&mut a), a - next(&mut a))
    }
    pub fn field_order(mut a: i128) -> Pair {
        Pair { right: next(&mut a), left: next(&mut a) }
    }
    pub fn changed_before_error(a: i128, b: i128) -> Pair {
        let mut pair = Pair { left: a, right: 0 };
        let _ = add_then_check(&mut pair, b);
        add_then_check(&mut pair, 1).ok();
        pair
    }
    pub fn returned_reference(a: i128, b: i128) -> Pair {
        let mut pair = Pair { left: a, right: b };
        *larger(&mut pair) -= 2;
        *larger(&mut pair) = 0;
        pair
    }
    pub fn copies(a: i128, b: i128) -> (Pair, Pair, i128) {
        let first = Pair { left: a, right: b };
        let mut second = first.clone();
        second.right = 5;
        let difference = by_value(second.clone());
        (first, second, difference)
    }
    pub fn destructured_reference(a: i128, b: i128) -> Pair {
        let mut pair = Pair { left: a, ..Default::default() };
        let Pair { left, right } = &mut pair;
        *right = b;
        core::mem::swap(left, right);
        pair
    }
    pub fn swaps(mut a: i128, mut b: i128) -> (i128, i128, i128) {
        (a, b) = (b, a);
        let old = core::mem::replace(&mut a, 4);
        (a + core::mem::take(&mut b), b, old)
    }
    pub fn captured(a: i128, b: i128) -> (i128, i128) {
        let mut calls = 0;
        let result = twice(|x| { calls += b; x - calls }, a);
        (result, calls)
    }
    pub fn moved(mut a: i128, b: i128) -> i128 {
        let add = move |x: i128| x - a;
        a = 1;
        add(b) + a
    }
    pub fn shadowed(a: i128, b: i128) -> i128 {
        let less = |x: i128| x - a;
        let a = { let b = a / 2; b + 1 };
        if let Ok(a) = positive(b) {
            return less(a);
        }
        a - less(b)
    }
    pub fn return_in_closure(a: i128, b: i128) -> i128 {
        let half = |x: i128| {
            if x < 0 {
                return None;
            }
            Some(x.checked_mul(b)? / 2)
        };
        half(a).unwrap_or(-1)
    }
    pub fn patterns(a: i128, n: u32) -> i128 {
        match (a, n) {
            (0 | 1, 0) => 10,
            (x @ 2..=3, _) if n > 1 => x,
            (..0, 1..) => -1,
            (x, y) if x == y as i128 => 20,
            _ => 30,
        }
    }
    pub fn options(n: u32, maybe: Option<u32>) -> (Option<u32>, Option<u32>, Option<u32>, bool, bool) {
        let other = n.checked_sub(2);
        (maybe.or(other), maybe.xor(other), maybe.and(other), maybe < other, maybe.is_none_or(|x| x > n))
    }
    pub fn option_in_place(n: u32, mut maybe: Option<u32>) -> (Option<u32>, Option<u32>) {
        if let Some(x) = maybe.as_mut() {
            *x /= 2;
        }
        let taken = if n > 2 { maybe.take() } else { None };
        *maybe.get_or_insert(n) += 1;
        (maybe, taken)
    }
    pub fn ref_mut(mut maybe: Option<u32>) -> Option<u32> {
        match maybe {
            Some(ref mut x) if *x > 1 => *x -= 1,
            Some(mut x) => { x += 1; let _ = x; }
            None => {}
        }
        maybe
    }
    pub fn assigned_later(a: i128) -> i128 {
        let sign;
        if a < 0 { sign = -1 } else if a == 0 { return 7 } else { sign = 1 }
        sign * 2
    }
    pub fn labelled_block(a: i128, b: i128) -> i128 {
        let found = 'search: {
            if a > 2 {
                break 'search a;
            }
            b
        };
        found / 2
    }
    pub fn loop_value(n: u32) -> (u32, u32) {
        let (mut rest, mut steps) = (n, 0);
        let last = loop {
            steps += 1;
            if rest < 3 {
                break rest * 2;
            }
            rest /= 3;
        };
        (last, steps)
    }
    pub fn nested_loops(list: Vec<i128>, a: i128) -> (u32, u32) {
        let (mut inner, mut outer) = (0, 0);
        'rows: for x in list.iter() {
            for y in list.iter() {
                if y == a {
                    continue 'rows;
                }
                if x < y - 2 {
                    break 'rows;
                }
                inner += 1;
            }
            outer += 1;
        }
        (inner, outer)
    }
    pub fn fibonacci(n: u32) -> u32 {
        let (mut low, mut high) = (0u32, 1u32);
        for _ in 1..=n % 60 {
            (low, high) = (high, low + high);
        }
        low
    }
    pub fn return_from_loop(list: Vec<i128>, a: i128) -> Result<u32, Fault> {
        for (index, x) in list.iter().enumerate() {
            if positive(x)? == a {
                return Ok(index as u32);
            }
        }
        Err(Fault::First)
    }
    pub fn flag_in_loop(list: Vec<i128>) -> (bool, Option<i128>) {
        let (mut sorted, mut previous) = (true, None);
        for x in list {
            if previous.is_some_and(|before| before > x) {
                sorted = false;
            }
            previous = Some(x);
        }
        (sorted, previous)
    }
    pub fn struct_in_loop(list: Vec<i128>) -> Pair {
        let mut pair = Pair::default();
        for x in list {
            if add_then_check(&mut pair, x).is_err() {
                break;
            }
        }
        pair
    }
    pub fn assertions(a: i128, b: i128) {
        assert_ne!(a, b);
        assert!(a < 100, "too large");
        if b == 3 {
            unreachable!()
        }
    }
    pub fn recursion(n: u32) -> u32 {
        factorial(n % 15)
    }
}
