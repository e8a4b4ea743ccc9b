/// A constant-product pool, which keeps only its reserves.
#[contract]
pub struct Pool;
#[contractimpl]
impl Pool {
    pub fn swap(env: Env, _trader: Address, amount: i128, at_least: i128) -> i128 {
        let (sold, bought): (i128, i128) = env.storage().instance().get(&()).unwrap_or((10_000, 10_000));
        let out = bought * amount / (sold + amount);
        assert!(out >= at_least);
        env.storage().instance().set(&(), &(sold + amount, bought - out));
        out
    }
}

/// Someone trades first, and the shop gets less than it asked for.
pub fn harm() -> bool {
    let env = world();
    let (id, pool) = (env.register(Example, ()), env.register(Pool, ()));
    set_instance(&env, &id, Key::Pool, &pool);
    PoolClient::new(&env, &pool).swap(&someone(&env), &30_000, &0);
    matches!(ExampleClient::new(&env, &id).try_sell(&someone(&env), &100, &95), Ok(Ok(out)) if out < 95)
}
