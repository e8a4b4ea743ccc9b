import json

import pytest

from support import mcp
from support.memories import TITLE, WHAT, by_hand, files_holding, found, get, listed, save
from support.workspaces import commit_all, git, workspace, write_files

SOURCE = """
//- till/src/lib.rs
#![no_std]
mod books;
use soroban_sdk::{contract, contractimpl, contracttype, Address, Env};

#[contracttype]
pub enum DataKey { Fee, LastRefund(Address) }

#[contract]
pub struct Till;

#[contractimpl]
impl Till {
    pub fn refund(env: Env, buyer: Address, amount: i128) {
        buyer.require_auth();
        env.storage().persistent().set(&DataKey::LastRefund(buyer), &books::net_of_fee(amount));
    }

    pub fn version() -> u32 { 1 }

    pub fn edition() -> u32 { 1 }
}
//- till/src/books/mod.rs
pub fn net_of_fee(amount: i128) -> i128 {
    amount - 3
}
//- safe/src/lib.rs
#![no_std]
use soroban_sdk::{contract, contractimpl};

#[contract]
pub struct Safe;

#[contractimpl]
impl Safe {
    pub fn version() -> u32 { 2 }
}
"""
LIB, BOOKS = "till/src/lib.rs", "till/src/books/mod.rs"
REFUND, HELPER = "function:Till.refund", "helper:till::books::net_of_fee"
KEY = "storage:Till.persistent.DataKey::LastRefund"


@pytest.fixture(autouse=True)
def till(project):
    write_files(project.root, workspace(SOURCE) | {"docs/policy.md": "# Policy\n\nBe kind to buyers.\n"})
    commit_all(project.root)


@pytest.fixture
def change(project):
    def replace(old, new, *paths):
        for path in paths or [LIB]:
            file = project.root / path
            assert old in file.read_text()
            file.write_text(file.read_text().replace(old, new))

    return replace


def anchored(cli, name, *flags):
    return save(cli, TITLE, WHAT, "--anchor", name, *flags)


def anchors(cli, memory_id, **where):
    return {each["target"]: each["state"] for each in get(cli, memory_id, **where)["anchors"]}


@pytest.mark.parametrize(
    ("name", "target"),
    [
        *((each, REFUND) for each in (REFUND, "refund", "Till::refund", "Till.refund()")),
        *((each, LIB) for each in (LIB, f"./{LIB}:14", "till\\src\\lib.rs")),
        ("net_of_fee", HELPER),
        ("DataKey::LastRefund", KEY),
        ("policy.md", "docs/policy.md"),
        ("till/src", "till/src"),
    ],
)
def test_an_anchor_is_given_by_any_name_that_means_one_thing(cli, name, target):
    assert anchors(cli, anchored(cli, name)) == {target: "current"}


@pytest.mark.parametrize(
    ("name", "code", "told"),
    [("version", 2, "function:Safe.version"), ("function:Till.refnud", 3, REFUND), ("../outside", 2, "inside")],
)
def test_an_anchor_that_means_no_one_thing_is_refused(cli, name, code, told):
    reply = cli("save", "--title", TITLE, "--what", WHAT, "--anchor", name)
    assert (reply.code, told in reply.err, listed(cli)) == (code, True, [])


@pytest.mark.parametrize(
    ("text", "targets"),
    [
        ("`refund` calls net_of_fee and sets DataKey::LastRefund.", {REFUND, HELPER, KEY}),
        ("See policy.md, books/mod.rs and Safe::version.", {"docs/policy.md", BOOKS, "function:Safe.version"}),
        ("Money sits in the Till overnight.", {"contract:Till"}),
        ("A refund is safe. See mod.rs, lib.rs and `version`.", set()),
    ],
)
def test_anchors_are_found_in_the_text_and_never_guessed(cli, text, targets):
    assert set(anchors(cli, save(cli, "A lesson", text))) == targets


@pytest.mark.parametrize(("old", "new", "path"), [("buyer.require_auth();", "", LIB), ("- 3", "- 4", BOOKS)])
def test_recall_says_when_the_function_or_its_helper_changed(cli, project, change, old, new, path):
    memory_id = anchored(cli, REFUND)
    change(old, new, path)
    told = "the code changed since this was written"
    assert all(told in cli(*words).out for words in (["search", "refunds"], ["context"], ["get", memory_id]))
    assert mcp.data(project, "mem_search", query="refunds")["results"][0]["warning"].startswith(f"{told}: ")
    assert [each["id"] for each in cli("validate", "--json").json["changed"]] == [memory_id]
    assert cli("confirm", memory_id).code == 0
    assert anchors(cli, memory_id) == {REFUND: "current"}


@pytest.mark.parametrize("name", [REFUND, HELPER, LIB, KEY, "contract:Till"])
def test_formatting_and_comments_do_not_count(cli, change, name):
    memory_id = anchored(cli, name)
    change("net_of_fee(amount));", "net_of_fee(\n amount, /* gross */\n ),\n ); // noted")
    change("amount - 3", "// the fee\n\n  amount\n - 3", BOOKS)
    assert anchors(cli, memory_id) == {name: "current"}


