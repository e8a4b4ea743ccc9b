//= warns: a transfer to oneself, through helpers
pub fn subject(env: Env, a: Address, b: Address, value: i128) {
    a.require_auth();
    let (sent, held) = (balance(&env, &a), balance(&env, &b));
    assert!(value > 0 && sent >= value);
    set_balance(&env, &b, held + value);
    set_balance(&env, &a, sent - value);
}

//= warns: a job is merged into itself
pub fn subject(env: Env, from: u32, into: u32) {
    let (mut one, mut other) = (job(&env, from), job(&env, into));
    one.client.require_auth();
    other.amount += one.amount;
    one.amount = 0;
    env.storage().persistent().set(&Key::Job(from), &one);
    env.storage().persistent().set(&Key::Job(into), &other);
}

//= warns: a balance is moved whole, onto itself
pub fn subject(env: Env, a: Address, b: Address) {
    a.require_auth();
    let (sent, held) = (balance(&env, &a), balance(&env, &b));
    env.storage().persistent().remove(&Key::Balance(a));
    set_balance(&env, &b, held + sent);
}

//= quiet: a transfer to oneself returns early
pub fn subject(env: Env, a: Address, b: Address, value: i128) {
    a.require_auth();
    let (sent, held) = (balance(&env, &a), balance(&env, &b));
    assert!(value > 0 && sent >= value);
    if a == b {
        return;
    }
    set_balance(&env, &a, sent - value);
    set_balance(&env, &b, held + value);
}

//= quiet: two owners trade places
pub fn subject(env: Env, one: u32, other: u32) {
    let store = env.storage().persistent();
    let (a, b): (Address, Address) = (store.get(&Key::Owner(one)).unwrap(), store.get(&Key::Owner(other)).unwrap());
    a.require_auth();
    b.require_auth();
    store.set(&Key::Owner(one), &b);
    store.set(&Key::Owner(other), &a);
}

//= warns: a job is marked as done in a copy
pub fn subject(env: Env, id: u32) {
    let mut record = job(&env, id);
    record.client.require_auth();
    assert!(!record.done);
    record.done = true;
    coin(&env).transfer(&this(&env), &record.worker, &record.amount);
}

//= warns: a field changes after the record was stored
pub fn subject(env: Env, id: u32, until: u64) {
    let mut record = job(&env, id);
    record.client.require_auth();
    record.done = false;
    env.storage().persistent().set(&Key::Job(id), &record);
    record.until = until;
}

//= warns: a list loses an element in a copy
pub fn subject(env: Env, who: Address) {
    admin(&env).require_auth();
    let mut list: Vec<Address> = env.storage().instance().get(&Key::List).unwrap();
    if let Some(at) = list.first_index_of(&who) {
        list.remove(at);
    }
}

//= warns: a row is changed, and not put back in its map
pub fn subject(env: Env, id: u32) {
    let jobs: Map<u32, Job> = env.storage().persistent().get(&Key::List).unwrap();
    let mut record = jobs.get(id).unwrap();
    record.client.require_auth();
    record.done = true;
    env.storage().persistent().set(&Key::List, &jobs);
}

//= warns: a setting changes in a copy, which an event shows
pub fn subject(env: Env, fee: u32) {
    let mut settings = config(&env);
    settings.admin.require_auth();
    settings.fee = fee;
    env.events().publish((symbol_short!("fee"),), settings.fee);
}

//= quiet: a helper clears an expired row, on a path that only this caller refuses
fn is_live(env: &Env, id: u32) -> bool {
    let mut ends: Map<u32, u64> = env.storage().persistent().get(&Key::List).unwrap();
    if ends.get(id).unwrap() > env.ledger().timestamp() {
        return true;
    }
    ends.remove(id);
    env.storage().persistent().set(&Key::List, &ends);
    false
}
pub fn subject(env: Env, id: u32) {
    admin(&env).require_auth();
    assert!(Self::is_live(&env, id));
    env.storage().instance().set(&Key::Count, &id);
}
pub fn sibling(env: Env, id: u32) -> bool {
    admin(&env).require_auth();
    Self::is_live(&env, id)
}

//= warns: a balance is read, a fee is taken, and the first reading is debited
pub fn subject(env: Env, a: Address, value: i128) {
    a.require_auth();
    let held = balance(&env, &a);
    assert!(value > 0 && held >= value + 5);
    set_balance(&env, &a, balance(&env, &a) - 5);
    set_balance(&env, &a, held - value);
}

//= warns: a job is paid, and its mark is never tested
pub fn subject(env: Env, id: u32) {
    let mut record = job(&env, id);
    record.client.require_auth();
    record.done = true;
    env.storage().persistent().set(&Key::Job(id), &record);
    coin(&env).transfer(&this(&env), &record.worker, &record.amount);
}

