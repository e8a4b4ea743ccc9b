//= warns: dropped result
pub fn subject(env: Env, who: Address, value: u32) {
    let _ = demand_admin(&env, &who);
    env.storage().instance().set(&Key::Fee, &value);
}

//= warns: dropped ok()
pub fn subject(env: Env, who: Address, value: u32) {
    who.require_auth();
    check_admin(&env, &who).ok();
    env.storage().instance().set(&Key::Fee, &value);
}

//= warns: dropped on a switch
pub fn subject(env: Env, who: Address) {
    who.require_auth();
    let _is = who == admin(&env);
    env.storage().instance().set(&Key::Count, &(env.storage().instance().get(&Key::Count).unwrap_or(0u32) + 1));
}

//= warns: inverted
pub fn subject(env: Env, who: Address, value: u32) {
    who.require_auth();
    if who == admin(&env) {
        panic!()
    }
    env.storage().instance().set(&Key::Fee, &value);
}

//= warns: self compare
pub fn subject(env: Env, who: Address, a: Address, value: u32) {
    who.require_auth();
    if who != a {
        panic!()
    }
    env.storage().instance().set(&Key::Fee, &value);
}

//= warns: only logs
pub fn subject(env: Env, who: Address, value: u32) {
    who.require_auth();
    if who != admin(&env) {
        env.events().publish((symbol_short!("no"),), 1);
    }
    env.storage().instance().set(&Key::Fee, &value);
}

//= warns: flag skips auth
pub fn subject(env: Env, check: bool, value: u32) {
    if check {
        admin(&env).require_auth();
    }
    env.storage().instance().set(&Key::Fee, &value);
}

//= warns: optional caller
pub fn subject(env: Env, who: Option<Address>, value: u32) {
    if let Some(who) = who {
        who.require_auth();
        assert!(who == admin(&env));
    }
    env.storage().instance().set(&Key::Fee, &value);
}

//= warns: other signs
pub fn subject(env: Env, who: Address, a: Address, value: u32) {
    who.require_auth();
    assert!(a == admin(&env));
    env.storage().instance().set(&Key::Fee, &value);
}

//= warns: early write
pub fn subject(env: Env, value: u32) {
    if value < 10 {
        env.storage().instance().set(&Key::Fee, &value);
        return;
    }
    admin(&env).require_auth();
    env.storage().instance().set(&Key::Fee, &value);
}

//= quiet: late auth
pub fn subject(env: Env, value: u32) {
    env.storage().instance().set(&Key::Fee, &value);
    admin(&env).require_auth();
}

//= quiet: result gate
pub fn subject(env: Env, value: u32) -> Result<(), Refusal> {
    admin_signs(&env)?;
    env.storage().instance().set(&Key::Fee, &value);
    Ok(())
}

//= quiet: either role
pub fn subject(env: Env, who: Address, value: u32) {
    who.require_auth();
    if who != admin(&env) && !env.storage().persistent().has(&Key::Role(who.clone())) {
        panic!()
    }
    env.storage().instance().set(&Key::Fee, &value);
}

//= quiet: role enum
pub fn subject(env: Env, who: Address, value: u32) {
    who.require_auth();
    let r: Role = env.storage().persistent().get(&Key::Role(who)).unwrap_or(Role::Nobody);
    if r != Role::Admin {
        panic!()
    }
    env.storage().instance().set(&Key::Fee, &value);
}

//= quiet: role match
pub fn subject(env: Env, who: Address, value: u32) {
    who.require_auth();
    match env.storage().persistent().get::<_, Role>(&Key::Role(who)) {
        Some(Role::Admin) | Some(Role::Clerk) => env.storage().instance().set(&Key::Fee, &value),
        _ => panic!(),
    }
}

//= quiet: role map
pub fn subject(env: Env, who: Address, value: u32) {
    who.require_auth();
    let m: Map<Address, bool> = env.storage().instance().get(&Key::List).unwrap();
    if !m.get(who).unwrap_or(false) {
        panic!()
    }
    env.storage().instance().set(&Key::Fee, &value);
}

//= quiet: role loop
pub fn subject(env: Env, who: Address, value: u32) {
    who.require_auth();
    let m: Vec<Address> = env.storage().instance().get(&Key::List).unwrap();
    let mut ok = false;
    for a in m.iter() {
        if a == who {
            ok = true;
            break;
        }
    }
    if !ok {
        panic!()
    }
    env.storage().instance().set(&Key::Fee, &value);
}

