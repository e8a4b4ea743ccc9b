import pytest

from soroban_memory.scanner.analysis.callgraph import call_graph, symbol_index
from soroban_memory.scanner.cache import Cache
from soroban_memory.scanner.workspace.cargo import read_crates
from soroban_memory.scanner.workspace.tree import MemoryTree
from support.workspaces import workspace


def graph_of(tree, cache=None):
    return call_graph(tree, read_crates(tree)[0], cache or Cache())


def calls(text):
    """As pairs of `name:line`, less crate and module."""

    def short(function):
        return f"{function.name.rpartition('::')[2]}:{function.line}"

    graph = graph_of(MemoryTree(workspace(text)))
    return {(short(caller), short(callee)) for caller, callees in graph.items() for callee in callees}


def test_a_traits_method_and_an_inherent_namesake_are_two_functions():
    assert calls("""
        //- a/src/lib.rs
        pub struct List;
        trait Token { fn send(); }
        impl Token for List { fn send() { List::send() } }
        impl List { pub fn send() { check() } }
        fn check() {}
    """) == {("send:3", "send:4"), ("send:4", "check:5")}


def test_a_closures_calls_belong_to_its_author():
    assert calls("""
        //- a/src/lib.rs
        fn run<F: Fn() -> u32>(work: F) -> u32 { work() }
        fn fee() -> u32 { 1 }
        pub fn quote() -> u32 { run(|| fee()) }
    """) == {("quote:3", "run:1"), ("quote:3", "fee:2")}


def test_methods_go_by_the_receivers_type_and_recursion_ends():
    assert calls("""
        //- a/src/lib.rs
        pub struct Pool; pub struct Till;
        impl Pool { fn len(&self, n: u32) -> u32 { if n > 0 { self.len(n - 1) } else { 0 } } }
        impl Till { fn len(&self, n: u32) -> u32 { n } }
        pub fn size(pool: &Pool, list: Vec<u32>) -> u32 { pool.len(list.len()) }
    """) == {("size:4", "len:2"), ("len:2", "len:2")}


def test_a_callee_that_is_not_entered_still_gives_its_type_and_changes_what_it_borrows():
    assert calls("""
        //- a/src/lib.rs
        pub struct Pool;
        impl Pool { fn load() -> Self { Pool } fn pay(&self) {} }
        fn bump(count: &mut u32) { *count += 1 }
        pub fn run() { let mut count = 0; bump(&mut count); if count > 0 { Pool::load().pay() } }
    """) == {("run:4", "bump:3"), ("run:4", "load:2"), ("run:4", "pay:2")}


@pytest.mark.parametrize(
    "helper",
    [
        "fn help<T: Fee>(fee: T) { fee.take() }\npub fn run() { help(Flat) }",
        "fn help(fee: impl Fee) { fee.take() }\npub fn run() { help(Flat) }",
        "fn help(fee: &dyn Fee) { fee.take() }\npub fn run() { help(&Flat) }",
        "struct Held(Box<dyn Fee>); fn help(held: Held) { held.0.take() }\npub fn run() { help(Held(Box::new(Flat))) }",
        "fn help() { chosen().take() }\nfn chosen() -> impl Fee { Flat }",
        "pub fn run() { fn help() { Flat.take() } help() }",
    ],
)
def test_a_callee_is_entered_where_only_a_caller_shows_what_it_calls(helper):
    head = (
        "//- a/src/lib.rs\npub trait Fee { fn take(&self); } pub struct Flat;\nimpl Fee for Flat { fn take(&self) {} }"
    )
    assert ("help:3", "take:2") in calls(f"{head}\n{helper}")


def test_programs_beside_a_library_are_followed_into_it():
    assert calls("""
        //- my-tool/src/lib.rs
        pub fn sign() {}
        //- my-tool/src/main.rs
        fn main() { parse(); my_tool::sign(); }
        fn parse() {}
        //- my-tool/src/bin/check.rs
        fn verify() { my_tool::sign() }
    """) == {("main:1", "parse:2"), ("main:1", "sign:1"), ("verify:1", "sign:1")}


def test_an_edit_follows_only_the_crates_that_it_reaches(tmp_path):
    files = workspace("""
        //- base/src/lib.rs
        pub fn load() {}
        //- user/src/lib.rs
        pub fn get() { base::load() }
        //- apart/src/lib.rs
        pub fn idle() {}
    """)
    graph_of(MemoryTree(files), Cache(tmp_path))
    edited = files | {"base/src/lib.rs": "fn first() {}\npub fn load() { first() }\n"}

    class Watched(MemoryTree):
        def read(self, path):
            assert path != "apart/src/lib.rs"
            return super().read(path)

    assert graph_of(Watched(edited), Cache(tmp_path)) == graph_of(MemoryTree(edited))


def test_symbols_are_indexed_after_only_the_calls_were_kept(tmp_path):
    tree, cache = MemoryTree(workspace("//- a/src/lib.rs\npub fn pay() { check() }\nfn check() {}")), Cache(tmp_path)
    crates, graph = read_crates(tree)[0], graph_of(tree, cache)
    index = symbol_index(tree, crates, cache, "", "key")
    assert [each.name for each in index.symbols] == ["pay", "check"]
    assert graph_of(tree, cache) == graph
