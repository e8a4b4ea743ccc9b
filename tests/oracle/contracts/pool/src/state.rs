use crate::PoolError;
use soroban_sdk::{contracttype, Address, Env, Map};

#[contracttype]
enum Key {
    Config,
    State,
    Fees,
    Shares(Address),
}

#[contracttype]
#[derive(Clone)]
pub struct Config {
    pub admin: Address,
    pub token_a: Address,
    pub token_b: Address,
    pub fee_bps: u32,
    pub paused: bool,
}

impl Config {
    pub fn load(env: &Env) -> Self {
        env.storage().instance().get(&Key::Config).unwrap()
    }

    pub fn load_open(env: &Env) -> Result<Self, PoolError> {
        Some(Self::load(env)).filter(|config| !config.paused).ok_or(PoolError::Paused)
    }

    pub fn store(&self, env: &Env) {
        env.storage().instance().set(&Key::Config, self);
    }

    pub fn is_token_a(&self, token: &Address) -> Result<bool, PoolError> {
        if *token == self.token_a {
            Ok(true)
        } else if token == &self.token_b {
            Ok(false)
        } else {
            Err(PoolError::UnknownToken)
        }
    }
}

#[contracttype]
#[derive(Clone, Default)]
pub struct State {
    pub reserve_a: i128,
    pub reserve_b: i128,
    pub shares: i128,
}

impl State {
    pub fn load(env: &Env) -> Self {
        env.storage().instance().get(&Key::State).unwrap_or_default()
    }

    pub fn store(&self, env: &Env) {
        env.storage().instance().set(&Key::State, self);
    }

    pub fn add(&mut self, a: i128, b: i128, shares: i128) {
        self.reserve_a += a;
        self.reserve_b += b;
        self.shares += shares;
    }

    /// The reserves of the token sold and of the token bought.
    pub fn sides(&self, sells_a: bool) -> (i128, i128) {
        if sells_a {
            return (self.reserve_a, self.reserve_b);
        }
        (self.reserve_b, self.reserve_a)
    }
}

pub fn shares(env: &Env, user: &Address) -> i128 {
    env.storage().persistent().get(&Key::Shares(user.clone())).unwrap_or(0)
}

pub fn set_shares(env: &Env, user: &Address, shares: i128) {
    let key = Key::Shares(user.clone());
    match shares {
        0 => env.storage().persistent().remove(&key),
        _ => common::save(env, &key, &shares),
    }
}

pub fn fees(env: &Env) -> Map<Address, i128> {
    env.storage().instance().get(&Key::Fees).unwrap_or_else(|| Map::new(env))
}

pub fn set_fees(env: &Env, fees: &Map<Address, i128>) {
    env.storage().instance().set(&Key::Fees, fees);
}

pub fn clear_fees(env: &Env) {
    env.storage().instance().remove(&Key::Fees);
}
