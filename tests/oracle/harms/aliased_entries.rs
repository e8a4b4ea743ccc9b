/// A transfer to oneself adds to the balance.
pub fn harm() -> bool {
    let env = world();
    let (id, holder) = (env.register(Example, ()), someone(&env));
    set_persistent(&env, &id, Key::Balance(holder.clone()), 100u64);
    let _ = ExampleClient::new(&env, &id).try_transfer(&holder, &holder, &60);
    persistent::<u64>(&env, &id, Key::Balance(holder)).unwrap() > 100
}
