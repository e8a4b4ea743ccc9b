//! A released deposit can still be handed back, and a tenant's objection is counted as often as it is made.
//! warn: state hand_back
//! warn: state object
//! rule: paid-twice repeatable-action
//- lettings/src/lib.rs
use soroban_sdk::{contract, contractimpl, contracttype, token, Address, Env};

#[contracttype]
pub enum Key {
    Coin,
    Deposit(u32),
    Objected(Address),
    Objections,
}

#[contracttype]
#[derive(PartialEq)]
pub enum Stage {
    Held,
    Forfeited,
}

#[contracttype]
pub struct Deposit {
    pub tenant: Address,
    pub landlord: Address,
    pub amount: i128,
    pub stage: Stage,
}

fn pay(env: &Env, to: &Address, amount: i128) {
    let coin = token::Client::new(env, &env.storage().instance().get(&Key::Coin).unwrap());
    coin.transfer(&env.current_contract_address(), to, &amount);
}

#[contract]
pub struct Lettings;

#[contractimpl]
impl Lettings {
    pub fn forfeit(env: Env, id: u32) {
        let deposit: Deposit = env.storage().persistent().get(&Key::Deposit(id)).unwrap();
        deposit.tenant.require_auth();
        assert!(deposit.stage == Stage::Held);
        pay(&env, &deposit.landlord, deposit.amount);
        env.storage().persistent().set(&Key::Deposit(id), &Deposit { stage: Stage::Forfeited, ..deposit });
    }

    pub fn hand_back(env: Env, id: u32) {
        let deposit: Deposit = env.storage().persistent().get(&Key::Deposit(id)).unwrap();
        deposit.landlord.require_auth();
        pay(&env, &deposit.tenant, deposit.amount);
        env.storage().persistent().remove(&Key::Deposit(id));
    }

    pub fn object(env: Env, tenant: Address) {
        tenant.require_auth();
        if env.storage().persistent().get(&Key::Objected(tenant)).unwrap_or(false) {
            panic!("once only");
        }
        env.storage().instance().update(&Key::Objections, |old: Option<u32>| old.unwrap_or(0) + 1);
    }
}
