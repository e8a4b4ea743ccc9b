//! Votes weighted by staked tokens. A proposal that passes runs its actions, unless the council vetoes it.
#![no_std]

mod proposal;

use common::{ensure, save};
use proposal::{Action, Choice, Phase, Proposal};
use soroban_sdk::{
    contract, contracterror, contractevent, contractimpl, contracttype, symbol_short, token::TokenClient, vec, Address,
    Env, IntoVal, Map, Symbol, Vec,
};

const MAX_ACTIONS: u32 = 3;
const VETOES_NEEDED: usize = 2;

#[contracttype]
#[derive(Clone)]
pub enum Key {
    Rules,
    Council,
    Next,
    Proposal(u32),
    Stake(Address),
    Ballot(u32, Address),
}

#[contracttype]
#[derive(Clone)]
pub struct Rules {
    pub token: Address,
    pub threshold: i128,
    pub quorum: i128,
    /// In ledgers.
    pub period: u32,
}

#[contracttype]
#[derive(Clone, Default)]
pub struct Stake {
    pub amount: i128,
    pub locked_until: u32,
}

#[contracterror]
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
#[repr(u32)]
pub enum VoteError {
    BadAmount = 500,
    Locked = 501,
    BelowThreshold = 502,
    BadActions = 503,
    Unknown = 504,
    WrongPhase = 505,
    AlreadyVoted = 506,
    NoWeight = 507,
    NotCouncil = 508,
    TooFewVetoes = 509,
    PaymentFailed = 510,
}

#[contractevent]
pub struct VoteCast {
    #[topic]
    pub id: u32,
    #[topic]
    pub voter: Address,
    pub choice: Choice,
    pub weight: i128,
}

#[contractevent(topics = ["executed"], data_format = "single-value")]
pub struct Executed {
    #[topic]
    pub id: u32,
    pub spent: i128,
}

#[contract]
pub struct Governor;

#[contractimpl]
impl Governor {
    pub fn __constructor(env: Env, rules: Rules, council: Vec<Address>) {
        env.storage().instance().set(&Key::Rules, &rules);
        env.storage().instance().set(&Key::Council, &council);
    }

    pub fn stake(env: Env, voter: Address, amount: u64) -> Result<i128, VoteError> {
        voter.require_auth_for_args(vec![&env, voter.to_val(), amount.into_val(&env)]);
        ensure!(amount != 0, VoteError::BadAmount);
        let amount = i128::from(amount);
        TokenClient::new(&env, &rules(&env).token).transfer(&voter, &env.current_contract_address(), &amount);
        let mut stake = stake_of(&env, &voter);
        stake.amount += amount;
        save(&env, &Key::Stake(voter), &stake);
        Ok(stake.amount)
    }

    pub fn unstake(env: Env, voter: Address, amount: i128) -> Result<u64, VoteError> {
        voter.require_auth();
        let stake = env.storage().persistent().try_update(&Key::Stake(voter.clone()), |found: Option<Stake>| {
            let mut stake = found.ok_or(VoteError::NoWeight)?;
            ensure!(env.ledger().sequence() > stake.locked_until, VoteError::Locked);
            ensure!(amount > 0 && amount <= stake.amount, VoteError::BadAmount);
            stake.amount -= amount;
            Ok(stake)
        })?;
        let arguments = (env.current_contract_address(), voter, amount).into_val(&env);
        env.invoke_contract::<()>(&rules(&env).token, &symbol_short!("transfer"), arguments);
        u64::try_from(stake.amount).map_err(|_| VoteError::BadAmount)
    }

