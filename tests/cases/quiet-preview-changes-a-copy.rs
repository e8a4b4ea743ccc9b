//! A read-only call brings its own copy of the record up to date in order to return it.
//- leave/src/lib.rs
#![no_std]
use soroban_sdk::{contract, contractimpl, contracttype, Address, Env};

#[contracttype]
pub enum Key {
    Employer,
    Leave(Address),
}

#[contracttype]
pub struct Leave {
    pub hours: u64,
    pub week: u64,
}

fn this_week(env: &Env) -> u64 {
    env.ledger().timestamp() / 604_800
}

#[contract]
pub struct LeaveBook;

#[contractimpl]
impl LeaveBook {
    pub fn __constructor(env: Env, employer: Address) {
        env.storage().instance().set(&Key::Employer, &employer);
    }

    pub fn hire(env: Env, worker: Address) {
        env.storage().instance().get::<_, Address>(&Key::Employer).unwrap().require_auth();
        let key = Key::Leave(worker);
        assert!(!env.storage().persistent().has(&key));
        env.storage().persistent().set(&key, &Leave { hours: 0, week: this_week(&env) });
    }

    pub fn standing(env: Env, worker: Address) -> Leave {
        let mut leave: Leave = env.storage().persistent().get(&Key::Leave(worker)).unwrap();
        leave.hours += (this_week(&env) - leave.week) * 4;
        leave.week = this_week(&env);
        leave
    }

    pub fn take(env: Env, worker: Address, hours: u64) {
        worker.require_auth();
        let mut leave = Self::standing(env.clone(), worker.clone());
        assert!(hours <= leave.hours);
        leave.hours -= hours;
        env.storage().persistent().set(&Key::Leave(worker), &leave);
    }
}
