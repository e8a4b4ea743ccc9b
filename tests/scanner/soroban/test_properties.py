"""Seeded properties of a whole scan, on a workspace of three crates."""

import random
import re

import pytest

from soroban_memory.scanner.behaviour import behaviours
from soroban_memory.scanner.cache import Borrowed, Cache
from soroban_memory.scanner.diff.versions import compare_trees
from soroban_memory.scanner.model.changes import NEW
from soroban_memory.scanner.model.traces import all_steps
from soroban_memory.scanner.rust.syntax import parse, text_of
from soroban_memory.scanner.scan import scan
from soroban_memory.scanner.trace.render import render
from soroban_memory.scanner.workspace.tree import MemoryTree
from support.processes import seeds
from support.workspaces import workspace

FILES = workspace("""
    //- kit/src/lib.rs
    pub mod roles;
    pub mod store;
    pub use store::*;
    #[contracterror] pub enum Fault { Denied = 1, Short = 2 }
    #[contractclient(name = "SourceClient")] pub trait Source { fn pay(e: Env, to: Address, amount: i128); }
    #[macro_export] macro_rules! setter { ($name:ident, $key:expr) => { pub fn $name(e: &Env, v: u32) {
        $crate::save(e, &$key, &v) } } }
    //- kit/src/store.rs
    use soroban_sdk::Env;
    pub const WEEK: u32 = 7 * 17280;
    pub fn save<K, V>(e: &Env, key: &K, value: &V) { e.storage().persistent().set(key, value); bump(e, key); }
    fn bump<K>(e: &Env, key: &K) { e.storage().persistent().extend_ttl(key, WEEK, 2 * WEEK); }
    pub fn load<K, V>(e: &Env, key: &K) -> Option<V> { e.storage().persistent().get(key) }
    //- kit/src/roles.rs
    use soroban_sdk::{symbol_short, Address, Env, Symbol};
    const ADMIN: Symbol = symbol_short!("admin");
    pub fn admin(e: &Env) -> Address { e.storage().instance().get(&ADMIN).unwrap() }
    pub fn appoint(e: &Env, who: &Address) { e.storage().instance().set(&ADMIN, who); }
    pub fn check(e: &Env, who: &Address) { who.require_auth();
    if *who != admin(e) { panic_with_error!(e, crate::Fault::Denied); } }
    //- bank/src/lib.rs
    use kit::{roles, Fault};
    use soroban_sdk::{symbol_short, token, Address, BytesN, Env};
    mod keys;
    use keys::*;
    #[contract] pub struct Bank;
    kit::setter!(store_fee, Key::Fee);
    #[contractimpl]
    impl Bank {
        pub fn __constructor(e: Env, admin: Address) { roles::appoint(&e, &admin); }
        pub fn set_token(e: Env, token: Address) { e.storage().instance().set(&Key::Token, &token); }
        pub fn set_fee(e: Env, who: Address, fee: u32) { roles::check(&e, &who); store_fee(&e, fee); }
        pub fn fee(e: Env) -> u32 { kit::load(&e, &Key::Fee).unwrap_or(0) }
        pub fn deposit(e: Env, from: Address, amount: i128) {
            from.require_auth();
            coin(&e).transfer(&from, &e.current_contract_address(), &amount);
            kit::save(&e, &Key::Balance(from.clone()), &(balance(&e, &from) + amount));
            e.events().publish((symbol_short!("deposit"), from), amount);
        }
        pub fn upgrade(e: Env, code: BytesN<32>) { roles::admin(&e).require_auth();
        e.deployer().update_current_contract_wasm(code); }
    }
    #[contractimpl]
    impl kit::Source for Bank {
        fn pay(e: Env, to: Address, amount: i128) { roles::admin(&e).require_auth();
        coin(&e).transfer(&e.current_contract_address(), &to, &amount); }
    }
    fn coin(e: &Env) -> token::Client { token::Client::new(e, &e.storage().instance().get(&Key::Token).unwrap()) }
    //- bank/src/keys.rs
    use soroban_sdk::{Address, Env};
    #[contracttype] pub enum Key { Token, Fee, Balance(Address) }
    pub fn balance(e: &Env, who: &Address) -> i128 { kit::load(e, &Key::Balance(who.clone())).unwrap_or(0) }
    //- wages/src/lib.rs
    use soroban_sdk::{Address, Env};
    use stellar_access::ownable::Ownable;
    #[contracttype] pub enum Slot { Bank, Paid(Address) }
    #[contractevent] pub struct Paid { pub to: Address }
    #[contract] pub struct Wages;
    #[contractimpl(contracttrait)] impl Ownable for Wages {}
    #[contractimpl]
    impl Wages {
        #[stellar_macros::only_owner]
        pub fn set_bank(e: Env, bank: Address) { e.storage().instance().set(&Slot::Bank, &bank); }
        pub fn claim(e: Env, who: Address) -> Result<(), kit::Fault> {
            who.require_auth();
            if e.storage().temporary().has(&Slot::Paid(who.clone())) { return Err(kit::Fault::Short); }
            e.storage().temporary().set(&Slot::Paid(who.clone()), &true);
            kit::SourceClient::new(&e, &e.storage().instance().get(&Slot::Bank).unwrap()).pay(&who, &100);
            Paid { to: who }.publish(&e);
            Ok(())
        }
    }
""")
RUST = [path for path in FILES if path.endswith(".rs")]
SWAPS = [
    *[("persistent", "temporary"), ("instance", "persistent"), ("pub fn", "fn"), ("fn ", "fn x"), ("!=", "==")],
    *[("Key::Fee", "Key::Token"), ('"admin"', '"owner"'), ("2 * WEEK", "1"), ("= 1", "= 9"), ("u32", "u64")],
    *[("Balance", "Held"), ("Bank", "Wages"), ("pub mod", "mod"), ("require_auth", "clone"), ("\n", "\n\n")],
    *[("#[contract", "#[cfg(test)] #[contract"), ("\npub fn", "\n/// Words.\npub fn"), ("$crate::save", "drop")],
]


