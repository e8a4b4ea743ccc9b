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

//= quiet: a log of bounded length is kept about an address
pub fn subject(env: Env, sender: Address, who: Address, note: u32) {
    sender.require_auth();
    let mut log: Vec<u32> = env.storage().persistent().get(&Key::Marked(who.clone())).unwrap_or(vec![&env]);
    if log.len() >= 20 { log.remove(0); }
    log.push_back(note);
    env.storage().persistent().set(&Key::Marked(who), &log);
}

//= quiet: any signer closes a record that enough of the right people have approved
pub fn subject(env: Env, caller: Address, id: u32) {
    caller.require_auth();
    let approvals: Vec<Address> = env.storage().persistent().get(&Key::Owner(id)).unwrap_or(vec![&env]);
    assert!(approvals.len() >= 2);
    let mut order = job(&env, id);
    order.done = true;
    env.storage().persistent().set(&Key::Job(id), &order);
}
pub fn approve(env: Env, id: u32, approvals: Vec<Address>) {
    admin(&env).require_auth();
    env.storage().persistent().set(&Key::Owner(id), &approvals);
}
pub fn cancel(env: Env, id: u32) {
    job(&env, id).client.require_auth();
    env.storage().persistent().remove(&Key::Job(id));
}
