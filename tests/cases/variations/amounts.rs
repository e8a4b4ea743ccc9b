//= warns: a negative amount is burnt
pub fn subject(env: Env, a: Address, value: i128) {
    a.require_auth();
    let held = balance(&env, &a);
    if held < value { panic!() }
    set_balance(&env, &a, held.checked_sub(value).unwrap());
}

//= warns: only zero is refused
pub fn subject(env: Env, a: Address, value: i128) {
    a.require_auth();
    assert!(value != 0 && value <= 1000);
    set_balance(&env, &a, balance(&env, &a) - value);
}

//= warns: a negative amount skips the payment
pub fn subject(env: Env, a: Address, value: i128) {
    a.require_auth();
    assert!(balance(&env, &a) >= value);
    set_balance(&env, &a, balance(&env, &a) - value);
    if value > 0 { coin(&env).transfer(&this(&env), &a, &value); }
}

//= warns: a negative amount in a row of a map, capped from above
pub fn subject(env: Env, a: Address, value: i128) {
    a.require_auth();
    let mut all: Map<Address, i128> = env.storage().persistent().get(&Key::List).unwrap();
    let held = all.get(a.clone()).unwrap();
    all.set(a, held - value.min(held));
    env.storage().persistent().set(&Key::List, &all);
}

//= warns: a negative quantity makes a negative price
pub fn subject(env: Env, a: Address, count: i64) {
    a.require_auth();
    let price: i128 = env.storage().instance().get(&Key::Reserve).unwrap();
    let cost = price * count as i128;
    assert!(cost <= balance(&env, &a));
    set_balance(&env, &a, balance(&env, &a) - cost);
}

//= warns: a negative element of a list
pub fn subject(env: Env, a: Address, values: Vec<i128>) {
    a.require_auth();
    for value in values {
        assert!(balance(&env, &a) >= value);
        set_balance(&env, &a, balance(&env, &a) - value);
    }
}

//= quiet: the elements are checked in a loop of their own
pub fn subject(env: Env, a: Address, values: Vec<i128>) {
    a.require_auth();
    for value in values.iter() { assert!(!value.is_negative()); }
    for value in values { set_balance(&env, &a, balance(&env, &a) - value); }
}

//= quiet: a stored minimum
pub fn subject(env: Env, a: Address, value: i128) -> Result<(), Refusal> {
    a.require_auth();
    let least: i128 = env.storage().instance().get(&Key::Reserve).unwrap();
    if value < least { return Err(Refusal::No); }
    set_balance(&env, &a, balance(&env, &a) - value);
    Ok(())
}

//= quiet: an unsigned amount
pub fn subject(env: Env, a: Address, value: u64) {
    a.require_auth();
    set_balance(&env, &a, balance(&env, &a) - value as i128);
}

//= quiet: the amount is clamped at zero
pub fn subject(env: Env, a: Address, value: i128) {
    a.require_auth();
    set_balance(&env, &a, balance(&env, &a) - value.max(0));
}

//= quiet: the amount must fit an unsigned type
pub fn subject(env: Env, a: Address, value: i128) -> Result<(), Refusal> {
    a.require_auth();
    u128::try_from(value).map_err(|_| Refusal::No)?;
    set_balance(&env, &a, balance(&env, &a) - value);
    Ok(())
}

//= quiet: the amount must be in a range
pub fn subject(env: Env, a: Address, value: i128) {
    a.require_auth();
    assert!((1..=1000).contains(&value));
    set_balance(&env, &a, balance(&env, &a) - value);
}

//= quiet: a signed score
pub fn subject(env: Env, a: Address, by: i32) {
    a.require_auth();
    env.storage().persistent().update(&Key::Marked(a), |old: Option<i32>| old.unwrap_or(0) + by);
}

