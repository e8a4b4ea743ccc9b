//! The safe trusts the front desk, and the front desk passes on anyone's order. An order that the payee funds is fine.
//! warn: auth pay_out
//! rule: open-relay
//- desk/src/lib.rs
#![no_std]
use safe::SafeClient;
use soroban_sdk::{contract, contractimpl, symbol_short, Address, Env};

fn safe(env: &Env) -> SafeClient<'_> {
    SafeClient::new(env, &env.storage().instance().get(&symbol_short!("safe")).unwrap())
}

#[contract]
pub struct Desk;

#[contractimpl]
impl Desk {
    pub fn pay_out(env: Env, to: Address, amount: i128) {
        safe(&env).release(&to, &amount);
    }

    pub fn pay_in(env: Env, from: Address, amount: i128) {
        safe(&env).fund(&from, &amount);
    }

    pub fn trade(env: Env, from: Address, to: Address, amount: i128, least: i128) {
        from.require_auth();
        let credit = safe(&env).sell(&from, &amount);
        safe(&env).buy(&to, &credit, &least);
    }
}
//- safe/src/lib.rs
#![no_std]
use soroban_sdk::{contract, contractimpl, symbol_short, token, Address, Env};

fn coin(env: &Env) -> token::Client<'_> {
    token::Client::new(env, &env.storage().instance().get(&symbol_short!("coin")).unwrap())
}

#[contract]
pub struct Safe;

#[contractimpl]
impl Safe {
    pub fn release(env: Env, to: Address, amount: i128) {
        env.storage().instance().get::<_, Address>(&symbol_short!("desk")).unwrap().require_auth();
        coin(&env).transfer(&env.current_contract_address(), &to, &amount);
    }

    pub fn fund(env: Env, from: Address, amount: i128) {
        from.require_auth();
        coin(&env).transfer(&from, &env.current_contract_address(), &amount);
    }

    pub fn sell(env: Env, from: Address, amount: i128) -> i128 {
        coin(&env).transfer(&from, &env.current_contract_address(), &amount);
        amount
    }

    pub fn buy(env: Env, to: Address, credit: i128, least: i128) {
        assert!(credit >= least);
        Self::release(env, to, credit);
    }
}
