//! Every reader gets an entry in instance storage, which is one ledger entry of limited size that every call loads.
//! warn: growth join
//! rule: instance-grows
//- library/src/lib.rs
#![no_std]
use soroban_sdk::{contract, contractimpl, contracttype, Address, Env};

#[contracttype]
pub enum Key {
    Card(Address),
}

#[contracttype]
pub struct Card {
    pub since: u64,
    pub branch: u32,
}

#[contract]
pub struct Library;

#[contractimpl]
impl Library {
    pub fn join(env: Env, reader: Address, branch: u32) {
        reader.require_auth();
        let key = Key::Card(reader);
        assert!(!env.storage().instance().has(&key));
        env.storage().instance().set(&key, &Card { since: env.ledger().timestamp(), branch });
    }

    pub fn card(env: Env, reader: Address) -> Option<Card> {
        env.storage().instance().get(&Key::Card(reader))
    }
}
