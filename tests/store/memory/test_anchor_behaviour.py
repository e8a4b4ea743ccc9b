"""An anchor changes with what its code does, and follows only the code that it was about."""

import json
import shutil

import pytest

from soroban_memory.app.pipeline import anchor_verdicts
from soroban_memory.app.services.memories import open_memories
from soroban_memory.store.memory.model import Actor
from support import mcp
from support.memories import TITLE, WHAT, get, save
from support.versions import edited
from support.workspaces import commit_all, git, workspace, write_files

SOURCE = """
//- safe/src/lib.rs
mod terms;
use soroban_sdk::*;

#[contracterror]
pub enum Error { Negative = 1 }

#[contracttype]
pub enum Key { Until(Address) }

#[contract]
pub struct Safe;

#[contractimpl]
impl Safe {
    pub fn queue(env: Env, owner: Address, amount: i128) {
        owner.require_auth();
        terms::check(&env, amount);
        env.storage().persistent().set(&Key::Until(owner.clone()), &terms::unlock_time(&env));
        terms::queue(&env, owner);
    }

    pub fn quote(amount: i128) -> i128 {
        terms::charged::<terms::Flat>(amount)
    }

    pub fn version() -> u32 { 1 }
}
//- safe/src/terms.rs
use soroban_sdk::*;

const DAY: u64 = 86_400;
const LOCK_TIME: u64 = 21 * DAY;
const GRACE: u64 = 2 * DAY;

macro_rules! least { () => { 1 }; }

fn now(env: &Env) -> u64 {
    env.ledger().timestamp()
}

pub fn unlock_time(env: &Env) -> u64 {
    let start = now(env);
    start + LOCK_TIME - GRACE
}

pub fn check(env: &Env, amount: i128) {
    if amount < least!() {
        panic_with_error!(env, crate::Error::Negative);
    }
}

pub fn queue(env: &Env, owner: Address) {
    env.events().publish((symbol_short!("queue"),), owner);
}

pub trait Fee { fn of(amount: i128) -> i128; }
pub struct Flat;
impl Fee for Flat {
    fn of(amount: i128) -> i128 {
        amount / 100
    }
}

pub fn charged<F: Fee>(amount: i128) -> i128 {
    amount - F::of(amount)
}
"""
QUEUE, LOCK_TIME = "function:Safe.queue", "constant:safe::terms::LOCK_TIME"
UNLOCK, CHECK, CHARGED = (f"helper:safe::terms::{name}" for name in ("unlock_time", "check", "charged"))
SHORTER, RESPELT = ("21 * DAY", "17 * DAY"), ("amount < least!()", "!(least!() <= amount)")
OTHER = """
//- till/src/lib.rs
use soroban_sdk::*;

fn now(env: &Env) -> u64 {
    env.ledger().timestamp()
}

#[contract]
pub struct Till;

#[contractimpl]
impl Till {
    pub fn version() -> u32 { 1 }

    pub fn time(env: Env) -> u64 { now(&env) }
}
"""


@pytest.fixture
def change(project):
    def rewrite(*pairs, added=""):
        write_files(project.root, workspace(edited(SOURCE, *pairs) + added))

    rewrite()
    commit_all(project.root)
    return rewrite


def anchored(cli, *names, flags=()):
    return save(cli, TITLE, WHAT, *(word for name in names for word in ("--anchor", name)), *flags)


def states(cli, memory_id, **where):
    return {each["target"]: each["state"] for each in get(cli, memory_id, **where)["anchors"]}