//= warns: a mark is tested, and never set
pub fn subject(env: Env, a: Address) {
    a.require_auth();
    assert!(!env.storage().persistent().has(&Key::Marked(a.clone())));
    coin(&env).transfer(&this(&env), &a, &balance(&env, &a));
}

//= warns: a refund after the deadline leaves the pledge
pub fn subject(env: Env, a: Address) {
    a.require_auth();
    assert!(env.ledger().timestamp() > env.storage().instance().get(&Key::Deadline).unwrap());
    let (held, total) = (balance(&env, &a), env.storage().instance().get::<_, i128>(&Key::Total).unwrap());
    env.storage().instance().set(&Key::Total, &(total - held));
    coin(&env).transfer(&this(&env), &a, &held);
}

//= warns: a withdrawal is held against a balance that it leaves
pub fn subject(env: Env, a: Address, value: i128) {
    a.require_auth();
    assert!(value <= balance(&env, &a));
    coin(&env).transfer(&this(&env), &a, &value);
}

//= warns: a vote tests a mark that it never sets
pub fn subject(env: Env, a: Address) {
    a.require_auth();
    assert!(!env.storage().persistent().has(&Key::Marked(a)));
    let count: u32 = env.storage().instance().get(&Key::Count).unwrap_or(0);
    env.storage().instance().set(&Key::Count, &(count + 1));
}

//= warns: a holding is counted towards a tally again and again
pub fn subject(env: Env, a: Address) {
    a.require_auth();
    let tally: i128 = env.storage().instance().get(&Key::Total).unwrap_or(0);
    env.storage().instance().set(&Key::Total, &(tally + balance(&env, &a)));
}

//= quiet: a count is closed to those whom the administrator has barred
pub fn subject(env: Env, a: Address) {
    a.require_auth();
    assert!(!env.storage().persistent().has(&Key::Marked(a)));
    let count: u32 = env.storage().instance().get(&Key::Count).unwrap_or(0);
    env.storage().instance().set(&Key::Count, &(count + 1));
}
pub fn sibling(env: Env, a: Address) {
    admin(&env).require_auth();
    env.storage().persistent().set(&Key::Marked(a), &true);
}

//= warns: an approved order to another contract can be carried out again
pub fn subject(env: Env, id: u32) {
    let record = job(&env, id);
    assert!(record.done && env.ledger().timestamp() > record.until);
    let target: Address = env.storage().instance().get(&Key::Oracle).unwrap();
    env.invoke_contract::<()>(&target, &symbol_short!("pay"), (record.worker, record.amount).into_val(&env));
}

//= warns: a wage runs from a time that is never moved on
pub fn subject(env: Env, id: u32) {
    let record = job(&env, id);
    record.worker.require_auth();
    let due = record.amount * i128::from(env.ledger().timestamp() - record.until);
    coin(&env).transfer(&this(&env), &record.worker, &due);
}

//= warns: a reward at an oracle's price is never marked as paid
pub fn subject(env: Env, a: Address) {
    a.require_auth();
    let last = quote(&env);
    assert!(last.timestamp + 60 > env.ledger().timestamp());
    coin(&env).transfer(&this(&env), &a, &(balance(&env, &a) * last.price));
}

//= quiet: a wage runs from a time that each payment moves on
pub fn subject(env: Env, id: u32) {
    let mut record = job(&env, id);
    record.worker.require_auth();
    let due = record.amount * i128::from(env.ledger().timestamp() - record.until);
    record.until = env.ledger().timestamp();
    env.storage().persistent().set(&Key::Job(id), &record);
    coin(&env).transfer(&this(&env), &record.worker, &due);
}

//= warns: a funded job is stored under the ledger's number
pub fn subject(env: Env, client: Address, worker: Address, amount: i128) {
    client.require_auth();
    coin(&env).transfer(&client, &this(&env), &amount);
    let record = Job { client, worker, amount, done: false, until: 0 };
    env.storage().persistent().set(&Key::Job(env.ledger().sequence()), &record);
}

//= warns: a second deposit replaces the first
pub fn subject(env: Env, a: Address, value: i128) {
    a.require_auth();
    coin(&env).transfer(&a, &this(&env), &value);
    set_balance(&env, &a, value);
}

//= warns: an id comes from a count that is never raised
pub fn subject(env: Env, client: Address, worker: Address, amount: i128) {
    client.require_auth();
    coin(&env).transfer(&client, &this(&env), &amount);
    let id: u32 = env.storage().instance().get(&Key::Count).unwrap_or(0) + 1;
    env.storage().persistent().set(&Key::Job(id), &Job { client, worker, amount, done: false, until: 0 });
}

//= warns: a chosen id replaces a record that its owner has to sign for later
pub fn subject(env: Env, id: u32, client: Address, worker: Address) {
    client.require_auth();
    env.storage().persistent().set(&Key::Job(id), &Job { client, worker, amount: 0, done: false, until: 0 });
}
pub fn sibling(env: Env, id: u32) {
    job(&env, id).client.require_auth();
    env.storage().persistent().remove(&Key::Job(id));
}

