//! The loan is read, a helper stores its interest, and the first copy is stored over that. `extend` reads it afterwards.
//! warn: state rename
//! rule: stale-copy
//- pawn/src/lib.rs
use soroban_sdk::{contract, contractimpl, contracttype, Address, Env, Symbol};

#[contracttype]
pub struct Loan {
    pub owed: u64,
    pub label: Symbol,
    pub weeks: u32,
}

fn load(env: &Env, who: &Address) -> Loan {
    env.storage().persistent().get(who).unwrap()
}

fn charge(env: &Env, who: &Address) {
    let mut loan = load(env, who);
    loan.owed += 5;
    env.storage().persistent().set(who, &loan);
}

#[contract]
pub struct Pawn;

#[contractimpl]
impl Pawn {
    pub fn rename(env: Env, who: Address, label: Symbol) {
        who.require_auth();
        let mut loan = load(&env, &who);
        charge(&env, &who);
        loan.label = label;
        env.storage().persistent().set(&who, &loan);
    }

    pub fn extend(env: Env, who: Address) {
        who.require_auth();
        charge(&env, &who);
        let mut loan = load(&env, &who);
        loan.weeks += 1;
        env.storage().persistent().set(&who, &loan);
    }
}
