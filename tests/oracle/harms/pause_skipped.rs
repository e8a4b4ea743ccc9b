/// Tokens leave while the contract is paused.
pub fn harm() -> bool {
    let env = world();
    let (id, owner) = (env.register(Example, ()), someone(&env));
    let (client, coin) = (ExampleClient::new(&env, &id), coin(&env, &[(&id, 100)]));
    set_instance(&env, &id, Key::Admin, someone(&env));
    set_instance(&env, &id, Key::Coin, coin.address.clone());
    set_persistent(&env, &id, Key::Balance(owner.clone()), 100u32);
    client.spend(&owner, &owner, &10);
    client.set_paused(&true);
    assert!(client.try_withdraw(&owner, &10).is_err());
    let _ = client.try_spend(&owner, &owner, &10);
    coin.balance(&id) < 90
}