@pytest.mark.parametrize(
    ("edit", "changed"),
    [
        (SHORTER, {QUEUE, UNLOCK, LOCK_TIME}),
        (("86_400", "8_640"), {QUEUE, UNLOCK, LOCK_TIME}),
        (("= 21 * DAY", "= 2 * DAY", "GRACE: u64 = 2 ", "GRACE: u64 = 21 "), {QUEUE, UNLOCK, LOCK_TIME}),
        (("timestamp()", "timestamp() + 1"), {QUEUE, UNLOCK}),
        (("{ 1 };", "{ 0 };"), {QUEUE, CHECK}),
        (("Negative = 1", "Negative = 2"), {QUEUE, CHECK}),
        (("owner.require_auth();", ""), {QUEUE}),
        (("owner: Address, amount: i128", "owner: Address, amount: i128, memo: u32"), {QUEUE}),
        (("amount / 100", "amount / 50"), {CHARGED}),
        (RESPELT, set()),
        (("amount < least!()", "amount <= 0"), set()),
        (("21 * DAY", "3 * 7 * DAY"), set()),
        (("let start = now(env);", "let begin = env.ledger().timestamp();", "start +", "begin +"), set()),
        (("GRACE", "SLACK"), set()),
    ],
)
def test_an_anchor_changes_with_what_its_code_does(cli, change, edit, changed):
    every = (QUEUE, UNLOCK, CHECK, CHARGED, LOCK_TIME)
    memory_id = anchored(cli, *every)
    change(*edit)
    assert states(cli, memory_id) == {each: "changed" if each in changed else "current" for each in every}


@pytest.mark.parametrize(("name", "told"), [("unlock_time", "21 days to 17 days"), ("LOCK_TIME", "now `17 * DAY`")])
def test_every_reader_is_told_what_changed(cli, project, change, name, told):
    memory_id = anchored(cli, name)
    change(*SHORTER)
    for words in (["get", memory_id], ["search", "refunds"], ["context"], ["validate"]):
        assert told in cli(*words).out
    assert told in mcp.data(project, "mem_search", query="refunds")["results"][0]["warning"]
    assert cli("confirm", memory_id).code == 0
    assert set(states(cli, memory_id).values()) == {"current"}


def test_a_clone_finds_the_earlier_code_in_git(cli, project, change, tmp_path):
    memory_id = anchored(cli, CHECK, UNLOCK, flags=["--shared"])
    commit_all(project.root)
    change(*SHORTER, "amount < least!()", "amount <= 0")
    commit_all(project.root)
    git(tmp_path, "clone", "-q", project.root, "clone")
    shutil.rmtree(project.cache)
    check, unlock = get(cli, memory_id, cwd=tmp_path / "clone")["anchors"]
    assert (check["state"], unlock["state"], "17 days" in unlock["change"]) == ("current", "changed", True)
    cli("scan", "--offline", cwd=tmp_path / "clone")
    assert (
        git(
            tmp_path / "clone", "status", "--porcelain", "--", ".stellar-memory/memories", ".stellar-memory/events"
        ).strip()
        == ""
    )


def test_without_the_earlier_code_what_needs_a_proof_is_changed(cli, project, change):
    change("amount < least!()", "amount < 5")
    memory_id = anchored(cli, CHECK, UNLOCK)
    shutil.rmtree(project.cache)
    change("amount < least!()", "amount <= 4", "start", "begin")
    assert states(cli, memory_id) == {CHECK: "changed", UNLOCK: "current"}


def test_code_is_followed_once_and_only_if_an_edit_can_touch_it(cli, change, monkeypatch):
    memory_id = anchored(cli, UNLOCK)
    change(*SHORTER)
    assert states(cli, memory_id) == {UNLOCK: "changed"}
    monkeypatch.delattr(anchor_verdicts, "followed")
    change(*SHORTER, "owner.require_auth();", "")
    for _ in range(2):  # a file that was just written gets its lasting stamp at the second look
        assert states(cli, memory_id) == {UNLOCK: "changed"}
    monkeypatch.delattr(anchor_verdicts, "Verdicts")
    assert states(cli, memory_id) == {UNLOCK: "changed"}


def test_a_mark_with_only_a_hash_keeps_its_state_and_follows_behaviour_after_a_scan(cli, project, change):
    memory_id, memories = anchored(cli, UNLOCK, CHECK), open_memories(project)
    marks = {each: memories.view.mark(each) for each in (UNLOCK, CHECK)}
    memories.record(memory_id, "confirmed", Actor("person", "ann"), marks=marks)
    change(*RESPELT)
    for _ in range(2):
        assert states(cli, memory_id) == {UNLOCK: "current", CHECK: "changed"}
        cli("scan", "--offline")
    change(*RESPELT, *SHORTER)
    assert states(cli, memory_id) == {UNLOCK: "changed", CHECK: "changed"}


