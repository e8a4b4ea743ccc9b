use soroban_sdk::{contracterror, contractevent, contracttype, symbol_short, Address, String, Symbol};

pub const METADATA: Symbol = symbol_short!("METADATA");

#[contracttype]
#[derive(Clone)]
pub enum DataKey {
    Admin,
    Successor,
    Supply,
    Balance(Address),
    Frozen(Address),
    Allowance(AllowanceKey),
}

#[contracttype]
#[derive(Clone)]
pub struct AllowanceKey {
    pub from: Address,
    pub spender: Address,
}

#[contracttype]
pub struct Allowance {
    pub amount: i128,
    pub live_until: u32,
}

#[contracttype]
pub struct Metadata {
    pub decimals: u32,
    pub name: String,
    pub cap: i128,
}

#[contracterror]
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
#[repr(u32)]
pub enum TokenError {
    NegativeAmount = 100,
    InsufficientBalance = 101,
    InsufficientAllowance = 102,
    BadExpiry = 103,
    Frozen = 104,
    CapExceeded = 105,
    BadBatch = 106,
    NoOffer = 107,
    Overflow = 108,
}

#[contractevent(data_format = "single-value")]
pub struct Transfer {
    #[topic]
    pub from: Address,
    #[topic]
    pub to: Address,
    pub amount: i128,
}

#[contractevent(data_format = "vec")]
pub struct Approve {
    #[topic]
    pub from: Address,
    #[topic]
    pub spender: Address,
    pub amount: i128,
    pub live_until: u32,
}

#[contractevent]
pub struct Mint {
    #[topic]
    pub to: Address,
    pub amount: i128,
}

#[contractevent(data_format = "single-value")]
pub struct Burn {
    #[topic]
    pub from: Address,
    pub amount: i128,
}
