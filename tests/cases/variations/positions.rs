//= warns: someone's stake is closed while it earns
pub fn subject(env: Env, who: Address) {
    let stake = balance(&env, &who);
    let index: i128 = env.storage().instance().get(&Key::Reserve).unwrap();
    env.storage().persistent().remove(&Key::Balance(who.clone()));
    coin(&env).transfer(&this(&env), &who, &(stake * index));
}
pub fn accrue(env: Env, gain: i128) {
    admin(&env).require_auth();
    let index: i128 = env.storage().instance().get(&Key::Reserve).unwrap();
    env.storage().instance().set(&Key::Reserve, &(index + gain));
}

//= quiet: someone's stake is paid out once the pool has closed
pub fn subject(env: Env, who: Address) {
    assert!(env.storage().instance().get::<_, Status>(&Key::State).unwrap() == Status::Closed);
    let stake = balance(&env, &who);
    let index: i128 = env.storage().instance().get(&Key::Reserve).unwrap();
    env.storage().persistent().remove(&Key::Balance(who.clone()));
    coin(&env).transfer(&this(&env), &who, &(stake * index));
}
pub fn accrue(env: Env, gain: i128) {
    admin(&env).require_auth();
    let index: i128 = env.storage().instance().get(&Key::Reserve).unwrap();
    env.storage().instance().set(&Key::Reserve, &(index + gain));
}

//= warns: someone's reward is traded at the caller's limit
pub fn subject(env: Env, who: Address, least: i128) {
    let due: i128 = env.storage().persistent().get(&Key::Marked(who.clone())).unwrap();
    env.storage().persistent().remove(&Key::Marked(who.clone()));
    let market: Address = env.storage().instance().get(&Key::Oracle).unwrap();
    let got: i128 = env.invoke_contract(&market, &symbol_short!("sell"), (this(&env), due, least).into_val(&env));
    set_balance(&env, &who, balance(&env, &who) + got);
}

//= quiet: someone's reward is traded at a stored limit
pub fn subject(env: Env, who: Address) {
    let due: i128 = env.storage().persistent().get(&Key::Marked(who.clone())).unwrap();
    env.storage().persistent().remove(&Key::Marked(who.clone()));
    let market: Address = env.storage().instance().get(&Key::Oracle).unwrap();
    let least: i128 = env.storage().instance().get(&Key::Reserve).unwrap();
    let got: i128 = env.invoke_contract(&market, &symbol_short!("sell"), (this(&env), due, due * least).into_val(&env));
    set_balance(&env, &who, balance(&env, &who) + got);
}
