#[contract]
pub struct Borrower;
#[contractimpl]
impl Borrower {
    pub fn on_loan() {}
}

/// The borrower keeps the loan.
pub fn harm() -> bool {
    let env = world();
    let (id, borrower) = (env.register(Example, ()), env.register(Borrower, ()));
    let coin = coin(&env, &[(&id, 100)]);
    set_instance(&env, &id, Key::Coin, &coin.address);
    let _ = ExampleClient::new(&env, &id).try_lend(&borrower, &100);
    coin.balance(&borrower) == 100
}