//= warns: a job is topped up with nothing
pub fn subject(env: Env, id: u32, more: i128) {
    let mut record = job(&env, id);
    record.client.require_auth();
    assert!(more > 0);
    record.amount += more;
    env.storage().persistent().set(&Key::Job(id), &record);
}
pub fn open(env: Env, id: u32, record: Job) {
    record.client.require_auth();
    assert!(!env.storage().persistent().has(&Key::Job(id)));
    coin(&env).transfer(&record.client, &this(&env), &record.amount);
    env.storage().persistent().set(&Key::Job(id), &record);
}
pub fn close(env: Env, id: u32) {
    let record = job(&env, id);
    record.client.require_auth();
    env.storage().persistent().remove(&Key::Job(id));
    coin(&env).transfer(&this(&env), &record.worker, &record.amount);
}

//= warns: a debt is repaid with nothing
pub fn subject(env: Env, a: Address, value: i128) {
    a.require_auth();
    assert!(value > 0);
    set_balance(&env, &a, balance(&env, &a) - value);
}
pub fn borrow(env: Env, a: Address, value: i128) {
    admin(&env).require_auth();
    set_balance(&env, &a, balance(&env, &a) + value);
    coin(&env).transfer(&this(&env), &a, &value);
}

//= quiet: a balance moves between holders
pub fn subject(env: Env, a: Address, b: Address, value: i128) {
    a.require_auth();
    assert!(value > 0 && value <= balance(&env, &a));
    set_balance(&env, &a, balance(&env, &a) - value);
    set_balance(&env, &b, balance(&env, &b) + value);
}
pub fn withdraw(env: Env, a: Address, value: i128) {
    a.require_auth();
    assert!(value <= balance(&env, &a));
    set_balance(&env, &a, balance(&env, &a) - value);
    coin(&env).transfer(&this(&env), &a, &value);
}

//= warns: the credit is another argument than the payment
pub fn subject(env: Env, a: Address, paid: i128, credit: i128) {
    a.require_auth();
    assert!(credit > 0);
    coin(&env).transfer(&a, &this(&env), &paid);
    set_balance(&env, &a, balance(&env, &a) + credit);
}
pub fn withdraw(env: Env, a: Address, value: i128) {
    a.require_auth();
    assert!(value <= balance(&env, &a));
    set_balance(&env, &a, balance(&env, &a) - value);
    coin(&env).transfer(&this(&env), &a, &value);
}

//= warns: the fee is sent on and credited too
pub fn subject(env: Env, a: Address, value: i128) {
    a.require_auth();
    let fee = value / 100;
    coin(&env).transfer(&a, &this(&env), &(value - fee));
    coin(&env).transfer(&a, &admin(&env), &fee);
    set_balance(&env, &a, balance(&env, &a) + value);
}
pub fn withdraw(env: Env, a: Address, value: i128) {
    a.require_auth();
    assert!(value <= balance(&env, &a));
    set_balance(&env, &a, balance(&env, &a) - value);
    coin(&env).transfer(&this(&env), &a, &value);
}

//= warns: the debit is net of a fee, and the payout is not
pub fn subject(env: Env, a: Address, value: i128) {
    a.require_auth();
    assert!(value <= balance(&env, &a));
    set_balance(&env, &a, balance(&env, &a) - (value - value / 100));
    coin(&env).transfer(&this(&env), &a, &value);
}
pub fn deposit(env: Env, a: Address, value: i128) {
    a.require_auth();
    coin(&env).transfer(&a, &this(&env), &value);
    set_balance(&env, &a, balance(&env, &a) + value);
}

//= quiet: the fee is on both sides, and interest is meant
pub fn subject(env: Env, a: Address, value: i128) {
    a.require_auth();
    let fee = value / 100;
    coin(&env).transfer(&a, &this(&env), &value);
    coin(&env).transfer(&this(&env), &admin(&env), &fee);
    set_balance(&env, &a, balance(&env, &a) + (value - fee));
}
pub fn withdraw(env: Env, a: Address, value: i128) {
    a.require_auth();
    assert!(value > 0 && value <= balance(&env, &a));
    set_balance(&env, &a, balance(&env, &a) - value);
    coin(&env).transfer(&this(&env), &a, &(value + value / 20));
}

