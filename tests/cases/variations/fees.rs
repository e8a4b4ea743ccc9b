//= warns: a fee buys an upgrade
pub fn subject(env: Env, payer: Address, code: BytesN<32>) {
    coin(&env).transfer(&payer, &this(&env), &10);
    env.deployer().update_current_contract_wasm(code);
}

//= warns: a fee buys a setting
pub fn subject(env: Env, payer: Address, fee: u32) {
    coin(&env).transfer(&payer, &admin(&env), &10);
    env.storage().instance().set(&Key::Fee, &fee);
}
pub fn pay(env: Env, from: Address) {
    let fee: u32 = env.storage().instance().get(&Key::Fee).unwrap();
    coin(&env).transfer(&from, &this(&env), &(fee as i128));
}

//= warns: a burnt fee buys the admin role
pub fn subject(env: Env, payer: Address, heir: Address) {
    coin(&env).burn(&payer, &10);
    env.storage().instance().set(&Key::Admin, &heir);
}

//= warns: any amount that the payer picks buys the admin role
pub fn subject(env: Env, payer: Address, amount: i128) {
    coin(&env).transfer(&payer, &this(&env), &amount);
    env.storage().instance().set(&Key::Admin, &payer);
}

//= warns: a fee buys a listed role
pub fn subject(env: Env, payer: Address, who: Address) {
    coin(&env).transfer(&payer, &this(&env), &1);
    env.storage().persistent().set(&Key::Role(who), &true);
}
pub fn grant(env: Env, who: Address) {
    admin(&env).require_auth();
    env.storage().persistent().set(&Key::Role(who), &true);
}
pub fn sweep(env: Env, clerk: Address, to: Address, amount: i128) {
    clerk.require_auth();
    assert!(env.storage().persistent().has(&Key::Role(clerk)));
    coin(&env).transfer(&this(&env), &to, &amount);
}

//= warns: a fee buys the role in a stored struct
pub fn subject(env: Env, payer: Address) {
    coin(&env).transfer(&payer, &this(&env), &1);
    let mut settings = config(&env);
    settings.admin = payer;
    env.storage().instance().set(&Key::Config, &settings);
}
pub fn sweep(env: Env, to: Address, amount: i128) {
    config(&env).admin.require_auth();
    coin(&env).transfer(&this(&env), &to, &amount);
}

//= warns: a fee buys a withdrawal from someone else's balance
pub fn subject(env: Env, payer: Address, from: Address, amount: i128) {
    assert!(amount > 0 && balance(&env, &from) >= amount);
    coin(&env).transfer(&payer, &this(&env), &1);
    set_balance(&env, &from, balance(&env, &from) - amount);
    coin(&env).transfer(&this(&env), &payer, &amount);
}

//= quiet: a membership is bought or granted
pub fn subject(env: Env, payer: Address) {
    coin(&env).transfer(&payer, &this(&env), &100);
    env.storage().persistent().set(&Key::Role(payer), &true);
}
pub fn grant(env: Env, who: Address) {
    admin(&env).require_auth();
    env.storage().persistent().set(&Key::Role(who), &true);
}
pub fn post(env: Env, member: Address, text: u32) {
    member.require_auth();
    assert!(env.storage().persistent().has(&Key::Role(member.clone())));
    env.storage().persistent().set(&Key::Marked(member), &text);
}

//= quiet: an item is bought at its holder's price
pub fn subject(env: Env, payer: Address, id: u32) {
    let offer = job(&env, id);
    env.storage().persistent().remove(&Key::Job(id));
    coin(&env).transfer(&payer, &offer.client, &offer.amount);
    env.storage().persistent().set(&Key::Owner(id), &payer);
}
pub fn give(env: Env, id: u32, to: Address) {
    env.storage().persistent().get::<_, Address>(&Key::Owner(id)).unwrap().require_auth();
    env.storage().persistent().set(&Key::Owner(id), &to);
}

//= warns: a fee buys the pause
pub fn subject(env: Env, payer: Address) {
    coin(&env).transfer(&payer, &this(&env), &10);
    env.storage().instance().set(&Key::Paused, &true);
}
pub fn halt(env: Env) {
    admin(&env).require_auth();
    env.storage().instance().set(&Key::Paused, &true);
}
pub fn pay(env: Env, from: Address) {
    assert!(!env.storage().instance().get(&Key::Paused).unwrap_or(false));
    coin(&env).transfer(&from, &this(&env), &5);
}

//= warns: a fee lifts the pause
pub fn subject(env: Env, payer: Address) {
    coin(&env).transfer(&payer, &this(&env), &10);
    env.storage().instance().set(&Key::Paused, &false);
}
pub fn halt(env: Env) {
    admin(&env).require_auth();
    env.storage().instance().set(&Key::Paused, &true);
}
pub fn pay(env: Env, from: Address) {
    assert!(!env.storage().instance().get(&Key::Paused).unwrap_or(false));
    coin(&env).transfer(&from, &this(&env), &5);
}

//= quiet: a sale closes itself, and records its buyer
pub fn subject(env: Env, payer: Address) {
    assert!(!env.storage().instance().get(&Key::Paused).unwrap_or(false));
    coin(&env).transfer(&payer, &this(&env), &10);
    env.storage().instance().set(&Key::Paused, &true);
    env.storage().persistent().set(&Key::Marked(payer), &true);
}
pub fn halt(env: Env) {
    admin(&env).require_auth();
    env.storage().instance().set(&Key::Paused, &true);
}
pub fn pay(env: Env, from: Address) {
    assert!(!env.storage().instance().get(&Key::Paused).unwrap_or(false));
    coin(&env).transfer(&from, &this(&env), &5);
}
