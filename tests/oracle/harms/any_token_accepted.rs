/// A deposit of a worthless token is credited like one of the real token.
pub fn harm() -> bool {
    let env = world();
    let (id, payer) = (env.register(Example, ()), someone(&env));
    set_instance(&env, &id, Key::Token, coin(&env, &[]).address);
    let _ = ExampleClient::new(&env, &id).try_deposit(&payer, &coin(&env, &[(&payer, 100)]).address, &100);
    persistent(&env, &id, Key::Balance(payer)) == Some(100i128)
}
