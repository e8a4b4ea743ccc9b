//! Staking and leaving settle the reward first. Topping up does not, so the new stake earns for the time before.
//! warn: state top_up
//! rule: bookkeeping-skipped
//- orchard/src/lib.rs
use soroban_sdk::{contract, contractimpl, contracttype, token, Address, Env};

#[contracttype]
pub enum Key {
    Coin,
    Index,
    Stake(Address),
    Seen(Address),
    Earned(Address),
}

fn number(env: &Env, key: &Key) -> i128 {
    env.storage().persistent().get(key).unwrap_or(0)
}

fn add(env: &Env, key: Key, amount: i128) {
    env.storage().persistent().set(&key, &(number(env, &key) + amount));
}

fn settle(env: &Env, who: &Address) {
    let index = number(env, &Key::Index);
    let gain = number(env, &Key::Stake(who.clone())) * (index - number(env, &Key::Seen(who.clone())));
    add(env, Key::Earned(who.clone()), gain);
    env.storage().persistent().set(&Key::Seen(who.clone()), &index);
}

fn coin(env: &Env) -> token::Client<'_> {
    token::Client::new(env, &env.storage().instance().get(&Key::Coin).unwrap())
}

#[contract]
pub struct Orchard;

#[contractimpl]
impl Orchard {
    pub fn stake(env: Env, who: Address, amount: i128) {
        settle(&env, &who);
        coin(&env).transfer(&who, &env.current_contract_address(), &amount);
        add(&env, Key::Stake(who), amount);
    }

    pub fn leave(env: Env, who: Address, amount: i128) {
        who.require_auth();
        settle(&env, &who);
        assert!(amount <= number(&env, &Key::Stake(who.clone())));
        add(&env, Key::Stake(who.clone()), -amount);
        coin(&env).transfer(&env.current_contract_address(), &who, &amount);
    }

    pub fn top_up(env: Env, payer: Address, who: Address, amount: i128) {
        coin(&env).transfer(&payer, &env.current_contract_address(), &amount);
        add(&env, Key::Stake(who), amount);
    }
}
