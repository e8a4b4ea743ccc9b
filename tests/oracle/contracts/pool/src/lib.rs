//! A constant-product pool of two tokens.
#![no_std]

mod math;
mod state;

use common::{bump_instance, ensure, BasisPoints, Reserves};
use soroban_sdk::{contract, contracterror, contractevent, contractimpl, token, vec, Address, Env, Vec};
use state::{Config, State};

const LOCKED_SHARES: i128 = 100;
const MAX_FEE_BPS: u32 = 1_000;
/// The protocol's part of each fee.
const PROTOCOL_BPS: u32 = 2_000;

#[contracterror]
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
#[repr(u32)]
pub enum PoolError {
    Paused = 200,
    BadAmount = 201,
    Slippage = 202,
    NoLiquidity = 203,
    UnknownToken = 204,
    Expired = 205,
    TooFewShares = 206,
    FeeTooHigh = 207,
    Overflow = 208,
}

#[contractevent(topics = ["pool", "deposit"])]
pub struct Deposited {
    #[topic]
    pub user: Address,
    pub amounts: Vec<i128>,
    pub shares: i128,
}

#[contractevent(topics = ["pool", "withdraw"])]
pub struct Withdrew {
    #[topic]
    pub user: Address,
    pub amounts: Vec<i128>,
    pub shares: i128,
}

#[contractevent]
pub struct Swapped {
    #[topic]
    pub user: Address,
    #[topic]
    pub token_in: Address,
    pub amount_in: i128,
    pub amount_out: i128,
}

#[contract]
pub struct Pool;

#[contractimpl]
impl Pool {
    pub fn __constructor(env: Env, admin: Address, token_a: Address, token_b: Address, fee_bps: u32) {
        assert!(token_a != token_b, "the tokens must differ");
        Config { admin, token_a, token_b, fee_bps, paused: false }.store(&env);
    }

    pub fn deposit(env: Env, user: Address, max_a: i128, max_b: i128, min_shares: i128) -> Result<i128, PoolError> {
        user.require_auth();
        let config = Config::load_open(&env)?;
        ensure!(max_a > 0 && max_b > 0, PoolError::BadAmount);
        bump_instance(&env);

        let mut state = State::load(&env);
        let (a, b, shares) = if state.shares == 0 {
            let root = math::sqrt(max_a.checked_mul(max_b).ok_or(PoolError::Overflow)?);
            state.shares = LOCKED_SHARES;
            (max_a, max_b, root - LOCKED_SHARES)
        } else {
            let (a, b) = math::deposit_amounts(&state, max_a, max_b)?;
            (a, b, (a * state.shares / state.reserve_a).min(b * state.shares / state.reserve_b))
        };
        ensure!(shares > 0 && shares >= min_shares, PoolError::Slippage);

        let pool = env.current_contract_address();
        for (asset, amount) in [(&config.token_a, a), (&config.token_b, b)] {
            token::Client::new(&env, asset).transfer(&user, &pool, &amount);
        }
        state.add(a, b, shares);
        state.store(&env);
        state::set_shares(&env, &user, state::shares(&env, &user) + shares);
        Deposited { user, amounts: vec![&env, a, b], shares }.publish(&env);
        Ok(shares)
    }

    pub fn withdraw(env: Env, user: Address, shares: i128, minimums: Vec<i128>) -> Result<(i128, i128), PoolError> {
        user.require_auth();
        let held = state::shares(&env, &user);
        if !(1..=held).contains(&shares) {
            return Err(PoolError::TooFewShares);
        }
        let config = Config::load(&env);
        let mut state = State::load(&env);
        let a = state.reserve_a * shares / state.shares;
        let b = state.reserve_b * shares / state.shares;
        if a < minimums.get(0).unwrap_or(0) || b < minimums.get_unchecked(1) {
            return Err(PoolError::Slippage);
        }
        state.add(-a, -b, -shares);
        state.store(&env);
        state::set_shares(&env, &user, held - shares);
        pay(&env, &config.token_a, &user, a);
        pay(&env, &config.token_b, &user, b);
        Withdrew { user, amounts: Vec::from_array(&env, [a, b]), shares }.publish(&env);
        Ok((a, b))
    }

    pub fn swap(
        env: Env,
        user: Address,
        token_in: Address,
        amount_in: i128,
        min_out: i128,
        deadline: u64,
    ) -> Result<i128, PoolError> {
        user.require_auth();
        let config = Config::load_open(&env)?;
        if env.ledger().timestamp() > deadline {
            return Err(PoolError::Expired);
        }
        let sells_a = config.is_token_a(&token_in)?;
        let mut state = State::load(&env);
        let (amount_out, fee) = math::amount_out(state.sides(sells_a), amount_in, config.fee_bps)?;
        if amount_out < min_out.max(1) {
            return Err(PoolError::Slippage);
        }

        token::Client::new(&env, &token_in).transfer(&user, env.current_contract_address(), &amount_in);
        let token_out = if sells_a { config.token_b } else { config.token_a };
        pay(&env, &token_out, &user, amount_out);

        let cut = fee.bps(PROTOCOL_BPS);
        let (reserve_in, reserve_out) = match sells_a {
            true => (&mut state.reserve_a, &mut state.reserve_b),
            false => (&mut state.reserve_b, &mut state.reserve_a),
        };
        *reserve_in += amount_in - cut;
        *reserve_out -= amount_out;
        state.store(&env);

        let mut fees = state::fees(&env);
        fees.set(token_in.clone(), fees.get(token_in.clone()).unwrap_or(0) + cut);
        state::set_fees(&env, &fees);
        Swapped { user, token_in, amount_in, amount_out }.publish(&env);
        Ok(amount_out)
    }

    pub fn quote(env: Env, token_in: Address, amount_in: i128) -> Result<i128, PoolError> {
        let config = Config::load(&env);
        let sides = State::load(&env).sides(config.is_token_a(&token_in)?);
        math::amount_out(sides, amount_in, config.fee_bps).map(|(out, _)| out)
    }

    pub fn collect_fees(env: Env, to: Address) {
        Config::load(&env).admin.require_auth();
        for (asset, amount) in state::fees(&env) {
            pay(&env, &asset, &to, amount);
        }
        state::clear_fees(&env);
    }

    /// Takes what was sent to the pool outside a deposit into its reserves.
    pub fn sync(env: Env) -> Result<(), PoolError> {
        let Config { token_a, token_b, .. } = Config::load_open(&env)?;
        let fees = state::fees(&env);
        let free = |asset: Address| {
            token::Client::new(&env, &asset).balance(&env.current_contract_address()) - fees.get(asset).unwrap_or(0)
        };
        State { reserve_a: free(token_a), reserve_b: free(token_b), ..State::load(&env) }.store(&env);
        Ok(())
    }

    pub fn configure(env: Env, fee_bps: Option<u32>, paused: Option<bool>) -> Result<(), PoolError> {
        let mut config = Config::load(&env);
        config.admin.require_auth();
        if let Some(fee) = fee_bps {
            ensure!(fee <= MAX_FEE_BPS, PoolError::FeeTooHigh);
            config.fee_bps = fee;
        }
        config.paused = paused.unwrap_or(config.paused);
        config.store(&env);
        Ok(())
    }
}

#[contractimpl]
impl Reserves for Pool {
    fn reserves(env: Env) -> (i128, i128) {
        State::load(&env).sides(true)
    }
}

fn pay(env: &Env, asset: &Address, to: &Address, amount: i128) {
    if amount != 0 {
        token::Client::new(env, asset).transfer(&env.current_contract_address(), to, &amount);
    }
}
