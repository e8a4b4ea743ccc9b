import pytest

from soroban_memory.scanner.rules.compare import compare
from support.workspaces import scan_text

SHOP = """
//- shop/src/lib.rs
use soroban_sdk::*;
const MOTTO: Symbol = symbol_short!("motto");
#[contracttype] pub enum Key { Order(u32), Stock(Shelf), Owed(Address), Fee }
#[contracttype] pub enum Shelf { Top, Low }
#[contracttype] pub enum Slot { Open = 0, Close = 1 }
#[contracttype] pub enum Stage { Paid = 1, Sent = 2 }
#[contracttype] pub enum Post { Collect, Courier(Address) }
#[contracttype] pub struct Line { pub count: u32, pub note: Option<u64> }
#[contracttype] pub struct Order { pub lines: Vec<Line>, pub stage: Stage, pub post: Post }
#[contracttype] pub struct Pair { pub buyer: Address, pub seller: Address }
#[contracterror] pub enum Fault { Late = 1, Lost = 2 }
#[contract] pub struct Shop;
fn load(env: &Env, id: u32) -> Order { env.storage().persistent().get(&Key::Order(id)).unwrap() }
#[contractimpl] impl Shop {
    pub fn __constructor(env: Env, rate: u32) { env.storage().instance().set(&Key::Fee, &rate); }
    pub fn fee(env: Env) -> u32 { env.storage().instance().get(&Key::Fee).unwrap() }
    pub fn size(env: Env, id: u32) -> u32 { load(&env, id).lines.len() }
    pub fn stock(env: Env) -> u32 { env.storage().persistent().get(&Key::Stock(Shelf::Top)).unwrap_or(0) }
    pub fn owed(env: Env, who: Address) -> i128 { env.storage().persistent().get(&Key::Owed(who)).unwrap_or(0) }
    pub fn motto(env: Env) -> String { env.storage().instance().get(&MOTTO).unwrap() }
    pub fn opens(env: Env) -> u64 { env.storage().instance().get(&Slot::Open).unwrap() }
    pub fn closes(env: Env) -> u64 { env.storage().instance().get(&Slot::Close).unwrap() }
    pub fn trades(env: Env, a: Address, b: Address) -> u32 {
        env.storage().persistent().get(&Pair { buyer: a, seller: b }).unwrap_or(0)
    }
    pub fn visits(env: Env, guest: Address) -> u32 {
        env.storage().temporary().get(&(symbol_short!("visit"), guest)).unwrap_or(0)
    }
    pub fn send(env: Env, from: Address, to: Address) -> Result<u32, Fault> { Err(Fault::Late) }
    // more
}
"""
KEY, VALUE, FUNCTION = "upgrade-key-changed", "upgrade-value-changed", "abi-function-changed"
NEW_GETTER = "pub fn tip(env: Env) -> u32 { env.storage().instance().get(&%s).unwrap() }"


def changed(edits, sdk="27"):
    text = SHOP
    for old, new in edits.items():
        assert old in text
        text = text.replace(old, new)
    return compare(scan_text(SHOP, sdk), scan_text(text, sdk), "v1")


def warnings(edits, sdk="27"):
    return [finding for finding in changed(edits, sdk) if finding.severity == "warn"]


@pytest.mark.parametrize(
    ("edits", "rule", "told"),
    [
        ({"Owed": "Debt"}, KEY, "`owed` would read old entries as absent"),
        ({"Owed": "Debt", "struct Shop": "struct Store", "impl Shop": "impl Store"}, KEY, "`Key::Debt` is new"),
        ({"persistent().get(&Key::Owed": "temporary().get(&Key::Owed"}, KEY, "from persistent to temporary"),
        ({"Order(u32)": "Order(u64)", "Order(id)": "Order(id as u64)"}, KEY, "`size` would read"),
        ({"Top": "High"}, KEY, "no longer has the variant `Top`"),
        ({'"motto"': '"slogan"'}, KEY, "`motto` would read"),
        ({'"visit"': '"guest"'}, KEY, "`visits` would read"),
        ({"Close = 1": "Close = 5"}, KEY, "`closes` would read"),
        ({"seller": "vendor"}, KEY, "`trades` would read"),
        ({"count: u32": "count: u64"}, VALUE, "`Line.count` was `u32` and is now `u64`. `size` would trap"),
        ({"pub count: u32,": ""}, VALUE, "lost the field `count`"),
        ({"count: u32,": "count: u32, pub gift: Option<bool>,"}, VALUE, "even an Option"),
        ({"Option<u64>": "u64"}, VALUE, "`Line.note` was `Option<u64>`"),
        ({"Vec<Line>": "Vec<u32>"}, VALUE, "was `Vec<Line>` and is now `Vec<u32>`"),
        ({"Paid = 1, Sent = 2": "Paid = 2, Sent = 1"}, VALUE, "`size` would misread"),
        ({"Collect, ": ""}, VALUE, "no longer has the variant `Collect`"),
        ({"Courier(Address)": "Courier(Address, u32)"}, VALUE, "`Post::Courier` held"),
        ({"Late = 1": "Late = 9"}, "abi-error-renumbered", "Callers of `send`"),
        ({"Late = 1": "Late = 9", "Fault": "Trouble"}, "abi-error-renumbered", "`Late` from 1 to 9"),
        ({"to: Address)": "to: Address, tip: u32)"}, FUNCTION, "it now also takes `tip`"),
        ({"from: Address, to: Address": "to: Address, tip: u32"}, FUNCTION, "and now takes `(to: Address, tip: u32)`"),
        ({"fn send": "fn post"}, "abi-function-removed", "`Shop.send`"),
        ({"from: Address, to: Address": "to: Address, from: Address"}, FUNCTION, "order"),
        ({"Result<u32": "Result<Option<u32>"}, FUNCTION, "its result was `u32`"),
        (
            {"// more": NEW_GETTER % "Extra::Fee", "#[contract] ": "#[contracttype] enum Extra { Fee } #[contract] "},
            "upgrade-key-collision",
            "`Extra::Fee` and `Key::Fee`",
        ),
    ],
)
def test_a_breaking_change_gets_one_warning(edits, rule, told):
    [finding] = warnings(edits)
    assert finding.rule == rule
    assert told in finding.message
    assert finding.path == "shop/src/lib.rs"


