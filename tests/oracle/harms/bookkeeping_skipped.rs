/// Points that were given just now earn for the thousand seconds before.
pub fn harm() -> bool {
    let env = world();
    let (id, who) = (env.register(Example, ()), someone(&env));
    let client = ExampleClient::new(&env, &id);
    set_instance(&env, &id, Key::Admin, someone(&env));
    client.grant(&who, &0);
    wait(&env, 1_000);
    client.welcome(&who);
    client.grant(&who, &0);
    persistent::<u64>(&env, &id, Key::Earned(who)).unwrap() > 0
}
