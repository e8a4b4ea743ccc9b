//! Users sign for their own row of a shared map.
//- tabs/src/lib.rs
#![no_std]
use soroban_sdk::{contract, contractimpl, contracttype, token, Address, Env, IntoVal, Map, String, TryFromVal, Val};

#[contracttype]
pub enum Key {
    Admin,
    Coin,
    Rows,
    Notes,
}

fn load<V: TryFromVal<Env, Val>>(env: &Env, key: Key) -> V {
    env.storage().persistent().get(&key).unwrap()
}

fn save<V: IntoVal<Env, Val>>(env: &Env, key: Key, value: V) {
    env.storage().persistent().set(&key, &value);
}

fn coin(env: &Env) -> token::Client<'_> {
    token::Client::new(env, &env.storage().persistent().get(&Key::Coin).unwrap())
}

#[contract]
pub struct Tabs;

#[contractimpl]
impl Tabs {
    pub fn deposit(env: Env, from: Address, amount: i128) {
        coin(&env).transfer(&from, &env.current_contract_address(), &amount);
        let mut rows: Map<Address, i128> = load(&env, Key::Rows);
        assert!(rows.len() < 200);
        rows.set(from.clone(), rows.get(from).unwrap_or(0) + amount);
        save(&env, Key::Rows, rows);
    }

    pub fn withdraw(env: Env, from: Address, to: Address, amount: i128) {
        from.require_auth();
        let mut rows: Map<Address, i128> = load(&env, Key::Rows);
        let held = rows.get(from.clone()).unwrap_or(0);
        assert!(held >= amount);
        rows.set(from, held - amount);
        save(&env, Key::Rows, rows);
        coin(&env).transfer(&env.current_contract_address(), &to, &amount);
    }

    pub fn annotate(env: Env, who: Address, note: String) {
        who.require_auth();
        let mut notes: Map<Address, String> = env.storage().persistent().get(&Key::Notes).unwrap_or(Map::new(&env));
        assert!(notes.len() < 200);
        notes.set(who, note);
        save(&env, Key::Notes, notes);
    }
}
