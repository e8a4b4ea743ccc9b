"""Two versions of a workspace, and what differs in their behaviour."""

from soroban_memory.scanner.diff.versions import compare_trees
from soroban_memory.scanner.workspace.tree import MemoryTree
from support.workspaces import workspace


def compared(old, new):
    return compare_trees(MemoryTree(workspace(old)), MemoryTree(workspace(new)))


def edited(text, *pairs):
    """With each old part replaced by the new one that follows it."""
    for old, new in zip(pairs[::2], pairs[1::2], strict=True):
        assert old in text
        text = text.replace(old, new)
    return text


BANK = """
//- bank/src/lib.rs
use soroban_sdk::*;

const LOCK_TIME: u64 = 21 * 24 * 60 * 60;

#[contracttype]
pub enum Key { Admin, Operator, Token, Paused, Total, Account(Address) }

#[contracttype]
#[derive(Clone)]
pub struct Account { pub shares: i128, pub until: u64 }

#[contracterror]
pub enum Error { Negative = 1, Locked = 2, TooMuch = 3, Paused = 4 }

fn account(env: &Env, who: &Address) -> Account {
    env.storage().persistent().get(&Key::Account(who.clone())).unwrap_or(Account { shares: 0, until: 0 })
}

fn store(env: &Env, who: &Address, account: &Account) {
    env.storage().persistent().set(&Key::Account(who.clone()), account);
}

fn coin(env: &Env) -> token::Client {
    token::Client::new(env, &env.storage().instance().get(&Key::Token).unwrap())
}

fn admin(env: &Env) -> Address {
    env.storage().instance().get(&Key::Admin).unwrap()
}

fn positive(env: &Env, amount: i128) {
    if amount <= 0 {
        panic_with_error!(env, Error::Negative);
    }
}

#[contract]
pub struct Bank;

#[contractimpl]
impl Bank {
    pub fn __constructor(env: Env, admin: Address, token: Address) {
        env.storage().instance().set(&Key::Admin, &admin);
        env.storage().instance().set(&Key::Token, &token);
    }

    pub fn deposit(env: Env, from: Address, amount: i128) {
        from.require_auth();
        positive(&env, amount);
        let mut mine = account(&env, &from);
        mine.shares += amount;
        mine.until = env.ledger().timestamp() + LOCK_TIME;
        store(&env, &from, &mine);
        coin(&env).transfer(&from, &env.current_contract_address(), &amount);
    }

    pub fn withdraw(env: Env, owner: Address, to: Address, amount: i128) {
        owner.require_auth();
        positive(&env, amount);
        let mut held = account(&env, &owner);
        if env.ledger().timestamp() < held.until {
            panic_with_error!(&env, Error::Locked);
        }
        if amount > held.shares || amount > 1_000_000 {
            panic_with_error!(&env, Error::TooMuch);
        }
        held.shares -= amount;
        store(&env, &owner, &held);
        let fee = amount * 30 / 10_000;
        coin(&env).transfer(&env.current_contract_address(), &to, &(amount - fee));
        coin(&env).transfer(&env.current_contract_address(), &admin(&env), &fee);
        env.events().publish((symbol_short!("withdraw"), owner), (to, amount));
    }

    pub fn grant(env: Env, people: Vec<Address>, each: i128) -> i128 {
        admin(&env).require_auth();
        let mut sum = 0;
        for person in people.iter() {
            let mut theirs = account(&env, &person);
            theirs.shares += each;
            store(&env, &person, &theirs);
            sum += each;
        }
        sum
    }

    pub fn pause(env: Env, on: bool) {
        admin(&env).require_auth();
        if on {
            env.storage().instance().set(&Key::Paused, &1u32);
        } else {
            env.storage().instance().set(&Key::Paused, &0u32);
        }
    }
}
"""