def test_a_scan_here_does_not_undo_a_teammates_confirmation(cli, project, change, tmp_path):
    memory_id, clone = anchored(cli, QUEUE, flags=["--shared"]), tmp_path / "clone"
    for amount in ("amount + 1", "amount + 2", "amount + 3"):
        change("check(&env, amount)", f"check(&env, {amount})")
        cli("validate")
    commit_all(project.root)
    git(tmp_path, "clone", "-q", project.root, "clone")
    assert cli("confirm", memory_id, cwd=clone).code == 0
    for file in clone.glob(".stellar-memory/events/**/*.json"):
        event = json.loads(file.read_text())
        if event["type"] == "confirmed":  # the teammate never saw what the scans here logged
            write_files(project.root, {str(file.relative_to(clone)): json.dumps({**event, "lamport": 2})})
            break
    else:
        pytest.fail("no confirmation was shared")
    assert states(cli, memory_id) == {QUEUE: "current"}


@pytest.mark.parametrize("name", ["queue", "Safe::queue"])
def test_an_entry_point_stands_for_its_event_and_helper_of_the_same_name(cli, change, name):
    assert states(cli, save(cli, "A lesson", f"`{name}` starts the wait.")) == {QUEUE: "current"}


def test_a_constant_in_the_text_is_an_anchor(cli, change):
    assert states(cli, save(cli, "A lesson", "LOCK_TIME outlasts a vote.")) == {LOCK_TIME: "current"}


@pytest.mark.parametrize(
    ("target", "edit", "new"),
    [
        (QUEUE, ("pub fn queue(env: Env", "pub fn enqueue(env: Env", "owner.require_auth();", ""), "Safe.enqueue"),
        (UNLOCK, ("unlock_time", "free_at", " - GRACE", ""), "safe::terms::free_at"),
        (LOCK_TIME, ("LOCK_TIME", "WAIT_TIME", *SHORTER), "safe::terms::WAIT_TIME"),
    ],
)
def test_a_rename_with_an_edit_offers_the_new_name(cli, change, target, edit, new):
    memory_id, new = anchored(cli, target), f"{target.partition(':')[0]}:{new}"
    change(*edit)
    assert get(cli, memory_id)["anchors"] == [{"target": target, "state": "gone", "maybe": new}]
    assert f"it may now be {new}" in cli("search", "refunds").out
    assert cli("confirm", memory_id).code == 0
    assert states(cli, memory_id) == {new: "current"}


def test_a_rename_after_a_refactoring_is_followed(cli, change):
    memory_id = anchored(cli, CHECK)
    change(*RESPELT)
    cli("scan", "--offline")
    change(*RESPELT, "check", "vet")
    assert states(cli, memory_id) == {"helper:safe::terms::vet": "current"}


def test_an_anchor_does_not_jump_to_the_same_body_in_another_contract(cli, change):
    targets = "function:Safe.version", "helper:safe::terms::now"
    memory_id = anchored(cli, *targets)
    change("pub fn version() -> u32 { 1 }", "", "now(env);", "env.ledger().timestamp();", added=OTHER)
    assert states(cli, memory_id) == dict.fromkeys(targets, "gone")


def test_an_anchor_does_not_jump_to_a_copy_that_a_scan_saw_beside_it(cli, change):
    memory_id, version = anchored(cli, "function:Safe.version"), "pub fn version() -> u32 { 1 }"
    change(version, f"{version}\n pub fn decimals() -> u32 {{ 1 }}")
    cli("scan", "--offline")
    change("fn version", "fn decimals")
    assert states(cli, memory_id) == {"function:Safe.version": "gone"}


def test_a_moved_folder_is_followed_and_a_deleted_one_is_not_its_copy(cli, project, change):
    pages = {"a.md": "# Fees\n", "b.md": "# Locks\n", "old/c.md": "# Votes\n"}
    write_files(project.root, {f"{top}/{name}": text for top in ("docs", "site") for name, text in pages.items()})
    moved, deleted = anchored(cli, "safe/src"), save(cli, "Pages are copied", "By hand.", "--anchor", "docs")
    (project.root / "contracts").mkdir()
    git(project.root, "mv", "safe", "contracts/vault")
    shutil.rmtree(project.root / "docs")
    assert states(cli, moved) == {"contracts/vault/src": "current"}
    assert states(cli, deleted) == {"docs": "gone"}