//= quiet: role any
pub fn subject(env: Env, who: Address, value: u32) {
    who.require_auth();
    let m: Vec<Address> = env.storage().instance().get(&Key::List).unwrap();
    assert!(m.iter().any(|a| a == who));
    env.storage().instance().set(&Key::Fee, &value);
}

//= quiet: multisig
pub fn subject(env: Env, signers: Vec<Address>, value: u32) {
    let m: Vec<Address> = env.storage().instance().get(&Key::List).unwrap();
    let mut n = 0;
    for who in signers.iter() {
        if m.contains(&who) {
            who.require_auth();
            n += 1;
        }
    }
    if n < 2 {
        panic!()
    }
    env.storage().instance().set(&Key::Fee, &value);
}

//= quiet: all sign
pub fn subject(env: Env, value: u32) {
    let m: Vec<Address> = env.storage().instance().get(&Key::List).unwrap();
    for who in m.iter() {
        who.require_auth();
    }
    env.storage().instance().set(&Key::Fee, &value);
}

//= quiet: all sign for_each
pub fn subject(env: Env, value: u32) {
    let m: Vec<Address> = env.storage().instance().get(&Key::List).unwrap();
    m.iter().for_each(|who| who.require_auth());
    env.storage().instance().set(&Key::Fee, &value);
}

//= quiet: self auth
pub fn subject(env: Env, value: u32) {
    this(&env).require_auth();
    env.storage().instance().set(&Key::Fee, &value);
}

//= quiet: fixed admin
pub fn subject(env: Env, who: Address, value: u32) {
    who.require_auth();
    assert!(who == Address::from_string(&String::from_str(&env, "GABC")));
    env.storage().instance().set(&Key::Fee, &value);
}

//= quiet: external acl
pub fn subject(env: Env, who: Address, value: u32) {
    who.require_auth();
    let ok: bool = env.invoke_contract(
        &env.storage().instance().get(&Key::Oracle).unwrap(),
        &symbol_short!("is_adm"),
        vec![&env, who.into_val(&env)],
    );
    assert!(ok);
    env.storage().instance().set(&Key::Fee, &value);
}

//= quiet: external panics
pub fn subject(env: Env, who: Address, value: u32) {
    env.invoke_contract::<()>(
        &env.storage().instance().get(&Key::Oracle).unwrap(),
        &symbol_short!("demand"),
        vec![&env, who.into_val(&env)],
    );
    env.storage().instance().set(&Key::Fee, &value);
}

//= quiet: external panics signed
pub fn subject(env: Env, who: Address, value: u32) {
    who.require_auth();
    env.invoke_contract::<()>(
        &env.storage().instance().get(&Key::Oracle).unwrap(),
        &symbol_short!("demand"),
        vec![&env, who.into_val(&env)],
    );
    env.storage().instance().set(&Key::Fee, &value);
}

//= quiet: token admin
pub fn subject(env: Env, value: u32) {
    token::StellarAssetClient::new(&env, &env.storage().instance().get(&Key::Coin).unwrap()).admin().require_auth();
    env.storage().instance().set(&Key::Fee, &value);
}

//= warns: an address that is given as text is only compared
pub fn subject(env: Env, who: String, fee: u32, total: i128) -> Result<(), Refusal> {
    check_admin(&env, &Address::from_string(&who))?;
    env.storage().instance().set(&Key::Fee, &fee);
    env.storage().instance().set(&Key::Total, &total);
    Ok(())
}

//= quiet: an address that is given as text is compared and signs
pub fn subject(env: Env, who: String, fee: u32) -> Result<(), Refusal> {
    demand_admin(&env, &Address::from_string(&who))?;
    env.storage().instance().set(&Key::Fee, &fee);
    Ok(())
}

//= quiet: an address that is given as text signs for its own entry
pub fn subject(env: Env, who: String, mark: u32) {
    Address::from_string(&who).require_auth();
    env.storage().persistent().set(&Key::Marked(Address::from_string(&who)), &mark);
}

