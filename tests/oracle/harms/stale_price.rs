#[contract]
pub struct Feed;
#[contractimpl]
impl Feed {
    pub fn lastprice(_asset: Symbol) -> Option<PriceData> {
        Some(PriceData { price: 2, timestamp: 0 })
    }
}

/// Bars are sold at a price that is a month old.
pub fn harm() -> bool {
    let env = world();
    let (id, buyer) = (env.register(Example, ()), someone(&env));
    let example = ExampleClient::new(&env, &id);
    set_instance(&env, &id, Key::Coin, coin(&env, &[(&buyer, 100)]).address);
    set_instance(&env, &id, Key::Feed, env.register(Feed, ()));
    example.buy(&buyer, &symbol_short!("XAG"), &1);
    wait(&env, 30 * 86_400);
    example.try_buy(&buyer, &symbol_short!("XAG"), &1).is_ok()
}
