/// The sender of a transfer ends up with the recipient's balance.
pub fn harm() -> bool {
    let env = world();
    let (id, thief, victim) = (env.register(Example, ()), someone(&env), someone(&env));
    set_persistent(&env, &id, Key::Balance(victim.clone()), 100i128);
    let _ = ExampleClient::new(&env, &id).try_transfer(&thief, &victim, &-100);
    persistent(&env, &id, Key::Balance(thief)) == Some(100i128)
}
