//= warns: a role in a struct is overwritten before it signs
pub fn subject(env: Env, heir: Address) {
    let mut settings = config(&env);
    settings.admin = heir;
    settings.admin.require_auth();
    env.storage().instance().set(&Key::Config, &settings);
}
pub fn sweep(env: Env, to: Address, amount: i128) {
    config(&env).admin.require_auth();
    coin(&env).transfer(&this(&env), &to, &amount);
}

//= warns: the whole struct is stored before its admin signs
pub fn subject(env: Env, settings: Config) {
    env.storage().instance().set(&Key::Config, &settings);
    config(&env).admin.require_auth();
}

//= warns: the admin is overwritten and then compared
pub fn subject(env: Env, who: Address, heir: Address) -> Result<(), Refusal> {
    env.storage().instance().set(&Key::Admin, &heir);
    demand_admin(&env, &who)
}

//= warns: an item's owner is overwritten before it signs
pub fn subject(env: Env, id: u32, to: Address) {
    env.storage().persistent().set(&Key::Owner(id), &to);
    env.storage().persistent().get::<_, Address>(&Key::Owner(id)).unwrap().require_auth();
}

//= quiet: the old admin signs, and then the new one
pub fn subject(env: Env, heir: Address) {
    let old = admin(&env);
    env.storage().instance().set(&Key::Admin, &heir);
    admin(&env).require_auth();
    old.require_auth();
}

//= warns: a role is granted and then looked up
pub fn subject(env: Env, clerk: Address, heir: Address) {
    clerk.require_auth();
    env.storage().persistent().set(&Key::Role(heir), &true);
    assert!(env.storage().persistent().has(&Key::Role(clerk)));
}
pub fn sweep(env: Env, clerk: Address, to: Address, amount: i128) {
    clerk.require_auth();
    assert!(env.storage().persistent().has(&Key::Role(clerk)));
    coin(&env).transfer(&this(&env), &to, &amount);
}

//= quiet: a role is looked up and then granted
pub fn subject(env: Env, clerk: Address, heir: Address) {
    clerk.require_auth();
    assert!(env.storage().persistent().has(&Key::Role(clerk)));
    env.storage().persistent().set(&Key::Role(heir), &true);
}
pub fn sweep(env: Env, clerk: Address, to: Address, amount: i128) {
    clerk.require_auth();
    assert!(env.storage().persistent().has(&Key::Role(clerk)));
    coin(&env).transfer(&this(&env), &to, &amount);
}

//= quiet: a role is granted to another and then looked up
pub fn subject(env: Env, clerk: Address, heir: Address) {
    clerk.require_auth();
    assert!(clerk != heir);
    env.storage().persistent().set(&Key::Role(heir), &true);
    assert!(env.storage().persistent().has(&Key::Role(clerk)));
}
pub fn sweep(env: Env, clerk: Address, to: Address, amount: i128) {
    clerk.require_auth();
    assert!(env.storage().persistent().has(&Key::Role(clerk)));
    coin(&env).transfer(&this(&env), &to, &amount);
}

//= warns: the signer is granted a role and then looked up
pub fn subject(env: Env, clerk: Address, heir: Address) {
    clerk.require_auth();
    env.storage().persistent().set(&Key::Role(clerk.clone()), &true);
    assert!(env.storage().persistent().has(&Key::Role(clerk)));
}
pub fn grant(env: Env, who: Address) {
    admin(&env).require_auth();
    env.storage().persistent().set(&Key::Role(who), &true);
}
