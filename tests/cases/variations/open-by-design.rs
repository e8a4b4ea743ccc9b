//= quiet: proof of work: submit for farmer
pub fn subject(env: Env, farmer: Address, hash: BytesN<32>, nonce: u64) {
    let mut record: Job = env.storage().persistent().get(&Key::Marked(farmer.clone())).unwrap();
    let mut b = Bytes::new(&env);
    b.append(&farmer.clone().to_xdr(&env));
    b.extend_from_array(&nonce.to_be_bytes());
    let worked = env.crypto().keccak256(&b).to_bytes();
    if hash != worked {
        panic!()
    }
    let mut z = 0u64;
    for value in hash.iter() {
        if value == 0 {
            z += 2;
        } else {
            z += value.leading_zeros() as u64 / 4;
            break;
        }
    }
    if z <= record.until {
        panic!()
    }
    record.until = z;
    env.storage().persistent().set(&Key::Marked(farmer), &record);
}

//= quiet: harvest mints to farmer
pub fn subject(env: Env, farmer: Address, id: u32) {
    let record: Job = env.storage().persistent().get(&Key::Marked(farmer.clone())).unwrap();
    let b = job(&env, id);
    token::StellarAssetClient::new(&env, &env.storage().instance().get(&Key::Coin).unwrap())
        .mint(&farmer, &(record.amount * b.amount));
    env.storage().persistent().remove(&Key::Marked(farmer));
}

//= quiet: close proposal
pub fn subject(env: Env, id: u32) {
    let mut record = job(&env, id);
    if env.ledger().timestamp() <= record.until {
        panic!()
    }
    record.done = record.amount > 5;
    env.storage().persistent().set(&Key::Job(id), &record);
}
pub fn sibling(env: Env, id: u32) {
    let mut record = job(&env, id);
    record.client.require_auth();
    record.done = false;
    env.storage().persistent().set(&Key::Job(id), &record);
}

//= quiet: propose with counter helper
pub fn subject(env: Env, who: Address, record: Job) -> u32 {
    who.require_auth();
    let id: u32 = env.storage().persistent().get(&Key::Count).unwrap_or(0);
    env.storage().persistent().set(&Key::Job(id), &record);
    env.storage().persistent().set(&Key::Count, &id.checked_add(1).unwrap());
    id
}

//= growth: id from list length
pub fn subject(env: Env, who: Address, record: Job) {
    who.require_auth();
    let mut list: Vec<u32> = env.storage().instance().get(&Key::List).unwrap_or(vec![&env]);
    let id = list.len();
    list.push_back(id);
    env.storage().instance().set(&Key::List, &list);
    env.storage().persistent().set(&Key::Job(id), &record);
}

//= quiet: id from update
pub fn subject(env: Env, who: Address, record: Job) {
    who.require_auth();
    let id = env.storage().instance().update(&Key::Count, |c: Option<u32>| c.unwrap_or(0) + 1);
    env.storage().persistent().set(&Key::Job(id), &record);
}

//= quiet: id from config field
pub fn subject(env: Env, who: Address, record: Job) {
    who.require_auth();
    let mut c = config(&env);
    c.fee += 1;
    env.storage().instance().set(&Key::Config, &c);
    env.storage().persistent().set(&Key::Job(c.fee), &record);
}

//= quiet: id from prng
pub fn subject(env: Env, who: Address, record: Job) {
    who.require_auth();
    let id: u64 = env.prng().gen();
    env.storage().persistent().set(&Key::Used(id), &record);
}

//= growth: append to log
pub fn subject(env: Env, who: Address, s: Symbol) {
    who.require_auth();
    let mut list: Vec<(Address, Symbol)> = env.storage().instance().get(&Key::List).unwrap_or(vec![&env]);
    list.push_back((who, s));
    env.storage().instance().set(&Key::List, &list);
}

//= growth: join raffle then admin clears
pub fn subject(env: Env, who: Address) {
    who.require_auth();
    let mut list: Vec<Address> = env.storage().instance().get(&Key::List).unwrap_or(vec![&env]);
    list.push_back(who);
    env.storage().instance().set(&Key::List, &list);
}
pub fn sibling(env: Env) {
    admin(&env).require_auth();
    env.storage().instance().remove(&Key::List);
}

//= quiet: gulp token
pub fn subject(env: Env, t: Address) {
    let mut m: Map<Address, i128> = env.storage().persistent().get(&Key::List).unwrap();
    assert!(m.contains_key(t.clone()));
    m.set(t.clone(), token::Client::new(&env, &t).balance(&this(&env)));
    env.storage().persistent().set(&Key::List, &m);
}
pub fn sibling(env: Env, m: Map<Address, i128>) {
    admin(&env).require_auth();
    env.storage().persistent().set(&Key::List, &m);
}

//= quiet: sync one asset
pub fn subject(env: Env, t: Address) {
    env.storage().persistent().set(&Key::Marked(t.clone()), &token::Client::new(&env, &t).balance(&this(&env)));
}

