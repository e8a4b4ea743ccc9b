//! The safe obeys the desk, and the desk has it name anyone's heir, or pass on a call. A poke hands nothing over.
//! warn: auth hand_over
//! warn: auth hand_over_coin
//! rule: open-relay
//- desk/src/lib.rs
#![no_std]
use safe::SafeClient;
use soroban_sdk::{contract, contractimpl, symbol_short, vec, Address, Env, Symbol};

fn safe(env: &Env) -> SafeClient<'_> {
    SafeClient::new(env, &env.storage().instance().get(&symbol_short!("safe")).unwrap())
}

#[contract]
pub struct Desk;

#[contractimpl]
impl Desk {
    pub fn hand_over(env: Env, heir: Address) {
        safe(&env).set_desk(&heir);
    }

    pub fn hand_over_coin(env: Env, heir: Address) {
        let coin: Address = env.storage().instance().get(&symbol_short!("coin")).unwrap();
        safe(&env).pass_on(&coin, &Symbol::new(&env, "set_admin"), &vec![&env, heir.to_val()]);
    }

    pub fn poke(env: Env, user: Address) {
        safe(&env).stamp(&user);
    }
}
//- safe/src/lib.rs
#![no_std]
use soroban_sdk::{contract, contractimpl, symbol_short, Address, Env, Symbol, Val, Vec};

fn desk_signs(env: &Env) {
    env.storage().instance().get::<_, Address>(&symbol_short!("desk")).unwrap().require_auth();
}

#[contract]
pub struct Safe;

#[contractimpl]
impl Safe {
    pub fn set_desk(env: Env, desk: Address) {
        desk_signs(&env);
        env.storage().instance().set(&symbol_short!("desk"), &desk);
    }

    pub fn pass_on(env: Env, target: Address, function: Symbol, arguments: Vec<Val>) -> Val {
        desk_signs(&env);
        env.invoke_contract(&target, &function, arguments)
    }

    pub fn stamp(env: Env, user: Address) {
        desk_signs(&env);
        env.storage().persistent().set(&user, &env.ledger().timestamp());
    }
}