//= quiet: a tried call vouches for the signer
fn holds(env: &Env, who: &Address, role: u32) -> Result<(), Refusal> {
    let asked = vec![env, who.into_val(env), role.into_val(env)];
    let answer = env
        .try_invoke_contract::<bool, Refusal>(&pool(env).address, &symbol_short!("holds"), asked)
        .map_err(|_| Refusal::Again)
        .and_then(|inner| inner.map_err(|_| Refusal::Again))?;
    if answer { Ok(()) } else { Err(Refusal::No) }
}
pub fn subject(env: Env, who: Address, fee: u32) {
    who.require_auth();
    assert!(Self::holds(&env, &who, 0).is_ok());
    env.storage().instance().set(&Key::Fee, &fee);
}

//= quiet: a tried call vouches for one of two roles
fn holds(env: &Env, who: &Address, role: u32) -> Result<(), Refusal> {
    let asked = vec![env, who.into_val(env), role.into_val(env)];
    let answer = env
        .try_invoke_contract::<bool, Refusal>(&pool(env).address, &symbol_short!("holds"), asked)
        .map_err(|_| Refusal::Again)
        .and_then(|inner| inner.map_err(|_| Refusal::Again))?;
    if answer { Ok(()) } else { Err(Refusal::No) }
}
pub fn subject(env: Env, who: Address, fee: u32) {
    who.require_auth();
    assert!(Self::holds(&env, &who, 0).is_ok() || Self::holds(&env, &who, 1).is_ok());
    env.storage().instance().set(&Key::Fee, &fee);
}

//= quiet: a tried call vouches, or the signer is the admin
fn holds(env: &Env, who: &Address, role: u32) -> Result<(), Refusal> {
    let asked = vec![env, who.into_val(env), role.into_val(env)];
    let answer = env
        .try_invoke_contract::<bool, Refusal>(&pool(env).address, &symbol_short!("holds"), asked)
        .map_err(|_| Refusal::Again)
        .and_then(|inner| inner.map_err(|_| Refusal::Again))?;
    if answer { Ok(()) } else { Err(Refusal::No) }
}
pub fn subject(env: Env, who: Address, fee: u32) {
    who.require_auth();
    assert!({ let listed = Self::holds(&env, &who, 0).is_ok(); who == admin(&env) || listed });
    env.storage().instance().set(&Key::Fee, &fee);
}

//= warns: a tried call vouches, or the caller says so
fn holds(env: &Env, who: &Address, role: u32) -> Result<(), Refusal> {
    let asked = vec![env, who.into_val(env), role.into_val(env)];
    let answer = env
        .try_invoke_contract::<bool, Refusal>(&pool(env).address, &symbol_short!("holds"), asked)
        .map_err(|_| Refusal::Again)
        .and_then(|inner| inner.map_err(|_| Refusal::Again))?;
    if answer { Ok(()) } else { Err(Refusal::No) }
}
pub fn subject(env: Env, who: Address, fee: u32, is_urgent: bool) {
    who.require_auth();
    assert!(Self::holds(&env, &who, 0).is_ok() || is_urgent);
    env.storage().instance().set(&Key::Fee, &fee);
}

//= quiet: a list that is not empty holds the signer, or else the signer is the admin
pub fn subject(env: Env, who: Address, total: u32) {
    who.require_auth();
    Self::listed_or_admin(&env, &who);
    env.storage().instance().set(&Key::Total, &total);
}
fn listed_or_admin(env: &Env, who: &Address) {
    let list: Vec<Address> = env.storage().instance().get(&Key::List).unwrap_or(Vec::new(env));
    if !list.is_empty() && list.iter().any(|each| each == *who) {
        return;
    }
    assert!(*who == admin(env));
}

//= quiet: a list holds the signer, or else the signer is the admin
pub fn subject(env: Env, who: Address, total: u32) {
    who.require_auth();
    let list: Vec<Address> = env.storage().instance().get(&Key::List).unwrap_or(Vec::new(&env));
    if !list.iter().any(|each| each == who) {
        assert!(who == admin(&env));
    }
    env.storage().instance().set(&Key::Total, &total);
}

//= warns: an empty list lets any signer through
pub fn subject(env: Env, who: Address, total: u32) {
    who.require_auth();
    let list: Vec<Address> = env.storage().instance().get(&Key::List).unwrap_or(Vec::new(&env));
    if !list.is_empty() && !list.iter().any(|each| each == who) {
        assert!(who == admin(&env));
    }
    env.storage().instance().set(&Key::Total, &total);
}
