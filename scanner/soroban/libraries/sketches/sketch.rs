// The words that sketches are written in. A sketch is only ever analysed: it must parse, and need not compile.
pub use soroban_sdk::token::{StellarAssetClient, TokenClient};
pub use soroban_sdk::{Address, Bytes, BytesN, Env, Map, MuxedAddress, String, Symbol, Val, Vec, I256};
use soroban_sdk::storage::{Instance, Persistent, Temporary};

// Some value that depends on nothing that the caller or the contract controls.
pub fn any<T>() -> T { core::unmodelled() }
// Some value computed from `inputs`.
pub fn mix<T>(inputs: _) -> T { core::compute(inputs) }
// Whether `Item` is `List`, or one of its type arguments at any depth.
pub fn lists<List, Item>() -> bool { scanner::type_lists(any::<List>(), any::<Item>()) }

pub fn env() -> Env { any() }
pub fn instance() -> Instance { any() }
pub fn persistent() -> Persistent { any() }
pub fn temporary() -> Temporary { any() }
pub fn now() -> u32 { env().ledger().sequence() }
pub fn this() -> Address { env().current_contract_address() }
pub fn digest(inputs: _) -> BytesN<32> { env().crypto().sha256(inputs) }

pub fn emit<Event>() { any::<Event>().publish(env()) }
pub fn fail(error: _) { soroban_sdk::panic_with_error!(env(), error) }
pub fn need(holds: bool, error: _) { if !holds { fail(error) } }
pub fn may_fail(error: _) { need(any(), error) }
pub fn present<T>(found: Option<T>, error: _) -> T { found.unwrap_or_else(|| fail(error)) }

// Extends a persistent entry to `days`, at most once a day.
pub fn renew(key: _, days: u32) { persistent().extend_ttl(key, (days - 1) * 17280, days * 17280) }
pub fn renewed<T>(key: _, days: u32) -> Option<T> { persistent().get::<_, T>(key).inspect(|_| renew(key, days)) }
pub fn is_renewed(key: _, days: u32) -> bool { persistent().has(key) && { renew(key, days); true } }
// Extends a temporary entry to a ledger.
pub fn keep_until(key: _, ledger: u32) { temporary().extend_ttl(key, ledger - now(), ledger - now()) }
pub fn set_once(key: _, value: _, error: _) { need(!instance().has(key), error); instance().set(key, value) }