def scanned(files, cache=None):
    return scan(MemoryTree(files), "project", cache)


def nodes_under(node):
    yield node
    for child in node.children:
        yield from nodes_under(child)


def spliced(text, node, new):
    return text[: node.start_byte] + new + text[node.end_byte :]


def edited(files, pick):
    """One edit that leaves every file parsing: a broken file keeps facts that a fresh scan cannot know."""
    path, kind = pick.choice(RUST), pick.random()
    text = files.get(path)
    if text is None or kind < 0.08:
        return {**files, path: FILES[path]}
    if kind < 0.12:
        return {name: body for name, body in files.items() if name != path}
    if kind < 0.2:
        manifest = f"{path.partition('/')[0]}/Cargo.toml"
        changed = FILES[manifest].replace(*pick.choice([('"0.7"', '"0.4"'), ("../kit", "../gone"), ('"27"', '"22"')]))
        return {**files, manifest: changed}
    if kind < 0.45:
        removable = ("expression_statement", "function_item", "attribute_item", "use_declaration", "const_item")
        nodes = [node for node in nodes_under(parse(text)) if node.type in removable]
        text = spliced(text, pick.choice(nodes), "") if nodes else text
    else:
        old, new = pick.choice([swap for swap in SWAPS if swap[0] in text] or [("", "")])
        at = pick.choice([found.start() for found in re.finditer(re.escape(old), text)])
        text = text[:at] + new + text[at + len(old) :]
    return files if parse(text).has_error else {**files, path: text}


def test_the_workspace_has_facts_and_findings_to_lose():
    graph = scanned(FILES)
    assert graph.problems == []
    assert {edge.kind for edge in graph.edges} >= {"reads", "writes", "extends", "calls", "emits", "raises"}
    assert {each.category for each in graph.findings if each.severity == "warn"} == {"auth", "ttl"}


@pytest.mark.parametrize("seed", seeds(8))
def test_after_any_edits_an_incremental_scan_equals_a_fresh_one(seed, tmp_path):
    pick, files = random.Random(seed), FILES
    before, changes = scanned(files, Cache(tmp_path)), 0
    for step in range(10):
        files = edited(files, pick)
        fresh = scanned(files)
        assert scanned(files, Cache(tmp_path)) == fresh, f"step {step}"
        before, changes = fresh, changes + (fresh != before)
    assert changes >= 4


def traces(files, cache=None):
    known = behaviours(MemoryTree(files), cache)
    return {
        id: [(each.number, each.word, each.text) for each in all_steps(render(id, known).steps)] for id in sorted(known)
    }


