/// A payee who owns nothing is paid tokens that were already in the contract.
pub fn harm() -> bool {
    let env = world();
    let (id, payee) = (env.register(Example, ()), someone(&env));
    let (example, coin) = (ExampleClient::new(&env, &id), coin(&env, &[(&id, 100)]));
    set_instance(&env, &id, Key::Coin, &coin.address);
    set_instance(&env, &id, Key::Payee, &payee);
    let _ = example.try_deposit(&payee, &100);
    let _ = example.try_collect();
    coin.balance(&payee) == 100
}
