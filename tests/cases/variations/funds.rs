//= warns: release to argument
pub fn subject(env: Env, id: u32, to: Address) {
    let mut record = job(&env, id);
    record.done = true;
    env.storage().persistent().set(&Key::Job(id), &record);
    coin(&env).transfer(&this(&env), &to, &record.amount);
}

//= quiet: refund after deadline
pub fn subject(env: Env, id: u32) {
    let mut record = job(&env, id);
    assert!(env.ledger().timestamp() > record.until && !record.done);
    record.done = true;
    env.storage().persistent().set(&Key::Job(id), &record);
    coin(&env).transfer(&this(&env), &record.client, &record.amount);
}

//= warns: release compared unsigned
pub fn subject(env: Env, id: u32, client: Address) {
    let mut record = job(&env, id);
    assert!(client == record.client && !record.done);
    record.done = true;
    env.storage().persistent().set(&Key::Job(id), &record);
    coin(&env).transfer(&this(&env), &record.worker, &record.amount);
}

//= warns: release signed uncompared
pub fn subject(env: Env, id: u32, client: Address) {
    client.require_auth();
    let mut record = job(&env, id);
    assert!(!record.done);
    record.done = true;
    env.storage().persistent().set(&Key::Job(id), &record);
    coin(&env).transfer(&this(&env), &record.worker, &record.amount);
}
pub fn sibling(env: Env, id: u32) {
    let record = job(&env, id);
    record.client.require_auth();
    env.storage().persistent().remove(&Key::Job(id));
}

//= warns: admin withdraw compared
pub fn subject(env: Env, a: Address, value: i128) {
    assert!(a == admin(&env));
    coin(&env).transfer(&this(&env), &a, &value);
}

//= warns: withdraw no balance
pub fn subject(env: Env, a: Address, value: i128) {
    a.require_auth();
    coin(&env).transfer(&this(&env), &a, &value);
}

//= warns: withdraw other's
pub fn subject(env: Env, a: Address, other: Address, value: i128) {
    a.require_auth();
    set_balance(&env, &other, balance(&env, &other) - value);
    coin(&env).transfer(&this(&env), &a, &value);
}

//= warns: withdraw all of other's
pub fn subject(env: Env, a: Address, other: Address) {
    a.require_auth();
    let value = balance(&env, &other);
    set_balance(&env, &other, 0);
    coin(&env).transfer(&this(&env), &a, &value);
}

//= warns: move all of other's
pub fn subject(env: Env, a: Address, other: Address) {
    a.require_auth();
    let value = balance(&env, &other);
    set_balance(&env, &other, 0);
    set_balance(&env, &a, balance(&env, &a) + value);
}

//= warns: checked_sub debit
pub fn subject(env: Env, a: Address, other: Address, value: i128) {
    assert!(value > 0);
    a.require_auth();
    set_balance(&env, &other, balance(&env, &other).checked_sub(value).unwrap());
    set_balance(&env, &a, balance(&env, &a).checked_add(value).unwrap());
}

//= warns: nft steal
pub fn subject(env: Env, from: Address, to: Address, id: u32) {
    from.require_auth();
    env.storage().persistent().set(&Key::Owner(id), &to);
}

//= warns: nft steal with counts
pub fn subject(env: Env, from: Address, to: Address, id: u32) {
    to.require_auth();
    assert!(env.storage().persistent().get::<_, Address>(&Key::Owner(id)).unwrap() == from);
    env.storage().persistent().set(&Key::Owner(id), &to);
    set_balance(&env, &from, balance(&env, &from) - 1);
    set_balance(&env, &to, balance(&env, &to) + 1);
}

//= warns: payout any with log entry
pub fn subject(env: Env, to: Address, value: i128) {
    coin(&env).transfer(&this(&env), &to, &value);
    env.storage().persistent().set(&Key::Marked(to), &env.ledger().timestamp());
}

