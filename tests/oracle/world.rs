//! What the files in `harms/` share.

use soroban_sdk::testutils::{Address as _, EnvTestConfig, Ledger};
use soroban_sdk::{token, Address, Env, IntoVal, Val};

/// A host in which everyone signs what they are asked to. `env.auths()` tells who was asked.
pub fn world() -> Env {
    let env = Env::new_with_config(EnvTestConfig { capture_snapshot_at_drop: false });
    env.mock_all_auths_allowing_non_root_auth();
    env
}

pub fn someone(env: &Env) -> Address {
    Address::generate(env)
}

/// A new Stellar asset, with these holdings.
pub fn coin<'a>(env: &Env, holdings: &[(&Address, i128)]) -> token::Client<'a> {
    let address = env.register_stellar_asset_contract_v2(someone(env)).address();
    for (holder, amount) in holdings {
        token::StellarAssetClient::new(env, &address).mint(holder, amount);
    }
    token::Client::new(env, &address)
}

/// Stands for the set-up that an example leaves out.
pub fn set_instance(env: &Env, contract: &Address, key: impl IntoVal<Env, Val>, value: impl IntoVal<Env, Val>) {
    env.as_contract(contract, || env.storage().instance().set(&key, &value));
}

pub fn set_persistent(env: &Env, contract: &Address, key: impl IntoVal<Env, Val>, value: impl IntoVal<Env, Val>) {
    env.as_contract(contract, || env.storage().persistent().set(&key, &value));
}

pub fn persistent<V: soroban_sdk::TryFromVal<Env, Val>>(env: &Env, contract: &Address, key: impl IntoVal<Env, Val>) -> Option<V> {
    env.as_contract(contract, || env.storage().persistent().get(&key))
}

pub fn wait(env: &Env, seconds: u64) {
    env.ledger().with_mut(|ledger| ledger.timestamp += seconds);
}

/// Repeats a call until it is refused. True if that is because an entry has passed the network's size limit.
pub fn outgrows_an_entry(env: &Env, call: impl Fn() -> bool) -> bool {
    env.cost_estimate().budget().reset_unlimited();
    let ended = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| (0..2_000).all(|_| call())));
    ended.is_err_and(|why| why.downcast_ref::<String>().is_some_and(|text| text.contains("contract data entry")))
}
