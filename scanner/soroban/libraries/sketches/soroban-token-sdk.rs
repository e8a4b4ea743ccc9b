// releases: 20 21 22 23 25 26 27 28 29
use sketch::*;

pub struct TokenUtils(Env);
impl TokenUtils {
    pub fn new(e: &Env) -> TokenUtils { any() }
    pub fn metadata(&self) -> metadata::Metadata { any() }
    pub fn events(&self) -> event::Events { any() }
}

pub mod metadata {
    use sketch::*;
    const METADATA_KEY: Symbol = symbol_short!("METADATA");
    #[contracttype] pub struct TokenMetadata { decimal: u32, name: String, symbol: String }
    pub struct Metadata(Env);
    impl Metadata {
        pub fn new(e: &Env) -> Metadata { any() }
        pub fn set_metadata(&self, value: &TokenMetadata) { instance().set::<_, TokenMetadata>(METADATA_KEY, value) }
        pub fn get_metadata(&self) -> TokenMetadata { instance().get(METADATA_KEY).unwrap() }
    }
}

pub mod event {
    use sketch::*;
    fn announce(topics: _, data: _) { env().events().publish(topics, data) }
    pub struct Events(Env);
    impl Events {
        pub fn new(e: &Env) -> Events { any() }
        pub fn approve(&self, from: _, to: _, amount: _, until: _) { announce(("approve", from, to), (amount, until)) }
        pub fn transfer(&self, from: _, to: _, amount: _) { announce(("transfer", from, to), amount) }
        pub fn mint(&self, admin: _, to: _, amount: _) { announce(("mint", admin, to), amount) }
        pub fn clawback(&self, admin: _, from: _, amount: _) { announce(("clawback", admin, from), amount) }
        pub fn set_authorized(&self, admin: _, id: _, yes: _) { announce(("set_authorized", admin, id), yes) }
        pub fn set_admin(&self, admin: _, heir: _) { announce(("set_admin", admin), heir) }
        pub fn burn(&self, from: _, amount: _) { announce(("burn", from), amount) }
    }
}

pub mod events {
    use sketch::*;
    #[cfg(not(feature = "28"))]
    #[contractevent] pub struct Approve { from: Address, spender: Address, amount: i128, expiration_ledger: u32 }
    #[cfg(feature = "28")]
    #[contractevent] pub struct Approve { from: Address, spender: Address, amount: i128, live_until_ledger: u32 }
    #[contractevent] pub struct Transfer { from: Address, to: Address, to_muxed_id: Option<u64>, amount: i128 }
    #[contractevent(topics = ["transfer"])] pub struct TransferWithAmountOnly { from: Address, to: Address, amount: i128 }
    #[contractevent] pub struct Mint { to: Address, to_muxed_id: Option<u64>, amount: i128 }
    #[contractevent(topics = ["mint"])] pub struct MintWithAmountOnly { to: Address, amount: i128 }
    #[contractevent] pub struct Burn { from: Address, amount: i128 }
    #[contractevent] pub struct Clawback { from: Address, amount: i128 }
}