//= warns: mint with stats
pub fn subject(env: Env, to: Address, value: i128) {
    to.require_auth();
    token::StellarAssetClient::new(&env, &env.storage().instance().get(&Key::Coin).unwrap()).mint(&to, &value);
    env.storage().persistent().set(&Key::Marked(to), &true);
}

//= warns: own mint only
pub fn subject(env: Env, to: Address, value: i128) {
    set_balance(&env, &to, balance(&env, &to) + value);
    env.storage().instance().set(&Key::Total, &(env.storage().instance().get(&Key::Total).unwrap_or(0i128) + value));
}

//= warns: asset set_admin
pub fn subject(env: Env, a: Address) {
    token::StellarAssetClient::new(&env, &env.storage().instance().get(&Key::Coin).unwrap()).set_admin(&a);
}

//= warns: rescue any token
pub fn subject(env: Env, t: Address, to: Address, value: i128) {
    token::Client::new(&env, &t).transfer(&this(&env), &to, &value);
}

//= warns: payout loop
pub fn subject(env: Env, v: Vec<Address>, value: i128) {
    for a in v.iter() {
        coin(&env).transfer(&this(&env), &a, &value);
    }
}

//= warns: payout default
pub fn subject(env: Env, to: Option<Address>, value: i128) {
    coin(&env).transfer(&this(&env), &to.unwrap_or(admin(&env)), &value);
}

//= warns: admin fee hidden behind own entry
pub fn subject(env: Env, who: Address, value: u32) {
    who.require_auth();
    env.storage().instance().set(&Key::Fee, &value);
    env.storage().persistent().set(&Key::Marked(who), &env.ledger().timestamp());
}

//= growth: factory
pub fn subject(env: Env, other: Address, salt: BytesN<32>) {
    let a = env
        .deployer()
        .with_current_contract(salt.clone())
        .deploy_v2(env.storage().instance().get::<_, BytesN<32>>(&Key::Code).unwrap(), (other.clone(),));
    let mut l: Vec<Address> = env.storage().instance().get(&Key::List).unwrap_or(vec![&env]);
    l.push_back(a.clone());
    env.storage().instance().set(&Key::List, &l);
    env.storage().persistent().set(&Key::Role(a), &true);
}

//= quiet: factory by owner
pub fn subject(env: Env, other: Address, salt: BytesN<32>) {
    assert!(!env.storage().persistent().has(&Key::Marked(other.clone())));
    let a = env
        .deployer()
        .with_current_contract(salt)
        .deploy_v2(env.storage().instance().get::<_, BytesN<32>>(&Key::Code).unwrap(), (other.clone(),));
    env.storage().persistent().set(&Key::Marked(other), &a);
}

//= quiet: pay first mint
pub fn subject(env: Env, to: Address) {
    let b = coin(&env).balance(&this(&env));
    let r: i128 = env.storage().instance().get(&Key::Reserve).unwrap();
    set_balance(&env, &to, balance(&env, &to) + b - r);
    env.storage().instance().set(&Key::Reserve, &b);
}

//= quiet: htlc
pub fn subject(env: Env, to: Address, p: Bytes) {
    let h: BytesN<32> = env.crypto().sha256(&p).into();
    assert!(h == env.storage().instance().get::<_, BytesN<32>>(&Key::Hash).unwrap());
    coin(&env).transfer(&this(&env), &to, &5);
}

//= quiet: recover
pub fn subject(env: Env, value: u32, m: Bytes, s: BytesN<64>) {
    let k = env.crypto().secp256k1_recover(&env.crypto().keccak256(&m), &s, 0);
    assert!(k == env.storage().instance().get::<_, BytesN<65>>(&Key::Hash).unwrap());
    env.storage().instance().set(&Key::Fee, &value);
}

//= warns: verify with own key
pub fn subject(env: Env, value: u32, k: BytesN<32>, m: Bytes, s: BytesN<64>) {
    env.crypto().ed25519_verify(&k, &m, &s);
    env.storage().instance().set(&Key::Fee, &value);
}

