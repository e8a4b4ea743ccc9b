#[contract]
pub struct Meter;
#[contractimpl]
impl Meter {
    pub fn reading(env: Env) -> i128 {
        env.storage().instance().get(&()).unwrap_or(1)
    }
}

/// A home is paid for the reading of a meter that it has made itself.
pub fn harm() -> bool {
    let env = world();
    let (id, home, forged) = (env.register(Example, ()), someone(&env), env.register(Meter, ()));
    let coin = coin(&env, &[(&id, 100)]);
    set_instance(&env, &id, Key::Coin, &coin.address);
    set_instance(&env, &id, Key::Meter, env.register(Meter, ()));
    set_instance(&env, &forged, (), 100i128);
    ExampleClient::new(&env, &id).collect(&home, &forged);
    coin.balance(&home) == 100
}
