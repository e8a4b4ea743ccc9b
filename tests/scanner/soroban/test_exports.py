"""Which structs are contracts, and which functions they export."""

import pytest

from soroban_memory.scanner.model import ContractNode, TypeNode
from support.facts import cases, effects, exported, scan_crate
from support.workspaces import scan_text

TRAIT = "#[contracttrait] pub trait T { fn given(e: &Env) { put(e, Key::A) } fn asked(e: &Env); }"
EXPORTS = {
    "only plain pub in an inherent impl": (
        "#[contractimpl] impl C { pub fn a() {} pub(crate) fn b() {} fn c() {} }",
        {"a"},
    ),
    "nothing without contractimpl": ("impl C { pub fn a() {} }", set()),
    "all of a trait impl": ("#[contractimpl] impl far::T for C { fn a() {} fn b() {} }", {"a", "b"}),
    "no defaults unless asked": (f"{TRAIT} #[contractimpl] impl T for C {{ fn asked(e: &Env) {{}} }}", {"asked"}),
    "defaults when asked": (
        f"{TRAIT} #[contractimpl(contracttrait)] impl T for C {{ fn asked(e: &Env) {{}} }}",
        {"asked", "given"},
    ),
    "hooks": (
        "#[contractimpl] impl C { pub fn __constructor() {} pub fn __check_auth() {} }",
        {"__constructor", "__check_auth"},
    ),
    "other files": ("mod x;\n//- c/src/x.rs\n#[soroban_sdk::contractimpl] impl super::C { pub fn a() {} }", {"a"}),
    "a file that no module names": ("\n//- c/src/x.rs\n#[contractimpl] impl crate::C { pub fn a() {} }", set()),
    "cfg on a function": (
        '#[contractimpl] impl C { #[cfg(feature = "x")] pub fn a() {} #[cfg(not(test))] pub fn b() {} }',
        {"b"},
    ),
    "cfg on an impl": ('#[cfg(any(test, feature = "testutils"))] #[contractimpl] impl C { pub fn a() {} }', set()),
    "cfg_attr": ('#[cfg_attr(not(feature = "library"), contractimpl)] impl C { pub fn a() {} }', {"a"}),
    "comments and strings": (
        '/* #[contractimpl] impl C { pub fn a() {} } */ const S: &str = "#[contractimpl] impl C { pub fn b() {} }";',
        set(),
    ),
}


@pytest.mark.parametrize(("code", "names"), **cases(EXPORTS))
def test_exports(code, names):
    assert exported(scan_crate(code)) == names


def test_default_features_decide_the_interface():
    graph = scan_crate(
        '#[contractimpl] impl C { #[cfg(feature = "on")] pub fn a() {} #[cfg(feature = "off")] pub fn b() {} }',
        '[features]\ndefault = ["on"]\non = []\noff = []',
    )
    assert exported(graph) == {"a"}


def test_a_function_has_its_signature_place_and_documentation():
    graph = scan_crate(
        "#[contractimpl] impl C {\n/// Pays out.\npub fn f(e: &Env, to: Vec< Address >)\n-> Result<(), Error> { "
        "Ok(()) } }"
    )
    node = graph.nodes["function:C.f"]
    assert (node.path, node.line, node.end_line, node.summary) == ("c/src/lib.rs", 11, 12, "Pays out.")
    assert node.data_json()["params"] == [{"name": "e", "type": "&Env"}, {"name": "to", "type": "Vec<Address>"}]
    assert node.returns == "Result<(), Error>"


def test_a_default_from_another_crate_runs_with_the_type_that_the_impl_picks():
    graph = scan_crate("""
        pub struct Mine;
        impl kit::Kind for Mine { fn run(e: &Env) { put(e, Key::A) } }
        #[contractimpl(contracttrait)] impl kit::Token for C { type Kind = Mine; }
        //- kit/src/lib.rs
        pub trait Kind { fn run(e: &Env) {} }
        #[contracttrait] pub trait Token { type Kind: Kind; fn f(e: &Env) { Self::Kind::run(e) } }
    """)
    assert effects(graph) == {"writes Key::A"}
    assert graph.nodes["function:C.f"].inherited == "Token"
    assert graph.nodes["contract:C"].implements_traits == ["Token"]


MAY_ADD_FUNCTIONS = {
    "defaults": (
        "#[contract] struct D; #[contractimpl(contracttrait)] impl far::T for D {}",
        "the default functions of T",
    ),
    "derive": ("#[contract] #[derive(Clone, far::Ownable)] struct D;", "#[derive(Ownable)]"),
    "derive by glob": ("use far::*; #[contract] #[derive(Clone, Ownable)] struct D;", "#[derive(Ownable)]"),
    "macro": ("#[contract] struct D; far::ownable!(D);", "ownable!"),
    "attribute on the struct": ("#[far::ownable] #[contract] struct D;", "#[ownable]"),
    "a house contractimpl": (
        "#[contract] struct D; #[far::contractimpl] impl D { pub fn a() {} }",
        "far's #[contractimpl]",
    ),
}


