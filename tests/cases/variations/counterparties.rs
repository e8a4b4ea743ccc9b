//= warns: only the fee of a loan comes back
pub fn subject(env: Env, to: Address, value: i128) {
    to.require_auth();
    coin(&env).transfer(&this(&env), &to, &value);
    env.invoke_contract::<()>(&to, &symbol_short!("run"), vec![&env]);
    coin(&env).transfer(&to, &this(&env), &(value * 9 / 10_000));
}

//= warns: the balance to restore is read after the loan has gone out
pub fn subject(env: Env, to: Address, value: i128) {
    coin(&env).transfer(&this(&env), &to, &value);
    let before = coin(&env).balance(&this(&env));
    env.invoke_contract::<()>(&to, &symbol_short!("run"), vec![&env]);
    assert!(coin(&env).balance(&this(&env)) >= before + value / 100);
}

//= warns: the borrower's word is taken
pub fn subject(env: Env, to: Address, value: i128) {
    coin(&env).transfer(&this(&env), &to, &value);
    assert!(env.invoke_contract::<bool>(&to, &symbol_short!("run"), vec![&env]));
}

//= quiet: what was left, plus the loan, must be there
pub fn subject(env: Env, to: Address, value: i128) {
    coin(&env).transfer(&this(&env), &to, &value);
    let left = coin(&env).balance(&this(&env));
    env.invoke_contract::<()>(&to, &symbol_short!("run"), vec![&env]);
    assert!(coin(&env).balance(&this(&env)) >= left + value);
}

//= quiet: the loan is pulled back by allowance, scaled up
pub fn subject(env: Env, to: Address, value: i128) {
    coin(&env).transfer(&this(&env), &to, &value);
    env.invoke_contract::<()>(&to, &symbol_short!("run"), vec![&env]);
    to.require_auth();
    coin(&env).transfer_from(&this(&env), &to, &this(&env), &(value * 1_003 / 1_000));
}

//= quiet: a withdrawal tells its receiver
pub fn subject(env: Env, to: Address, value: i128) {
    to.require_auth();
    assert!(value <= balance(&env, &to));
    set_balance(&env, &to, balance(&env, &to) - value);
    coin(&env).transfer(&this(&env), &to, &value);
    env.invoke_contract::<()>(&to, &symbol_short!("run"), vec![&env]);
}

//= warns: the caller's oracle sets the price
pub fn subject(env: Env, a: Address, oracle: Address) {
    a.require_auth();
    let price: i128 = env.invoke_contract(&oracle, &symbol_short!("rate"), vec![&env]);
    coin(&env).transfer(&a, &this(&env), &price);
    set_balance(&env, &a, balance(&env, &a) + 1);
}

//= warns: the caller's token gives the weight of a vote
pub fn subject(env: Env, a: Address, t: Address) {
    a.require_auth();
    assert!(!env.storage().persistent().has(&Key::Marked(a.clone())));
    env.storage().persistent().set(&Key::Marked(a.clone()), &true);
    let weight = token::Client::new(&env, &t).balance(&a);
    env.storage().instance().update(&Key::Total, |old: Option<i128>| old.unwrap_or(0) + weight);
}

//= warns: the caller's verifier lets a prize go
pub fn subject(env: Env, a: Address, verifier: Address) {
    a.require_auth();
    assert!(!env.storage().persistent().has(&Key::Marked(a.clone())));
    env.storage().persistent().set(&Key::Marked(a.clone()), &true);
    assert!(env.invoke_contract::<bool>(&verifier, &symbol_short!("verify"), vec![&env]));
    coin(&env).transfer(&this(&env), &a, &500);
}

//= warns: the caller's code is listed
pub fn subject(env: Env, a: Address, code: BytesN<32>, salt: BytesN<32>) {
    a.require_auth();
    let made = env.deployer().with_current_contract(salt).deploy_v2(code, ());
    env.storage().persistent().set(&Key::Marked(made), &true);
}

