"""Keys, their tiers, types and lifetimes."""

import pytest

from soroban_memory.scanner.model import StorageNode
from support.facts import cases, does, scan_body, scan_crate


def only_key(body, items="", returns="()"):
    (node,) = scan_body(body, items, returns=returns).of_kind(StorageNode)
    return node.data_json()


@pytest.mark.parametrize(
    ("call", "kinds"),
    [
        ("has(&Key::A)", {"reads"}),
        ("get::<_, u32>(&Key::A)", {"reads"}),
        ("set(&Key::A, &n)", {"writes"}),
        ("remove(&Key::A)", {"writes"}),
        ("update(&Key::A, |old: Option<u32>| 1)", {"reads", "writes"}),
        ("try_update(&Key::A, |old: Option<u32>| Ok::<_, Error>(1))", {"reads", "writes"}),
        ("extend_ttl(&Key::A, 1, 2)", {"extends"}),
        ("extend_ttl_with_limits(&Key::A, 3, 1, 2)", {"extends"}),
    ],
)
def test_verbs(call, kinds):
    assert does(f"e\n.storage()\n.persistent()\n.{call};") == {f"{kind} persistent Key::A" for kind in kinds}


KEYS = {
    "variant with a payload": ("Key::Of(who)", "", ("Key::Of", "Of", "variant", ["Address"])),
    "symbol constant": ("FEE", 'const FEE: Symbol = symbol_short!("rate");', ("FEE", "rate", "symbol", [])),
    "string constant in a symbol": ("Symbol::new(&e, FEE)", 'const FEE: &str = "Rate";', ("FEE", "Rate", "symbol", [])),
    "bare string constant": ("FEE", 'const FEE: &str = "Rate";', ("FEE", "Rate", "string", [])),
    "literal symbol": ('symbol_short!("x")', "", ("x", "x", "symbol", [])),
    "made by core's macros": ('Symbol::new(&e, concat!("x_", stringify!(Fee)))', "", ("x_Fee", "x_Fee", "symbol", [])),
    "numbered variant": ("Slot::Y", "#[contracttype] enum Slot { X = 0, Y = 7 }", ("Slot::Y", "7", "number", [])),
    "cast variant": ("(Slot::Y as u32)", "enum Slot { X, Y }", ("Slot::Y", "1", "number", [])),
    "number": ("7u32", "", ("7", "7", "number", [])),
    "tuple": ('(symbol_short!("x"), who)', "", ("(x, _)", "x", "tuple", ["Address"])),
    "struct": (
        "Pair { who, other }",
        "#[contracttype] struct Pair { who: Address, other: Address }",
        ("Pair", "Pair", "struct", []),
    ),
    "argument": ("who", "", ("<Address>", "<Address>", "dynamic", [])),
    "converted to a Val": ("Key::A.into_val(&e)", "", ("Key::A", "A", "variant", [])),
}


@pytest.mark.parametrize(("key", "items", "expected"), **cases(KEYS))
def test_a_key_has_a_name_in_the_source_and_one_on_the_ledger(key, items, expected):
    data = only_key(f"let key = {key}; e.storage().persistent().set(&key, &n)", items)
    assert (data["key"], data["ledgerName"], data["encoding"], data["payloadTypes"]) == expected


def test_a_key_is_its_enum_its_variant_and_its_tier():
    body = "put(&e, Key::A); e.storage().temporary().set(&Key::A, &1); e.storage().instance().set(&Other::A, &1)"
    assert does(body, "#[contracttype] enum Other { A }") == {
        "writes Key::A",
        "writes temporary Key::A",
        "writes Other::A",
    }


GET = "e.storage().instance().get(&Key::A)"
VALUE_TYPES = {
    "written argument": ("e.storage().instance().set(&Key::A, &n);", "()", "i128"),
    "written struct": ("e.storage().instance().set(&Key::A, &S { n });", "()", "S"),
    "written field": ("e.storage().instance().set(&Key::A, &S { n }.n);", "()", "i128"),
    "written list": ("e.storage().instance().set(&Key::A, &vec![&e, who]);", "()", "Vec<Address>"),
    "written comparison": ("e.storage().instance().set(&Key::A, &(n > 0));", "()", "bool"),
    "turbofish": ("e.storage().instance().get::<_, Map<u32, S>>(&Key::A);", "()", "Map<u32, S>"),
    "let": (f"let x: Option<u64> = {GET};", "()", "u64"),
    "returned": (f"{GET}.unwrap()", "Address", "Address"),
    "returned option": (f"{GET}", "Option<S>", "S"),
    "returned with a default": (f"{GET}.unwrap_or(0)", "u32", "u32"),
    "let with a default": (f"let x: u64 = {GET}.unwrap_or(0);", "()", "u64"),
    "returned from a branch": (f"if let Some(x) = {GET} {{ x }} else {{ 0 }}", "i128", "i128"),
    "typed default": (f"{GET}.unwrap_or(false);", "()", "bool"),
    "default by trait": (f"{GET}.unwrap_or_default()", "u32", "u32"),
    "returned as a result": (f"{GET}.ok_or(Error::One)", "Result<S, Error>", "S"),
    "not that of what is made from it": (f"{GET}.map(|s| far(s)).unwrap_or(0)", "u32", None),
    "nor that of its field": (f"match {GET} {{ Some(S {{ n }}) => n, None => 0 }}", "i128", None),
}


@pytest.mark.parametrize(("body", "returns", "expected"), **cases(VALUE_TYPES))
def test_value_types(body, returns, expected):
    assert only_key(body, "#[contracttype] struct S { n: i128 }", returns).get("valueType") == expected


