"""What tests exercise, and the notes on what they leave out."""

import pytest

from soroban_memory.scanner.rust.modules import Module
from support.workspaces import scan_text

VAULT = """
//- vault/src/lib.rs
use soroban_sdk::{contract, contractimpl, symbol_short, Address, Env};
#[cfg(test)] mod test;
#[cfg(test)] mod testutils;
#[contract]
pub struct Vault;
#[contractimpl]
impl Vault {
    pub fn lock(env: Env) {
        let admin: Address = env.storage().instance().get(&symbol_short!("admin")).unwrap();
        admin.require_auth();
    }
    pub fn total(env: Env) -> u32 { 0 }
}
"""
SET_UP = """
//- vault/src/testutils.rs
use crate::{Vault, VaultClient as Safe, VaultClient};
pub struct Setup<'a> { pub env: Env, pub vault: VaultClient<'a> }
impl Default for Setup<'_> {
    fn default() -> Self { Self::new() }
}
impl Setup<'_> {
    fn new() -> Self { let (env, vault) = create([0; 32]); Setup { env, vault } }
    pub fn lock_it(&self) { self.vault.lock(); }
}
pub fn create<'a>(salt: [u8; 32]) -> (Env, VaultClient<'a>) {
    let env = Env::default();
    env.mock_all_auths();
    (env.clone(), VaultClient::new(&env, &env.register(Vault {}, ())))
}
"""
IMPORTED = 'mod built { soroban_sdk::contractimport!(file = "../target/release/vault.wasm"); }'


def with_test(body, items="use crate::*; use crate::testutils::*;", path="vault/src/test.rs"):
    return scan_text(f"{VAULT}{SET_UP}//- {path}\n{items}\n#[test]\nfn it_works() {{\n{body}\n}}\n")


def exercised(graph):
    return {edge.target.partition(":")[2] for edge in graph.edges if edge.kind == "tests"}


def notes(graph):
    return [finding.rule for finding in graph.findings if finding.category == "tests"]


@pytest.mark.parametrize(
    "body",
    [
        "let c = VaultClient::new(&e, &e.register(Vault, ())); c.try_lock();",
        "VaultClient::new(&e, &id)\n.mock_auths(&[MockAuth { a: f(1) }])\n.lock();",
        "let c = VaultClient::new(&e, &id); c.mock_all_auths().lock();",
        "let (_, c) = create(salt); assert!(c\n    .lock());",
        "let s = Setup::default(); s.vault.lock();",
        "let s = Setup::default(); let v = &s.vault; v.lock();",
        "let Setup { vault, .. } = Setup::default(); vault.lock();",
        "let s = Setup::default(); s.lock_it();",
        "let c = VaultClient::new(&e, &id); c.lock(); let c = Counter::new(); c.total();",
    ],
)
def test_a_call_is_followed_through_clients_and_set_up(body):
    assert exercised(with_test(body)) == {"Vault", "Vault.lock"}


@pytest.mark.parametrize(
    ("items", "client"),
    [("use vault::VaultClient;", "VaultClient"), (f"{IMPORTED} use built::Client as MyClient;", "MyClient")],
)
def test_an_integration_test_reaches_a_contract_by_crate_or_by_wasm(items, client):
    graph = with_test(f"let c = {client}::new(&e, &id); c.total();", items, "vault/tests/whole.rs")
    assert exercised(graph) == {"Vault", "Vault.total"}


@pytest.mark.parametrize(
    ("items", "body"),
    [
        ("use crate::*;", '// e.register(Vault, ());\nlet vault = Mutex::new("Vault"); vault.lock();'),
        ("use other::VaultClient;", "let c = VaultClient::new(&e, &id); c.lock();"),
        ("use crate::*; #[contract] struct Vault;", "VaultClient::new(&e, &e.register(Vault, ())).lock();"),
    ],
)
def test_a_name_alone_exercises_nothing(items, body):
    graph = with_test(body, items)
    assert exercised(graph) == set()
    assert notes(graph) == ["untested-contract"]


def test_an_inline_module_is_a_test_node():
    inline = "#[cfg(test)] mod inline { use super::*; #[test] fn a() { e.register(Vault, ()); } #[test] fn b() {} }"
    graph = scan_text(VAULT + inline)
    assert graph.nodes["test:vault/src/lib.rs"].data_json() == {
        "mocksAllAuths": False,
        "testCount": 2,
        "command": "cargo test -p vault --lib",
    }
    assert exercised(graph) == {"Vault"}
    assert notes(graph) == []


