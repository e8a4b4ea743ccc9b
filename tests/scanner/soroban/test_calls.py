"""Calls to other contracts and to tokens."""

import pytest

from soroban_memory.scanner.model import AssetNode
from support.facts import cases, does, scan_body

POOL = """
//- the-pool/src/lib.rs
#[contract] pub struct Pool;
#[contractimpl] impl Pool { pub fn swap() {} pub fn try_luck() {} }
"""
IMPORT = 'mod pool { soroban_sdk::contractimport!(file = "../target/wasm32v1-none/release/the_pool.wasm"); }'
CALLS = {
    "import of a build that is absent": ("pool::Client::new(&e, &who).swap();", IMPORT, "Pool.swap at who"),
    "import of a stranger": (
        "x::Client::new(&e, &who).swap();",
        'mod x { soroban_sdk::contractimport!(file = "dex.wasm"); }',
        "dex.swap at who",
    ),
    "renamed client": ("Dex::new(&e, &admin(&e)).swap();", f"{IMPORT} use pool::Client as Dex;", "Pool.swap at Admin"),
    "aliased client": ("Dex::new(&e, &who).swap();", f"{IMPORT} type Dex<'a> = pool::Client<'a>;", "Pool.swap at who"),
    "client from a helper": (
        "dex(&e).swap();",
        f"{IMPORT} fn dex(e: &Env) -> pool::Client {{ pool::Client::new(e, &admin(e)) }}",
        "Pool.swap at Admin",
    ),
    "client in a struct": (
        "S { dex: pool::Client::new(&e, &who) }.dex.swap();",
        f"{IMPORT} struct S<'a> {{ dex: pool::Client<'a> }}",
        "Pool.swap at who",
    ),
    "try_ prefix": ("pool::Client::new(&e, &who).try_swap();", IMPORT, "Pool.swap at who"),
    "generated client": ("the_pool::PoolClient::new(&e, &who).swap();", "", "Pool.swap at who"),
    "a function that is named try_": ("the_pool::PoolClient::new(&e, &who).try_luck();", "", "Pool.try_luck at who"),
    "client of a trait": (
        "Feed::new(&e, &who).price();",
        '#[contractclient(name = "Feed")] trait Oracle { fn price(); }',
        "Oracle.price at who",
    ),
    "client of an absent crate": ("far::VaultClient::new(&e, &who).lock();", "", "Vault.lock at who"),
    "invoke by a literal": ('e.invoke_contract::<()>(&who, &Symbol::new(&e, "swap"), vec![&e]);', "", "swap at who"),
    "try_invoke": (
        'e.try_invoke_contract::<(), Error>(&admin(&e), &symbol_short!("swap"), vec![&e]);',
        "",
        "swap at Admin",
    ),
    "invoke by a computed name": (
        "e.invoke_contract::<()>(&who, &Symbol::from_val(&e, &n), vec![&e]);",
        "",
        "? at who",
    ),
}


@pytest.mark.parametrize(("body", "items", "call"), **cases(CALLS))
def test_a_call_has_its_target_method_and_address(body, items, call):
    assert does(body, items + POOL) - {"reads Key::Admin"} == {f"calls {call}"}


def test_making_a_client_is_no_call_and_its_address_is_the_one_given():
    assert does("let c = pool::Client::new(&e, &who); c.address.clone(); c.env.clone();", IMPORT + POOL) == set()


def test_contracts_are_joined_by_imports_and_calls():
    graph = scan_body("pool::Client::new(&e, &admin(&e)).swap();", IMPORT + POOL)
    edges = {
        edge.kind: edge.data_json()
        for edge in graph.edges
        if (edge.source, edge.target) == ("contract:C", "contract:Pool")
    }
    assert edges["imports"] == {"file": "target/wasm32v1-none/release/the_pool.wasm"}
    assert (edges["calls"]["addressOrigin"], edges["calls"]["addressKey"]) == ("storage", "Key::Admin")


def test_a_traits_client_may_reach_any_implementer():
    items = """#[contractclient(name = "Feed")] trait Oracle { fn price(); }
        #[contract] struct X; #[contractimpl] impl Oracle for X { fn price() {} }
        #[contract] struct Y; #[contractimpl] impl Oracle for Y { fn price() {} }
        #[contract] struct Z; #[contractimpl] impl Z { pub fn price() {} }"""
    assert does("Feed::new(&e, &who).price();", items) == {"calls X.price at who", "calls Y.price at who"}


