//= quiet: distribute to stored list
pub fn subject(env: Env, value: i128) {
    let list: Vec<Address> = env.storage().instance().get(&Key::List).unwrap();
    for a in list.iter() {
        coin(&env).transfer(&this(&env), &a, &(value / 2));
    }
}

//= quiet: refund contributor after failure
pub fn subject(env: Env, who: Address) {
    assert!(env.ledger().timestamp() > env.storage().instance().get(&Key::Deadline).unwrap());
    let value = balance(&env, &who);
    set_balance(&env, &who, 0);
    coin(&env).transfer(&this(&env), &who, &value);
}

//= quiet: accrue for user
pub fn subject(env: Env, who: Address) {
    let id: i128 = env.storage().instance().get(&Key::Total).unwrap();
    let list: i128 = env.storage().persistent().get(&Key::Marked(who.clone())).unwrap_or(0);
    set_balance(&env, &who, balance(&env, &who) + (id - list));
    env.storage().persistent().set(&Key::Marked(who), &id);
}

//= quiet: expire someone's offer
pub fn subject(env: Env, who: Address) {
    let record: Job = env.storage().persistent().get(&Key::Marked(who.clone())).unwrap();
    if env.ledger().timestamp() > record.until {
        env.storage().persistent().remove(&Key::Marked(who));
    }
}

//= quiet: liquidate by stored price
pub fn subject(env: Env, k: Address, who: Address) {
    k.require_auth();
    let record: Job = env.storage().persistent().get(&Key::Marked(who.clone())).unwrap();
    let p: i128 = env.storage().instance().get(&Key::Reserve).unwrap();
    assert!(balance(&env, &who) * p < record.amount);
    let value = balance(&env, &who);
    coin(&env).transfer(&k, &this(&env), &record.amount);
    set_balance(&env, &who, 0);
    set_balance(&env, &k, balance(&env, &k) + value);
    env.storage().persistent().remove(&Key::Marked(who));
}

//= quiet: delegate
pub fn subject(env: Env, who: Address, to: Address) {
    who.require_auth();
    let old: Address = env.storage().persistent().get(&Key::Role(who.clone())).unwrap_or(who.clone());
    let value: i128 = env.storage().persistent().get(&Key::Marked(who.clone())).unwrap_or(0);
    set_balance(&env, &old, balance(&env, &old) - value);
    set_balance(&env, &to, balance(&env, &to) + value);
    env.storage().persistent().set(&Key::Role(who), &to);
}

//= quiet: referral credit
pub fn subject(env: Env, who: Address, r: Address) {
    who.require_auth();
    assert!(!env.storage().persistent().has(&Key::Marked(who.clone())));
    env.storage().persistent().set(&Key::Marked(who), &r);
    env.storage()
        .persistent()
        .set(&Key::Role(r.clone()), &(env.storage().persistent().get(&Key::Role(r)).unwrap_or(0u32) + 1));
}

//= quiet: rate someone
pub fn subject(env: Env, who: Address, t: Address, s: u32) {
    who.require_auth();
    env.storage().persistent().set(&Key::Allowance(who, t.clone()), &s);
    env.storage()
        .persistent()
        .set(&Key::Role(t.clone()), &(env.storage().persistent().get(&Key::Role(t)).unwrap_or(0u32) + s));
}

//= growth: inbox append
pub fn subject(env: Env, who: Address, t: Address, s: Symbol) {
    who.require_auth();
    let mut list: Vec<Symbol> = env.storage().persistent().get(&Key::Role(t.clone())).unwrap_or(vec![&env]);
    list.push_back(s);
    env.storage().persistent().set(&Key::Role(t), &list);
}

//= quiet: accept an open job
pub fn subject(env: Env, who: Address, id: u32) {
    who.require_auth();
    let mut record = job(&env, id);
    assert!(!record.done);
    record.worker = who;
    record.done = true;
    env.storage().persistent().set(&Key::Job(id), &record);
}
pub fn sibling(env: Env, id: u32) {
    let record = job(&env, id);
    record.worker.require_auth();
    env.storage().persistent().remove(&Key::Job(id));
}

//= quiet: either party
pub fn subject(env: Env, who: Address, id: u32) {
    who.require_auth();
    let mut record = job(&env, id);
    if who != record.client && who != record.worker {
        panic!()
    }
    record.done = true;
    env.storage().persistent().set(&Key::Job(id), &record);
}

