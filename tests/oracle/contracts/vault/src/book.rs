use crate::{SharesRedeemed, VaultError};
use common::{mul_div, BasisPoints, Rounding};
use soroban_sdk::{contracttype, symbol_short, token::TokenClient, vec, Address, Env, Symbol, Vec};

const SETTINGS: Symbol = symbol_short!("settings");
const TOTALS: Symbol = symbol_short!("totals");
const SHARES: Symbol = symbol_short!("shares");
const QUEUE: &str = "withdrawal_queue";

/// Shares that nobody holds, so that a gift to an empty vault cannot round a deposit away.
const VIRTUAL_SHARES: i128 = 1_000;
const FEE_BPS_PER_DAY: u32 = 50;
const DAY: u64 = 24 * 60 * 60;

#[contracttype]
#[derive(Clone)]
pub struct Settings {
    pub manager: Address,
    pub asset: Address,
    pub pool: Address,
    pub keepers: Vec<Address>,
    pub limit: Option<i128>,
    pub exit_fee_bps: u32,
    pub delay: u64,
}

#[contracttype]
#[derive(Clone)]
pub struct Request {
    pub owner: Address,
    pub shares: i128,
    pub due: u64,
}

/// The shares issued, and when the fee was last charged.
#[contracttype]
struct Totals(i128, u64);

/// The vault's figures during one call.
pub struct Book<'a> {
    env: &'a Env,
    pub settings: Settings,
    pub assets: i128,
    supply: i128,
}

impl<'a> Book<'a> {
    pub fn open(env: &'a Env) -> Result<Self, VaultError> {
        let settings = settings(env)?;
        let now = env.ledger().timestamp();
        let Totals(supply, charged_at) = env.storage().instance().get(&TOTALS).unwrap_or(Totals(0, now));
        let assets = TokenClient::new(env, &settings.asset).balance(&env.current_contract_address());
        let mut book = Book { env, settings, assets, supply };
        book.charge_fee(now.saturating_sub(charged_at));
        Ok(book)
    }

    pub fn close(self) {
        self.env.storage().instance().set(&TOTALS, &Totals(self.supply, self.env.ledger().timestamp()));
        common::bump_instance(self.env);
    }

    fn charge_fee(&mut self, elapsed: u64) {
        let fee = self.supply.bps(FEE_BPS_PER_DAY) * core::cmp::min(elapsed, DAY) as i128 / DAY as i128;
        if fee > 0 {
            let manager = self.settings.manager.clone();
            self.mint(&manager, fee);
        }
    }

    pub fn to_shares(&self, assets: i128, rounding: Rounding) -> Result<i128, VaultError> {
        mul_div(assets, self.supply + VIRTUAL_SHARES, self.assets + 1, rounding).ok_or(VaultError::Math)
    }

    pub fn to_assets(&self, shares: i128) -> Result<i128, VaultError> {
        mul_div(shares, self.assets + 1, self.supply + VIRTUAL_SHARES, Rounding::Down).ok_or(VaultError::Math)
    }

    pub fn mint(&mut self, owner: &Address, shares: i128) {
        self.supply += shares;
        give_shares(self.env, owner, shares);
    }

    pub fn pay_out(&mut self, owner: Address, assets: i128, shares: i128) {
        self.supply -= shares;
        self.assets -= assets;
        let vault = self.env.current_contract_address();
        TokenClient::new(self.env, &self.settings.asset).transfer(&vault, &owner, &assets);
        SharesRedeemed { owner, assets, shares }.publish(self.env);
    }
}

pub fn settings(env: &Env) -> Result<Settings, VaultError> {
    env.storage().instance().get(&SETTINGS).ok_or(VaultError::NotInitialized)
}

pub fn set_settings(env: &Env, settings: &Settings) {
    env.storage().instance().set(&SETTINGS, settings);
}

pub fn shares(env: &Env, owner: &Address) -> i128 {
    env.storage().persistent().get(&(SHARES, owner.clone())).unwrap_or(0)
}

pub fn give_shares(env: &Env, owner: &Address, amount: i128) {
    common::save(env, &(SHARES, owner.clone()), &(shares(env, owner) + amount));
}

pub fn take_shares(env: &Env, owner: &Address, amount: i128) -> Result<(), VaultError> {
    match amount {
        ..=0 => Err(VaultError::ZeroShares),
        wanted if wanted > shares(env, owner) => Err(VaultError::TooFewShares),
        _ => {
            give_shares(env, owner, -amount);
            Ok(())
        }
    }
}

pub fn queue(env: &Env) -> Vec<Request> {
    env.storage().persistent().get(&Symbol::new(env, QUEUE)).unwrap_or(vec![env])
}

pub fn set_queue(env: &Env, queue: &Vec<Request>) {
    common::save(env, &Symbol::new(env, QUEUE), queue);
}
