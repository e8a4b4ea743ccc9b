//! One entry point for each idiom of Rust or the SDK whose meaning is easy to get wrong. Arguments are random.
#![no_std]

mod borrows;
mod calls;
mod collections;
mod control;
mod numbers;
mod state;
mod types;

use soroban_sdk::{contract, contracterror, contracttype};

#[contract]
pub struct Idioms;

#[contracterror]
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
#[repr(u32)]
pub enum Fault {
    First = 1,
    Second = 2,
    Third = 3,
}

#[contracttype]
#[derive(Clone, Debug, Default, Eq, PartialEq)]
pub struct Pair {
    pub left: i128,
    pub right: i128,
}