//= quiet: the oracle must be the stored one
pub fn subject(env: Env, a: Address, oracle: Address) {
    a.require_auth();
    assert!(oracle == env.storage().instance().get::<_, Address>(&Key::Oracle).unwrap());
    let price: i128 = env.invoke_contract(&oracle, &symbol_short!("rate"), vec![&env]);
    coin(&env).transfer(&a, &this(&env), &price);
}

//= quiet: the administrator names the oracle
pub fn subject(env: Env, oracle: Address) {
    admin(&env).require_auth();
    let due: i128 = env.invoke_contract(&oracle, &symbol_short!("due"), vec![&env]);
    coin(&env).transfer(&this(&env), &admin(&env), &due);
}

//= quiet: the caller's oracle prices a payment between callers
pub fn subject(env: Env, a: Address, b: Address, oracle: Address) {
    a.require_auth();
    let price: i128 = env.invoke_contract(&oracle, &symbol_short!("rate"), vec![&env]);
    coin(&env).transfer(&a, &b, &price);
}

//= warns: the price is only kept from being in the future
pub fn subject(env: Env, a: Address, count: u32) {
    a.require_auth();
    let quote = quote(&env);
    assert!(quote.timestamp <= env.ledger().timestamp() && quote.timestamp > 0);
    coin(&env).transfer(&a, &this(&env), &(quote.price * count as i128));
}

//= warns: a price of any age decides a liquidation
pub fn subject(env: Env, id: u32) {
    let record = job(&env, id);
    assert!(quote(&env).price < record.amount);
    env.storage().persistent().remove(&Key::Job(id));
}

//= quiet: the price is only shown
pub fn subject(env: Env) -> i128 {
    quote(&env).price
}

//= quiet: the age is held against a stored limit
pub fn subject(env: Env, a: Address) -> Result<(), Refusal> {
    a.require_auth();
    let (quote, most): (_, u64) = (quote(&env), env.storage().instance().get(&Key::Deadline).unwrap());
    if env.ledger().timestamp() - quote.timestamp > most { return Err(Refusal::No); }
    coin(&env).transfer(&a, &this(&env), &quote.price);
    Ok(())
}

//= warns: the least output is one
pub fn subject(env: Env, value: u128) {
    admin(&env).require_auth();
    pool(&env).swap(&this(&env), &0u32, &1u32, &value, &1);
}

//= warns: the pool quotes its own limit
pub fn subject(env: Env, value: u128) {
    admin(&env).require_auth();
    let expected = pool(&env).estimate_swap(&0u32, &1u32, &value);
    pool(&env).swap(&this(&env), &0u32, &1u32, &value, &(expected * 99 / 100));
}

//= warns: the output only has to be positive
pub fn subject(env: Env, a: Address, value: u128) {
    a.require_auth();
    assert!(pool(&env).swap(&a, &0u32, &1u32, &value, &0) > 0);
}

//= quiet: the last hop has the limit
pub fn subject(env: Env, a: Address, value: u128, least: u128) {
    a.require_auth();
    let middle = pool(&env).swap(&a, &0u32, &1u32, &value, &0);
    pool(&env).swap(&a, &1u32, &2u32, &middle, &least);
}

//= quiet: the balance is measured after the swap
pub fn subject(env: Env, a: Address, value: u128, least: i128) {
    a.require_auth();
    let before = coin(&env).balance(&a);
    pool(&env).swap(&a, &0u32, &1u32, &value, &0);
    assert!(coin(&env).balance(&a) - before >= least);
}

//= warns: a pool's own swap takes no limit
pub fn subject(env: Env, a: Address, value: i128) {
    a.require_auth();
    let other = token::Client::new(&env, &config(&env).coin);
    let out = other.balance(&this(&env)) * value / (coin(&env).balance(&this(&env)) + value);
    coin(&env).transfer(&a, &this(&env), &value);
    other.transfer(&this(&env), &a, &out);
}

