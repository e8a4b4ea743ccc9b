"""Traces a few lines of Rust."""

from soroban_memory.scanner.behaviour import behaviours
from soroban_memory.scanner.trace.render import render
from soroban_memory.scanner.workspace.tree import MemoryTree
from soroban_memory.store.queries.traces.outline import outline
from support.facts import PARAMETERS, PRELUDE
from support.workspaces import workspace

HELPERS = """
const DAY: u32 = 17280;
const MOST: i128 = 1_000_000_000;
#[contracttype] pub struct Pot { pub total: i128, pub count: u32, pub owner: Address }
fn get(e: &Env, who: &Address) -> i128 { e.storage().persistent().get(&Key::Of(who.clone())).unwrap_or(0) }
fn set(e: &Env, who: &Address, n: i128) { e.storage().persistent().set(&Key::Of(who.clone()), &n) }
fn pot(e: &Env) -> Pot { e.storage().instance().get(&Key::A).unwrap() }
fn rows(e: &Env) -> Map<Address, i128> { e.storage().instance().get(&Key::B).unwrap() }
fn coin(e: &Env) -> token::Client { token::Client::new(e, &e.storage().instance().get(&Key::B).unwrap()) }
"""


def trace_of(body, items="", returns="()"):
    function = f"#[contractimpl] impl C {{ pub fn f({PARAMETERS}) -> {returns} {{ {body} }} }}"
    files = workspace(f"//- c/src/lib.rs\n{PRELUDE}{HELPERS}{function}\n{items}\n")
    return render("function:C.f", behaviours(MemoryTree(files)))


def told(body, items="", returns="()", plumbing=False):
    lines = outline(trace_of(body, items, returns).steps, None, plumbing)
    return [f"{'  ' * depth}{step.word} {step.text}" for step, depth, _ in lines]
