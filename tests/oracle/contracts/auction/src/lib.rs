//! An auction house for lots of tokens: rising bids, or a price that falls with time.
#![no_std]

mod lot;

use common::BasisPoints;
use lot::{Kind, Lot, Status};
use soroban_sdk::{
    contract, contracterror, contractevent, contractimpl, contracttype, panic_with_error, token, Address, Env, IntoVal,
    Symbol, TryFromVal, Val,
};

const MIN_DURATION: u64 = 600;
const MAX_DURATION: u64 = 7 * 24 * 3_600;
/// A late bid keeps the lot open for this long.
const OVERTIME: u64 = 900;

#[contracttype]
#[derive(Clone)]
pub enum DataKey {
    House,
    Currency,
    CommissionBps,
    Count,
    Lot(u64),
    Refund(u64, Address),
}

#[contracterror]
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
#[repr(u32)]
pub enum Error {
    NoSuchLot = 400,
    BadTerms = 401,
    NotOpen = 402,
    TooLow = 403,
    OwnLot = 404,
    StillRunning = 405,
    HasBids = 406,
    NothingToRefund = 407,
    NotAllowed = 408,
}

#[contractevent]
pub struct BidPlaced {
    #[topic]
    pub id: u64,
    pub bidder: Address,
    pub amount: i128,
    pub ends_at: u64,
}

#[contractevent]
pub struct LotClosed {
    #[topic]
    pub id: u64,
    #[topic]
    pub status: Status,
    pub winner: Option<Address>,
}

#[contract]
pub struct Auction;

#[contractimpl]
impl Auction {
    pub fn __constructor(env: &Env, house: Address, currency: Address, commission_bps: u32) {
        put(env, DataKey::House, house);
        put(env, DataKey::Currency, currency);
        put(env, DataKey::CommissionBps, commission_bps);
    }

    pub fn list(env: &Env, seller: Address, item: Address, quantity: i128, kind: Kind, duration: u64) -> u64 {
        seller.require_auth();
        if quantity < 1 || !kind.is_valid() || !(MIN_DURATION..MAX_DURATION).contains(&duration) {
            env.panic_with_error(Error::BadTerms);
        }
        token::Client::new(env, &item).transfer(&seller, &env.current_contract_address(), &quantity);

        let id = env.storage().instance().get::<_, u64>(&DataKey::Count).map_or(1, |count| count + 1);
        put(env, DataKey::Count, id);
        let starts_at = env.ledger().timestamp();
        let ends_at = starts_at + duration;
        Lot { seller, item, quantity, kind, starts_at, ends_at, leader: None, price: 0, status: Status::Open }
            .save(env, id);
        id
    }

    pub fn bid(env: &Env, id: u64, bidder: Address, offer: i128) -> Result<i128, Error> {
        bidder.require_auth();
        let mut lot = Lot::load(env, id)?;
        let now = env.ledger().timestamp();
        if lot.status != Status::Open || now >= lot.ends_at {
            return Err(Error::NotOpen);
        }
        if bidder == lot.seller {
            return Err(Error::OwnLot);
        }
        let asked = lot.asking_price(now);
        if offer < asked {
            return Err(Error::TooLow);
        }
        let falling = matches!(lot.kind, Kind::Dutch(..));
        let amount = if falling { asked } else { offer };
        currency(env).transfer(&bidder, &env.current_contract_address(), &amount);

        if let Some(outbid) = lot.leader.replace(bidder.clone()) {
            let key = DataKey::Refund(id, outbid);
            let owed: i128 = env.storage().persistent().get(&key).unwrap_or(0);
            common::save(env, &key, &(owed + lot.price));
        }
        lot.price = amount;
        lot.ends_at = lot.ends_at.max(now + OVERTIME);
        BidPlaced { id, bidder, amount, ends_at: lot.ends_at }.publish(env);
        if falling {
            Self::close(env, id, &mut lot);
        }
        lot.save(env, id);
        Ok(amount)
    }

    pub fn settle(env: &Env, id: u64) -> Result<Status, Error> {
        let mut lot = Lot::load(env, id)?;
        match lot.status {
            Status::Open if env.ledger().timestamp() < lot.ends_at => return Err(Error::StillRunning),
            Status::Open => Self::close(env, id, &mut lot),
            Status::Sold | Status::Unsold | Status::Cancelled => return Err(Error::NotOpen),
        }
        lot.save(env, id);
        Ok(lot.status)
    }

    pub fn cancel(env: &Env, id: u64, caller: Address) -> Result<(), Error> {
        caller.require_auth();
        let lot = Lot::load(env, id)?;
        if caller != lot.seller && caller != get::<Address>(env, DataKey::House) {
            return Err(Error::NotAllowed);
        }
        let Status::Open = lot.status else {
            return Err(Error::NotOpen);
        };
        if lot.leader.is_some() {
            return Err(Error::HasBids);
        }
        lot.deliver(env, &lot.seller);
        Lot { status: Status::Cancelled, ..lot }.save(env, id);
        LotClosed { id, status: Status::Cancelled, winner: None }.publish(env);
        Ok(())
    }

    /// Pays back what a bidder was outbid with. Anyone may call it.
    #[allow(deprecated)]
    pub fn refund(env: &Env, id: u64, bidder: Address) -> i128 {
        let key = DataKey::Refund(id, bidder.clone());
        let store = env.storage().persistent();
        if !store.has(&key) {
            panic_with_error!(env, Error::NothingToRefund);
        }
        let owed: i128 = store.get(&key).unwrap();
        store.remove(&key);
        currency(env).transfer(&env.current_contract_address(), &bidder, &owed);
        env.events().publish((Symbol::new(env, "bid_refunded"), id), (bidder, owed));
        owed
    }

    pub fn price(env: &Env, id: u64) -> Option<i128> {
        let lot = Lot::load(env, id).ok()?;
        let now = env.ledger().timestamp();
        (lot.status == Status::Open && now < lot.ends_at).then(|| lot.asking_price(now))
    }
}

impl Auction {
    fn close(env: &Env, id: u64, lot: &mut Lot) {
        lot.status = match &lot.leader {
            Some(winner) => {
                let commission = lot.price.bps(get(env, DataKey::CommissionBps));
                let here = env.current_contract_address();
                let money = currency(env);
                money.transfer(&here, &lot.seller, &(lot.price - commission));
                if commission > 0 {
                    money.transfer(&here, &get::<Address>(env, DataKey::House), &commission);
                }
                lot.deliver(env, winner);
                Status::Sold
            }
            None => {
                lot.deliver(env, &lot.seller);
                Status::Unsold
            }
        };
        LotClosed { id, status: lot.status, winner: lot.leader.clone() }.publish(env);
    }
}

fn currency(env: &Env) -> token::Client<'_> {
    token::Client::new(env, &get(env, DataKey::Currency))
}

fn get<T: TryFromVal<Env, Val>>(env: &Env, key: DataKey) -> T {
    env.storage().instance().get(&key).unwrap()
}

fn put<T: IntoVal<Env, Val>>(env: &Env, key: DataKey, value: T) {
    env.storage().instance().set(&key, &value);
}