//= warns: a token's burn skips the pause in its settings
fn debit(env: &Env, a: &Address, value: i128) {
    a.require_auth();
    assert!(value > 0 && balance(env, a) >= value);
    set_balance(env, a, balance(env, a) - value);
}
pub fn halt(env: Env, paused: bool) {
    let settings = config(&env);
    settings.admin.require_auth();
    env.storage().instance().set(&Key::Config, &Config { paused, ..settings });
}
pub fn sibling(env: Env, a: Address, b: Address, value: i128) {
    assert!(!config(&env).paused);
    Self::debit(&env, &a, value);
    set_balance(&env, &b, balance(&env, &b) + value);
}
pub fn subject(env: Env, a: Address, b: Address, values: Vec<i128>) {
    for value in values {
        Self::debit(&env, &a, value);
        set_balance(&env, &b, balance(&env, &b) + value);
    }
}

//= warns: a pause is a key that is there or not
pub fn halt(env: Env) {
    admin(&env).require_auth();
    env.storage().instance().set(&Key::Paused, &());
}
pub fn resume(env: Env) {
    admin(&env).require_auth();
    env.storage().instance().remove(&Key::Paused);
}
pub fn sibling(env: Env, a: Address, value: i128) {
    assert!(!env.storage().instance().has(&Key::Paused));
    Self::subject(env, a.clone(), a, value);
}
pub fn subject(env: Env, a: Address, b: Address, value: i128) {
    coin(&env).transfer(&a, &this(&env), &value);
    set_balance(&env, &b, balance(&env, &b) + value);
}

//= warns: a frozen account can still leave by another way
pub fn freeze(env: Env, a: Address, frozen: bool) {
    admin(&env).require_auth();
    env.storage().persistent().set(&Key::Marked(a), &frozen);
}
pub fn sibling(env: Env, a: Address, value: i128) {
    a.require_auth();
    assert!(!env.storage().persistent().get(&Key::Marked(a.clone())).unwrap_or(false) && value <= balance(&env, &a));
    set_balance(&env, &a, balance(&env, &a) - value);
    coin(&env).transfer(&this(&env), &a, &value);
}
pub fn subject(env: Env, a: Address) {
    a.require_auth();
    let held = balance(&env, &a);
    set_balance(&env, &a, 0);
    coin(&env).transfer(&this(&env), &a, &held);
}

//= warns: a job that was paid can still be refunded
pub fn sibling(env: Env, id: u32) {
    let record = job(&env, id);
    record.client.require_auth();
    assert!(!record.done);
    coin(&env).transfer(&this(&env), &record.worker, &record.amount);
    env.storage().persistent().set(&Key::Job(id), &Job { done: true, ..record });
}
pub fn subject(env: Env, id: u32) {
    let record = job(&env, id);
    record.client.require_auth();
    coin(&env).transfer(&this(&env), &record.client, &record.amount);
    env.storage().persistent().remove(&Key::Job(id));
}

//= quiet: a job that was paid has nothing left to refund
pub fn sibling(env: Env, id: u32) {
    let record = job(&env, id);
    record.client.require_auth();
    assert!(!record.done);
    coin(&env).transfer(&this(&env), &record.worker, &record.amount);
    env.storage().persistent().set(&Key::Job(id), &Job { done: true, amount: 0, ..record });
}
pub fn subject(env: Env, id: u32) {
    let record = job(&env, id);
    record.client.require_auth();
    coin(&env).transfer(&this(&env), &record.client, &record.amount);
    env.storage().persistent().remove(&Key::Job(id));
}

//= warns: a pause stops two ways to change a record, and not a third
fn amend(env: &Env, id: u32, change: impl Fn(Job) -> Job) {
    let record = job(env, id);
    record.client.require_auth();
    env.storage().persistent().set(&Key::Job(id), &change(record));
}
pub fn halt(env: Env, paused: bool) {
    admin(&env).require_auth();
    env.storage().instance().set(&Key::Paused, &paused);
}
pub fn sibling(env: Env, id: u32, client: Address) {
    assert!(!env.storage().instance().get(&Key::Paused).unwrap_or(false));
    Self::amend(&env, id, |old| Job { client: client.clone(), ..old });
}
pub fn extend(env: Env, id: u32, until: u64) {
    assert!(!env.storage().instance().get(&Key::Paused).unwrap_or(false));
    Self::amend(&env, id, |old| Job { until, ..old });
}
pub fn subject(env: Env, ids: Vec<u32>, client: Address) {
    for id in ids {
        Self::amend(&env, id, |old| Job { client: client.clone(), ..old });
    }
}

