//! Answers each line of JSON with one. Values are in the JSON form of XDR. See `host.py` for the requests.

mod signing;

use std::collections::BTreeMap;
use std::io::stdin;

use serde_json::{from_value, json, Value};
use soroban_sdk::testutils::{EnvTestConfig, Events, Ledger};
use soroban_sdk::xdr::{
    ContractEventBody, HostFunction, InvokeContractArgs, LedgerEntryData, ScAddress, ScErrorType, ScVal,
};
use soroban_sdk::{Address, Env, TryFromVal, Val};

/// An entry's contract, whether it is temporary, and its key.
type Place = (ScAddress, bool, ScVal);

struct World {
    env: Env,
    nonce: i64,
    /// Each entry's value and last ledger, as last reported.
    reported: BTreeMap<Place, (ScVal, Option<u32>)>,
}

impl World {
    fn new(request: &Value) -> World {
        let env = Env::new_with_config(EnvTestConfig { capture_snapshot_at_drop: false });
        env.cost_estimate().budget().reset_unlimited();
        env.ledger().with_mut(|ledger| {
            ledger.min_temp_entry_ttl = from_value(request["temporary"].clone()).unwrap();
            ledger.min_persistent_entry_ttl = from_value(request["persistent"].clone()).unwrap();
            ledger.max_entry_ttl = from_value(request["longest"].clone()).unwrap();
        });
        World { env, nonce: 0, reported: BTreeMap::new() }
    }

    fn deploy(&self, contract: &str, args: Vec<ScVal>) -> Value {
        let env = &self.env;
        let values = soroban_sdk::Vec::from_iter(env, args.iter().map(|each| Val::try_from_val(env, each).unwrap()));
        let address = match contract {
            "Account" => env.register(signing::Account, values),
            "Asset" => env.register_stellar_asset_contract_v2(Address::try_from_val(env, &args[0]).unwrap()).address(),
            "Auction" => env.register(auction::Auction, values),
            "EmployeeRegistry" => env.register(employee_registry::EmployeeRegistry, values),
            "Governor" => env.register(vote::Governor, values),
            "Idioms" => env.register(idioms::Idioms, values),
            "Payroll" => env.register(payroll::Payroll, values),
            "Pool" => env.register(pool::Pool, values),
            "Token" => env.register(token::Token, values),
            "Treasury" => env.register(treasury::Treasury, values),
            "Vault" => env.register(vault::Vault, values),
            other => panic!("no contract is named {other}"),
        };
        json!({ "value": ScVal::Address(address.into()) })
    }

    /// A run that fails for want of consent leaves no trace, so it is run again with consent to the calls it reached.
    fn call(&mut self, call: InvokeContractArgs, signers: Vec<ScAddress>) -> Value {
        let mut calls = vec![(0, call.clone())];
        loop {
            self.env.set_auths(&signing::entries(&self.env, &signers, &calls, &mut self.nonce));
            let error = match self.env.host().invoke_function(HostFunction::InvokeContract(call.clone())) {
                Ok(value) => return json!({ "value": value, "events": self.events() }),
                Err(failure) => failure.error,
            };
            if error.is_type(ScErrorType::Auth) {
                let reached = signing::calls_made(&self.env);
                if reached.len() > calls.len() {
                    calls = reached;
                    continue;
                }
            }
            return json!({ "error": ScVal::try_from(error).unwrap() });
        }
    }

    fn events(&self) -> Value {
        let all = self.env.events().all();
        let each = all.events().iter().map(|event| {
            let ContractEventBody::V0(body) = &event.body;
            json!([event.contract_id, body.topics, body.data])
        });
        each.collect()
    }

    /// The entries that changed since the last report. One that is gone has no value.
    fn changes(&mut self) -> Value {
        let mut now = BTreeMap::new();
        for (entry, until) in self.env.host().get_stored_entries().unwrap().into_iter().filter_map(|each| each.1) {
            if let LedgerEntryData::ContractData(data) = &entry.data {
                if !matches!(data.key, ScVal::LedgerKeyNonce(_)) {
                    let temporary = data.durability == soroban_sdk::xdr::ContractDataDurability::Temporary;
                    now.insert((data.contract.clone(), temporary, data.key.clone()), (data.val.clone(), until));
                }
            }
        }
        let gone = self.reported.keys().filter(|place| !now.contains_key(place)).map(|place| json!([place, null]));
        let set = now.iter().filter(|(place, held)| self.reported.get(place) != Some(held)).map(|each| json!(each));
        let changes = gone.chain(set).collect();
        self.reported = now;
        changes
    }
}

fn main() {
    let mut world = None;
    for line in stdin().lines() {
        let request: Value = serde_json::from_str(&line.unwrap()).unwrap();
        if request["reset"].is_object() {
            world = Some(World::new(&request["reset"]));
        }
        let world = world.as_mut().expect("the first request must be a reset");
        world.env.ledger().with_mut(|ledger| {
            ledger.sequence_number = from_value(request["sequence"].clone()).unwrap();
            ledger.timestamp = from_value(request["timestamp"].clone()).unwrap();
        });
        let mut reply = if let Some(contract) = request["deploy"].as_str() {
            world.deploy(contract, from_value(request["args"].clone()).unwrap())
        } else if request["call"].is_object() {
            world.call(from_value(request["call"].clone()).unwrap(), from_value(request["signers"].clone()).unwrap())
        } else {
            json!({})
        };
        reply["changes"] = world.changes();
        println!("{reply}");
    }
}
