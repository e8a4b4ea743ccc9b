//= quiet: bridge message checked by messenger
pub fn subject(env: Env, to: Address, value: i128, n: u64) {
    let digest = env.crypto().keccak256(&(to.clone(), value, n).to_xdr(&env)).to_bytes();
    let ok: bool = env.invoke_contract(
        &env.storage().instance().get(&Key::Oracle).unwrap(),
        &symbol_short!("has"),
        vec![&env, digest.into_val(&env)],
    );
    assert!(ok);
    assert!(!env.storage().persistent().has(&Key::Used(n)));
    env.storage().persistent().set(&Key::Used(n), &true);
    coin(&env).transfer(&this(&env), &to, &value);
}

//= quiet: gateway message sets state
pub fn subject(env: Env, m: Bytes) {
    let ok: bool = env.invoke_contract(
        &env.storage().instance().get(&Key::Oracle).unwrap(),
        &symbol_short!("validate"),
        vec![&env, this(&env).into_val(&env), env.crypto().keccak256(&m).to_bytes().into_val(&env)],
    );
    assert!(ok);
    env.storage().instance().set(&Key::Reserve, &m);
}

//= quiet: gateway message credits
pub fn subject(env: Env, to: Address, value: i128) {
    let ok: bool = env.invoke_contract(
        &env.storage().instance().get(&Key::Oracle).unwrap(),
        &symbol_short!("validate"),
        vec![&env, to.into_val(&env), value.into_val(&env)],
    );
    assert!(ok);
    env.storage().persistent().set(&Key::Marked(to), &value);
}

//= quiet: approved hash lookup
pub fn prepare(env: Env, digest: BytesN<32>) {
    admin(&env).require_auth();
    env.storage().persistent().set(&digest, &true);
}
pub fn subject(env: Env, to: Address, value: i128) {
    let digest = env.crypto().sha256(&(to.clone(), value).to_xdr(&env)).to_bytes();
    assert!(env.storage().persistent().has(&digest));
    env.storage().persistent().remove(&digest);
    coin(&env).transfer(&this(&env), &to, &value);
}

//= quiet: signers hash stored
pub fn subject(env: Env, keys: Vec<BytesN<32>>, m: Bytes, s: BytesN<64>, value: u32) {
    let digest = env.crypto().keccak256(&keys.clone().to_xdr(&env)).to_bytes();
    let _ep: u32 = env.storage().persistent().get(&digest).unwrap();
    for k in keys.iter() {
        env.crypto().ed25519_verify(&k, &m, &s);
    }
    env.storage().instance().set(&Key::Fee, &value);
}

//= quiet: listed key verifies
pub fn subject(env: Env, k: BytesN<32>, m: Bytes, s: BytesN<64>, value: u32) {
    let list: Vec<BytesN<32>> = env.storage().instance().get(&Key::List).unwrap();
    assert!(list.contains(&k));
    env.crypto().ed25519_verify(&k, &m, &s);
    env.storage().instance().set(&Key::Fee, &value);
}

//= quiet: carries out what the admin filed under a hash of the arguments
pub fn file(env: Env, id: BytesN<32>) {
    admin(&env).require_auth();
    env.storage().persistent().set(&id, &(env.ledger().timestamp() + 9));
}
pub fn subject(env: Env, fee: u32, oracle: Address) {
    let id: BytesN<32> = env.crypto().sha256(&(fee, oracle.clone()).to_xdr(&env)).into();
    let due: u64 = env.storage().persistent().get(&id).unwrap();
    assert!(due <= env.ledger().timestamp());
    env.storage().persistent().remove(&id);
    env.storage().instance().set(&Key::Fee, &fee);
    env.storage().instance().set(&Key::Oracle, &oracle);
}

//= warns: the hash that the admin filed leaves out an argument
pub fn file(env: Env, id: BytesN<32>) {
    admin(&env).require_auth();
    env.storage().persistent().set(&id, &(env.ledger().timestamp() + 9));
}
pub fn subject(env: Env, fee: u32, oracle: Address) {
    let id: BytesN<32> = env.crypto().sha256(&fee.to_xdr(&env)).into();
    let due: u64 = env.storage().persistent().get(&id).unwrap();
    assert!(due <= env.ledger().timestamp());
    env.storage().persistent().remove(&id);
    env.storage().instance().set(&Key::Fee, &fee);
    env.storage().instance().set(&Key::Oracle, &oracle);
}

//= warns: anyone can file the hash that is carried out
pub fn file(env: Env, id: BytesN<32>) {
    assert!(!env.storage().persistent().has(&id));
    env.storage().persistent().set(&id, &(env.ledger().timestamp() + 9));
}
pub fn subject(env: Env, fee: u32) {
    let id: BytesN<32> = env.crypto().sha256(&fee.to_xdr(&env)).into();
    let due: u64 = env.storage().persistent().get(&id).unwrap();
    assert!(due <= env.ledger().timestamp());
    env.storage().persistent().remove(&id);
    env.storage().instance().set(&Key::Fee, &fee);
}

//= quiet: what the admin filed reads as zero when absent, and is marked as done
pub fn file(env: Env, id: BytesN<32>) {
    admin(&env).require_auth();
    env.storage().persistent().set(&id, &(env.ledger().sequence() + 9));
}
pub fn subject(env: Env, fee: u32) {
    let id: BytesN<32> = env.crypto().sha256(&fee.to_xdr(&env)).into();
    let due: u32 = env.storage().persistent().get(&id).unwrap_or(0);
    assert!(due > 1 && due <= env.ledger().sequence());
    env.storage().persistent().set(&id, &1u32);
    env.storage().instance().set(&Key::Fee, &fee);
}

//= warns: a hash that was never filed reads as due
pub fn file(env: Env, id: BytesN<32>) {
    admin(&env).require_auth();
    env.storage().persistent().set(&id, &(env.ledger().sequence() + 9));
}
pub fn subject(env: Env, fee: u32) {
    let id: BytesN<32> = env.crypto().sha256(&fee.to_xdr(&env)).into();
    let due: u32 = env.storage().persistent().get(&id).unwrap_or(0);
    assert!(due <= env.ledger().sequence());
    env.storage().persistent().remove(&id);
    env.storage().instance().set(&Key::Fee, &fee);
}
