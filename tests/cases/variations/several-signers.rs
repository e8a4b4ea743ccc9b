//= quiet: the owner of the entry or the admin
pub fn subject(env: Env, who: Address, by_admin: bool, value: u32) {
    if by_admin {
        admin(&env).require_auth();
    } else {
        who.require_auth();
    }
    env.storage().persistent().set(&Key::Marked(who), &value);
}

//= warns: any user or the admin, for a setting
pub fn subject(env: Env, who: Address, by_admin: bool, value: u32) {
    if by_admin {
        admin(&env).require_auth();
    } else {
        who.require_auth();
    }
    env.storage().instance().set(&Key::Fee, &value);
}

//= quiet: each arm has its gate and calls the same helper
fn store(env: &Env, value: u32) {
    env.storage().instance().set(&Key::Fee, &value);
}
pub fn subject(env: Env, clerk: Option<Address>, value: u32) {
    match clerk {
        Some(clerk) => {
            clerk.require_auth();
            assert!(env.storage().persistent().has(&Key::Role(clerk)));
            Self::store(&env, value);
        }
        None => {
            admin(&env).require_auth();
            Self::store(&env, value);
        }
    }
}

//= quiet: a signed message or the admin
pub fn subject(env: Env, proof: Option<BytesN<64>>, text: Bytes, value: u32) {
    match proof {
        Some(proof) => env.crypto().ed25519_verify(&env.storage().instance().get(&Key::Hash).unwrap(), &text, &proof),
        None => admin(&env).require_auth(),
    }
    env.storage().instance().set(&Key::Fee, &value);
}

//= quiet: three ways
pub fn subject(env: Env, who: Address, way: u32, value: u32) {
    if way == 0 {
        admin(&env).require_auth();
    } else if way == 1 {
        who.require_auth();
        assert!(env.storage().persistent().has(&Key::Role(who)));
    } else {
        config(&env).admin.require_auth();
    }
    env.storage().instance().set(&Key::Fee, &value);
}

//= warns: the third way has no signer
pub fn subject(env: Env, who: Address, way: u32, value: u32) {
    if way == 0 {
        admin(&env).require_auth();
    } else if way == 1 {
        who.require_auth();
        assert!(env.storage().persistent().has(&Key::Role(who)));
    }
    env.storage().instance().set(&Key::Fee, &value);
}

//= warns: a deputy who is looked up nowhere
pub fn subject(env: Env, deputy: Option<Address>, value: u32) {
    deputy.unwrap_or(admin(&env)).require_auth();
    env.storage().instance().set(&Key::Fee, &value);
}

//= quiet: open only while a key is absent that the constructor sets
pub fn subject(env: Env, value: u32) {
    if env.storage().instance().has(&Key::Coin) {
        admin(&env).require_auth();
    }
    env.storage().instance().set(&Key::Fee, &value);
}

//= warns: open again once that key is removed
pub fn subject(env: Env, value: u32) {
    if env.storage().instance().has(&Key::Coin) {
        admin(&env).require_auth();
    }
    env.storage().instance().set(&Key::Fee, &value);
}
pub fn retire(env: Env) {
    admin(&env).require_auth();
    env.storage().instance().remove(&Key::Coin);
}

//= quiet: open only in the phase that set-up ends
pub fn initialize(env: Env, oracle: Address) {
    assert!(!env.storage().instance().has(&Key::Oracle));
    env.storage().instance().set(&Key::Oracle, &oracle);
    env.storage().instance().set(&Key::State, &Status::Open);
}
pub fn close(env: Env) {
    admin(&env).require_auth();
    env.storage().instance().set(&Key::State, &Status::Closed);
}
pub fn subject(env: Env, value: u32) {
    if env.storage().instance().get(&Key::State).unwrap_or(Status::New) != Status::New {
        env.storage().instance().get::<_, Address>(&Key::Oracle).unwrap().require_auth();
    }
    env.storage().instance().set(&Key::Fee, &value);
}

//= warns: open in a phase that can come back
pub fn initialize(env: Env, oracle: Address) {
    assert!(!env.storage().instance().has(&Key::Oracle));
    env.storage().instance().set(&Key::Oracle, &oracle);
    env.storage().instance().set(&Key::State, &Status::Open);
}
pub fn restart(env: Env) {
    admin(&env).require_auth();
    env.storage().instance().set(&Key::State, &Status::New);
}
pub fn subject(env: Env, value: u32) {
    if env.storage().instance().get(&Key::State).unwrap_or(Status::New) != Status::New {
        env.storage().instance().get::<_, Address>(&Key::Oracle).unwrap().require_auth();
    }
    env.storage().instance().set(&Key::Fee, &value);
}

//= warns: open until the admin chooses to lock it
pub fn lock(env: Env) {
    admin(&env).require_auth();
    assert!(!env.storage().instance().has(&Key::Init));
    env.storage().instance().set(&Key::Init, &true);
}
pub fn subject(env: Env, value: u32) {
    if env.storage().instance().has(&Key::Init) {
        admin(&env).require_auth();
    }
    env.storage().instance().set(&Key::Fee, &value);
}
