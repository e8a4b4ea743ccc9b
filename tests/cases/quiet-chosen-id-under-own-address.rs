//! The caller picks the slot and may replace it, but the key also holds their own address.
//- addressbook/src/lib.rs
#![no_std]
use soroban_sdk::{contract, contractimpl, contracttype, Address, BytesN, Env};

#[contracttype]
pub enum Key {
    Slot(Address, u32),
}

#[contracttype]
pub struct Contact {
    pub owner: Address,
    pub digest: BytesN<32>,
}

#[contract]
pub struct AddressBook;

#[contractimpl]
impl AddressBook {
    pub fn put(env: Env, owner: Address, slot: u32, digest: BytesN<32>) {
        owner.require_auth();
        env.storage().persistent().set(&Key::Slot(owner.clone(), slot), &Contact { owner, digest });
    }

    pub fn erase(env: Env, owner: Address, slot: u32) {
        owner.require_auth();
        env.storage().persistent().remove(&Key::Slot(owner, slot));
    }

    pub fn look_up(env: Env, owner: Address, slot: u32) -> Option<Contact> {
        env.storage().persistent().get(&Key::Slot(owner, slot))
    }
}