@pytest.mark.parametrize(
    ("call", "expected"),
    [
        ("with_current_contract(n).deploy_v2(n, ())", {"deploys"}),
        ("with_address(who, n).deploy(n)", {"deploys"}),
        ("with_stellar_asset(n).deploy()", {"deploys"}),
        ("with_current_contract(n).deployed_address()", set()),
        ("upload_contract_wasm(n)", set()),
    ],
)
def test_deployers(call, expected):
    assert does(f"e.deployer().{call};") == expected


ME = "&e.current_contract_address()"


@pytest.mark.parametrize(
    ("call", "expected"),
    [
        (f"transfer(&who, {ME}, &n)", "transfer in"),
        (f"transfer({ME}, &who, &n)", "transfer out"),
        (f"try_transfer({ME}, &who, &n)", "transfer out"),
        (f"transfer(&who, MuxedAddress::from({ME}), &n)", "transfer in"),
        ("transfer(&who, &admin, &n)", "transfer between"),
        (f"transfer_from({ME}, &who, {ME}, &n)", "transfer_from in"),
        (f"transfer_from({ME}, &who, &admin, &n)", "transfer_from between"),
        ("burn(&who, &n)", "burn burn"),
        ("balance(&who)", "balance"),
        (f"approve({ME}, &who, &n, &1)", "approve approve"),
    ],
)
def test_direction_is_where_the_contract_stands_in_the_arguments(call, expected):
    assert does(f"token::Client::new(&e, &other).{call};") == {f"token {expected} at other"}


CLIENTS = {
    "TokenClient": ("token::TokenClient", "", ""),
    "alias": ("Coin", "use soroban_sdk::token::Client as Coin;", ""),
    "by glob": ("Client", "use soroban_sdk::*; use soroban_sdk::token::*;", ""),
    "sep-41": ("sep_41_token::TokenClient", "", 'sep-41-token = "1.2.0"'),
    "sep-41 from git": ("sep_41_token::TokenClient", "", 'sep-41-token = { git = "https://example.org/x" }'),
}


@pytest.mark.parametrize(("client", "items", "needs"), **cases(CLIENTS))
def test_token_clients(client, items, needs):
    assert does(f"{client}::new(&e, &other).transfer({ME}, &who, &n);", items, needs) == {"token transfer out at other"}


def test_an_imported_token_moves_value_too():
    items = 'mod t { soroban_sdk::contractimport!(file = "coin.wasm"); }'
    found = does(f"t::Client::new(&e, &other).transfer({ME}, &who, &n);", items)
    assert found == {"token transfer out at other", "calls coin.transfer at other"}


def test_the_asset_client_mints_and_claws_back():
    body = "let asset = token::StellarAssetClient::new(&e, &other); asset.mint(&who, &n); asset.clawback(&who, &n);"
    assert does(body) == {"stellar-asset mint mint at other", "stellar-asset clawback clawback at other"}


@pytest.mark.parametrize(
    ("address", "origin", "key"),
    [
        ("who", "param", None),
        ("admin(&e)", "storage", "Key::Admin"),
        ("stored::<Pair>(&e).second", "storage", "Key::A"),
        ("stored::<Vec<Address>>(&e).get(0).unwrap()", "storage", "Key::A"),
        ("far::RegistryClient::new(&e, &admin(&e)).coin()", "unknown", None),
        ("e.deployer().with_current_contract(n).deploy_v2(n, ())", "deployed", None),
        ("e.deployer().with_address(who, n).deployed_address()", "unknown", None),
    ],
)
def test_where_a_tokens_address_comes_from(address, origin, key):
    items = (
        "struct Pair { second: Address } fn stored<T>(e: &Env) -> T { e.storage().instance().get(&Key::A).unwrap() }"
    )
    (asset,) = scan_body(f"token::Client::new(&e, &{address}).decimals();", items).of_kind(AssetNode)
    assert (asset.address_origin, asset.address_key) == (origin, key)


def test_a_projects_own_transfer_is_no_token_call():
    items = (
        "struct BookClient; impl BookClient { fn new(e: &Env, at: &Address) -> Self { Self } "
        "fn transfer(&self, a: &Address, b: &Address, n: &i128) {} }"
    )
    assert does("BookClient::new(&e, &who).transfer(&who, &other, &n)", items) == set()


@pytest.mark.parametrize("call", ["mint(&n, &who)", "transfer(&1u32, &who, &other)", "burn(&who, &vec![&e, n])"])
def test_a_method_that_only_shares_a_tokens_name_moves_nothing(call):
    assert does(f"far::DeskClient::new(&e, &other).{call};") == {f"calls Desk.{call.partition('(')[0]} at other"}