@pytest.mark.parametrize(("code", "name"), **cases(MAY_ADD_FUNCTIONS))
def test_absent_macros_and_traits_leave_the_interface_in_doubt(code, name):
    data = scan_crate(code, 'far = "1"').nodes["contract:D"].data_json()
    assert (data["notSeenThrough"], data["upgradeable"]) == ([name], None)


def test_an_absent_attribute_on_an_impl_may_guard_each_of_its_functions():
    graph = scan_crate("#[far::guarded] #[contractimpl] impl C { pub fn f(e: Env) {} }", 'far = "1"')
    assert effects(graph) == {"unseen #[guarded]"}


def test_the_sdks_own_traits_have_no_defaults():
    graph = scan_crate("#[contractimpl(contracttrait)] impl token::TokenInterface for C { fn name() {} }")
    assert graph.nodes["contract:C"].upgradeable is False


def test_a_contract_is_known_by_crate_and_type_and_mocks_in_tests_are_none():
    graph = scan_text("""
        //- a/src/lib.rs
        #[contract] pub struct Pool;
        #[contract] pub struct Shares;
        #[cfg(test)] mod odd_name;
        #[cfg(test)] mod inline { #[contract] pub struct Inline; }
        //- a/src/odd_name.rs
        #[contract] pub struct Mock;
        //- a/tests/it.rs
        #[contract] pub struct Integration;
        //- b/src/lib.rs
        #[contract] pub struct Pool;
        //- mocks/src/lib.rs
        #[contract] pub struct Oracle;
        //- mock-feed/src/lib.rs
        #[contract] pub struct Feed;
        //- hammock/src/lib.rs
        #[contract] pub struct Hammock;
    """)
    assert {node.id: node.data_json().get("testOnly") for node in graph.of_kind(ContractNode)} == {
        "contract:a.Pool": None,
        "contract:Shares": None,
        "contract:b.Pool": None,
        "contract:Oracle": True,
        "contract:Feed": True,
        "contract:Hammock": None,
    }


def test_types_have_their_shapes():
    graph = scan_crate("""
        type Amount = i128;
        #[contracttype] pub struct Named { pub who: Address, #[cfg(test)] pub spy: u32, pub sums: Vec<Amount>,
        pub key: Key }
        #[contracttype] pub struct Pair(pub u32, pub Symbol);
        #[contracttype] pub enum Level { Low = 1, High = 0x10, #[cfg(test)] Spy = 3 }
        pub struct Plain;
    """)
    types = {node.title: node.data_json() for node in graph.of_kind(TypeNode)}
    assert {name: data["shape"] for name, data in types.items()} == {
        "Key": "enum",
        "Named": "struct",
        "Pair": "tuple",
        "Level": "numbered",
    }
    assert [tuple(each.values()) for each in types["Named"]["fields"]] == [
        ("who", "Address"),
        ("sums", "Vec<i128>"),
        ("key", "Key"),
    ]
    assert types["Named"]["types"] == {"Key": "type:c.Key"}
    assert [(each["name"], each["code"]) for each in types["Level"]["variants"]] == [("Low", 1), ("High", 16)]
    assert types["Key"]["variants"][-1] == {"name": "Of", "payload": ["Address"]}


UPGRADES = {
    "any name": ("pub fn f(e: Env, h: BytesN<32>) { e.deployer().update_current_contract_wasm(h) }", ["f"]),
    "newer call": (
        "pub fn f(e: Env, h: BytesN<32>) { e.deployer().update_current_contract(ContractExecutable::Wasm(h)) }",
        ["f"],
    ),
    "two steps through a shared crate": (
        "pub fn commit(e: Env, h: BytesN<32>) { e.storage().instance().set(&Key::A, &h) }"
        "pub fn apply(e: Env) { kit::swap(&e, e.storage().instance().get(&Key::A).unwrap()) }",
        ["apply"],
    ),
    "a name is no evidence": (
        "pub fn upgrade(e: Env) { put(&e, Key::A) } fn unused(e: Env, h: BytesN<32>) { kit::swap(&e, h) }",
        [],
    ),
    "an upgrader upgrades others": (
        "pub fn upgrade(e: Env, at: Address, h: BytesN<32>) { e.invoke_contract::<()>(&at, "
        '&symbol_short!("upgrade"), vec![&e, h.to_val()]) }',
        [],
    ),
}


@pytest.mark.parametrize(("functions", "upgraders"), **cases(UPGRADES))
def test_upgradeability(functions, upgraders):
    graph = scan_crate(f"""
        #[contractimpl] impl C {{ {functions} }}
        //- kit/src/lib.rs
        pub fn swap(e: &soroban_sdk::Env, h: BytesN<32>) {{ e.deployer().update_current_contract_wasm(h) }}
    """)
    data = graph.nodes["contract:C"].data_json()
    assert (data["upgradeable"], data["upgradeFns"]) == (bool(upgraders), upgraders)
