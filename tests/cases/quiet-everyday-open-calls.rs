//! Bids, votes, a public board, a counter, a Merkle claim and a flash loan are open by design.
//- fair/src/lib.rs
#![no_std]
use soroban_sdk::{contract, contractimpl, contracttype, token, Address, Bytes, BytesN, Env, IntoVal, String, Symbol, TryFromVal, Val, Vec};

#[contracttype]
pub enum Key {
    Admin,
    Coin,
    Top,
    Leader,
    Tally(u32),
    Voted(u32, Address),
    Posts,
    Post(u32),
    Name(Symbol),
    Visits,
    Root,
    Claimed(Address),
    Closes,
    Closed,
}

fn load<V: TryFromVal<Env, Val>>(env: &Env, key: Key) -> V {
    env.storage().persistent().get(&key).unwrap()
}

fn amount_in(env: &Env, key: Key) -> i128 {
    env.storage().persistent().get(&key).unwrap_or(0)
}

fn save<V: IntoVal<Env, Val>>(env: &Env, key: Key, value: V) {
    env.storage().persistent().set(&key, &value);
}

fn coin(env: &Env) -> token::Client<'_> {
    token::Client::new(env, &env.storage().persistent().get(&Key::Coin).unwrap())
}

fn admin(env: &Env) -> Address {
    env.storage().persistent().get(&Key::Admin).unwrap()
}

#[contract]
pub struct Fair;

#[contractimpl]
impl Fair {
    pub fn bid(env: Env, bidder: Address, amount: i128) {
        bidder.require_auth();
        let top = amount_in(&env, Key::Top);
        assert!(amount > top);
        coin(&env).transfer(&bidder, &env.current_contract_address(), &amount);
        coin(&env).transfer(&env.current_contract_address(), &load::<Address>(&env, Key::Leader), &top);
        save(&env, Key::Top, amount);
        save(&env, Key::Leader, bidder);
    }

    pub fn vote(env: Env, voter: Address, option: u32, weight: i128) {
        voter.require_auth();
        assert!(!env.storage().persistent().has(&Key::Voted(option, voter.clone())));
        save(&env, Key::Voted(option, voter), true);
        save(&env, Key::Tally(option), amount_in(&env, Key::Tally(option)) + weight);
    }

    pub fn post(env: Env, text: String) {
        let id = env.storage().persistent().get(&Key::Posts).unwrap_or(0u32) + 1;
        save(&env, Key::Posts, id);
        save(&env, Key::Post(id), text);
    }

    pub fn register(env: Env, owner: Address, name: Symbol) {
        owner.require_auth();
        assert!(!env.storage().persistent().has(&Key::Name(name.clone())));
        save(&env, Key::Name(name), owner);
    }

    pub fn visit(env: Env, party: i128) {
        save(&env, Key::Visits, amount_in(&env, Key::Visits) + party);
    }

    pub fn claim(env: Env, to: Address, amount: i128, leaf: Bytes, proof: Vec<BytesN<32>>) {
        let mut node: BytesN<32> = env.crypto().sha256(&leaf).into();
        for sibling in proof.iter() {
            let mut pair = Bytes::from(node);
            pair.append(&sibling.into());
            node = env.crypto().sha256(&pair).into();
        }
        assert!(node == load::<BytesN<32>>(&env, Key::Root));
        assert!(!env.storage().persistent().has(&Key::Claimed(to.clone())));
        save(&env, Key::Claimed(to.clone()), true);
        coin(&env).transfer(&env.current_contract_address(), &to, &amount);
    }

    pub fn flash_loan(env: Env, borrower: Address, amount: i128) {
        let before = coin(&env).balance(&env.current_contract_address());
        coin(&env).transfer(&env.current_contract_address(), &borrower, &amount);
        env.invoke_contract::<()>(&borrower, &Symbol::new(&env, "on_loan"), Vec::new(&env));
        assert!(coin(&env).balance(&env.current_contract_address()) >= before);
    }

    pub fn close(env: Env) {
        assert!(env.ledger().timestamp() > load::<u64>(&env, Key::Closes));
        save(&env, Key::Closed, true);
    }

    pub fn reopen(env: Env) {
        admin(&env).require_auth();
        save(&env, Key::Closed, false);
    }
}
