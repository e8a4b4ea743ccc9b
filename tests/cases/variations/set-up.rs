//= quiet: a status with a default guards set-up
pub fn subject(env: Env, deputy: Address) {
    if env.storage().instance().get(&Key::State).unwrap_or(Status::New) != Status::New {
        panic!()
    }
    env.storage().instance().set(&Key::Pending, &deputy);
    env.storage().instance().set(&Key::State, &Status::Open);
}
pub fn sibling(env: Env, total: u32) {
    env.storage().instance().get::<_, Address>(&Key::Pending).unwrap().require_auth();
    env.storage().instance().set(&Key::Total, &total);
}

//= warns: set-up leaves the status as it found it
pub fn subject(env: Env, deputy: Address) {
    if env.storage().instance().get(&Key::State).unwrap_or(Status::New) != Status::New {
        panic!()
    }
    env.storage().instance().set(&Key::Pending, &deputy);
    env.storage().instance().set(&Key::State, &Status::New);
}
pub fn sibling(env: Env, total: u32) {
    env.storage().instance().get::<_, Address>(&Key::Pending).unwrap().require_auth();
    env.storage().instance().set(&Key::Total, &total);
}

//= quiet: set-up fails when all of its keys are there
pub fn subject(env: Env, deputy: Address, oracle: Address) {
    if env.storage().instance().has(&Key::Pending) && env.storage().instance().has(&Key::Oracle) {
        panic!()
    }
    env.storage().instance().set(&Key::Pending, &deputy);
    env.storage().instance().set(&Key::Oracle, &oracle);
}
pub fn sibling(env: Env, total: u32) {
    env.storage().instance().get::<_, Address>(&Key::Pending).unwrap().require_auth();
    env.storage().instance().set(&Key::Total, &total);
}

//= warns: set-up fails when all of some keys are there, and never sets one of them
pub fn subject(env: Env, deputy: Address) {
    if env.storage().instance().has(&Key::Pending) && env.storage().instance().has(&Key::Oracle) {
        panic!()
    }
    env.storage().instance().set(&Key::Pending, &deputy);
}
pub fn sibling(env: Env, total: u32) {
    env.storage().instance().get::<_, Address>(&Key::Pending).unwrap().require_auth();
    env.storage().instance().set(&Key::Total, &total);
}

//= warns: a new value need only differ from the old one
pub fn subject(env: Env, count: u32) {
    assert!(env.storage().instance().get(&Key::Count).unwrap_or(0) != count);
    env.storage().instance().set(&Key::Count, &count);
}

//= warns: an argument has the name of the constructor's, and only its match must sign
pub fn subject(env: Env, a: Address, fee: u32) {
    if a == admin(&env) {
        a.require_auth();
    }
    env.storage().instance().set(&Key::Fee, &fee);
}

//= warns: one missing gate lets two keys be set
pub fn subject(env: Env, total: u32, count: u32) {
    env.storage().instance().set(&Key::Total, &total);
    env.storage().instance().set(&Key::Count, &count);
}

//= quiet: set-up returns at once when all of its keys are there
pub fn subject(env: Env, deputy: Address, oracle: Address) {
    if env.storage().instance().has(&Key::Pending) && env.storage().instance().has(&Key::Oracle) {
        return;
    }
    env.storage().instance().set(&Key::Pending, &deputy);
    env.storage().instance().set(&Key::Oracle, &oracle);
}
pub fn sibling(env: Env, total: u32) {
    env.storage().instance().get::<_, Address>(&Key::Pending).unwrap().require_auth();
    env.storage().instance().set(&Key::Total, &total);
}