//= quiet: a switch stops a user's order to another contract, and nothing else
pub fn halt(env: Env, paused: bool) {
    admin(&env).require_auth();
    env.storage().instance().set(&Key::Paused, &paused);
}
pub fn sibling(env: Env, a: Address) {
    a.require_auth();
    assert!(!env.storage().instance().get(&Key::Paused).unwrap_or(false));
    env.storage().persistent().set(&Key::Marked(a.clone()), &true);
    env.invoke_contract::<()>(&pool(&env).address, &symbol_short!("claim"), (a,).into_val(&env));
}
pub fn subject(env: Env, a: Address, value: i128) {
    coin(&env).transfer(&a, &this(&env), &value);
    set_balance(&env, &a, balance(&env, &a) + value);
}

//= warns: leaving removes a stake and leaves the total
pub fn sibling(env: Env, a: Address, value: i128) {
    coin(&env).transfer(&a, &this(&env), &value);
    set_balance(&env, &a, balance(&env, &a) + value);
    env.storage().instance().update(&Key::Total, |old: Option<i128>| old.unwrap_or(0) + value);
}
pub fn take(env: Env, a: Address, value: i128) {
    a.require_auth();
    assert!(value <= balance(&env, &a));
    set_balance(&env, &a, balance(&env, &a) - value);
    env.storage().instance().update(&Key::Total, |old: Option<i128>| old.unwrap_or(0) - value);
    coin(&env).transfer(&this(&env), &a, &value);
}
pub fn subject(env: Env, a: Address) {
    admin(&env).require_auth();
    env.storage().persistent().remove(&Key::Balance(a));
}

//= warns: a mint raises the supply, and a burn leaves it
pub fn sibling(env: Env, a: Address, value: i128) {
    admin(&env).require_auth();
    assert!(value > 0);
    set_balance(&env, &a, balance(&env, &a) + value);
    env.storage().instance().update(&Key::Total, |old: Option<i128>| old.unwrap_or(0) + value);
}
pub fn take(env: Env, a: Address, value: i128) {
    admin(&env).require_auth();
    assert!(value > 0);
    set_balance(&env, &a, balance(&env, &a) - value);
    env.storage().instance().update(&Key::Total, |old: Option<i128>| old.unwrap_or(0) - value);
}
pub fn subject(env: Env, a: Address, value: i128) {
    admin(&env).require_auth();
    assert!(value > 0);
    set_balance(&env, &a, value);
}

//= quiet: a part is made up to a total that has it already
pub fn sibling(env: Env, a: Address, value: i128) {
    coin(&env).transfer(&a, &this(&env), &value);
    set_balance(&env, &a, balance(&env, &a) + value);
    env.storage().instance().update(&Key::Total, |old: Option<i128>| old.unwrap_or(0) + value);
}
pub fn subject(env: Env, a: Address, value: i128) {
    admin(&env).require_auth();
    assert!(value > 0 && balance(&env, &a) + value <= env.storage().instance().get(&Key::Total).unwrap());
    set_balance(&env, &a, balance(&env, &a) + value);
}

//= warns: a payout fails, and the balance is cleared
pub fn subject(env: Env, a: Address) {
    a.require_auth();
    let held = balance(&env, &a);
    set_balance(&env, &a, 0);
    let _ = coin(&env).try_transfer(&this(&env), &a, &held);
}

//= warns: a failure is matched, and nothing comes of it
pub fn subject(env: Env, a: Address, value: i128) {
    a.require_auth();
    assert!(value > 0);
    match coin(&env).try_transfer(&a, &this(&env), &value) {
        Ok(_) => {}
        Err(_) => {}
    }
    set_balance(&env, &a, balance(&env, &a) + value);
}

//= warns: another contract fails to take an amount that is booked
pub fn subject(env: Env, a: Address, value: i128) {
    a.require_auth();
    assert!(value > 0);
    let _ = env.try_invoke_contract::<(), Error>(&pool(&env).address, &symbol_short!("lock"), (a.clone(), value).into_val(&env));
    set_balance(&env, &a, balance(&env, &a) + value);
}

//= warns: a debit's error is dropped, and the tokens are paid
fn debit(env: &Env, a: &Address, value: i128) -> Result<(), Refusal> {
    if balance(env, a) < value {
        return Err(Refusal::No);
    }
    set_balance(env, a, balance(env, a) - value);
    Ok(())
}
pub fn subject(env: Env, a: Address, value: i128) {
    a.require_auth();
    let _ = Self::debit(&env, &a, value);
    coin(&env).transfer(&this(&env), &a, &value);
}

//= warns: the error of a limit is dropped
fn within_limit(env: &Env, value: i128) -> Result<(), Refusal> {
    if value > env.storage().instance().get(&Key::Reserve).unwrap() {
        return Err(Refusal::No);
    }
    Ok(())
}
pub fn subject(env: Env, a: Address, value: i128) {
    let _ = Self::within_limit(&env, value);
    coin(&env).transfer(&a, &this(&env), &value);
    set_balance(&env, &a, balance(&env, &a) + value);
}

