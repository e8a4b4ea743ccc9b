//! The caller picks the ticket number and nothing checks that it is free, so another guest's deposit record is replaced.
//! warn: state check_in
//! rule: record-overwritten
//- cloakroom/src/lib.rs
#![no_std]
use soroban_sdk::{contract, contractimpl, contracttype, token, Address, Env};

#[contracttype]
pub enum Key {
    Coin,
    Ticket(u32),
}

#[contracttype]
pub struct Ticket {
    pub guest: Address,
    pub deposit: i128,
}

fn send(env: &Env, from: &Address, to: &Address, amount: i128) {
    let coin: Address = env.storage().instance().get(&Key::Coin).unwrap();
    token::Client::new(env, &coin).transfer(from, to, &amount);
}

#[contract]
pub struct Cloakroom;

#[contractimpl]
impl Cloakroom {
    pub fn __constructor(env: Env, coin: Address) {
        env.storage().instance().set(&Key::Coin, &coin);
    }

    pub fn check_in(env: Env, guest: Address, number: u32, deposit: i128) {
        guest.require_auth();
        assert!(deposit > 0);
        send(&env, &guest, &env.current_contract_address(), deposit);
        env.storage().persistent().set(&Key::Ticket(number), &Ticket { guest, deposit });
    }

    pub fn check_out(env: Env, number: u32) {
        let ticket: Ticket = env.storage().persistent().get(&Key::Ticket(number)).unwrap();
        ticket.guest.require_auth();
        env.storage().persistent().remove(&Key::Ticket(number));
        send(&env, &env.current_contract_address(), &ticket.guest, ticket.deposit);
    }
}
