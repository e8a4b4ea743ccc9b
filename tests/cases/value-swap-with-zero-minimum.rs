//! The shop's takings are swapped with a least output of zero, so they can be sold at any price.
//! warn: value convert
//! rule: no-least-output
//- till/src/lib.rs
#![no_std]
use soroban_sdk::{contract, contractclient, contractimpl, contracttype, vec, Address, Env, Vec};

#[contractclient(name = "RouterClient")]
pub trait Router {
    fn swap_exact_tokens_for_tokens(
        env: Env, amount_in: i128, amount_out_min: i128, path: Vec<Address>, to: Address, deadline: u64,
    ) -> Vec<i128>;
}

#[contracttype]
pub enum Key {
    Route,
}

#[contracttype]
pub struct Route {
    pub router: Address,
    pub taken_in: Address,
    pub banked_in: Address,
}

#[contract]
pub struct Till;

#[contractimpl]
impl Till {
    pub fn __constructor(env: Env, route: Route) {
        env.storage().instance().set(&Key::Route, &route);
    }

    pub fn convert(env: Env, shop: Address, takings: i128, deadline: u64) -> i128 {
        shop.require_auth();
        assert!(takings > 0);
        let route: Route = env.storage().instance().get(&Key::Route).unwrap();
        let path = vec![&env, route.taken_in, route.banked_in];
        RouterClient::new(&env, &route.router)
            .swap_exact_tokens_for_tokens(&takings, &0, &path, &shop, &deadline)
            .last()
            .unwrap()
    }
}