@pytest.mark.parametrize(
    "edits",
    [
        {},
        {"Key": "DataKey", "Line": "Item", "Shelf": "Rack", "Pair": "Duo", "Fault": "Trouble", "Slot": "Hour"},
        {"struct Shop": "struct Store", "impl Shop": "impl Store"},
        {"MOTTO": "SLOGAN"},
        {"Open": "Start", "Paid": "Settled", "Lost": "Gone"},
        {"Top, Low": "Low, Middle, Top", "Collect, Courier(Address)": "Drone, Courier(Address), Collect"},
        {"Late = 1, Lost = 2": "Wet = 3, Lost = 2, Late = 1", "Sent = 2": "Sent = 2, Back = 3"},
        {"count: u32": "count: Option<u32>"},
        {"count: u32": "count: Count", "#[contract] ": "type Count = u32; #[contract] "},
        {"Vec<Line>": "soroban_sdk::Vec<crate::Line>"},
        {"to: Address": "to: MuxedAddress", "send(env: Env, from: Address": "send(e: &Env, from: Option<Address>"},
        {"send(env: Env, ": "send(", "rate: u32": "rate: u32, boss: Address"},
        {"Fee }": "Fee, Tip }", "// more": NEW_GETTER % "Key::Tip"},
    ],
)
def test_a_safe_change_is_quiet(edits):
    assert changed(edits) == []


def test_swapped_numbers_read_each_others_entries():
    found = warnings({"Open = 0, Close = 1": "Open = 1, Close = 0"})
    assert [each.rule for each in found] == [KEY, KEY]
    assert any("`opens` would read the entries of `Slot::Close` instead" in each.message for each in found)


@pytest.mark.parametrize(
    ("edits", "severities"),
    [
        ({"count: u32,": "count: u32, pub gift: Option<bool>,"}, []),
        ({"count: u32,": "count: u32, pub gift: bool,"}, ["warn"]),
        ({"pub count: u32,": ""}, ["info"]),
        ({"note: ": "memo: "}, ["warn"]),
        ({"seller: Address": "seller: Address, pub via: Option<u32>", "seller: b": "seller: b, via: None"}, ["warn"]),
    ],
)
def test_sdk_28_is_lenient_with_values_and_not_with_keys(edits, severities):
    assert [finding.severity for finding in changed(edits, "28")] == severities


@pytest.mark.parametrize(
    "edits", [{"env.storage().persistent().get(&Key::Owed(who)).unwrap_or(0)": "0"}, {"to: Address": "payee: Address"}]
)
def test_a_change_that_breaks_no_call_is_information(edits):
    assert [finding.severity for finding in changed(edits)] == ["info"]


def test_a_function_that_an_unseen_trait_may_supply_is_not_called_gone():
    [finding] = changed(
        {"pub fn send": "fn send", "// more": "} #[contractimpl(contracttrait)] impl mail::Mail for Shop {"}
    )
    assert (finding.severity, "the default functions of Mail" in finding.message) == ("info", True)


def test_an_error_enum_merged_into_another_keeps_its_numbers():
    two = SHOP.replace("#[contract] ", "#[contracterror] pub enum Door { Shut = 10 } #[contract] ")
    [finding] = compare(scan_text(two), scan_text(SHOP.replace("Lost = 2", "Lost = 2, Shut = 3")), "v1")
    assert "`Shut` from 10 to 3" in finding.message


@pytest.mark.parametrize(
    ("old", "new", "breaks"),
    [
        ("Pair", "Map<Symbol, Address>", False),
        ("Pair", "Map<Symbol, Val>", False),
        ("Pair", "Map<Symbol, i128>", True),
        ("Pair", "Map<Address, Address>", True),
        ("Map<Symbol, Address>", "Pair", False),
        ("Map<u32, Address>", "Pair", True),
        ("Map<u32, Line>", "Map<u32, Longer>", False),
        ("Map<Line, u32>", "Map<Longer, u32>", True),
    ],
)
def test_a_struct_is_a_map_of_symbols_and_a_maps_keys_must_encode_as_before(old, new, breaks):
    longer = "#[contracttype] pub struct Longer { pub count: u32, pub note: Option<u64>, pub gift: Option<bool> }"
    text = SHOP.replace("#[contract] ", f"{longer} #[contract] ").replace(
        "pub fn motto(env: Env) -> String", "pub fn motto(env: Env) -> KIND"
    )
    before, after = (scan_text(text.replace("KIND", each), "28") for each in (old, new))
    assert (VALUE in {each.rule for each in compare(before, after, "v1") if each.severity == "warn"}) == breaks
