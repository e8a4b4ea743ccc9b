/// One prize is paid twice.
pub fn harm() -> bool {
    let env = world();
    let (id, winner) = (env.register(Example, ()), someone(&env));
    let (client, coin) = (ExampleClient::new(&env, &id), coin(&env, &[(&id, 1_000)]));
    set_instance(&env, &id, Key::Coin, coin.address.clone());
    set_persistent(&env, &id, Key::Prize(winner.clone()), 100i128);
    client.draw(&winner);
    let _ = client.try_draw(&winner);
    coin.balance(&winner) > 100
}
