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
