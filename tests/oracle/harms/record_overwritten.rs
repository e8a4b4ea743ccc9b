/// A second guest takes over the first one's ticket.
pub fn harm() -> bool {
    let env = world();
    let (id, first) = (env.register(Example, ()), someone(&env));
    let client = ExampleClient::new(&env, &id);
    client.check_in(&first, &7, &symbol_short!("fur"));
    let _ = client.try_check_in(&someone(&env), &7, &symbol_short!("rag"));
    persistent::<Ticket>(&env, &id, Key::Ticket(7)).unwrap().guest != first
}