//= quiet: a failed refund is told in an event
pub fn subject(env: Env, ids: Vec<u32>) {
    admin(&env).require_auth();
    for id in ids {
        let record = job(&env, id);
        if coin(&env).try_transfer(&this(&env), &record.client, &record.amount).ok().and_then(|r| r.ok()).is_none() {
            env.events().publish((symbol_short!("failed"),), id);
        }
        env.storage().persistent().remove(&Key::Job(id));
    }
}

//= growth: a record for each id, in the instance
pub fn subject(env: Env, client: Address, worker: Address) {
    client.require_auth();
    let id: u32 = env.storage().instance().get(&Key::Count).unwrap_or(0) + 1;
    env.storage().instance().set(&Key::Count, &id);
    env.storage().instance().set(&Key::Job(id), &Job { client, worker, amount: 0, done: false, until: 0 });
}

//= growth: a second way to add the same keys is the same fault
pub fn subject(env: Env, a: Address) {
    a.require_auth();
    env.storage().instance().set(&Key::Marked(a.clone()), &true);
    env.storage().instance().set(&Key::Balance(a), &0i128);
}
pub fn sibling(env: Env, a: Address) {
    a.require_auth();
    env.storage().instance().set(&Key::Marked(a), &false);
}

//= growth: strangers fill a list that is another user's
pub fn subject(env: Env, from: Address, to: Address, text: String) {
    from.require_auth();
    let mut inbox: Vec<String> = env.storage().persistent().get(&Key::Marked(to.clone())).unwrap_or(vec![&env]);
    inbox.push_back(text);
    env.storage().persistent().set(&Key::Marked(to), &inbox);
}

//= quiet: the oldest element makes room
pub fn subject(env: Env, a: Address) {
    a.require_auth();
    let mut list: Vec<Address> = env.storage().instance().get(&Key::List).unwrap_or(vec![&env]);
    list.push_back(a);
    while list.len() > 20 {
        list.pop_front();
    }
    env.storage().instance().set(&Key::List, &list);
}

//= quiet: only members, whom the administrator admits, are listed once
pub fn sibling(env: Env, a: Address) {
    admin(&env).require_auth();
    env.storage().persistent().set(&Key::Role(a), &true);
}
pub fn subject(env: Env, a: Address) {
    a.require_auth();
    assert!(env.storage().persistent().has(&Key::Role(a.clone())));
    env.storage().instance().set(&Key::Marked(a), &true);
}

//= warns: a voter's tokens are counted again and again
pub fn subject(env: Env, a: Address) {
    a.require_auth();
    let weight = coin(&env).balance(&a);
    env.storage().instance().update(&Key::Total, |old: Option<i128>| old.unwrap_or(0) + weight);
}

//= quiet: a voter's tokens are counted once
pub fn subject(env: Env, a: Address) {
    a.require_auth();
    assert!(!env.storage().persistent().has(&Key::Marked(a.clone())));
    env.storage().persistent().set(&Key::Marked(a.clone()), &true);
    let weight = coin(&env).balance(&a);
    env.storage().instance().update(&Key::Total, |old: Option<i128>| old.unwrap_or(0) + weight);
}

//= quiet: a record in the instance is saved under its own field, which has to be on file
pub fn sibling(env: Env, a: Address) {
    admin(&env).require_auth();
    let record = Job { client: a.clone(), worker: a.clone(), amount: 0, done: false, until: 0 };
    env.storage().instance().set(&Key::Marked(a), &record);
}
pub fn subject(env: Env, a: Address) {
    a.require_auth();
    let mut record: Job = env.storage().instance().get(&Key::Marked(a)).unwrap();
    record.until += 1;
    env.storage().instance().set(&Key::Marked(record.client.clone()), &record);
}

//= quiet: one of two switches stops swaps and a withdrawal that is as good as one
pub fn halt(env: Env, paused: bool) {
    admin(&env).require_auth();
    env.storage().instance().set(&Key::Paused, &paused);
}
pub fn close(env: Env, closed: bool) {
    admin(&env).require_auth();
    env.storage().instance().set(&Key::State, &closed);
}
pub fn enter(env: Env, a: Address, value: i128) {
    assert!(!env.storage().instance().get(&Key::State).unwrap_or(false));
    coin(&env).transfer(&a, &this(&env), &value);
    set_balance(&env, &a, balance(&env, &a) + value);
}
pub fn trade(env: Env, a: Address, value: i128) {
    assert!(!env.storage().instance().get(&Key::Paused).unwrap_or(false));
    coin(&env).transfer(&a, &this(&env), &value);
    token::Client::new(&env, &pool(&env).address).transfer(&this(&env), &a, &value);
}
pub fn sibling(env: Env, a: Address, value: i128) {
    assert!(!env.storage().instance().get(&Key::Paused).unwrap_or(false));
    Self::subject(env, a, value);
}
pub fn subject(env: Env, a: Address, value: i128) {
    a.require_auth();
    assert!(value <= balance(&env, &a));
    set_balance(&env, &a, balance(&env, &a) - value);
    coin(&env).transfer(&this(&env), &a, &value);
}