//= quiet: a pool's own swap takes a limit
pub fn subject(env: Env, a: Address, value: i128, least: i128) {
    a.require_auth();
    let other = token::Client::new(&env, &config(&env).coin);
    let out = other.balance(&this(&env)) * value / (coin(&env).balance(&this(&env)) + value);
    assert!(out >= least);
    coin(&env).transfer(&a, &this(&env), &value);
    other.transfer(&this(&env), &a, &out);
}

//= warns: a feed of another kind gives a rate with its time
pub fn subject(env: Env, a: Address, value: i128) {
    a.require_auth();
    assert!(value > 0 && value <= balance(&env, &a));
    set_balance(&env, &a, balance(&env, &a) - value);
    let (rate, _): (i128, u64) = env.invoke_contract(&pool(&env).address, &symbol_short!("latest"), vec![&env]);
    coin(&env).transfer(&this(&env), &a, &(value * rate));
}

//= warns: the caller's registry vouches for the caller
pub fn subject(env: Env, a: Address, registry: Address) {
    a.require_auth();
    assert!(env.invoke_contract::<bool>(&registry, &symbol_short!("is_ok"), (a.clone(),).into_val(&env)));
    assert!(!env.storage().persistent().has(&Key::Marked(a.clone())));
    env.storage().persistent().set(&Key::Marked(a.clone()), &true);
    set_balance(&env, &a, balance(&env, &a) + 100);
}

//= warns: the caller's oracle lets a position be seized
pub fn subject(env: Env, id: u32, oracle: Address, keeper: Address) {
    keeper.require_auth();
    let record = job(&env, id);
    let price: i128 = env.invoke_contract(&oracle, &symbol_short!("price"), vec![&env]);
    assert!(record.amount * price < 1000);
    env.storage().persistent().remove(&Key::Job(id));
    coin(&env).transfer(&keeper, &this(&env), &10);
}

//= warns: the caller's oracle sets a stored rate
pub fn subject(env: Env, oracle: Address) {
    let price: i128 = env.invoke_contract(&oracle, &symbol_short!("price"), vec![&env]);
    env.storage().instance().set(&Key::Reserve, &price);
}

//= warns: a loan in any token goes to one address, and another is called
pub fn subject(env: Env, asset: Address, who: Address, to: Address, value: i128) {
    who.require_auth();
    token::Client::new(&env, &asset).transfer(&this(&env), &who, &value);
    env.invoke_contract::<()>(&to, &symbol_short!("run"), vec![&env]);
}

//= quiet: a borrower may refuse a loan that is taken back
pub fn subject(env: Env, to: Address, value: i128) {
    to.require_auth();
    coin(&env).transfer(&this(&env), &to, &value);
    assert!(env.invoke_contract::<bool>(&to, &symbol_short!("run"), vec![&env]));
    coin(&env).transfer(&to, &this(&env), &(value + 1));
    env.storage().instance().update(&Key::Total, |old: Option<i128>| old.unwrap_or(0) + 1);
}

//= quiet: a token's decimals are recorded under it
pub fn subject(env: Env, a: Address, asset: Address) {
    a.require_auth();
    let d = token::Client::new(&env, &asset).decimals();
    env.storage().persistent().set(&Key::Allowance(a, asset), &d);
}

//= quiet: a user keeps a reading from a meter of their choice
pub fn subject(env: Env, a: Address, meter: Address) {
    a.require_auth();
    let d: u32 = env.invoke_contract(&meter, &symbol_short!("read"), vec![&env]);
    env.storage().persistent().set(&Key::Marked(a), &d);
}

//= quiet: a swap is only previewed
pub fn subject(env: Env, amount: i128) -> i128 {
    let pool: Address = env.storage().instance().get(&Key::Oracle).unwrap();
    env.invoke_contract(&pool, &Symbol::new(&env, "preview_swap"), vec![&env, amount.into_val(&env), 0i128.into_val(&env)])
}
