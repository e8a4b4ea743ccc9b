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