def test_a_gate_that_is_only_mocked_gets_a_note():
    graph = with_test("let s = Setup::default(); s.vault.lock();")
    assert graph.nodes["test:vault/src/test.rs"].mocks_all_auths is True
    assert notes(graph) == ["mocked-gates"]


@pytest.mark.parametrize(
    "calls",
    ["s.vault.lock(); assert_eq!(s.env.auths(), a);", "s.env.set_auths(&[]); s.vault.try_lock();", "s.vault.total();"],
)
def test_a_gate_that_is_checked_or_never_passed_gets_none(calls):
    assert notes(with_test(f"let s = Setup::default(); {calls}")) == []


@pytest.mark.parametrize(
    "items", ["use a::*; use b::*; use a as b; use b as a; use x::y as x;", "use {{,}; impl {", "fn"]
)
def test_tangled_or_broken_test_code_is_survived(items):
    assert exercised(with_test("x::create(); let c = a::VaultClient::new(); c.lock(", items)) == set()


CALL = "let c = Mine::new(&e, &id); c.total();"


@pytest.mark.parametrize(
    ("items", "body"),
    [
        ("", f"use crate::VaultClient as Mine; {CALL}"),
        ("use soroban_sdk::token::Client as Mine;", f"use crate::VaultClient as Mine; {CALL}"),
        ("use inner::*; use outer::*; mod outer { pub mod inner { pub use crate::VaultClient as Mine; } }", CALL),
        ('#[path = "other.rs"] mod far; use far::Mine;', CALL),
        ("type Mine<'a> = super::VaultClient<'a>;", CALL),
        (
            "struct A { it: soroban_sdk::token::Client } struct B { it: crate::VaultClient }",
            "let b = B::new(); b.it.total(); let a = A::new(); a.it.lock();",
        ),
        (
            "struct A; mod far { impl super::A { pub fn go(c: crate::VaultClient) { c.total(); } } }",
            "A::go(c);",
        ),
    ],
)
def test_a_name_in_a_test_means_what_rustc_takes_it_to(items, body):
    test = f"{items}\n#[test]\nfn it_works() {{ {body} }}\n//- vault/src/other.rs\npub use crate::VaultClient as Mine;"
    graph = scan_text(f"{VAULT}{SET_UP}//- vault/src/test.rs\n{test}".replace("Mine", "MyClient"))
    assert exercised(graph) == {"Vault", "Vault.total"}


@pytest.mark.parametrize(
    "items",
    [
        "use crate::*; struct VaultClient;",
        "mod apart { use crate::VaultClient; }",
        "mod apart { use crate::VaultClient; } use apart::*;",
        "fn other() { use crate::VaultClient; }",
    ],
)
def test_a_client_that_is_not_in_scope_is_not_exercised(items):
    assert exercised(with_test("let c = VaultClient::new(&e, &id); c.total();", items)) == set()


def test_an_integration_test_shares_a_module_with_others():
    common = "pub fn make() -> vault::VaultClient { todo!() }"
    test = "mod common;\n#[test]\nfn it_works() {{ let c = common::make(); c.{}(); }}\n"
    files = f"//- vault/tests/a.rs\n{test.format('lock')}//- vault/tests/b.rs\n{test.format('total')}"
    graph = scan_text(f"{VAULT}{files}//- vault/tests/common/mod.rs\n{common}")
    assert exercised(graph) == {"Vault", "Vault.lock", "Vault.total"}


def test_glob_re_exports_cost_linear_work(monkeypatch):
    lookups, real = [], Module.resolve_prefix
    monkeypatch.setattr(Module, "resolve_prefix", lambda *given: lookups.append(1) or real(*given))
    items = "".join(f"pub use m{at}::*; mod m{at} {{ pub use super::*; use super::m0::*; }}\n" for at in range(60))
    body = "let c = VaultClient::new(&e, &id); assert_eq!(Some(c.total(u32::max(1, 2))), Ok(0)); drop(c);"
    assert exercised(with_test(body, f"{items} pub use crate::*;")) == {"Vault", "Vault.total"}
    assert len(lookups) < 60 * 10