//= quiet: the payout is held against what the debit is worth
pub fn subject(env: Env, a: Address, shares: i128, value: i128) {
    a.require_auth();
    assert!(shares > 0 && shares <= balance(&env, &a) && value <= shares * 3);
    set_balance(&env, &a, balance(&env, &a) - shares);
    coin(&env).transfer(&this(&env), &a, &value);
}

//= warns: a share of a pot is divided first
pub fn subject(env: Env, a: Address) {
    a.require_auth();
    let total: i128 = env.storage().instance().get(&Key::Total).unwrap();
    let share = balance(&env, &a).checked_div(total).unwrap();
    set_balance(&env, &a, 0);
    coin(&env).transfer(&this(&env), &a, &(coin(&env).balance(&this(&env)) * share));
}

//= warns: a share of a span of time is divided first
pub fn subject(env: Env, a: Address) {
    a.require_auth();
    let span: u64 = env.storage().instance().get(&Key::Deadline).unwrap();
    let due = (env.ledger().timestamp().min(span) / span) as i128 * balance(&env, &a);
    set_balance(&env, &a, 0);
    coin(&env).transfer(&this(&env), &a, &due);
}

//= quiet: whole periods are counted
pub fn subject(env: Env, a: Address) {
    a.require_auth();
    let period: u64 = env.storage().instance().get(&Key::Deadline).unwrap();
    let due = (env.ledger().timestamp() / period) as i128 * balance(&env, &a);
    set_balance(&env, &a, 0);
    coin(&env).transfer(&this(&env), &a, &due);
}

//= quiet: an amount is rounded down to whole lots
pub fn subject(env: Env, a: Address, value: i128) {
    a.require_auth();
    let lot: i128 = env.storage().instance().get(&Key::Reserve).unwrap();
    coin(&env).transfer(&a, &this(&env), &(value / lot * lot));
}

//= quiet: a ratio is scaled up first
pub fn subject(env: Env, a: Address, value: i128) {
    a.require_auth();
    let total: i128 = env.storage().instance().get(&Key::Total).unwrap();
    let ratio = balance(&env, &a) * 10_000_000 / total;
    coin(&env).transfer(&a, &this(&env), &(value * ratio / 10_000_000));
}

//= warns: a job records more than was paid for it
pub fn subject(env: Env, id: u32, client: Address, worker: Address, amount: i128, paid: i128) {
    client.require_auth();
    assert!(!env.storage().persistent().has(&Key::Job(id)) && amount > 0);
    coin(&env).transfer(&client, &this(&env), &paid);
    env.storage().persistent().set(&Key::Job(id), &Job { client, worker, amount, done: false, until: 0 });
}
pub fn sibling(env: Env, id: u32) {
    let record = job(&env, id);
    record.client.require_auth();
    env.storage().persistent().remove(&Key::Job(id));
    coin(&env).transfer(&this(&env), &record.worker, &record.amount);
}

//= warns: a job is opened with an amount that nobody pays
pub fn subject(env: Env, id: u32, client: Address, worker: Address, amount: i128) {
    client.require_auth();
    assert!(!env.storage().persistent().has(&Key::Job(id)) && amount > 0);
    env.storage().persistent().set(&Key::Job(id), &Job { client, worker, amount, done: false, until: 0 });
}
pub fn sibling(env: Env, id: u32) {
    let record = job(&env, id);
    record.client.require_auth();
    env.storage().persistent().remove(&Key::Job(id));
    coin(&env).transfer(&this(&env), &record.worker, &record.amount);
}

//= quiet: a job is opened, and funded by a later call
pub fn subject(env: Env, id: u32, client: Address, worker: Address, amount: i128) {
    client.require_auth();
    assert!(!env.storage().persistent().has(&Key::Job(id)) && amount > 0);
    env.storage().persistent().set(&Key::Job(id), &Job { client, worker, amount, done: false, until: 0 });
}
pub fn fund(env: Env, id: u32) {
    let record = job(&env, id);
    assert!(!record.done);
    coin(&env).transfer(&record.client, &this(&env), &record.amount);
    env.storage().persistent().set(&Key::Job(id), &Job { done: true, ..record });
}
pub fn sibling(env: Env, id: u32) {
    let record = job(&env, id);
    record.client.require_auth();
    assert!(record.done);
    env.storage().persistent().remove(&Key::Job(id));
    coin(&env).transfer(&this(&env), &record.worker, &record.amount);
}

