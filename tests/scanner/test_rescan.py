"""A rescan runs only the entry points that an edit reaches, and gives what a fresh scan gives."""

import os

import pytest

from soroban_memory.scanner import parallel
from soroban_memory.scanner.analysis import entries, refresh
from soroban_memory.scanner.cache import Cache
from soroban_memory.scanner.flow.interpreter.machine import Machine
from soroban_memory.scanner.scan import scan
from soroban_memory.scanner.workspace.tree import MemoryTree
from support.facts import cases
from support.workspaces import workspace

SOURCE = """//- c/src/lib.rs
use soroban_sdk::*;
#[contracttype] pub enum Key { Admin, Fee, Of(Address) }
#[contracterror] pub enum Error { Negative = 1 }
#[contract] pub struct C;
const MOST: u32 = most();
const fn most() -> u32 { 100 }
fn admin(e: &Env) -> Address { e.storage().instance().get(&Key::Admin).unwrap() }
fn credit(e: &Env, who: Address, amount: i128) {
    if amount < 0 { panic_with_error!(e, Error::Negative) }
    e.storage().persistent().update(&Key::Of(who), |old: Option<i128>| old.unwrap_or(0) + amount);
}
fn unused(n: u32) -> u32 { n }
#[contractimpl] impl C {
    pub fn set_fee(e: Env, fee: u32) {
        admin(&e).require_auth();
        e.storage().instance().set(&Key::Fee, &fee);
        e.storage().instance().extend_ttl(50, MOST);
    }
    pub fn reset_fee(e: Env) { e.storage().instance().set(&Key::Fee, &0u32); }
    pub fn mint(e: Env, who: Address, amount: i128) { admin(&e).require_auth(); credit(&e, who, amount) }
    pub fn mint_to_all(e: Env, all: Vec<Address>) {
        let mut amount = 0;
        for who in all { amount += 1; credit(&e, who, amount) }
    }
}
"""
ALL = {"set_fee", "reset_fee", "mint", "mint_to_all"}
EDITS = {
    "an entry point, with all below it moved": ("fee: u32) {\n", "fee: u32) {\n\n\n", {"set_fee"}),
    "a gate that another's warning rests on": ("        admin(&e).require_auth();\n", "", {"set_fee"}),
    "a helper of two": ("amount < 0", "amount <= 0", {"mint", "mint_to_all"}),
    "a helper that nothing calls, with all below it moved": ("{ n }", "{\n n + 1\n }", set()),
    "a signature": ("unused(n: u32)", "unused(n: u64)", ALL),
    "a function that a constant calls": ("{ 100 }", "{ 10 }", ALL),
    "a type": ("Admin, Fee", "Fee, Admin", ALL),
}


def scanned(source, cache=None):
    return scan(MemoryTree(workspace(source)), "project", cache)


@pytest.mark.parametrize(("old", "new", "reached"), **cases(EDITS))
def test_only_the_entry_points_that_an_edit_reaches_run_again(old, new, reached, tmp_path, monkeypatch):
    edited = SOURCE.replace(old, new, 1)
    before, fresh = scanned(SOURCE, Cache(tmp_path)), scanned(edited)
    ran, run_entry = [], Machine.run_entry
    monkeypatch.setattr(parallel, "cores", lambda: 1)
    monkeypatch.setattr(Machine, "run_entry", lambda self, f, *rest: ran.append(f.name) or run_entry(self, f, *rest))

    assert scanned(edited, Cache(tmp_path)) == fresh
    assert sorted(ran) == sorted(reached)
    assert edited != SOURCE
    assert before.findings


def test_edits_in_a_row_each_run_one_entry_point(tmp_path, monkeypatch):
    """Entry points are kept in batches, and the last one left in a batch moves to a new one."""
    source, ran, run_entry = SOURCE, [], Machine.run_entry
    scanned(source, Cache(tmp_path))
    monkeypatch.setattr(parallel, "cores", lambda: 1)
    monkeypatch.setattr(Machine, "run_entry", lambda self, f, *rest: ran.append(f.name) or run_entry(self, f, *rest))
    for old, new in ("(50,", "(60,"), ("&0u32", "&1u32"), ("+= 1", "+= 2"), ("(60,", "(70,"):
        source = source.replace(old, new)
        fresh = scanned(source)
        ran.clear()
        assert scanned(source, Cache(tmp_path)) == fresh
        assert len(ran) == 1


@pytest.mark.skipif(not hasattr(os, "fork"), reason="workers are forked")
@pytest.mark.parametrize(("extra", "twice"), [("", []), ("fn local() {} local();", ["set_fee"])])
def test_workers_that_hand_over_a_large_crates_entry_points_change_nothing(extra, twice, tmp_path, monkeypatch):
    """Effects that rest on an item from inside a function cannot be handed over, and are worked out again."""
    source = SOURCE.replace("fee: u32) {\n", f"fee: u32) {{ {extra}\n")
    fresh, ran, run_entry = scanned(source), tmp_path / "ran", Machine.run_entry

    def noted(self, function, *rest):
        with ran.open("a") as file:
            print(function.name, file=file)
        return run_entry(self, function, *rest)

    monkeypatch.setattr(Machine, "run_entry", noted)
    monkeypatch.setattr(entries, "WORTH_WORKERS", 1)
    for module in (parallel, refresh):
        monkeypatch.setattr(module, "cores", lambda: 2)
    assert scanned(source, Cache(tmp_path / "cache")) == fresh
    assert sorted(ran.read_text().split()) == sorted([*ALL, *twice])

    ran.write_text("")
    edited = source.replace("&0u32", "&1u32")
    again = scanned(edited, Cache(tmp_path / "cache"))
    assert set(ran.read_text().split()) == {"reset_fee", *twice}
    assert again == scanned(edited)
