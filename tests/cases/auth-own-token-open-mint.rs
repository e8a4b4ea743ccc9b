//! A token mints for anyone who signs, and an asset is clawed back from anyone. A paid mint and a gated one are fine.
//! warn: auth mint
//! warn: auth seize
//! note: gated-supply issue
//! no-note: gated-supply wrap
//- points/src/lib.rs
#![no_std]
use soroban_sdk::{contract, contractimpl, contracttype, token, Address, Env, IntoVal, TryFromVal, Val};

#[contracttype]
pub enum Key {
    Admin,
    Coin,
    Asset,
    Balance(Address),
}

fn load<V: TryFromVal<Env, Val>>(env: &Env, key: Key) -> V {
    env.storage().persistent().get(&key).unwrap()
}

fn amount_in(env: &Env, key: Key) -> i128 {
    env.storage().persistent().get(&key).unwrap_or(0)
}

fn save<V: IntoVal<Env, Val>>(env: &Env, key: Key, value: V) {
    env.storage().persistent().set(&key, &value);
}

fn coin(env: &Env) -> token::Client<'_> {
    token::Client::new(env, &env.storage().persistent().get(&Key::Coin).unwrap())
}

fn admin(env: &Env) -> Address {
    env.storage().persistent().get(&Key::Admin).unwrap()
}

#[contract]
pub struct Points;

#[contractimpl]
impl Points {
    pub fn mint(env: Env, to: Address, amount: i128) {
        to.require_auth();
        save(&env, Key::Balance(to.clone()), amount_in(&env, Key::Balance(to)) + amount);
    }

    pub fn burn(env: Env, from: Address, amount: i128) {
        from.require_auth();
        assert!(amount > 0);
        save(&env, Key::Balance(from.clone()), amount_in(&env, Key::Balance(from)) - amount);
    }

    pub fn seize(env: Env, from: Address, amount: i128) {
        token::StellarAssetClient::new(&env, &load(&env, Key::Asset)).clawback(&from, &amount);
    }

    pub fn wrap(env: Env, from: Address, amount: i128) {
        coin(&env).transfer(&from, &env.current_contract_address(), &amount);
        token::StellarAssetClient::new(&env, &load(&env, Key::Asset)).mint(&from, &amount);
    }

    pub fn issue(env: Env, to: Address, amount: i128) {
        admin(&env).require_auth();
        token::StellarAssetClient::new(&env, &load(&env, Key::Asset)).mint(&to, &amount);
    }
}
