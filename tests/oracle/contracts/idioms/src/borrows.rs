use crate::*;
use soroban_sdk::{contractimpl, Vec};

enum Side {
    Buy { size: i128, price: i128 },
    Sell(i128),
    Idle,
}

impl Side {
    fn of(n: u32, size: i128) -> Side {
        match n {
            0 => Side::Buy { size, price: 4 },
            1 => Side::Sell(size),
            _ => Side::Idle,
        }
    }

    fn halve(&mut self) {
        match self {
            Side::Buy { size, .. } | Side::Sell(size) => *size /= 2,
            Side::Idle => *self = Side::Sell(1),
        }
    }

    fn raise(&mut self) {
        if let Side::Buy { ref mut price, mut size } = *self {
            size += 1;
            *price += size % 3;
        }
    }

    fn spelt(&self) -> (i128, i128) {
        match *self {
            Side::Buy { size, price } => (size, price),
            Side::Sell(size) => (size, 0),
            Side::Idle => (-9, -9),
        }
    }
}

struct Counter<'a> {
    total: &'a mut i128,
}

impl Counter<'_> {
    fn tick(&mut self) {
        *self.total += 1;
    }
}

fn edited(mut pair: Pair, edit: impl FnOnce(&mut Pair)) -> Pair {
    edit(&mut pair);
    pair
}

fn bump(number: &mut i128) -> i128 {
    let old = *number;
    let same = number;
    *same += 1;
    old
}

fn clear(maybe: Option<&mut i128>) {
    if let Some(number) = maybe {
        *number = 0;
    }
}

#[contractimpl]
impl Idioms {
    pub fn field_reference(a: i128, b: i128) -> (i128, Pair) {
        let mut pair = Pair { left: a, right: b };
        let left = &mut pair.left;
        let old = bump(left);
        *left /= 2;
        (old, pair)
    }
    pub fn chosen_reference(mut a: i128, mut b: i128, n: u32) -> (i128, i128) {
        let (first, second) = if n > 1 { (&mut a, &mut b) } else { (&mut b, &mut a) };
        *first -= 1;
        if *first > *second {
            *second = *first / 2;
        }
        (a, b)
    }
    pub fn moved_reference(a: i128, b: i128) -> Pair {
        let mut pair = Pair { left: a, right: b };
        let mut target = &mut pair.left;
        if *target > 1 {
            target = &mut pair.right;
        }
        *target = 8;
        pair
    }
    pub fn moved_alias(mut a: i128, mut b: i128) -> (i128, i128) {
        let mut target = &mut a;
        if *target > 1 {
            target = &mut b;
        }
        *target = 8;
        (a, b)
    }
    pub fn variant_in_place(n: u32, a: i128) -> (i128, i128) {
        let mut side = Side::of(n, a);
        side.halve();
        side.raise();
        side.spelt()
    }
    pub fn closure_edits(a: i128, b: i128) -> Pair {
        let once = edited(Pair { left: a, right: 0 }, |pair| pair.right = b);
        edited(once, |pair: &mut Pair| { bump(&mut pair.left); })
    }
    pub fn reference_in_loop(list: Vec<i128>) -> Pair {
        let mut pair = Pair::default();
        let right = &mut pair.right;
        list.iter().for_each(|x| *right = x - *right / 2);
        for x in list {
            let side = if x > 1 { &mut pair.left } else { &mut pair.right };
            *side += 1;
        }
        pair
    }
    pub fn reference_in_struct(mut a: i128) -> i128 {
        let mut counter = Counter { total: &mut a };
        counter.tick();
        a
    }
    pub fn reference_in_option(mut a: i128, mut b: i128) -> (i128, i128) {
        clear(Some(&mut a));
        for each in [&mut b] {
            *each /= 2;
        }
        (a, b)
    }
    pub fn named_borrow(mut maybe: Option<u32>) -> Option<u32> {
        let borrowed = &mut maybe;
        if let Some(x) = borrowed {
            *x /= 2;
        }
        maybe
    }
    pub fn borrowed_option(mut maybe: Option<u32>, n: u32) -> Option<u32> {
        if let Some(x) = &mut maybe {
            *x = (*x).min(n);
        }
        maybe
    }
}
