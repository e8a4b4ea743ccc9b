/// Strangers join until an entry is past the network's limit, where nobody else can.
pub fn harm() -> bool {
    let env = world();
    let client = ExampleClient::new(&env, &env.register(Example, ()));
    outgrows_an_entry(&env, || client.try_join(&someone(&env)).is_ok())
}