//= quiet: a faucet with a cool-down
pub fn subject(env: Env, a: Address) {
    a.require_auth();
    let last: u64 = env.storage().persistent().get(&Key::Marked(a.clone())).unwrap_or(0);
    assert!(env.ledger().timestamp() > last + 100);
    env.storage().persistent().set(&Key::Marked(a.clone()), &env.ledger().timestamp());
    coin(&env).transfer(&this(&env), &a, &env.storage().instance().get::<_, i128>(&Key::Reserve).unwrap());
}

//= quiet: a stored amount is forwarded from a payer who signs each time
pub fn subject(env: Env, id: u32) {
    let r = job(&env, id);
    r.client.require_auth();
    assert!(!r.done);
    env.invoke_contract::<()>(&pool(&env).address, &symbol_short!("pay"), (r.client, r.worker, r.amount).into_val(&env));
}

//= quiet: a stored amount is mirrored to another contract
pub fn subject(env: Env, id: u32) {
    let r = job(&env, id);
    assert!(!r.done);
    env.invoke_contract::<()>(&pool(&env).address, &symbol_short!("sync"), (id, r.amount).into_val(&env));
}

//= quiet: a hook that may fail
pub fn subject(env: Env, a: Address, value: i128) {
    coin(&env).transfer(&a, &this(&env), &value);
    set_balance(&env, &a, balance(&env, &a) + value);
    let _ = env.try_invoke_contract::<(), Error>(&pool(&env).address, &symbol_short!("hook"), (a, value).into_val(&env));
}

//= warns: only one way in checks that the sale is open
pub fn close(env: Env) {
    admin(&env).require_auth();
    env.storage().instance().set(&Key::State, &Status::Closed);
}
pub fn sibling(env: Env, a: Address, value: i128) {
    assert!(env.storage().instance().get::<_, Status>(&Key::State).unwrap() == Status::Open);
    Self::subject(env, a.clone(), a, value);
}
pub fn subject(env: Env, a: Address, b: Address, value: i128) {
    coin(&env).transfer(&a, &this(&env), &value);
    set_balance(&env, &b, balance(&env, &b) + value);
}

//= warns: a pause stops deposits and withdrawals, and not transfers
pub fn halt(env: Env, paused: bool) {
    admin(&env).require_auth();
    env.storage().instance().set(&Key::Paused, &paused);
}
pub fn enter(env: Env, a: Address, value: i128) {
    assert!(!env.storage().instance().get(&Key::Paused).unwrap_or(false));
    coin(&env).transfer(&a, &this(&env), &value);
    set_balance(&env, &a, balance(&env, &a) + value);
}
pub fn leave(env: Env, a: Address, value: i128) {
    a.require_auth();
    assert!(!env.storage().instance().get(&Key::Paused).unwrap_or(false) && value <= balance(&env, &a));
    set_balance(&env, &a, balance(&env, &a) - value);
    coin(&env).transfer(&this(&env), &a, &value);
}
pub fn subject(env: Env, a: Address, b: Address, value: i128) {
    a.require_auth();
    assert!(0 < value && value <= balance(&env, &a));
    set_balance(&env, &a, balance(&env, &a) - value);
    set_balance(&env, &b, balance(&env, &b) + value);
}

//= warns: a pause stops transfers and mints, and not burns
pub fn halt(env: Env, paused: bool) {
    admin(&env).require_auth();
    env.storage().instance().set(&Key::Paused, &paused);
}
pub fn send(env: Env, a: Address, b: Address, value: i128) {
    assert!(!env.storage().instance().get(&Key::Paused).unwrap_or(false));
    Self::subject(env.clone(), a, value);
    set_balance(&env, &b, balance(&env, &b) + value);
}
pub fn mint(env: Env, b: Address, value: i128) {
    admin(&env).require_auth();
    assert!(!env.storage().instance().get(&Key::Paused).unwrap_or(false) && value > 0);
    set_balance(&env, &b, balance(&env, &b) + value);
}
pub fn subject(env: Env, a: Address, value: i128) {
    a.require_auth();
    assert!(0 < value && value <= balance(&env, &a));
    set_balance(&env, &a, balance(&env, &a) - value);
}

