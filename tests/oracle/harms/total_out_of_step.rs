/// The only holder is told that they own less than everything.
pub fn harm() -> bool {
    let env = world();
    let (id, owner) = (env.register(Example, ()), someone(&env));
    let client = ExampleClient::new(&env, &id);
    set_instance(&env, &id, Key::Admin, someone(&env));
    client.issue(&owner, &100);
    client.surrender(&owner, &50);
    client.percent(&owner) < 100
}
