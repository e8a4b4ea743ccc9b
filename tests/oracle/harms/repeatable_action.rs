/// One voter is counted twice.
pub fn harm() -> bool {
    let env = world();
    let (id, voter) = (env.register(Example, ()), someone(&env));
    let client = ExampleClient::new(&env, &id);
    client.vote(&voter);
    let _ = client.try_vote(&voter);
    env.as_contract(&id, || env.storage().instance().get::<_, u32>(&Key::Ayes)).unwrap() > 1
}