//= quiet: owner or approved
pub fn subject(env: Env, s: Address, from: Address, to: Address, id: u32) {
    s.require_auth();
    let other: Address = env.storage().persistent().get(&Key::Owner(id)).unwrap();
    assert!(other == from);
    if s != other && !env.storage().persistent().get(&Key::Allowance(other.clone(), s.clone())).unwrap_or(false) {
        panic!()
    }
    env.storage().persistent().set(&Key::Owner(id), &to);
    set_balance(&env, &from, balance(&env, &from) - 1);
    set_balance(&env, &to, balance(&env, &to) + 1);
}
pub fn sibling(env: Env, other: Address, s: Address) {
    other.require_auth();
    env.storage().persistent().set(&Key::Allowance(other, s), &true);
}

//= quiet: high score
pub fn subject(env: Env, who: Address, value: u32) {
    who.require_auth();
    if value > env.storage().instance().get(&Key::Total).unwrap_or(0) {
        env.storage().instance().set(&Key::Total, &value);
        env.storage().instance().set(&Key::Reserve, &who);
    }
}

//= quiet: last caller
pub fn subject(env: Env, who: Address) {
    who.require_auth();
    env.storage().instance().set(&Key::Reserve, &who);
    env.storage().instance().set(&Key::Count, &(env.storage().instance().get(&Key::Count).unwrap_or(0u32) + 1));
}

//= quiet: lock with callback
pub fn subject(env: Env, who: Address) {
    assert!(!env.storage().instance().get(&Key::Paused).unwrap_or(false));
    env.storage().instance().set(&Key::Paused, &true);
    env.invoke_contract::<()>(&who, &symbol_short!("cb"), vec![&env]);
    env.storage().instance().set(&Key::Paused, &false);
}
pub fn sibling(env: Env) {
    admin(&env).require_auth();
    assert!(!env.storage().instance().get(&Key::Paused).unwrap_or(false));
    env.storage().instance().set(&Key::Paused, &true);
    env.storage().instance().set(&Key::Total, &1);
    env.storage().instance().set(&Key::Paused, &false);
}

//= quiet: lazy default
pub fn subject(env: Env) -> u32 {
    match env.storage().instance().get(&Key::Fee) {
        Some(value) => value,
        None => {
            env.storage().instance().set(&Key::Fee, &30u32);
            30
        }
    }
}

//= quiet: versioned migration
pub fn subject(env: Env) {
    let v: u32 = env.storage().instance().get(&Key::Count).unwrap_or(1);
    if v >= 2 {
        return;
    }
    let other: u32 = env.storage().instance().get(&Key::Reserve).unwrap();
    env.storage().instance().set(&Key::Fee, &(other * 100));
    env.storage().instance().set(&Key::Count, &2u32);
}
pub fn sibling(env: Env) {
    admin(&env).require_auth();
    env.storage().instance().set(&Key::Count, &3u32);
}

//= quiet: user pause of own
pub fn subject(env: Env, who: Address) {
    who.require_auth();
    env.storage().persistent().set(&Key::Marked(who), &true);
}
pub fn sibling(env: Env, who: Address) {
    admin(&env).require_auth();
    env.storage().persistent().remove(&Key::Marked(who));
}

//= quiet: create2 pair
pub fn subject(env: Env, a: Address, b: Address) {
    assert!(!env.storage().persistent().has(&Key::Allowance(a.clone(), b.clone())));
    let s = env.crypto().sha256(&(a.clone(), b.clone()).to_xdr(&env));
    let p = env
        .deployer()
        .with_current_contract(s)
        .deploy(env.storage().instance().get::<_, BytesN<32>>(&Key::Code).unwrap());
    env.invoke_contract::<()>(&p, &symbol_short!("init"), vec![&env, a.to_val(), b.to_val()]);
    env.storage().persistent().set(&Key::Allowance(a.clone(), b.clone()), &p);
    env.storage().persistent().set(&Key::Allowance(b, a), &p);
}

//= quiet: init both roles guarded by one
pub fn subject(env: Env, other: Address, who: Address, value: i128) {
    if env.storage().instance().has(&Key::Init) {
        panic!()
    }
    env.storage().instance().set(&Key::Init, &());
    env.storage().instance().set(&Key::Oracle, &other);
    set_balance(&env, &who, value);
}
