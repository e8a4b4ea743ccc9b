//! The pass is loaded and its count lowered, but it is never stored again, so it never runs out.
//! warn: state enter
//! rule: change-never-stored
//- climbing/src/lib.rs
#![no_std]
use soroban_sdk::{contract, contractimpl, contracttype, symbol_short, Address, Env};

#[contracttype]
pub enum Key {
    Desk,
    Pass(Address),
}

#[contracttype]
pub struct Pass {
    pub visits_left: u32,
    pub last_visit: u64,
}

#[contract]
pub struct ClimbingWall;

#[contractimpl]
impl ClimbingWall {
    pub fn __constructor(env: Env, desk: Address) {
        env.storage().instance().set(&Key::Desk, &desk);
    }

    pub fn add_visits(env: Env, climber: Address, visits: u32) {
        env.storage().instance().get::<_, Address>(&Key::Desk).unwrap().require_auth();
        let key = Key::Pass(climber);
        let mut pass = env.storage().persistent().get(&key).unwrap_or(Pass { visits_left: 0, last_visit: 0 });
        pass.visits_left += visits;
        env.storage().persistent().set(&key, &pass);
    }

    pub fn enter(env: Env, climber: Address) {
        climber.require_auth();
        let mut pass: Pass = env.storage().persistent().get(&Key::Pass(climber.clone())).unwrap();
        assert!(pass.visits_left > 0);
        pass.visits_left -= 1;
        pass.last_visit = env.ledger().timestamp();
        env.events().publish((symbol_short!("entered"), climber), pass.visits_left);
    }
}
