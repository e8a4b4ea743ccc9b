/// Strangers sign until the list is past the network's limit for an entry.
pub fn harm() -> bool {
    let env = world();
    let client = ExampleClient::new(&env, &env.register(Example, ()));
    outgrows_an_entry(&env, || client.try_sign(&someone(&env)).is_ok())
}
