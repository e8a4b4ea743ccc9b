/// Someone with no points spends one, and then has all that there can be.
pub fn harm() -> bool {
    let env = world();
    let (id, spender) = (env.register(Example, ()), someone(&env));
    let _ = ExampleClient::new(&env, &id).try_spend(&spender, &1);
    persistent(&env, &id, Key::Points(spender)) == Some(u64::MAX)
}
