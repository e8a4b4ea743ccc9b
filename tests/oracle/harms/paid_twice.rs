/// A price that was released is refunded as well, out of other funds.
pub fn harm() -> bool {
    let env = world();
    let id = env.register(Example, ());
    let (client, coin) = (ExampleClient::new(&env, &id), coin(&env, &[(&id, 1_000)]));
    set_instance(&env, &id, Key::Coin, coin.address.clone());
    set_instance(&env, &id, Key::Deal, Deal { buyer: someone(&env), seller: someone(&env), price: 100, released: false });
    client.release();
    let _ = client.try_refund();
    coin.balance(&id) < 900
}