@pytest.mark.parametrize("seed", seeds(3))
def test_after_any_edits_the_cache_and_the_graph_change_no_trace_and_no_comparison(seed, tmp_path):
    pick, files, cache = random.Random(seed), FILES, Cache(tmp_path)
    scanned(files, cache)
    for step in range(6):
        old, new = MemoryTree(files), MemoryTree(files := edited(files, pick))
        reach = NEW, scanned(files, cache).routines
        assert traces(files, cache) == traces(files), f"step {step}"
        assert compare_trees(old, new, Borrowed(cache), reach=reach) == compare_trees(old, new), f"step {step}"
        twin = files | {path: f"const UNUSED: u32 = 0;\n{files[path]}" for path in RUST if path in files}
        assert compare_trees(new, MemoryTree(twin), Borrowed(cache)).changes == [], f"step {step}"


@pytest.mark.parametrize("path", RUST)
def test_a_broken_file_keeps_its_facts_and_mending_it_leaves_no_trace(path, tmp_path):
    good = scanned(FILES, Cache(tmp_path))
    broken = scanned({**FILES, path: FILES[path].replace("{", "{ {", 1)}, Cache(tmp_path))
    assert [(each.kind, each.path) for each in broken.problems] == [("syntax", path)]
    assert (broken.nodes.keys(), broken.edges) == (good.nodes.keys(), good.edges)
    assert [each.id for each in broken.findings] == [each.id for each in good.findings]
    assert scanned(FILES, Cache(tmp_path)) == good


def reformatted(text, pick):
    gaps = [" ", "  ", "\n", "\n\n\t", " /* a } */ ", " // b {\n"]
    return re.sub(r'("[^"]*")|\s+|(?<=[(,;{])|(?=\.[a-z])', lambda found: found[1] or pick.choice(gaps), text)


def reordered(node, pick):
    """The items of a file and of each impl in another order, each with its attributes."""
    items, pending = [], ""
    for child in node.named_children:
        body = child.child_by_field_name("body") if child.type == "impl_item" else None
        pending += text_of(child).replace(text_of(body), f"{{\n{reordered(body, pick)}}}") if body else text_of(child)
        if child.type != "attribute_item":
            items.append(f"{pending}\n")
            pending = ""
    pick.shuffle(items)
    return "".join(items)


PLACES = ("line", "lines", "endLine", "sites")


def without_places(value):
    if isinstance(value, dict):
        return {name: without_places(each) for name, each in value.items() if name not in PLACES}
    return sorted(map(without_places, value), key=str) if isinstance(value, list) else value


def facts(graph):
    return (
        {node.id: without_places(node.data_json()) for node in graph.nodes.values()},
        {(edge.source, edge.kind, edge.target, edge.note): without_places(edge.data_json()) for edge in graph.edges},
        {each.id: each.severity for each in graph.findings},
        graph.problems,
    )


@pytest.mark.parametrize("seed", seeds(8))
@pytest.mark.parametrize(
    "change", [reformatted, lambda text, pick: reordered(parse(text), pick)], ids=["format", "order"]
)
def test_layout_changes_no_fact_hash_or_finding_id(change, seed):
    pick = random.Random(seed)
    changed = FILES | {path: change(FILES[path], pick) for path in RUST}
    assert changed != FILES
    assert facts(scanned(changed)) == facts(scanned(FILES))
    assert traces(changed) == traces(FILES)


def test_which_entry_point_comes_first_changes_no_stored_type():
    functions = [
        "pub fn nullifiers(e: Env) -> Vec<BytesN<32>> { e.storage().instance().get(&1).unwrap_or(Vec::new(&e)) }",
        "pub fn state(e: Env) -> State { e.storage().instance().get(&2).unwrap_or(State { count: 0 }) }",
        "pub fn count(e: Env) -> u32 { let state = Self::state(e.clone()); state.count }",
    ]
    head = "//- c/src/lib.rs\n#[contracttype] pub struct State { pub count: u32 }\n#[contract] pub struct C;\n"
    one, other = (
        facts(scanned(workspace(f"{head}#[contractimpl] impl C {{ {' '.join(order)} }}")))
        for order in (functions, reversed(functions))
    )
    assert one == other
