/// The holder of half of all shares gives them up and gets nothing.
pub fn harm() -> bool {
    let env = world();
    let (id, holder) = (env.register(Example, ()), someone(&env));
    let coin = coin(&env, &[(&id, 100)]);
    set_instance(&env, &id, Key::Coin, &coin.address);
    set_instance(&env, &id, Key::Total, 10i128);
    set_instance(&env, &id, Key::Pot, 100i128);
    set_persistent(&env, &id, Key::Shares(holder.clone()), 5i128);
    ExampleClient::new(&env, &id).claim(&holder);
    coin.balance(&holder) == 0
}