//= warns: a pause stops withdrawals, and not a claim of another kind
pub fn halt(env: Env, paused: bool) {
    admin(&env).require_auth();
    env.storage().instance().set(&Key::Paused, &paused);
}
pub fn enter(env: Env, a: Address, value: i128) {
    assert!(!env.storage().instance().get(&Key::Paused).unwrap_or(false));
    coin(&env).transfer(&a, &this(&env), &value);
    set_balance(&env, &a, balance(&env, &a) + value);
}
pub fn leave(env: Env, a: Address, value: i128) {
    a.require_auth();
    assert!(!env.storage().instance().get(&Key::Paused).unwrap_or(false) && value <= balance(&env, &a));
    set_balance(&env, &a, balance(&env, &a) - value);
    coin(&env).transfer(&this(&env), &a, &value);
}
pub fn subject(env: Env, a: Address) {
    a.require_auth();
    let due: i128 = env.storage().persistent().get(&Key::Marked(a.clone())).unwrap();
    env.storage().persistent().remove(&Key::Marked(a.clone()));
    coin(&env).transfer(&this(&env), &a, &due);
}

//= warns: a signed voucher is replayed
pub fn subject(env: Env, a: Address, value: i128, sig: BytesN<64>) {
    let key: BytesN<32> = env.storage().instance().get(&Key::Hash).unwrap();
    let msg = xdr::ToXdr::to_xdr((a.clone(), value), &env);
    env.crypto().ed25519_verify(&key, &msg, &sig);
    coin(&env).transfer(&this(&env), &a, &value);
}

//= warns: the administrator pays a job twice
pub fn subject(env: Env, id: u32) {
    admin(&env).require_auth();
    let mut r = job(&env, id);
    r.done = true;
    env.storage().persistent().set(&Key::Job(id), &r);
    coin(&env).transfer(&this(&env), &r.worker, &r.amount);
}

//= warns: a total of the jobs' amounts does not go down with a refund
pub fn open(env: Env, id: u32, client: Address, amount: i128) {
    assert!(!env.storage().persistent().has(&Key::Job(id)));
    coin(&env).transfer(&client, &this(&env), &amount);
    env.storage().persistent().set(&Key::Job(id), &Job { client: client.clone(), worker: client, amount, done: false, until: 0 });
    env.storage().instance().update(&Key::Total, |old: Option<i128>| old.unwrap_or(0) + amount);
}
pub fn finish(env: Env, id: u32) {
    let r = job(&env, id);
    r.client.require_auth();
    env.storage().persistent().remove(&Key::Job(id));
    env.storage().instance().update(&Key::Total, |old: Option<i128>| old.unwrap_or(0) - r.amount);
    coin(&env).transfer(&this(&env), &r.worker, &r.amount);
}
pub fn subject(env: Env, id: u32) {
    let r = job(&env, id);
    r.worker.require_auth();
    env.storage().persistent().remove(&Key::Job(id));
    coin(&env).transfer(&this(&env), &r.client, &r.amount);
}

//= warns: a global index is not accrued before a deposit
fn accrue(env: &Env) {
    let s = env.storage().instance();
    let total: i128 = s.get(&Key::Total).unwrap_or(1);
    let last: u64 = s.get(&Key::Deadline).unwrap_or(0);
    let index: i128 = s.get(&Key::Reserve).unwrap_or(0);
    s.set(&Key::Reserve, &(index + i128::from(env.ledger().timestamp() - last) * 1000 / total));
    s.set(&Key::Deadline, &env.ledger().timestamp());
}
pub fn enter(env: Env, a: Address, value: i128) {
    Self::accrue(&env);
    Self::subject(env, a.clone(), a, value);
}
pub fn leave(env: Env, a: Address, value: i128) {
    a.require_auth();
    Self::accrue(&env);
    assert!(value <= balance(&env, &a));
    set_balance(&env, &a, balance(&env, &a) - value);
    env.storage().instance().update(&Key::Total, |old: Option<i128>| old.unwrap_or(0) - value);
    coin(&env).transfer(&this(&env), &a, &value);
}
pub fn subject(env: Env, a: Address, b: Address, value: i128) {
    coin(&env).transfer(&a, &this(&env), &value);
    set_balance(&env, &b, balance(&env, &b) + value);
    env.storage().instance().update(&Key::Total, |old: Option<i128>| old.unwrap_or(0) + value);
}

//= quiet: a stored token is listed once, after a search by hand
pub fn subject(env: Env, a: Address) {
    a.require_auth();
    let token = config(&env).coin;
    let mut list: Vec<Address> = env.storage().persistent().get(&Key::List).unwrap_or(vec![&env]);
    for listed in list.iter() {
        if listed == token {
            return;
        }
    }
    list.push_back(token);
    env.storage().persistent().set(&Key::List, &list);
}

//= quiet: each side of a bet has a total of its own
pub fn back(env: Env, a: Address, value: i128) {
    coin(&env).transfer(&a, &this(&env), &value);
    set_balance(&env, &a, balance(&env, &a) + value);
    env.storage().instance().update(&Key::Total, |old: Option<i128>| old.unwrap_or(0) + value);
    env.storage().instance().update(&Key::Reserve, |old: Option<i128>| old.unwrap_or(0) + value);
}
pub fn subject(env: Env, a: Address, value: i128) {
    coin(&env).transfer(&a, &this(&env), &value);
    set_balance(&env, &a, balance(&env, &a) + value);
    env.storage().instance().update(&Key::Total, |old: Option<i128>| old.unwrap_or(0) + value);
    env.storage().instance().update(&Key::Pending, |old: Option<i128>| old.unwrap_or(0) + value);
}

