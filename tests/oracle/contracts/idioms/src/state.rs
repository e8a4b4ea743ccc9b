use crate::*;
use soroban_sdk::{contractimpl, contracttype, symbol_short, Address, Env, Map, Symbol, Vec};

#[contracttype]
#[derive(Clone)]
enum Key {
    Total,
    Cell(u32),
    Rows,
    Owner,
}

/// Its `Total` is the same key on the ledger as `Key::Total`.
#[contracttype]
enum OtherKey {
    Total,
}

fn cell(env: &Env, n: u32) -> i128 {
    env.storage().persistent().get(&Key::Cell(n % 3)).unwrap_or(0)
}

fn set_cell(env: &Env, n: u32, value: i128) {
    env.storage().persistent().set(&Key::Cell(n % 3), &(value % 1_000));
}

fn once(env: &Env, n: u32, a: i128) -> i128 {
    set_cell(env, n, a);
    a + 1
}

fn eight(env: &Env, n: u32, a: i128) -> i128 {
    let twice = |a| once(env, n, once(env, n, a));
    twice(twice(twice(twice(a))))
}

fn count(env: &Env) -> u32 {
    env.storage().instance().update(&Key::Total, |total: Option<u32>| total.unwrap_or(0) + 1)
}

fn write_then_refuse(env: &Env, n: u32) -> Result<(), Fault> {
    set_cell(env, n, 77);
    if n > 1 { Err(Fault::Second) } else { Ok(()) }
}

#[contractimpl]
impl Idioms {
    pub fn stale_balances(env: Env, n: u32, m: u32, a: i128) {
        let (from, to) = (cell(&env, n), cell(&env, m));
        set_cell(&env, n, from - a);
        set_cell(&env, m, to + a);
    }
    pub fn fresh_balances(env: Env, n: u32, m: u32, a: i128) -> i128 {
        set_cell(&env, n, cell(&env, n) - a);
        set_cell(&env, m, cell(&env, m) + a);
        cell(&env, n)
    }
    pub fn write_in_branch(env: Env, n: u32, m: u32) -> (i128, i128, bool) {
        let before = cell(&env, n);
        if m > 2 {
            set_cell(&env, n, before + 1);
        } else if m > 0 {
            env.storage().persistent().remove(&Key::Cell(m));
        }
        (before, cell(&env, n), env.storage().persistent().has(&Key::Cell(1)))
    }
    pub fn counted_thrice(env: Env) -> (u32, u32, u32) {
        (count(&env), count(&env), count(&env))
    }
    pub fn counted_in_loop(env: Env, list: Vec<i128>) -> (u32, u32) {
        let first = count(&env);
        for x in list {
            if x > 1 {
                count(&env);
            }
        }
        (first, count(&env))
    }
    pub fn read_before_loop_writes(env: Env, list: Vec<i128>, n: u32) -> i128 {
        let before = cell(&env, 0);
        let mut seen = 0;
        for x in list {
            seen += cell(&env, 0) - before;
            set_cell(&env, n, x);
        }
        seen + cell(&env, 0)
    }
    pub fn read_in_adapter(env: Env, n: u32) -> i128 {
        for (index, held) in (0..n % 4).map(|index| (index, cell(&env, index))) {
            set_cell(&env, index + 1, held + 1);
        }
        cell(&env, 2)
    }
    pub fn helpers_past_the_limit(env: Env, n: u32, a: i128) -> i128 {
        let before = cell(&env, n);
        let last = eight(&env, n % 7, eight(&env, 1, eight(&env, 2, eight(&env, 3, eight(&env, 4, eight(&env, 5, a % 9))))));
        if cell(&env, n) == before { last } else { 0 }
    }
    pub fn twin_keys(env: Env, n: u32) -> Option<u32> {
        count(&env);
        env.storage().instance().set(&OtherKey::Total, &(n % 100));
        env.storage().instance().get(&Key::Total)
    }
    pub fn key_as_tuple(env: Env, n: u32) -> i128 {
        set_cell(&env, 1, 5);
        env.storage().persistent().set(&(symbol_short!("Cell"), n % 3), &6i128);
        cell(&env, 1)
    }
    pub fn key_from_caller(env: Env, name: Symbol, n: u32) -> (Option<u32>, Option<u32>, Option<u32>) {
        let store = env.storage().instance();
        let before = store.get(&name);
        store.set(&symbol_short!("low"), &1u32);
        let after = store.get(&name);
        store.set(&name, &n);
        (before, after, store.get(&symbol_short!("low")))
    }
    pub fn tiers(env: Env, n: u32) -> (Option<u32>, Option<u32>) {
        let key = if n > 2 { symbol_short!("high") } else { Symbol::new(&env, "low") };
        env.storage().temporary().set(&key, &n);
        (env.storage().persistent().get(&key), env.storage().temporary().get(&symbol_short!("low")))
    }
    pub fn ignored_error(env: Env, n: u32) -> i128 {
        let _ = write_then_refuse(&env, n);
        cell(&env, n)
    }
    pub fn undone_by_error(env: Env, n: u32) -> Result<(), Fault> {
        count(&env);
        write_then_refuse(&env, n)
    }
    pub fn change_not_stored(env: Env, n: u32, a: i128) -> Option<i128> {
        let store = env.storage().instance();
        let mut rows: Map<u32, i128> = store.get(&Key::Rows).unwrap_or(Map::new(&env));
        rows.set(n % 3, a);
        if a > 1 {
            store.set(&Key::Rows, &rows);
        }
        rows.set(0, -1);
        store.get::<_, Map<u32, i128>>(&Key::Rows)?.get(0)
    }
    pub fn extension(env: Env, n: u32, m: u32) {
        env.storage().persistent().extend_ttl(&Key::Cell(n % 3), n.saturating_mul(60_000), m.saturating_mul(70_000));
    }
    pub fn take_over(env: Env, who: Address) -> Option<Address> {
        let owner = || env.storage().instance().get::<_, Address>(&Key::Owner);
        let old = owner();
        env.storage().instance().set(&Key::Owner, &who);
        owner().unwrap().require_auth();
        old
    }
    pub fn sign_if(env: Env, who: Address, n: u32) {
        let owner: Option<Address> = env.storage().instance().get(&Key::Owner);
        owner.filter(|_| n > 1).unwrap_or(who).require_auth();
    }
    #[allow(deprecated)]
    pub fn events_in_loop(env: Env, list: Vec<i128>) {
        for (index, x) in list.iter().enumerate().filter(|(_, x)| *x != 0) {
            env.events().publish((symbol_short!("item"), index as u32), x);
        }
    }
}
