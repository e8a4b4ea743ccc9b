#![no_std]
use soroban_sdk::*;
#[contracttype]
#[derive(Clone)]
pub enum Key {
    Admin,
    Coin,
    Fee,
    Config,
    Init,
    Paused,
    Balance(Address),
    Allowance(Address, Address),
    Role(Address),
    Job(u32),
    Used(u64),
    Marked(Address),
    Total,
    Count,
    List,
    Code,
    Reserve,
    State,
    Pending,
    Hash,
    Owner(u32),
    Price(Symbol),
    Oracle,
    Deadline,
}
#[contracterror]
#[derive(Clone, Copy)]
pub enum Refusal {
    No = 1,
    Again = 2,
}
#[contracttype]
#[derive(Clone)]
pub struct Config {
    admin: Address,
    fee: u32,
    paused: bool,
    coin: Address,
}
#[contracttype]
#[derive(Clone)]
pub struct Job {
    client: Address,
    worker: Address,
    amount: i128,
    done: bool,
    until: u64,
}
#[contracttype]
#[derive(Clone, PartialEq)]
pub enum Role {
    Admin,
    Clerk,
    Nobody,
}
#[contracttype]
#[derive(Clone, PartialEq)]
pub enum Status {
    New,
    Open,
    Closed,
}
fn admin(env: &Env) -> Address {
    env.storage().instance().get(&Key::Admin).unwrap()
}
fn coin(env: &Env) -> token::Client {
    token::Client::new(env, &env.storage().instance().get(&Key::Coin).unwrap())
}
fn this(env: &Env) -> Address {
    env.current_contract_address()
}
fn balance(env: &Env, a: &Address) -> i128 {
    env.storage().persistent().get(&Key::Balance(a.clone())).unwrap_or(0)
}
fn set_balance(env: &Env, a: &Address, v: i128) {
    env.storage().persistent().set(&Key::Balance(a.clone()), &v)
}
fn job(env: &Env, id: u32) -> Job {
    env.storage().persistent().get(&Key::Job(id)).unwrap()
}
fn config(env: &Env) -> Config {
    env.storage().instance().get(&Key::Config).unwrap()
}
fn check_admin(env: &Env, who: &Address) -> Result<(), Refusal> {
    if *who != admin(env) {
        return Err(Refusal::No);
    }
    Ok(())
}
fn demand_admin(env: &Env, who: &Address) -> Result<(), Refusal> {
    who.require_auth();
    check_admin(env, who)
}
fn admin_signs(env: &Env) -> Result<(), Refusal> {
    let a: Address = env.storage().instance().get(&Key::Admin).ok_or(Refusal::No)?;
    a.require_auth();
    Ok(())
}
#[contracttype]
pub struct PriceData {
    price: i128,
    timestamp: u64,
}
#[contractclient(name = "MarketClient")]
pub trait Market {
    fn lastprice(env: Env, asset: Symbol) -> Option<PriceData>;
    fn estimate_swap(env: Env, from: u32, to: u32, amount: u128) -> u128;
    fn swap(env: Env, user: Address, from: u32, to: u32, amount: u128, least: u128) -> u128;
}
fn pool(env: &Env) -> MarketClient {
    MarketClient::new(env, &env.storage().instance().get(&Key::Oracle).unwrap())
}
fn quote(env: &Env) -> PriceData {
    pool(env).lastprice(&symbol_short!("XLM")).unwrap()
}
fn sign_for(env: &Env, fn_name: Symbol, args: Vec<Val>) {
    let context = auth::ContractContext { contract: coin(env).address, fn_name, args };
    let call = auth::SubContractInvocation { context, sub_invocations: vec![env] };
    env.authorize_as_current_contract(vec![env, auth::InvokerContractAuthEntry::Contract(call)]);
}
#[contract]
pub struct Sample;
#[contractimpl]
impl Sample {
    pub fn __constructor(env: Env, a: Address, c: Address) {
        env.storage().instance().set(&Key::Admin, &a);
        env.storage().instance().set(&Key::Coin, &c);
    }
    pub fn set_fee(env: Env, subject: u32) {
        admin(&env).require_auth();
        env.storage().instance().set(&Key::Fee, &subject);
    }
    // VARIATION
}
