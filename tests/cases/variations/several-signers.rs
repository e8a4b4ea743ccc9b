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

//= quiet: the signer is picked first, and then signs
pub fn subject(env: Env, clerk: Option<Address>, fee: u32) {
    let who = clerk.filter(|each| env.storage().persistent().has(&Key::Role(each.clone()))).unwrap_or_else(|| admin(&env));
    who.require_auth();
    env.storage().instance().set(&Key::Fee, &fee);
}

//= quiet: a stored deputy signs if there is one
pub fn subject(env: Env, fee: u32) {
    if let Some(deputy) = env.storage().instance().get::<_, Address>(&Key::Pending) {
        deputy.require_auth();
    } else {
        admin(&env).require_auth();
    }
    env.storage().instance().set(&Key::Fee, &fee);
}

//= quiet: a second signer for large amounts
pub fn subject(env: Env, who: Address, amount: i128) {
    who.require_auth();
    assert!(amount > 0 && balance(&env, &who) >= amount);
    if amount > 1000 { admin(&env).require_auth(); }
    set_balance(&env, &who, balance(&env, &who) - amount);
    coin(&env).transfer(&this(&env), &who, &amount);
}

//= quiet: the owner signs unless it is the signer already
pub fn subject(env: Env, who: Address, owner: Address, amount: i128) {
    who.require_auth();
    if owner != who { owner.require_auth(); }
    assert!(amount > 0 && balance(&env, &owner) >= amount);
    set_balance(&env, &owner, balance(&env, &owner) - amount);
    coin(&env).transfer(&this(&env), &who, &amount);
}

//= quiet: the admin signs unless it is the signer already
pub fn subject(env: Env, who: Address, fee: u32) {
    who.require_auth();
    if who != admin(&env) { admin(&env).require_auth(); }
    env.storage().instance().set(&Key::Fee, &fee);
}

//= quiet: the gate is skipped where nothing changes
pub fn subject(env: Env, fee: Option<u32>, oracle: Option<Address>) {
    if fee.is_some() || oracle.is_some() { admin(&env).require_auth(); }
    if let Some(fee) = fee { env.storage().instance().set(&Key::Fee, &fee); }
    if let Some(oracle) = oracle { env.storage().instance().set(&Key::Oracle, &oracle); }
}

//= quiet: the client signs before the deadline, and afterwards anyone refunds
pub fn subject(env: Env, id: u32) {
    let order = job(&env, id);
    if env.ledger().timestamp() < order.until { order.worker.require_auth(); }
    env.storage().persistent().remove(&Key::Job(id));
    coin(&env).transfer(&this(&env), &order.client, &order.amount);
}

//= quiet: the gate is an option that set-up always fills
pub fn subject(env: Env, fee: u32) {
    env.storage().instance().get::<_, Address>(&Key::Admin).map(|each| each.require_auth());
    env.storage().instance().set(&Key::Fee, &fee);
}

//= quiet: the signer is matched against two roles
pub fn subject(env: Env, who: Address, fee: u32) {
    let deputy: Option<Address> = env.storage().instance().get(&Key::Pending);
    if who == admin(&env) { who.require_auth(); } else if Some(who.clone()) == deputy { who.require_auth(); } else { panic!() }
    env.storage().instance().set(&Key::Fee, &fee);
}

//= quiet: the admin is loaded to see that set-up ran, as a view does
pub fn subject(env: Env) {
    admin(&env);
    env.storage().instance().set(&Key::Reserve, &coin(&env).balance(&this(&env)));
}
pub fn reserve(env: Env) -> i128 {
    admin(&env);
    env.storage().instance().get(&Key::Reserve).unwrap_or(0)
}

//= warns: the owner signs only if it is the signer already
pub fn subject(env: Env, who: Address, owner: Address, amount: i128) {
    who.require_auth();
    if owner == who { owner.require_auth(); }
    assert!(amount > 0 && balance(&env, &owner) >= amount);
    set_balance(&env, &owner, balance(&env, &owner) - amount);
    coin(&env).transfer(&this(&env), &who, &amount);
}

//= quiet: the owner must be the signer
pub fn subject(env: Env, who: Address, owner: Address, amount: i128) {
    who.require_auth();
    assert!(who == owner && amount > 0 && balance(&env, &owner) >= amount);
    set_balance(&env, &owner, balance(&env, &owner) - amount);
    coin(&env).transfer(&this(&env), &who, &amount);
}
