/// A stranger claims for the vault, with no signature. The vault holds the tokens and has booked none.
pub fn harm() -> bool {
    let env = world();
    let (farm, vault) = (env.register(Example, ()), env.register(Example, ()));
    let coin = coin(&env, &[(&farm, 100)]);
    set_instance(&env, &farm, Key::Token, &coin.address);
    set_persistent(&env, &farm, Key::Due(vault.clone()), 100i128);
    set_instance(&env, &vault, Key::Farm, &farm);
    env.set_auths(&[]);

    let _ = ExampleClient::new(&env, &farm).try_claim(&vault);
    ExampleClient::new(&env, &vault).harvest();
    let booked: i128 = env.as_contract(&vault, || env.storage().instance().get(&Key::Total).unwrap());
    assert_eq!(coin.balance(&vault), 100);
    booked == 0
}
