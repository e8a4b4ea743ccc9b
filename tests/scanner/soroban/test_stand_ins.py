"""A contract that others use only in their tests is a stand-in only if nothing shows that it ships."""

import pytest

from support.workspaces import scan_text

PROJECT = """//- shop/Cargo.toml
[package]
name = "shop"
[dependencies]
soroban-sdk = "27"
[TABLE]
feed = { path = "../feed" }
//- shop/src/lib.rs
//- feed/src/lib.rs
use soroban_sdk::*;
#[contract] pub struct Feed;
#[contractimpl] impl Feed {
    pub fn set(env: Env, price: i128) { env.storage().instance().set(&0u32, &price); }
}
"""


@pytest.mark.parametrize(
    ("table", "more", "is_a_stand_in"),
    [
        ("dev-dependencies", "", True),
        ("dev-dependencies", "#[cfg(test)] mod test {}", False),
        ("dev-dependencies", "fn gate(who: Address) { who.require_auth() }", False),
        ("package.metadata", "", False),
        ("package.metadata", "use soroban_sdk::testutils::Ledger;", True),
        ("package.metadata", "#[cfg(test)] use soroban_sdk::testutils::Ledger;", False),
    ],
)
def test_a_stand_in_gets_no_warning(table, more, is_a_stand_in):
    graph = scan_text(PROJECT.replace("TABLE", table) + more)
    assert bool(graph.nodes["contract:Feed"].test_only) == is_a_stand_in
    assert any(each.severity == "warn" for each in graph.findings) != is_a_stand_in
