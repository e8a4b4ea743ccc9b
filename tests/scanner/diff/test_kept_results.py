"""What a scan has kept spares a comparison work, and never changes its result."""

import pytest

from soroban_memory.scanner.behaviour import Behaviours
from soroban_memory.scanner.cache import Borrowed, Cache
from soroban_memory.scanner.diff.versions import compare_trees
from soroban_memory.scanner.scan import scan
from soroban_memory.scanner.workspace.tree import MemoryTree
from support.workspaces import workspace

FILES = workspace("""
    //- base/src/lib.rs
    pub mod fees;
    pub mod limits;
    //- base/src/fees.rs
    pub fn fee(amount: u32) -> u32 { amount / 100 }
    //- base/src/limits.rs
    pub fn check(amount: u32) { assert!(amount < 500) }
    //- shop/src/lib.rs
    use soroban_sdk::*;
    #[contract]
    pub struct Shop;
    #[contractimpl]
    impl Shop {
        pub fn buy(env: Env, amount: u32) { env.storage().instance().set(&1u32, &base::fees::fee(amount)) }
        pub fn close(env: Env) { env.storage().instance().remove(&1u32) }
    }
    //- till/src/lib.rs
    use soroban_sdk::*;
    #[contract]
    pub struct Till;
    #[contractimpl]
    impl Till {
        pub fn fill(env: Env, amount: u32) { base::limits::check(amount); env.storage().instance().set(&1u32, &amount) }
    }
""")


def with_edit(path, old, new):
    assert old in FILES[path]
    return FILES | {path: FILES[path].replace(old, new)}


VERSIONS = {
    "first": FILES,
    "fee": with_edit("base/src/fees.rs", "100", "50"),
    "limit": with_edit("base/src/limits.rs", "500", "900"),
    "call": with_edit("till/src/lib.rs", "&amount", "&base::fees::fee(amount)"),
    "apart": FILES | {"shop/Cargo.toml": FILES["shop/Cargo.toml"].replace("../base", "../absent")},
}


def scanned(folder, name):
    scan(MemoryTree(VERSIONS[name]), "sample", cache := Cache(folder))
    return Borrowed(cache)


@pytest.mark.parametrize("last", VERSIONS)
@pytest.mark.parametrize("pair", [("first", "fee"), ("first", "limit"), ("first", "call"), ("fee", "limit")])
def test_the_result_is_the_same_whichever_version_was_scanned_last(tmp_path, last, pair):
    trees = [MemoryTree(VERSIONS[name]) for name in pair]
    assert compare_trees(*trees, scanned(tmp_path, last)).changes == compare_trees(*trees).changes != []


@pytest.mark.parametrize("last", ["first", "fee"])
def test_only_what_ran_the_edited_function_is_looked_at(tmp_path, monkeypatch, last):
    cache, asked = scanned(tmp_path, last), {"basis": set(), "in_build": set()}

    def noting(name, method):
        return lambda self, id, build: asked[name].add(id) or method(self, id, build)

    for name in asked:
        monkeypatch.setattr(Behaviours, name, noting(name, getattr(Behaviours, name)))
    compare_trees(MemoryTree(FILES), MemoryTree(VERSIONS["fee"]), cache)
    assert asked == {"basis": {"function:Shop.buy", "function:Shop.close"}, "in_build": {"function:Shop.buy"}}