def test_a_rename_is_followed_through_a_later_edit_and_back(cli, project, change):
    memory_id = anchored(cli, REFUND)
    change("fn refund", "fn repay")
    assert get(cli, memory_id)["anchors"] == [{"target": "function:Till.repay", "state": "current", "was": REFUND}]
    cli("scan", "--offline")
    change("buyer.require_auth();", "")
    assert anchors(cli, memory_id) == {"function:Till.repay": "changed"}
    git(project.root, "checkout", LIB)
    assert anchors(cli, memory_id) == {REFUND: "current"}


def test_a_renamed_contract_takes_its_anchors_along(cli, change):
    memory_id = anchored(cli, REFUND, "--anchor", "contract:Till", "--anchor", KEY)
    change("Till", "Desk")
    assert anchors(cli, memory_id) == {
        each.replace("Till", "Desk"): "current" for each in (REFUND, "contract:Till", KEY)
    }


def test_a_moved_helper_and_a_moved_file_are_followed(cli, project, change):
    memory_id = anchored(cli, HELPER, "--anchor", "docs/policy.md")
    git(project.root, "mv", BOOKS, "till/src/sums.rs")
    git(project.root, "mv", "docs/policy.md", "docs/manners.md")
    change("books", "sums")
    assert anchors(cli, memory_id) == {"helper:till::sums::net_of_fee": "current", "docs/manners.md": "current"}


def test_a_gone_anchor_is_not_moved_to_identical_code_and_ending_it_keeps_the_memory(cli, change):
    memory_id = anchored(cli, "function:Till.edition")
    change("pub fn edition() -> u32 { 1 }", "")
    assert anchors(cli, memory_id) == {"function:Till.edition": "gone"}
    assert [each["id"] for each in cli("validate", "--json").json["gone"]] == [memory_id]
    for ended in (1, 0):
        reply = cli("validate", "--end-stale", "--json").json
        assert (len(reply["ended"]), reply["gone"]) == (ended, [])
    assert (anchors(cli, memory_id), found(cli, "refunds")) == ({}, [memory_id])


def test_a_file_that_does_not_parse_ends_no_anchor(cli, change):
    memory_id = anchored(cli, REFUND, "--anchor", HELPER)
    change("impl Till {", "impl Till {{ (")
    assert cli("validate", "--end-stale", "--json").json["ended"] == []
    assert set(anchors(cli, memory_id)) == {REFUND, HELPER}


def test_memories_work_while_the_project_cannot_be_scanned(cli, project):
    memory_id = anchored(cli, REFUND)
    write_files(project.vault, {"config.toml": "broken = ["})
    assert (found(cli, "refunds"), anchors(cli, memory_id)) == ([memory_id], {REFUND: "unchecked"})
    assert anchors(cli, save(cli, "A lesson", "net_of_fee takes three.")) == {}
    assert "config.toml" in cli("validate").err


def test_a_node_shows_its_memories_and_only_shared_ones_enter_its_note(cli, project):
    personal = anchored(cli, HELPER, "--anchor", REFUND)
    shared = save(cli, "Buyers sign for themselves", "No admin is involved.", "--anchor", REFUND, "--shared")
    assert cli("scan", "--offline").code == 0
    described = json.dumps(mcp.data(project, "describe_node", id=REFUND))
    assert personal in described and shared in described
    assert "Buyers sign for themselves" in (project.vault / "notes/functions/till.refund.md").read_text()
    assert files_holding(TITLE, project.vault) == files_holding(personal, project.vault) == []
    cli("retire", shared, "--reason", "old")
    cli("scan", "--offline")
    assert files_holding("Buyers sign", project.vault / "notes") == []


def test_a_clone_sees_that_the_code_changed_since_a_shared_memory(cli, project, change, tmp_path):
    memory_id = anchored(cli, REFUND, "--shared")
    change("buyer.require_auth();", "")
    commit_all(project.root)
    git(tmp_path, "clone", "-q", project.root, "clone")
    assert anchors(cli, memory_id, cwd=tmp_path / "clone") == {REFUND: "changed"}


def test_a_scan_anchors_what_was_written_by_hand(cli, project, change):
    cli("scan", "--offline")
    by_hand(project, "---\nanchors: [refund]\n---\nThe sum comes from net_of_fee.")
    cli("scan", "--offline")
    change("- 3", "- 4", BOOKS)
    assert anchors(cli, listed(cli)[0]["id"]) == {REFUND: "changed", HELPER: "changed"}


def test_context_puts_memories_about_the_files_at_hand_first(cli):
    about_task, about_file = save(cli, "Audits happen in May", "Book early."), anchored(cli, REFUND)
    save(cli, "Logos are blue", "Marketing says so.")
    bundle = cli("context", "plan the audit", "--file", LIB, "--json").json
    assert [each["id"] for each in bundle["memories"]] == [about_file, about_task]
