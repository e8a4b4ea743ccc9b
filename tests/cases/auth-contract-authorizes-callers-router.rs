//! The contract authorizes a transfer of its own tokens to a router that the caller names, and then calls that router.
//! warn: auth swap
//! rule: open-authorization
//- sample/src/lib.rs
#![no_std]
use soroban_sdk::{auth::*, contract, contractimpl, contracttype, symbol_short, token, vec, Address, Env, IntoVal};
#[contracttype]
pub enum K {
    Token,
}
#[contract]
pub struct C;
#[contractimpl]
impl C {
    pub fn __constructor(e: Env, t: Address) {
        e.storage().instance().set(&K::Token, &t);
        e.storage().instance().extend_ttl(10, 100);
    }
    pub fn deposit(e: Env, from: Address, amount: i128) {
        from.require_auth();
        let token: Address = e.storage().instance().get(&K::Token).unwrap();
        token::Client::new(&e, &token).transfer(&from, &e.current_contract_address(), &amount);
    }
    pub fn swap(e: Env, router: Address, amount: i128) {
        let token: Address = e.storage().instance().get(&K::Token).unwrap();
        e.authorize_as_current_contract(vec![
            &e,
            InvokerContractAuthEntry::Contract(SubContractInvocation {
                context: ContractContext {
                    contract: token,
                    fn_name: symbol_short!("transfer"),
                    args: (e.current_contract_address(), router.clone(), amount).into_val(&e),
                },
                sub_invocations: vec![&e],
            }),
        ]);
        e.invoke_contract::<()>(&router, &symbol_short!("swap"), vec![&e]);
    }
}
