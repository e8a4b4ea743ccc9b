use crate::{DataKey, Error};
use common::BasisPoints;
use soroban_sdk::{contracttype, token, Address, Env};

const MIN_RAISE_BPS: u32 = 500;

#[contracttype]
#[derive(Clone, Copy, Eq, PartialEq)]
#[repr(u32)]
pub enum Status {
    Open = 0,
    Sold = 1,
    Unsold = 2,
    Cancelled = 9,
}

#[contracttype]
#[derive(Clone)]
pub enum Kind {
    /// With a reserve price.
    English(i128),
    /// From a first price down to a last.
    Dutch(i128, i128),
}

impl Kind {
    pub fn is_valid(&self) -> bool {
        match *self {
            Self::English(reserve) => reserve.is_positive(),
            Self::Dutch(first, last) => 0 < last && last < first,
        }
    }
}

#[contracttype]
#[derive(Clone)]
pub struct Lot {
    pub seller: Address,
    pub item: Address,
    pub quantity: i128,
    pub kind: Kind,
    pub starts_at: u64,
    pub ends_at: u64,
    pub leader: Option<Address>,
    pub price: i128,
    pub status: Status,
}

impl Lot {
    pub fn load(env: &Env, id: u64) -> Result<Lot, Error> {
        env.storage().persistent().get(&DataKey::Lot(id)).ok_or(Error::NoSuchLot)
    }

    pub fn save(&self, env: &Env, id: u64) {
        common::save(env, &DataKey::Lot(id), self);
    }

    pub fn asking_price(&self, now: u64) -> i128 {
        match (&self.kind, &self.leader) {
            (Kind::English(reserve), None) => *reserve,
            (Kind::English(_), Some(_)) => self.price + self.price.bps(MIN_RAISE_BPS).max(1),
            (Kind::Dutch(first, last), _) => {
                let elapsed: i128 = (now - self.starts_at).into();
                first - (first - last) * elapsed / (self.ends_at - self.starts_at) as i128
            }
        }
    }

    pub fn deliver(&self, env: &Env, to: &Address) {
        token::Client::new(env, &self.item).transfer(&env.current_contract_address(), to, &self.quantity);
    }
}
