/// One job is paid for twice.
pub fn harm() -> bool {
    let env = world();
    let (id, worker) = (env.register(Example, ()), someone(&env));
    let (client, coin) = (ExampleClient::new(&env, &id), coin(&env, &[(&id, 1_000)]));
    set_instance(&env, &id, Key::Coin, coin.address.clone());
    set_instance(&env, &id, Key::Deadline, 0u64);
    let job = Job { client: someone(&env), worker: worker.clone(), wage: 100, status: Status::Open };
    set_persistent(&env, &id, Key::Job, job);
    client.approve();
    client.pay();
    let _ = (client.try_approve(), client.try_pay());
    coin.balance(&worker) > 100
}