//= warns: one of two totals is left behind
pub fn back(env: Env, a: Address, value: i128) {
    coin(&env).transfer(&a, &this(&env), &value);
    set_balance(&env, &a, balance(&env, &a) + value);
    env.storage().instance().update(&Key::Total, |old: Option<i128>| old.unwrap_or(0) + value);
    env.storage().instance().update(&Key::Reserve, |old: Option<i128>| old.unwrap_or(0) + value);
}
pub fn subject(env: Env, a: Address, value: i128) {
    coin(&env).transfer(&a, &this(&env), &value);
    set_balance(&env, &a, balance(&env, &a) + value);
    env.storage().instance().update(&Key::Total, |old: Option<i128>| old.unwrap_or(0) + value);
}

//= quiet: a figure that moves by another amount is not the sum
pub fn back(env: Env, a: Address, value: i128) {
    coin(&env).transfer(&a, &this(&env), &value);
    set_balance(&env, &a, balance(&env, &a) + value);
    env.storage().instance().update(&Key::Total, |old: Option<i128>| old.unwrap_or(0) + value);
    env.storage().instance().update(&Key::Reserve, |old: Option<i128>| old.unwrap_or(0) + value);
}
pub fn lay(env: Env, a: Address, value: i128) {
    coin(&env).transfer(&a, &this(&env), &value);
    set_balance(&env, &a, balance(&env, &a) + value);
    env.storage().instance().update(&Key::Total, |old: Option<i128>| old.unwrap_or(0) + value);
    env.storage().instance().update(&Key::Reserve, |old: Option<i128>| old.unwrap_or(0) + value / 2);
}
pub fn subject(env: Env, a: Address, value: i128) {
    coin(&env).transfer(&a, &this(&env), &value);
    set_balance(&env, &a, balance(&env, &a) + value);
    env.storage().instance().update(&Key::Total, |old: Option<i128>| old.unwrap_or(0) + value);
}

//= quiet: a capped lifetime total stands beside the sum
pub fn put_in(env: Env, a: Address, value: i128) {
    coin(&env).transfer(&a, &this(&env), &value);
    set_balance(&env, &a, balance(&env, &a) + value);
    env.storage().instance().update(&Key::Total, |old: Option<i128>| old.unwrap_or(0) + value);
    assert!(env.storage().instance().update(&Key::Count, |old: Option<i128>| old.unwrap_or(0) + value) < 9000);
}
pub fn subject(env: Env, a: Address, value: i128) {
    a.require_auth();
    assert!(value > 0 && balance(&env, &a) >= value);
    set_balance(&env, &a, balance(&env, &a) - value);
    env.storage().instance().update(&Key::Total, |old: Option<i128>| old.unwrap_or(0) - value);
    coin(&env).transfer(&this(&env), &a, &value);
}

//= warns: one helper counts failures on two ways to an error
fn count_failure(env: &Env, step: u32) {
    let mut settings = config(env);
    settings.fee += step;
    env.storage().instance().set(&Key::Config, &settings);
}
pub fn subject(env: Env, a: Address, value: u32) -> Result<(), Refusal> {
    a.require_auth();
    if value == 0 {
        Self::count_failure(&env, 1 + value);
        return Err(Refusal::No);
    }
    if value > 9 {
        Self::count_failure(&env, value);
        return Err(Refusal::Again);
    }
    Ok(())
}

//= quiet: a stored list is lengthened only to be worked off
pub fn subject(env: Env, extra: Address) {
    admin(&env).require_auth();
    let mut list: Vec<Address> = env.storage().instance().get(&Key::List).unwrap();
    list.push_front(extra);
    for each in list.iter() {
        env.storage().persistent().set(&Key::Marked(each), &true);
    }
}

//= quiet: a blank record stands in where none could be loaded
pub fn subject(env: Env, who: Address, until: u64) {
    who.require_auth();
    let key = Key::Marked(who.clone());
    let stored: Option<Job> = if config(&env).paused { None } else { env.storage().persistent().get(&key) };
    let mut record = stored.unwrap_or(Job { client: who.clone(), worker: who, amount: 0, done: false, until: 0 });
    record.until = until;
    env.storage().persistent().set(&key, &record);
}
pub fn sibling(env: Env, who: Address) {
    who.require_auth();
    let mut record: Job = env.storage().persistent().get(&Key::Marked(who.clone())).unwrap();
    assert!(!record.done);
    record.done = true;
    env.storage().persistent().set(&Key::Marked(who.clone()), &record);
    coin(&env).transfer(&this(&env), &who, &record.amount);
}
