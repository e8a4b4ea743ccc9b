//! Signs as a wallet does: for the calls that a trial run was seen to make. The host then enforces the entries.

use soroban_sdk::xdr::{
    ContractEventBody, ContractId, Hash, InvokeContractArgs, ScAddress, ScVal, SorobanAddressCredentials,
    SorobanAuthorizationEntry, SorobanAuthorizedFunction, SorobanAuthorizedInvocation, SorobanCredentials,
};
use soroban_sdk::{contract, contractimpl, Env, Val};

/// An account that accepts any signature, so a call has its consent exactly when it carries an entry for it.
#[contract]
pub struct Account;

#[contractimpl]
impl Account {
    #[allow(non_snake_case)]
    pub fn __check_auth(_payload: Val, _signatures: Val, _context: Val) {}
}

/// A call, and how many calls enclose it.
pub type Nested = (usize, InvokeContractArgs);

/// The calls of the last invocation, in order, from the host's diagnostic events.
pub fn calls_made(env: &Env) -> Vec<Nested> {
    let mut calls = Vec::new();
    let mut depth = 0;
    for each in env.host().get_diagnostic_events().unwrap().0 {
        let ContractEventBody::V0(body) = each.event.body;
        match body.topics.as_slice() {
            [ScVal::Symbol(kind), ScVal::Bytes(id), ScVal::Symbol(name)] if kind.as_slice() == b"fn_call" => {
                if name.as_slice() != b"__check_auth" {
                    // The host reports a single argument bare. No call that is signed for takes a single list.
                    let args = match body.data {
                        ScVal::Vec(Some(several)) => several.0,
                        ScVal::Void => Default::default(),
                        one => [one].try_into().unwrap(),
                    };
                    let contract_address = ScAddress::Contract(ContractId(Hash(id.as_slice().try_into().unwrap())));
                    calls.push((depth, InvokeContractArgs { contract_address, function_name: name.clone(), args }));
                }
                depth += 1;
            }
            [ScVal::Symbol(kind), _] if kind.as_slice() == b"fn_return" => depth -= 1,
            _ => {}
        }
    }
    calls
}

/// Each signer's consent to each of the calls, whichever of them is the first to ask.
pub fn entries(env: &Env, signers: &[ScAddress], calls: &[Nested], nonce: &mut i64) -> Vec<SorobanAuthorizationEntry> {
    let mut entries = Vec::new();
    for signer in signers {
        for first in 0..calls.len() {
            *nonce += 1;
            let credentials = SorobanCredentials::Address(SorobanAddressCredentials {
                address: signer.clone(),
                nonce: *nonce,
                signature_expiration_ledger: env.ledger().sequence(),
                signature: ScVal::Void,
            });
            entries.push(SorobanAuthorizationEntry { credentials, root_invocation: tree(&calls[first..]) });
        }
    }
    entries
}

/// The first call, with every call made under it at any depth: those in between may not ask for consent.
fn tree(calls: &[Nested]) -> SorobanAuthorizedInvocation {
    let (depth, call) = &calls[0];
    let below: Vec<_> = (1..calls.len()).take_while(|&i| calls[i].0 > *depth).map(|i| tree(&calls[i..])).collect();
    SorobanAuthorizedInvocation {
        function: SorobanAuthorizedFunction::ContractFn(call.clone()),
        sub_invocations: below.try_into().unwrap(),
    }
}
