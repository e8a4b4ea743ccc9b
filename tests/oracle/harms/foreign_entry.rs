/// A user's payee is set, and nobody was asked to sign.
pub fn harm() -> bool {
    let env = world();
    let example = ExampleClient::new(&env, &env.register(Example, ()));
    example.set_payee(&someone(&env), &someone(&env));
    env.auths().is_empty()
}
