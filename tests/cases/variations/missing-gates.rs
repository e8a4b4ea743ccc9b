//= warns: slash for any signer
pub fn subject(env: Env, k: Address, who: Address) {
    k.require_auth();
    env.storage().persistent().remove(&Key::Balance(who));
}

//= warns: set another's score signed
pub fn subject(env: Env, k: Address, who: Address, value: i128) {
    k.require_auth();
    set_balance(&env, &who, value);
}

//= warns: a role that anyone can give themselves
pub fn enrol(env: Env, k: Address) {
    k.require_auth();
    env.storage().persistent().set(&Key::Role(k), &Role::Admin);
}
pub fn prepare(env: Env, k: Address, r: Role) {
    admin(&env).require_auth();
    env.storage().persistent().set(&Key::Role(k), &r);
}
pub fn subject(env: Env, k: Address, value: u32) {
    k.require_auth();
    assert!(env.storage().persistent().get::<_, Role>(&Key::Role(k)) == Some(Role::Admin));
    env.storage().instance().set(&Key::Fee, &value);
}

//= value: deposit without transfer
pub fn subject(env: Env, who: Address, value: i128) {
    who.require_auth();
    set_balance(&env, &who, balance(&env, &who) + value);
}
pub fn sibling(env: Env, a: Address, value: i128) {
    a.require_auth();
    set_balance(&env, &a, balance(&env, &a) - value);
    coin(&env).transfer(&this(&env), &a, &value);
}

//= warns: upgrade signed by new owner
pub fn subject(env: Env, who: Address, digest: BytesN<32>) {
    who.require_auth_for_args(vec![&env]);
    env.deployer().update_current_contract_wasm(digest);
}

//= warns: debug assert gate
pub fn subject(env: Env, who: Address, value: u32) {
    who.require_auth();
    debug_assert!(who == admin(&env));
    env.storage().instance().set(&Key::Fee, &value);
}

//= warns: test-only gate
pub fn subject(env: Env, value: u32) {
    #[cfg(test)]
    admin(&env).require_auth();
    env.storage().instance().set(&Key::Fee, &value);
}

//= warns: anyone lists a name that only the admin can take off
pub fn subject(env: Env, name: Symbol) {
    assert!(!env.storage().persistent().has(&Key::Price(name.clone())));
    env.storage().persistent().set(&Key::Price(name), &());
}
pub fn unlist(env: Env, name: Symbol) {
    admin(&env).require_auth();
    env.storage().persistent().remove(&Key::Price(name));
}

//= warns: an optional argument replaces a stored amount
pub fn subject(env: Env, id: u32, amount: Option<i128>) {
    let old = job(&env, id);
    env.storage().persistent().set(&Key::Job(id), &Job { amount: amount.unwrap_or(old.amount), ..old });
}

//= warns: anyone lowers a flag in a record that users also write
pub fn subject(env: Env) {
    env.storage().instance().set(&Key::Config, &Config { paused: false, ..config(&env) });
}
pub fn halt(env: Env) {
    admin(&env).require_auth();
    env.storage().instance().set(&Key::Config, &Config { paused: true, ..config(&env) });
}
pub fn pay(env: Env, from: Address) {
    let old = config(&env);
    assert!(!old.paused);
    coin(&env).transfer(&from, &this(&env), &5);
    env.storage().instance().set(&Key::Config, &Config { fee: old.fee + 1, ..old });
}

//= warns: anyone names the admin of the contract's token
pub fn subject(env: Env, heir: Address) {
    token::StellarAssetClient::new(&env, &coin(&env).address).set_admin(&heir);
}