//= warns: the payment goes to whomever the payer names
pub fn subject(env: Env, a: Address, to: Address, value: i128) {
    a.require_auth();
    coin(&env).transfer(&a, &to, &value);
    set_balance(&env, &a, balance(&env, &a) + value);
}
pub fn sibling(env: Env, a: Address, value: i128) {
    a.require_auth();
    assert!(value <= balance(&env, &a));
    set_balance(&env, &a, balance(&env, &a) - value);
    coin(&env).transfer(&this(&env), &a, &value);
}

//= warns: the whole balance is paid, and only a part is debited
pub fn subject(env: Env, a: Address, value: i128) {
    a.require_auth();
    let held = balance(&env, &a);
    assert!(value > 0 && value <= held);
    set_balance(&env, &a, held - value);
    coin(&env).transfer(&this(&env), &a, &held);
}

//= warns: the payment is capped, and the credit is not
pub fn subject(env: Env, a: Address, value: i128) {
    a.require_auth();
    assert!(value > 0);
    coin(&env).transfer(&a, &this(&env), &value.min(coin(&env).balance(&a)));
    set_balance(&env, &a, balance(&env, &a) + value);
}
pub fn sibling(env: Env, a: Address, value: i128) {
    a.require_auth();
    assert!(value <= balance(&env, &a));
    set_balance(&env, &a, balance(&env, &a) - value);
    coin(&env).transfer(&this(&env), &a, &value);
}

//= warns: a fixed price buys any quantity
pub fn subject(env: Env, a: Address, value: i128) {
    a.require_auth();
    assert!(value > 0);
    let price: i128 = env.storage().instance().get(&Key::Reserve).unwrap();
    coin(&env).transfer(&a, &this(&env), &price);
    set_balance(&env, &a, balance(&env, &a) + value);
}
pub fn sibling(env: Env, a: Address, value: i128) {
    a.require_auth();
    assert!(value <= balance(&env, &a));
    set_balance(&env, &a, balance(&env, &a) - value);
    coin(&env).transfer(&this(&env), &a, &value);
}

//= warns: a fee in basis points is divided first
pub fn subject(env: Env, a: Address, value: i128) {
    a.require_auth();
    let bps: i128 = env.storage().instance().get(&Key::Reserve).unwrap();
    let fee = value.checked_div(10_000).unwrap().checked_mul(bps).unwrap();
    coin(&env).transfer(&a, &admin(&env), &fee);
}

//= warns: shares are priced by a rounded ratio
pub fn subject(env: Env, a: Address, value: i128) {
    a.require_auth();
    let total: i128 = env.storage().instance().get(&Key::Total).unwrap();
    let ratio = total / coin(&env).balance(&this(&env));
    coin(&env).transfer(&a, &this(&env), &value);
    set_balance(&env, &a, balance(&env, &a) + value * ratio);
    env.storage().instance().set(&Key::Total, &(total + value * ratio));
}

//= warns: a reward that is stored is divided first
pub fn subject(env: Env, a: Address, pot: i128) {
    admin(&env).require_auth();
    let total: i128 = env.storage().instance().get(&Key::Total).unwrap();
    env.storage().persistent().set(&Key::Marked(a.clone()), &(balance(&env, &a) / total * pot));
}
pub fn sibling(env: Env, a: Address) {
    let due: i128 = env.storage().persistent().get(&Key::Marked(a.clone())).unwrap();
    env.storage().persistent().remove(&Key::Marked(a.clone()));
    coin(&env).transfer(&this(&env), &a, &due);
}

