/// A pass for one visit is good for a second.
pub fn harm() -> bool {
    let env = world();
    let (id, guest) = (env.register(Example, ()), someone(&env));
    let client = ExampleClient::new(&env, &id);
    set_persistent(&env, &id, Key::Pass(guest.clone()), Pass { visits_left: 1 });
    client.enter(&guest);
    client.try_enter(&guest).is_ok()
}
