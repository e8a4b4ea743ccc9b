//= warns: any owner's allowance pays for the signer's credit
pub fn subject(env: Env, who: Address, owner: Address, amount: i128) {
    who.require_auth();
    coin(&env).transfer_from(&this(&env), &owner, &this(&env), &amount);
    set_balance(&env, &who, balance(&env, &who) + amount);
}

//= warns: the allowances of a list of owners
pub fn subject(env: Env, who: Address, owners: Vec<Address>, amount: i128) {
    who.require_auth();
    for owner in owners.iter() {
        coin(&env).transfer_from(&this(&env), &owner, &who, &amount);
    }
}

//= warns: the owner is a field of an argument
pub fn subject(env: Env, order: Job) {
    order.worker.require_auth();
    coin(&env).transfer_from(&this(&env), &order.client, &order.worker, &order.amount);
}

//= warns: any owner's allowance is burnt
pub fn subject(env: Env, who: Address, owner: Address, amount: i128) {
    who.require_auth();
    coin(&env).burn_from(&this(&env), &owner, &amount);
}

//= warns: the owner is named in a record that the signer made
pub fn collect(env: Env, id: u32) {
    let order = job(&env, id);
    order.worker.require_auth();
    env.storage().persistent().remove(&Key::Job(id));
    coin(&env).transfer_from(&this(&env), &order.client, &order.worker, &order.amount);
}
pub fn subject(env: Env, id: u32, worker: Address, client: Address, amount: i128) {
    worker.require_auth();
    assert!(!env.storage().persistent().has(&Key::Job(id)));
    env.storage().persistent().set(&Key::Job(id), &Job { client, worker, amount, done: false, until: 0 });
}

//= quiet: the owner signed for the record that names them
pub fn subject(env: Env, id: u32) {
    let order = job(&env, id);
    order.worker.require_auth();
    env.storage().persistent().remove(&Key::Job(id));
    coin(&env).transfer_from(&this(&env), &order.client, &order.worker, &order.amount);
}
pub fn hire(env: Env, id: u32, worker: Address, client: Address, amount: i128) {
    client.require_auth();
    assert!(!env.storage().persistent().has(&Key::Job(id)));
    env.storage().persistent().set(&Key::Job(id), &Job { client, worker, amount, done: false, until: 0 });
}

//= quiet: the signer spends an allowance of its own
pub fn subject(env: Env, who: Address, owner: Address, amount: i128) {
    who.require_auth();
    coin(&env).transfer_from(&who, &owner, &who, &amount);
}

//= quiet: a borrower is called before its loan is taken back
pub fn subject(env: Env, borrower: Address, amount: i128) {
    coin(&env).transfer(&this(&env), &borrower, &amount);
    env.invoke_contract::<()>(&borrower, &symbol_short!("on_loan"), vec![&env]);
    coin(&env).transfer_from(&this(&env), &borrower, &this(&env), &(amount + amount / 100));
}

//= warns: a loan and its fee are taken back from someone who was not asked
pub fn subject(env: Env, borrower: Address, amount: i128) {
    coin(&env).transfer(&this(&env), &borrower, &amount);
    coin(&env).transfer_from(&this(&env), &borrower, &this(&env), &(amount + amount / 100));
}

//= quiet: an owner raises an allowance that is paid out of their balance
pub fn subject(env: Env, owner: Address, spender: Address, more: i128) {
    owner.require_auth();
    assert!(more > 0);
    let key = Key::Allowance(owner, spender);
    env.storage().persistent().update(&key, |old: Option<i128>| old.unwrap_or(0) + more);
}
pub fn spend(env: Env, spender: Address, owner: Address, amount: i128) {
    spender.require_auth();
    let key = Key::Allowance(owner.clone(), spender.clone());
    let had: i128 = env.storage().persistent().get(&key).unwrap_or(0);
    assert!(amount > 0 && had >= amount);
    env.storage().persistent().set(&key, &(had - amount));
    set_balance(&env, &owner, balance(&env, &owner) - amount);
    coin(&env).transfer(&this(&env), &spender, &amount);
}