//= quiet: refresh price
pub fn subject(env: Env, s: Symbol) {
    let p: i128 = env.invoke_contract(
        &env.storage().instance().get(&Key::Oracle).unwrap(),
        &symbol_short!("price"),
        vec![&env, s.to_val()],
    );
    env.storage().persistent().set(&Key::Price(s), &p);
}

//= quiet: swap listed tokens by map
pub fn subject(env: Env, who: Address, a: Address, b: Address, value: i128, least: i128) {
    who.require_auth();
    let mut m: Map<Address, i128> = env.storage().persistent().get(&Key::List).unwrap();
    let ra = m.get(a.clone()).unwrap();
    let rb = m.get(b.clone()).unwrap();
    let other = value * rb / (ra + value);
    assert!(a != b && other >= least);
    token::Client::new(&env, &a).transfer_from(&this(&env), &who, &this(&env), &value);
    token::Client::new(&env, &b).transfer(&this(&env), &who, &other);
    m.set(a, ra + value);
    m.set(b, rb - other);
    env.storage().persistent().set(&Key::List, &m);
}

//= quiet: swap either token
pub fn subject(env: Env, who: Address, t: Address, value: i128) {
    who.require_auth();
    let a: Address = env.storage().instance().get(&Key::Coin).unwrap();
    let b: Address = env.storage().instance().get(&Key::Oracle).unwrap();
    let out = if t == a {
        b
    } else if t == b {
        a
    } else {
        panic!()
    };
    token::Client::new(&env, &t).transfer(&who, &this(&env), &value);
    token::Client::new(&env, &out).transfer(&this(&env), &who, &value);
}

//= quiet: router pays out what it got
pub fn subject(env: Env, who: Address, p: Address, t: Address, value: i128) {
    who.require_auth();
    let other: i128 =
        env.invoke_contract(&p, &symbol_short!("swap"), vec![&env, who.into_val(&env), value.into_val(&env)]);
    token::Client::new(&env, &t).transfer(&this(&env), &who, &other);
}

//= quiet: burn shares then pay
pub fn subject(env: Env, who: Address, to: Address, value: i128) {
    token::Client::new(&env, &env.storage().instance().get(&Key::Oracle).unwrap()).burn(&who, &value);
    coin(&env).transfer(&this(&env), &to, &value);
}

//= quiet: clawback own shares then pay
pub fn subject(env: Env, who: Address, value: i128) {
    who.require_auth();
    token::StellarAssetClient::new(&env, &env.storage().instance().get(&Key::Oracle).unwrap()).clawback(&who, &value);
    coin(&env).transfer(&this(&env), &who, &value);
}

//= quiet: pay by share balance
pub fn subject(env: Env, who: Address) {
    let s = token::Client::new(&env, &env.storage().instance().get(&Key::Oracle).unwrap()).balance(&who);
    assert!(!env.storage().persistent().has(&Key::Marked(who.clone())));
    env.storage().persistent().set(&Key::Marked(who.clone()), &true);
    coin(&env).transfer(&this(&env), &who, &s);
}

//= quiet: anyone registers a token under its own hash
pub fn subject(env: Env, asset: Address) {
    let id: BytesN<32> = env.crypto().sha256(&asset.clone().to_xdr(&env)).into();
    assert!(!env.storage().persistent().has(&id));
    env.storage().persistent().set(&id, &asset);
}

//= warns: anyone registers a token with a payee of their choice
pub fn subject(env: Env, asset: Address, payee: Address) {
    let id: BytesN<32> = env.crypto().sha256(&asset.clone().to_xdr(&env)).into();
    assert!(!env.storage().persistent().has(&id));
    env.storage().persistent().set(&id, &(asset, payee));
}

//= quiet: anyone clears the entry of a wallet that says it has left
pub fn subject(env: Env, wallet: Address) {
    let is_a_member: bool = env.invoke_contract(&wallet, &symbol_short!("uses"), vec![&env, this(&env).into_val(&env)]);
    assert!(!is_a_member);
    env.storage().persistent().remove(&Key::Marked(wallet));
}

//= warns: a wallet's answer does not consent to what the caller writes
pub fn subject(env: Env, wallet: Address, payee: Address) {
    let is_a_member: bool = env.invoke_contract(&wallet, &symbol_short!("uses"), vec![&env, this(&env).into_val(&env)]);
    assert!(is_a_member);
    env.storage().persistent().set(&Key::Marked(wallet), &payee);
}

//= quiet: a counter is itself the key, from its default on
pub fn subject(env: Env, author: Address, text: Symbol) {
    author.require_auth();
    let count: u32 = env.storage().persistent().get(&Key::Count).unwrap_or(0);
    env.storage().persistent().set(&count, &text);
    env.storage().persistent().set(&Key::Count, &(count + 1));
}

