//! Anyone can lengthen the one list of entrants. A list under the signer's own address harms nobody else.
//! warn: growth enter
//! rule: list-grows
//- raffle/src/lib.rs
use soroban_sdk::{contract, contractimpl, contracttype, Address, Env, Vec};

#[contracttype]
pub enum Key {
    Entrants,
    Picks(Address),
}

#[contract]
pub struct Raffle;

#[contractimpl]
impl Raffle {
    pub fn enter(env: Env, who: Address) {
        who.require_auth();
        let mut entrants: Vec<Address> = env.storage().persistent().get(&Key::Entrants).unwrap_or(Vec::new(&env));
        entrants.push_back(who);
        env.storage().persistent().set(&Key::Entrants, &entrants);
    }

    pub fn pick(env: Env, who: Address, number: u32) {
        who.require_auth();
        let key = Key::Picks(who);
        let mut picks: Vec<u32> = env.storage().persistent().get(&key).unwrap_or(Vec::new(&env));
        picks.push_back(number);
        env.storage().persistent().set(&key, &picks);
    }
}