HIDDEN = {
    "let-bound handle": ("let store = e.storage(); let tier = store.persistent(); tier.set(&Key::A, &1)", ""),
    "handle from a helper": (
        "tier(&e).set(&Key::A, &1)",
        "fn tier(e: &Env) -> soroban_sdk::storage::Persistent { e.storage().persistent() }",
    ),
    "generic helper": (
        "save(&e, &Key::A, &n)",
        "fn save<K: IntoVal<Env, Val>, V>(e: &Env, k: &K, v: &V) { e.storage().persistent().set(k, v) }",
    ),
    "wrapper that holds the Env": (
        "Db::new(&e).save()",
        "struct Db(Env); impl Db { fn new(e: &Env) -> Self { Db(e.clone()) } "
        "fn save(&self) { self.0.storage().persistent().set(&Key::A, &1) } }",
    ),
    "wrapper that derefs to the Env": (
        "Db(e).storage().persistent().set(&Key::A, &1)",
        "struct Db(Env); impl core::ops::Deref for Db { type Target = Env; fn deref(&self) -> &Env { &self.0 } }",
    ),
    "extension trait on Env": (
        "e.save()",
        "trait Db { fn save(&self); } "
        "impl Db for Env { fn save(&self) { self.storage().persistent().set(&Key::A, &1) } }",
    ),
    "Env of an address": ("who.env().storage().persistent().set(&Key::A, &1)", ""),
    "Env whose type was lost": ("core::convert::identity(&e).storage().persistent().set(&Key::A, &1)", ""),
    "called by path": ("Env::storage(&e).persistent().set(&Key::A, &1)", ""),
    "tier chosen by a constant": (
        "S.save(&e)",
        """enum Tier { Long, Short } struct S; impl Data for S { const TIER: Tier = Tier::Long;
        fn key() -> Key { Key::A } }
        trait Data { const TIER: Tier; fn key() -> Key; fn save(&self, e: &Env) { match Self::TIER {
            Tier::Short => e.storage().temporary().set(&Self::key(), self),
            Tier::Long => e.storage().persistent().set(&Self::key(), self) } } }""",
    ),
}


@pytest.mark.parametrize(("body", "items"), **cases(HIDDEN))
def test_storage_is_found_however_it_is_reached(body, items):
    assert does(body, items) == {"writes persistent Key::A"}


def test_a_tier_chosen_at_run_time_is_both():
    body = "if flag { e.storage().temporary().remove(&Key::A) } else { e.storage().persistent().remove(&Key::A) }"
    assert does(body) == {"writes temporary Key::A", "writes persistent Key::A"}


def test_a_projects_own_storage_method_is_not_the_sdks():
    items = """struct Rewards; impl Rewards { fn storage(&self) -> Self { Rewards }
    fn instance(&self) -> Self { Rewards }
        fn set(&self, key: &Key, n: &i128) {} }"""
    assert does("Rewards.storage().instance().set(&Key::A, &n)", items) == set()


def test_a_key_that_the_caller_picks_may_be_any_variant():
    graph = scan_crate("#[contractimpl] impl C { pub fn f(e: Env, key: Key) { put(&e, key) } }")
    assert {node.ledger_name for node in graph.of_kind(StorageNode)} == {"Admin", "A", "B", "Of"}


def test_extension_is_judged_for_each_key_across_the_contract():
    graph = scan_crate("""
        fn bump<K>(e: &Env, key: &K) { e.storage().persistent().extend_ttl(key, 1, e.storage().max_ttl()) }
        #[contractimpl] impl C {
            pub fn set(e: Env, who: Address) { for key in [Key::Of(who), Key::B] {
                e.storage().persistent().set(&key, &1) } put(&e, Key::A) }
            pub fn get(e: Env, holder: Address) { bump(&e, &Key::Of(holder)) }
        }
    """)
    found = {node.key: (node.has_ttl_extension, node.extended_by) for node in graph.of_kind(StorageNode)}
    assert found == {"Key::Of": (True, ["function:C.get"]), "Key::B": (False, []), "Key::A": (False, [])}


@pytest.mark.parametrize(
    ("call", "extends"),
    [
        ("e.storage().instance().extend_ttl(1, 2)", True),
        ("e.storage().instance().extend_ttl_with_limits(3, 1, 2)", True),
        ("e.deployer().extend_ttl(e.current_contract_address(), 1, 2)", True),
        ("e.deployer().extend_ttl(who, 1, 2)", False),
        ("e.deployer().extend_ttl_for_code(e.current_contract_address(), 1, 2)", False),
    ],
)
def test_extending_the_instance_covers_all_its_keys(call, extends):
    assert only_key(f"put(&e, Key::A); {call}")["hasTtlExtension"] is extends


def test_an_edge_gives_each_line_from_the_entry_point_to_the_access():
    graph = scan_crate("""#[contractimpl] impl C { pub fn f(e: Env) {
            kit::outer(&e)
        } }
        //- kit/src/lib.rs
        macro_rules! write { ($e:expr) => { $e.storage().instance().set(&1u32, &1u32) } }
        pub fn outer(e: &soroban_sdk::Env) { inner(e) }
        fn inner(e: &soroban_sdk::Env) {
            write!(e)
        }
    """)
    (edge,) = (edge for edge in graph.edges if edge.kind == "writes")
    assert [(step.file, step.line) for step in edge.provenance] == [
        ("c/src/lib.rs", 10),
        ("kit/src/lib.rs", 2),
        ("kit/src/lib.rs", 4),
    ]
