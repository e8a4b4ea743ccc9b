"""A lender and its oracle, whose logic lies in helpers, methods and constants."""

LENDER = """
//- lender/src/lib.rs
#![no_std]
use soroban_sdk::{contract, contracterror, contractimpl, contracttype, panic_with_error, symbol_short, token};
use soroban_sdk::{Address, Env, Map};

mod limits;
use limits::*;

#[contracterror]
#[derive(Copy, Clone)]
pub enum Fault {
    BadPrice = 1,
    DeadlinePassed = 2,
    TooSmall = 3,
    Halted = 4,
}

#[contracttype]
pub enum Key { Admin, Coin, Status, Quote, Shares(Address), Data, Offer(Address) }

#[contracttype]
pub struct Quote { pub price: i128, pub time: u64 }

impl Quote {
    fn get(&self, e: &Env) -> i128 {
        // A stale price is worse than none.
        if self.time + MAX_AGE < e.ledger().timestamp() {
            panic_with_error!(e, Fault::BadPrice);
        }
        self.price
    }
}

fn price(e: &Env, bonus: Map<u32, i128>) -> i128 {
    let quote: Quote = e.storage().instance().get(&Key::Quote).unwrap();
    let extra = bonus.get(0).unwrap_or(0);
    quote.get(e) + extra
}

/// Interest grows with the square of utilisation.
fn curve(used: i128) -> i128 { used * used }

fn set_shares(e: &Env, user: &Address, shares: i128) {
    let key = Key::Shares(user.clone());
    e.storage().persistent().set(&key, &shares);
    e.storage().persistent().extend_ttl(&key, DAY, SHARES_TTL);
}

fn only_admin(e: &Env) { e.storage().instance().get::<_, Address>(&Key::Admin).unwrap().require_auth(); }

#[contract]
pub struct Lender;

#[contractimpl]
impl Lender {
    pub fn deposit(e: Env, user: Address, amount: i128) {
        user.require_auth();
        let coin: Address = e.storage().instance().get(&Key::Coin).unwrap();
        token::Client::new(&e, &coin).transfer(&user, &e.current_contract_address(), &amount);
        set_shares(&e, &user, curve(amount));
        e.events().publish((symbol_short!("deposited"),), amount);
    }

    pub fn withdraw(e: Env, user: Address, amount: i128, deadline: u64) {
        user.require_auth();
        if deadline < e.ledger().timestamp() { panic_with_error!(&e, Fault::DeadlinePassed); }
        if amount < MIN_AMOUNT { panic_with_error!(&e, Fault::TooSmall); }
        let curve = |n: i128| n + 1;
        let paid = curve(amount) * price(&e, Map::new(&e));
        let coin: Address = e.storage().instance().get(&Key::Coin).unwrap();
        token::Client::new(&e, &coin).transfer(&e.current_contract_address(), &user, &paid);
        set_shares(&e, &user, 0);
        e.events().publish((symbol_short!("paid_out"),), paid);
    }

    /// Freezes the market, or opens it again.
    pub fn set_status(e: Env, status: u32) {
        only_admin(&e);
        e.storage().instance().set(&Key::Status, &status);
        e.storage().instance().set(&Key::Data, &status);
    }

    pub fn offer(e: Env, user: Address) {
        user.require_auth();
        e.storage().temporary().set(&Key::Offer(user), &true);
    }
}
//- lender/src/limits.rs
pub const DAY: u32 = 17_280;
pub const SHARES_TTL: u32 = 30 * DAY; // a month
pub const MAX_AGE: u64 = 300;
/// The least that may be withdrawn.
pub const MIN_AMOUNT: i128 = 10;
pub const NEVER_USED: bool = true;
"""
