//! Calls to a second instance of this contract.

use crate::*;
use soroban_sdk::{contractimpl, symbol_short, vec, Address, Env, IntoVal, InvokeError, Symbol, Vec};

const COUNT: Symbol = symbol_short!("count");

struct Guard<'a>(&'a Env);

impl Drop for Guard<'_> {
    fn drop(&mut self) {
        Idioms::tick(self.0.clone());
    }
}

fn peek(env: &Env, peer: &Address) -> u32 {
    IdiomsClient::new(env, peer).ticks()
}

#[contractimpl]
impl Idioms {
    pub fn ticks(env: Env) -> u32 {
        env.storage().instance().get(&COUNT).unwrap_or(0)
    }
    pub fn tick(env: Env) -> u32 {
        let count = Self::ticks(env.clone()) + 1;
        env.storage().instance().set(&COUNT, &count);
        count
    }
    pub fn tick_or_refuse(env: Env, n: u32) -> Result<u32, Fault> {
        let count = Self::tick(env);
        match n {
            0 => Err(Fault::First),
            1 => Err(Fault::Third),
            2 => panic!(),
            _ => Ok(count),
        }
    }
    pub fn reply_before_and_after(env: Env, peer: Address, n: u32) -> (u32, u32, u32) {
        let before = peek(&env, &peer);
        if n > 1 {
            IdiomsClient::new(&env, &peer).tick();
            peek(&env, &peer);
        }
        let after = peek(&env, &peer);
        IdiomsClient::new(&env, &peer).tick();
        (before, after, peek(&env, &peer))
    }
    pub fn replies_in_loop(env: Env, peer: Address, list: Vec<i128>) -> (u32, u32, u32) {
        let client = IdiomsClient::new(&env, &peer);
        let (first, mut previous, mut rises) = (client.tick(), 0, 0u32);
        for x in list {
            let now = client.tick();
            if now > previous {
                rises += 1;
            }
            previous = now;
            if x > 2 {
                break;
            }
        }
        (client.tick() - first, previous, rises)
    }
    pub fn reply_kept_from_a_break(env: Env, peer: Address) -> u32 {
        let client = IdiomsClient::new(&env, &peer);
        let even = loop {
            let count = client.tick();
            if count % 2 == 0 {
                break count;
            }
        };
        client.tick() - even
    }
    pub fn callee_fails(env: Env, peer: Address, n: u32) -> u32 {
        Self::tick(env.clone());
        IdiomsClient::new(&env, &peer).tick_or_refuse(&n)
    }
    pub fn tried(env: Env, peer: Address, n: u32) -> (u32, u32) {
        let count = match IdiomsClient::new(&env, &peer).try_tick_or_refuse(&n) {
            Ok(Ok(count)) => count,
            _ => 0,
        };
        (count, peek(&env, &peer))
    }
    pub fn tried_error(env: Env, peer: Address, n: u32) -> Result<u32, Fault> {
        match IdiomsClient::new(&env, &peer).try_tick_or_refuse(&n) {
            Ok(count) => Ok(count.unwrap()),
            Err(Ok(Fault::First)) => Ok(0),
            Err(Ok(other)) => Err(other),
            Err(Err(_)) => Err(Fault::Second),
        }
    }
    pub fn invoked(env: Env, peer: Address, n: u32) -> (u32, bool) {
        let name = if n > 3 { symbol_short!("tick") } else { symbol_short!("ticks") };
        let count: u32 = env.invoke_contract(&peer, &name, Vec::new(&env));
        let function = Symbol::new(&env, "tick_or_refuse");
        (count, env.try_invoke_contract::<u32, InvokeError>(&peer, &function, vec![&env, n.into_val(&env)]).is_ok())
    }
    pub fn called_again(env: Env) -> u32 {
        peek(&env, &env.current_contract_address())
    }
    pub fn signed_by_caller(env: Env, peer: Address, who: Address, n: u32) {
        let signer = if n > 1 { env.current_contract_address() } else { who };
        IdiomsClient::new(&env, &peer).sign_if(&signer, &0);
    }
    pub fn dropped(env: Env, n: u32) -> u32 {
        let before = Self::ticks(env.clone());
        for round in 0..3 {
            let _guard = Guard(&env);
            if round == n {
                break;
            }
        }
        Self::ticks(env.clone()) - before
    }
    pub fn dropped_early(env: Env) -> u32 {
        let guard = Guard(&env);
        drop(guard);
        Self::ticks(env.clone())
    }
}