//= quiet: a signer adds a free row to a map of records
pub fn subject(env: Env, id: u32, client: Address, worker: Address) {
    client.require_auth();
    let mut jobs: Map<u32, Job> = env.storage().persistent().get(&Key::List).unwrap_or(Map::new(&env));
    assert!(!jobs.contains_key(id) && jobs.len() < 50);
    jobs.set(id, Job { client, worker, amount: 0, done: false, until: 0 });
    env.storage().persistent().set(&Key::List, &jobs);
}
pub fn finish(env: Env, id: u32) {
    let mut jobs: Map<u32, Job> = env.storage().persistent().get(&Key::List).unwrap();
    let old = jobs.get(id).unwrap();
    old.client.require_auth();
    jobs.set(id, Job { done: true, ..old });
    env.storage().persistent().set(&Key::List, &jobs);
}

//= warns: a signer replaces any row of a map of records
pub fn subject(env: Env, id: u32, client: Address, worker: Address) {
    client.require_auth();
    let mut jobs: Map<u32, Job> = env.storage().persistent().get(&Key::List).unwrap_or(Map::new(&env));
    assert!(jobs.len() < 50);
    jobs.set(id, Job { client, worker, amount: 0, done: false, until: 0 });
    env.storage().persistent().set(&Key::List, &jobs);
}
pub fn finish(env: Env, id: u32) {
    let mut jobs: Map<u32, Job> = env.storage().persistent().get(&Key::List).unwrap();
    let old = jobs.get(id).unwrap();
    old.client.require_auth();
    jobs.set(id, Job { done: true, ..old });
    env.storage().persistent().set(&Key::List, &jobs);
}

//= quiet: anyone marks a row of a map of records as overdue
pub fn subject(env: Env, id: u32) {
    let mut jobs: Map<u32, Job> = env.storage().persistent().get(&Key::List).unwrap();
    let old = jobs.get(id).unwrap();
    assert!(env.ledger().timestamp() > old.until);
    jobs.set(id, Job { done: true, ..old });
    env.storage().persistent().set(&Key::List, &jobs);
}
pub fn finish(env: Env, id: u32) {
    let mut jobs: Map<u32, Job> = env.storage().persistent().get(&Key::List).unwrap();
    let old = jobs.get(id).unwrap();
    old.client.require_auth();
    jobs.set(id, Job { done: true, ..old });
    env.storage().persistent().set(&Key::List, &jobs);
}

//= quiet: an owner takes a deputy off their own list
pub fn subject(env: Env, owner: Address, deputy: Address) {
    owner.require_auth();
    let mut deputies: Vec<Address> = env.storage().persistent().get(&Key::Role(owner.clone())).unwrap();
    if let Some(at) = deputies.first_index_of(&deputy) {
        deputies.remove(at);
        env.storage().persistent().set(&Key::Role(owner), &deputies);
    }
}
pub fn act(env: Env, owner: Address, deputy: Address) {
    deputy.require_auth();
    let deputies: Vec<Address> = env.storage().persistent().get(&Key::Role(owner.clone())).unwrap();
    assert!(deputies.contains(&deputy));
    env.storage().persistent().set(&Key::Marked(owner), &true);
}

//= quiet: anyone removes a job that is overdue or missing
pub fn subject(env: Env, id: u32) {
    let stored: Option<Job> = env.storage().persistent().get(&Key::Job(id));
    if stored.map(|each| each.until < env.ledger().timestamp()).unwrap_or(true) {
        env.storage().persistent().remove(&Key::Job(id));
    }
}
pub fn post(env: Env, id: u32, new: Job) {
    admin(&env).require_auth();
    env.storage().persistent().set(&Key::Job(id), &new);
}

//= quiet: a vote that has ended is queued once
pub fn subject(env: Env, id: u32) {
    let mut record = job(&env, id);
    assert!(!record.done && record.until < env.ledger().timestamp());
    env.storage().persistent().set(&Key::Owner(id), &(id, record.amount));
    record.done = true;
    env.storage().persistent().set(&Key::Job(id), &record);
}
pub fn sibling(env: Env, id: u32) {
    admin(&env).require_auth();
    env.storage().persistent().set(&Key::Owner(id), &(id, 0i128));
}

//= growth: a row of a stored map is numbered by a counter
pub fn subject(env: Env, client: Address, worker: Address) {
    client.require_auth();
    let id: u32 = env.storage().instance().get(&Key::Count).unwrap_or(0) + 1;
    env.storage().instance().set(&Key::Count, &id);
    let mut jobs: Map<u32, Job> = env.storage().instance().get(&Key::List).unwrap_or(Map::new(&env));
    jobs.set(id, Job { client, worker, amount: 0, done: false, until: 0 });
    env.storage().instance().set(&Key::List, &jobs);
}
pub fn sibling(env: Env, id: u32, client: Address) {
    client.require_auth();
    let mut jobs: Map<u32, Job> = env.storage().instance().get(&Key::List).unwrap();
    let mut record = jobs.get(id).unwrap();
    assert!(record.client == client);
    record.done = true;
    jobs.set(id, record);
    env.storage().instance().set(&Key::List, &jobs);
}
