//! A seat is booked whether or not its payment went through. `book_or_wait` looks at the answer.
//! warn: state book
//! rule: failure-dropped
//- ferry/src/lib.rs
use soroban_sdk::{contract, contractimpl, contracttype, token, Address, Env};

#[contracttype]
pub enum Key {
    Coin,
    Seat(Address),
}

fn coin(env: &Env) -> token::Client<'_> {
    token::Client::new(env, &env.storage().instance().get(&Key::Coin).unwrap())
}

#[contract]
pub struct Ferry;

#[contractimpl]
impl Ferry {
    pub fn book(env: Env, guest: Address) {
        guest.require_auth();
        coin(&env).try_transfer(&guest, &env.current_contract_address(), &40).ok();
        env.storage().persistent().set(&Key::Seat(guest), &true);
    }

    pub fn book_or_wait(env: Env, guest: Address) {
        guest.require_auth();
        let paid = coin(&env).try_transfer(&guest, &env.current_contract_address(), &40).is_ok();
        env.storage().persistent().set(&Key::Seat(guest), &paid);
    }
}
