//! A vault that issues shares for one asset, with a management fee and a queue of delayed withdrawals.
#![no_std]

mod book;

use book::{Book, Request, Settings};
use common::{ensure, mul_div, BasisPoints, ReservesClient, Rounding};
use soroban_sdk::{contract, contracterror, contractevent, contractimpl, token::TokenClient, Address, Env, Vec};

const MAX_QUEUE: u32 = 4;

#[contracterror]
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
#[repr(u32)]
pub enum VaultError {
    AlreadyInitialized = 300,
    NotInitialized = 301,
    ZeroShares = 302,
    OverLimit = 303,
    TooFewShares = 304,
    QueueFull = 305,
    NoSuchRequest = 306,
    NotKeeper = 307,
    Math = 308,
    NoPrice = 309,
    BadSettings = 310,
}

#[contractevent]
pub struct SharesMinted {
    #[topic]
    pub owner: Address,
    pub assets: i128,
    pub shares: i128,
}

#[contractevent]
pub struct SharesRedeemed {
    #[topic]
    pub owner: Address,
    pub assets: i128,
    pub shares: i128,
}

#[contract]
pub struct Vault;

#[contractimpl]
impl Vault {
    pub fn initialize(env: Env, settings: Settings) -> Result<(), VaultError> {
        ensure!(book::settings(&env).is_err(), VaultError::AlreadyInitialized);
        ensure!(matches!(settings.exit_fee_bps, 0..=500), VaultError::BadSettings);
        settings.manager.require_auth();
        book::set_settings(&env, &settings);
        Ok(())
    }

    pub fn deposit(env: Env, from: Address, assets: i128, receiver: Option<Address>) -> Result<i128, VaultError> {
        from.require_auth();
        let mut book = Book::open(&env)?;
        let shares = book.to_shares(assets, Rounding::Down)?;
        ensure!(shares > 0, VaultError::ZeroShares);
        if book.settings.limit.is_some_and(|limit| book.assets.saturating_add(assets) > limit) {
            return Err(VaultError::OverLimit);
        }
        TokenClient::new(&env, &book.settings.asset).transfer(&from, &env.current_contract_address(), &assets);
        let owner = receiver.unwrap_or(from);
        book.mint(&owner, shares);
        book.close();
        SharesMinted { owner, assets, shares }.publish(&env);
        Ok(shares)
    }

    /// Leaves at once, for a fee that stays with the other holders.
    pub fn withdraw(env: Env, owner: Address, assets: i128) -> Result<i128, VaultError> {
        owner.require_auth();
        let mut book = Book::open(&env)?;
        let shares = book.to_shares(assets + assets.bps(book.settings.exit_fee_bps), Rounding::Up)?;
        book::take_shares(&env, &owner, shares)?;
        book.pay_out(owner, assets, shares);
        book.close();
        Ok(shares)
    }

    /// Joins the queue to leave without a fee, and returns the place in it.
    pub fn request(env: Env, owner: Address, shares: i128) -> Result<u32, VaultError> {
        owner.require_auth();
        let delay = book::settings(&env)?.delay;
        let mut queue = book::queue(&env);
        ensure!(queue.len() < MAX_QUEUE, VaultError::QueueFull);
        book::take_shares(&env, &owner, shares)?;
        queue.push_back(Request { owner, shares, due: env.ledger().timestamp() + delay });
        book::set_queue(&env, &queue);
        Ok(queue.len() - 1)
    }

    pub fn cancel(env: Env, place: u32) -> Result<(), VaultError> {
        let mut queue = book::queue(&env);
        let Request { owner, shares, .. } = queue.get(place).ok_or(VaultError::NoSuchRequest)?;
        owner.require_auth();
        queue.remove(place);
        book::set_queue(&env, &queue);
        book::give_shares(&env, &owner, shares);
        Ok(())
    }

    /// Pays the requests that are due, oldest first, and returns how many.
    pub fn process(env: Env, keeper: Address, at_most: u32) -> Result<u32, VaultError> {
        keeper.require_auth();
        let mut book = Book::open(&env)?;
        if keeper != book.settings.manager && !book.settings.keepers.contains(&keeper) {
            return Err(VaultError::NotKeeper);
        }
        let mut queue = book::queue(&env);
        let mut paid = 0;
        while let Some(request) = queue.first() {
            if paid == at_most || request.due > env.ledger().timestamp() {
                break;
            }
            queue.pop_front();
            let assets = book.to_assets(request.shares)?;
            book.pay_out(request.owner, assets, request.shares);
            paid += 1;
        }
        book::set_queue(&env, &queue);
        book.close();
        Ok(paid)
    }

    pub fn set_keeper(env: Env, keeper: Address, allowed: bool) -> Result<Vec<Address>, VaultError> {
        let mut settings = book::settings(&env)?;
        settings.manager.require_auth();
        match (settings.keepers.first_index_of(&keeper), allowed) {
            (None, true) => settings.keepers.push_back(keeper),
            (Some(index), false) => settings.keepers.remove_unchecked(index),
            _ => {}
        }
        book::set_settings(&env, &settings);
        Ok(settings.keepers)
    }

    /// An owner's shares that wait in the queue.
    pub fn queued(env: Env, owner: Address) -> i128 {
        book::queue(&env).iter().filter(|request| request.owner == owner).map(|request| request.shares).sum()
    }

    /// What an owner's shares are worth in the pool's first token.
    pub fn worth(env: Env, owner: Address) -> Result<i128, VaultError> {
        let book = Book::open(&env)?;
        let assets = book.to_assets(book::shares(&env, &owner))?;
        let reserves = ReservesClient::new(&env, &book.settings.pool).reserves();
        mul_div(assets, reserves.0, reserves.1, Rounding::Down).ok_or(VaultError::NoPrice)
    }
}