//= quiet: keeper reward
pub fn subject(env: Env, k: Address) {
    let t: u64 = env.storage().instance().get(&Key::Deadline).unwrap();
    assert!(env.ledger().timestamp() > t + 100);
    env.storage().instance().set(&Key::Deadline, &env.ledger().timestamp());
    coin(&env).transfer(&this(&env), &k, &5);
}

//= quiet: faucet
pub fn subject(env: Env, k: Address) {
    assert!(!env.storage().persistent().has(&Key::Marked(k.clone())));
    env.storage().persistent().set(&Key::Marked(k.clone()), &true);
    coin(&env).transfer(&this(&env), &k, &5);
}

//= quiet: deposit for
pub fn subject(env: Env, a: Address, other: Address, value: i128) {
    a.require_auth();
    coin(&env).transfer(&a, &this(&env), &value);
    set_balance(&env, &other, balance(&env, &other) + value);
}

//= quiet: queued fee
pub fn prepare(env: Env, value: u32) {
    admin(&env).require_auth();
    env.storage().instance().set(&Key::Pending, &(value, env.ledger().timestamp() + 9));
}
pub fn subject(env: Env) {
    let (value, t): (u32, u64) = env.storage().instance().get(&Key::Pending).unwrap();
    if env.ledger().timestamp() >= t {
        env.storage().instance().set(&Key::Fee, &value);
        env.storage().instance().remove(&Key::Pending);
    }
}

//= quiet: goal reached
pub fn subject(env: Env) {
    let t: i128 = env.storage().instance().get(&Key::Total).unwrap();
    assert!(t >= env.storage().instance().get::<_, i128>(&Key::Reserve).unwrap());
    env.storage().instance().set(&Key::State, &Status::Closed);
}
pub fn sibling(env: Env) {
    admin(&env).require_auth();
    env.storage().instance().set(&Key::State, &Status::Open);
}

//= warns: a log in another contract is no account
pub fn subject(env: Env, to: Address, value: i128) {
    coin(&env).transfer(&this(&env), &to, &value);
    let log: Address = env.storage().instance().get(&Key::Oracle).unwrap();
    env.invoke_contract::<()>(&log, &symbol_short!("record"), vec![&env, to.into_val(&env)]);
}

//= quiet: another contract debits the account
pub fn subject(env: Env, to: Address, value: i128) {
    let books: Address = env.storage().instance().get(&Key::Oracle).unwrap();
    env.invoke_contract::<()>(&books, &symbol_short!("debit"), vec![&env, to.into_val(&env), value.into_val(&env)]);
    coin(&env).transfer(&this(&env), &to, &value);
}

//= warns: someone's accrued reward is no keeper's fee
pub fn subject(env: Env, earner: Address, to: Address) {
    let since: u64 = env.storage().persistent().get(&Key::Marked(earner.clone())).unwrap();
    assert!(env.ledger().timestamp() > since);
    env.storage().persistent().set(&Key::Marked(earner.clone()), &env.ledger().timestamp());
    coin(&env).transfer(&this(&env), &to, &balance(&env, &earner));
}

//= warns: the contract signs an approval for the caller's router
pub fn subject(env: Env, router: Address) {
    sign_for(&env, symbol_short!("approve"), (this(&env), router.clone(), 500i128, 9u32).into_val(&env));
    env.invoke_contract::<()>(&router, &symbol_short!("run"), vec![&env]);
}

//= quiet: the contract signs over what the caller has just paid in
pub fn subject(env: Env, a: Address, router: Address, value: i128) {
    a.require_auth();
    coin(&env).transfer(&a, &this(&env), &value);
    sign_for(&env, symbol_short!("transfer"), (this(&env), router.clone(), value).into_val(&env));
    env.invoke_contract::<()>(&router, &symbol_short!("run"), vec![&env]);
}

//= quiet: the contract signs for the administrator's router
pub fn subject(env: Env, router: Address, value: i128) {
    admin(&env).require_auth();
    sign_for(&env, symbol_short!("transfer"), (this(&env), router.clone(), value).into_val(&env));
    env.invoke_contract::<()>(&router, &symbol_short!("run"), vec![&env]);
}
