//! The feed's answer carries a timestamp that is never read, so bars are sold at a price of any age.
//! warn: value buy
//! rule: stale-price
//- bullion/src/lib.rs
#![no_std]
use soroban_sdk::{contract, contractclient, contractimpl, contracttype, symbol_short, token, Address, Env, Symbol};

#[contracttype]
pub enum Asset {
    Stellar(Address),
    Other(Symbol),
}

#[contracttype]
pub struct PriceData {
    pub price: i128,
    pub timestamp: u64,
}

#[contractclient(name = "FeedClient")]
pub trait Feed {
    fn lastprice(env: Env, asset: Asset) -> Option<PriceData>;
}

#[contracttype]
pub enum Key {
    Feed,
    Coin,
    Dealer,
    Bars(Address),
}

#[contract]
pub struct Bullion;

#[contractimpl]
impl Bullion {
    pub fn __constructor(env: Env, feed: Address, coin: Address, dealer: Address) {
        env.storage().instance().set(&Key::Feed, &feed);
        env.storage().instance().set(&Key::Coin, &coin);
        env.storage().instance().set(&Key::Dealer, &dealer);
    }

    pub fn buy(env: Env, buyer: Address, bars: u32, at_most: i128) {
        buyer.require_auth();
        let feed: Address = env.storage().instance().get(&Key::Feed).unwrap();
        let quote = FeedClient::new(&env, &feed).lastprice(&Asset::Other(symbol_short!("XAG"))).unwrap();
        let cost = quote.price * i128::from(bars);
        assert!(cost > 0 && cost <= at_most);
        let coin: Address = env.storage().instance().get(&Key::Coin).unwrap();
        let dealer: Address = env.storage().instance().get(&Key::Dealer).unwrap();
        token::Client::new(&env, &coin).transfer(&buyer, &dealer, &cost);
        let key = Key::Bars(buyer);
        let held: u32 = env.storage().persistent().get(&key).unwrap_or(0);
        env.storage().persistent().set(&key, &(held + bars));
    }
}
