/// Someone with no tokens becomes a member.
pub fn harm() -> bool {
    let env = world();
    let (id, pauper) = (env.register(Example, ()), someone(&env));
    set_instance(&env, &id, Key::Coin, coin(&env, &[]).address);
    let _ = ExampleClient::new(&env, &id).try_join(&pauper);
    persistent::<bool>(&env, &id, Key::Member(pauper)).is_some()
}