    pub fn propose(env: Env, proposer: Address, title: Symbol, actions: Vec<Action>) -> Result<u32, VoteError> {
        proposer.require_auth();
        let Rules { threshold, period, .. } = rules(&env);
        ensure!(stake_of(&env, &proposer).amount >= threshold, VoteError::BelowThreshold);
        ensure!(actions.len() <= MAX_ACTIONS && actions.iter().all(|each| each.is_valid()), VoteError::BadActions);

        let id: u32 = env.storage().instance().get(&Key::Next).unwrap_or(0);
        env.storage().instance().set(&Key::Next, &(id + 1));
        let ends = env.ledger().sequence() + period;
        let proposal = Proposal { proposer, title, actions, ends, tally: Map::new(&env), flags: 0 };
        save(&env, &Key::Proposal(id), &proposal);
        Ok(id)
    }

    pub fn vote(env: Env, voter: Address, id: u32, choice: Choice) -> Result<(), VoteError> {
        voter.require_auth();
        let mut proposal = proposal::in_phase(&env, id, Phase::Voting)?;
        let ballot = Key::Ballot(id, voter.clone());
        ensure!(!env.storage().temporary().has(&ballot), VoteError::AlreadyVoted);
        let Stake { amount: weight, locked_until } = stake_of(&env, &voter);
        ensure!(weight > 0, VoteError::NoWeight);

        proposal.tally.set(choice.clone(), proposal.votes(choice.clone()) + weight);
        save(&env, &Key::Proposal(id), &proposal);
        let stake = Stake { amount: weight, locked_until: u32::max(locked_until, proposal.ends) };
        save(&env, &Key::Stake(voter.clone()), &stake);

        let left = proposal.ends - env.ledger().sequence();
        env.storage().temporary().set(&ballot, &choice);
        env.storage().temporary().extend_ttl(&ballot, left, left);
        VoteCast { id, voter, choice, weight }.publish(&env);
        Ok(())
    }

    pub fn veto(env: Env, id: u32, members: Vec<Address>) -> Result<(), VoteError> {
        let council: Vec<Address> = env.storage().instance().get(&Key::Council).unwrap();
        let mut seen: Map<Address, bool> = Map::new(&env);
        for i in 0..members.len() {
            let member = members.get(i).unwrap();
            ensure!(council.iter().any(|each| each == member), VoteError::NotCouncil);
            if !seen.contains_key(member.clone()) {
                member.require_auth();
                seen.set(member, true);
            }
        }
        ensure!(seen.len() as usize >= VETOES_NEEDED, VoteError::TooFewVetoes);
        let mut proposal = proposal::load(&env, id)?;
        ensure!(proposal.flags & proposal::EXECUTED == 0, VoteError::WrongPhase);
        proposal.flags |= proposal::VETOED;
        save(&env, &Key::Proposal(id), &proposal);
        Ok(())
    }

    pub fn execute(env: Env, id: u32) -> Result<(), VoteError> {
        let mut proposal = proposal::in_phase(&env, id, Phase::Passed)?;
        proposal.flags |= proposal::EXECUTED;
        save(&env, &Key::Proposal(id), &proposal);

        let mut spent: i128 = 0;
        for action in proposal.actions {
            match action {
                Action::Pay(asset, to, amount) => {
                    let paid = TokenClient::new(&env, &asset).try_transfer(&env.current_contract_address(), &to, &amount);
                    ensure!(paid.is_ok(), VoteError::PaymentFailed);
                    spent += amount;
                }
                Action::SetQuorum(quorum) => env.storage().instance().set(&Key::Rules, &Rules { quorum, ..rules(&env) }),
                Action::Signal => (),
            }
        }
        Executed { id, spent }.publish(&env);
        Ok(())
    }

    pub fn phase(env: Env, id: u32) -> Result<Phase, VoteError> {
        Ok(proposal::load(&env, id)?.phase(&env))
    }
}

fn rules(env: &Env) -> Rules {
    env.storage().instance().get(&Key::Rules).unwrap()
}

fn stake_of(env: &Env, voter: &Address) -> Stake {
    env.storage().persistent().get(&Key::Stake(voter.clone())).unwrap_or_default()
}
