use crate::{rules, Key, VoteError};
use soroban_sdk::{contracttype, Address, Env, Map, Symbol, Vec};

pub const EXECUTED: u32 = 1 << 0;
pub const VETOED: u32 = 1 << 1;

#[contracttype]
#[derive(Clone, Eq, PartialEq)]
pub enum Choice {
    For,
    Against,
    Abstain,
}

#[contracttype]
#[derive(Clone, Eq, PartialEq)]
pub enum Phase {
    Voting,
    Passed,
    Rejected,
    Executed,
    Vetoed,
}

#[contracttype]
#[derive(Clone)]
pub enum Action {
    Pay(Address, Address, i128),
    SetQuorum(i128),
    Signal,
}

impl Action {
    pub fn is_valid(&self) -> bool {
        match self {
            Action::Pay(_, _, amount) | Action::SetQuorum(amount) => *amount > 0,
            Action::Signal => true,
        }
    }
}

#[contracttype]
#[derive(Clone)]
pub struct Proposal {
    pub proposer: Address,
    pub title: Symbol,
    pub actions: Vec<Action>,
    pub ends: u32,
    pub tally: Map<Choice, i128>,
    pub flags: u32,
}

impl Proposal {
    pub fn votes(&self, choice: Choice) -> i128 {
        self.tally.get(choice).unwrap_or(0)
    }

    pub fn phase(&self, env: &Env) -> Phase {
        if self.flags & VETOED != 0 {
            return Phase::Vetoed;
        }
        if self.flags & EXECUTED != 0 {
            return Phase::Executed;
        }
        if env.ledger().sequence() <= self.ends {
            return Phase::Voting;
        }
        let turnout = self.tally.values().iter().fold(0, |sum, weight| sum + weight);
        if turnout >= rules(env).quorum && self.votes(Choice::For) > self.votes(Choice::Against) {
            Phase::Passed
        } else {
            Phase::Rejected
        }
    }
}

pub fn load(env: &Env, id: u32) -> Result<Proposal, VoteError> {
    env.storage().persistent().get(&Key::Proposal(id)).ok_or(VoteError::Unknown)
}

pub fn in_phase(env: &Env, id: u32, phase: Phase) -> Result<Proposal, VoteError> {
    let proposal = load(env, id)?;
    (proposal.phase(env) == phase).then_some(proposal).ok_or(VoteError::WrongPhase)
}