//= quiet: an owner raises what a spender may draw
pub fn subject(env: Env, owner: Address, spender: Address, value: i128) {
    owner.require_auth();
    assert!(value > 0);
    env.storage().persistent().update(&Key::Allowance(owner, spender), |old: Option<i128>| old.unwrap_or(0) + value);
}
pub fn sibling(env: Env, owner: Address, spender: Address, value: i128) {
    spender.require_auth();
    let key = Key::Allowance(owner.clone(), spender.clone());
    let allowed: i128 = env.storage().persistent().get(&key).unwrap();
    assert!(value <= allowed && value <= balance(&env, &owner));
    env.storage().persistent().set(&key, &(allowed - value));
    set_balance(&env, &owner, balance(&env, &owner) - value);
    coin(&env).transfer(&this(&env), &spender, &value);
}

//= quiet: shares are minted in proportion
pub fn subject(env: Env, a: Address, value: i128) {
    a.require_auth();
    let total: i128 = env.storage().instance().get(&Key::Total).unwrap_or(0);
    let held = coin(&env).balance(&this(&env));
    let shares = if total == 0 { value } else { value * total / held };
    coin(&env).transfer(&a, &this(&env), &value);
    set_balance(&env, &a, balance(&env, &a) + shares);
    env.storage().instance().set(&Key::Total, &(total + shares));
}
pub fn sibling(env: Env, a: Address, shares: i128) {
    a.require_auth();
    assert!(shares > 0 && shares <= balance(&env, &a));
    let total: i128 = env.storage().instance().get(&Key::Total).unwrap_or(0);
    let value = shares * coin(&env).balance(&this(&env)) / total;
    set_balance(&env, &a, balance(&env, &a) - shares);
    env.storage().instance().set(&Key::Total, &(total - shares));
    coin(&env).transfer(&this(&env), &a, &value);
}

//= quiet: a debt is repaid up to what is owed
pub fn subject(env: Env, a: Address, value: i128) {
    a.require_auth();
    let paid = value.min(balance(&env, &a));
    coin(&env).transfer(&a, &this(&env), &paid);
    set_balance(&env, &a, balance(&env, &a) - paid);
}

//= warns: a negative price is listed, and paid from inner balances
pub fn subject(env: Env, id: u32, worker: Address, amount: i128) {
    worker.require_auth();
    assert!(!env.storage().persistent().has(&Key::Job(id)));
    env.storage().persistent().set(&Key::Job(id), &Job { client: worker.clone(), worker, amount, done: false, until: 0 });
}
pub fn sibling(env: Env, id: u32, a: Address) {
    a.require_auth();
    let r = job(&env, id);
    assert!(balance(&env, &a) >= r.amount);
    env.storage().persistent().remove(&Key::Job(id));
    set_balance(&env, &a, balance(&env, &a) - r.amount);
    set_balance(&env, &r.worker, balance(&env, &r.worker) + r.amount);
}

//= warns: the administrator mints a negative amount
pub fn subject(env: Env, a: Address, value: i128) {
    admin(&env).require_auth();
    set_balance(&env, &a, balance(&env, &a) + value);
}
pub fn sibling(env: Env, a: Address, value: i128) {
    a.require_auth();
    assert!(0 < value && value <= balance(&env, &a));
    set_balance(&env, &a, balance(&env, &a) - value);
}

//= quiet: an amount is cut to fewer decimals before a rate is applied
pub fn subject(env: Env, to: Address, amount: i128, rate: i128) {
    admin(&env).require_auth();
    let decimals: u32 = env.storage().instance().get(&Key::Count).unwrap();
    coin(&env).transfer(&this(&env), &to, &(amount / 10i128.pow(decimals - 3) * rate));
}

//= quiet: a product that is rounded half up is multiplied again
pub fn subject(env: Env, to: Address, shares: u32, price: u32, scale: u32) {
    admin(&env).require_auth();
    let worth = (shares * price + scale / 2) / scale;
    coin(&env).transfer(&this(&env), &to, &i128::from(worth * config(&env).fee));
}
