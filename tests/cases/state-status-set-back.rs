//! The worker can mark a paid order as delivered again, and be paid again.
//! warn: state deliver
//! rule: status-rewound
//- orders/src/lib.rs
use soroban_sdk::{contract, contractimpl, contracttype, token, Address, Env};

#[contracttype]
pub enum Key {
    Coin,
    Order(u32),
}

#[contracttype]
#[derive(PartialEq)]
pub enum Status {
    Placed,
    Delivered,
    Paid,
}

#[contracttype]
pub struct Order {
    pub worker: Address,
    pub price: i128,
    pub status: Status,
}

#[contract]
pub struct Orders;

#[contractimpl]
impl Orders {
    pub fn deliver(env: Env, id: u32) {
        let mut order: Order = env.storage().persistent().get(&Key::Order(id)).unwrap();
        order.worker.require_auth();
        order.status = Status::Delivered;
        env.storage().persistent().set(&Key::Order(id), &order);
    }

    pub fn pay(env: Env, id: u32) {
        let mut order: Order = env.storage().persistent().get(&Key::Order(id)).unwrap();
        assert!(order.status == Status::Delivered);
        order.status = Status::Paid;
        env.storage().persistent().set(&Key::Order(id), &order);
        let coin = token::Client::new(&env, &env.storage().instance().get(&Key::Coin).unwrap());
        coin.transfer(&env.current_contract_address(), &order.worker, &order.price);
    }
}
