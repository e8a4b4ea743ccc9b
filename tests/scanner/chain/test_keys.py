"""Ways to spell a key, and which edits to each reach other entries."""

import pytest

from soroban_memory.scanner.rules.compare import compare
from support.workspaces import scan_text

CONTRACT = """
//- box/src/lib.rs
use soroban_sdk::*;
const LID: Symbol = symbol_short!("lid");
#[contracttype] pub enum Key { Size, Owed(Address) }
#[contracttype] pub struct Tag { pub who: Address }
// declarations
#[contract] pub struct Box;
#[contractimpl] impl Box {
    pub fn put(env: Env, who: Address, n: u32) { env.storage().persistent().set(&KEY, &n); }
    pub fn get(env: Env, who: Address, n: u32) -> u32 { env.storage().persistent().get(&KEY).unwrap() }
    // functions
}
"""
CHANGED, COLLISION = ("upgrade-key-changed", "warn"), ("upgrade-key-collision", "warn")


def findings(key, edits):
    before = after = CONTRACT.replace("KEY", key)
    for old, new in edits.items():
        assert old in after
        after = after.replace(old, new)
    return [(each.rule, each.severity) for each in compare(scan_text(before), scan_text(after), "v1")]


def added(declaration, body):
    return {"// declarations": declaration, "// functions": f"pub fn more(env: Env, who: Address) {{ {body}; }}"}


@pytest.mark.parametrize(
    ("key", "edits", "breaks"),
    [
        ("(Key::Size as u32)", {"Size, Owed(Address)": "Hue, Size"}, True),
        ("(Key::Size as u32)", {"Size": "Bulk"}, False),
        ("(Key::Size as u32)", {" as u32": ""}, True),
        ("LID", {"&LID": '&Symbol::new(&env, "lid")'}, False),
        ("LID", {"&LID": '&String::from_str(&env, "lid")'}, True),
        ("(LID, who)", {"LID": "TOP"}, False),
        ("(LID, who)", {'"lid"': '"top"'}, True),
        ("(LID, who)", {"(LID, who)": "(who, LID)"}, True),
        ('(symbol_short!("Owed"), who)', {'(symbol_short!("Owed"), who)': "Key::Owed(who)"}, False),
        ("(Key::Size, who)", {"Key": "DataKey"}, False),
        ("(Key::Size, who)", {"Size": "Bulk"}, True),
        ("(who, n)", {"(who, n)": "(n, who)"}, True),
        (
            "(who, n)",
            {"(who, n)": "To(who, n)", "// declarations": "#[contracttype] struct To(Address, u32);"},
            False,
        ),
        ("(who, n)", {"(who, n)": "Two(n, who)", "// declarations": "#[contracttype] struct Two(u32, Address);"}, True),
        ("{ let key: Val = (Key::Size as i32).into(); key }", {"Size, Owed(Address)": "Hue, Size"}, True),
        ("7u32", {"7u32": "7u64"}, True),
        ("(7u32, who)", {"7u32": "7i32"}, True),
        ("(Key::Size as u32)", {"as u32": "as u64"}, True),
        ("(Key::Size as u64)", {"(Key::Size as u64)": "0u64"}, False),
        ("who", {"&who": "&Key::Owed(who)"}, True),
    ],
)
def test_keys_are_compared_by_their_ledger_encoding(key, edits, breaks):
    assert findings(key, edits) == ([CHANGED] if breaks else [])


@pytest.mark.parametrize(
    ("key", "declaration", "other", "collides"),
    [
        ("LID", 'const TOP: Symbol = symbol_short!("lid");', "TOP", True),
        ("LID", 'const TOP: Symbol = symbol_short!("top");', "TOP", False),
        ("Key::Owed(who)", "", '(symbol_short!("Owed"), who)', True),
        ("Key::Owed(who)", "#[contracttype] enum More { Owed(u32) }", "More::Owed(1)", False),
        ("(Key::Size as u32)", "", "0u64", False),
        ("(who, n)", "#[contracttype] struct Two(Address, u32);", "Two(who, 1)", True),
        ("Tag { who }", "#[contracttype] struct Label { who: Address }", "Label { who }", True),
        ("Tag { who }", "#[contracttype] struct Label { whom: Address }", "Label { whom: who }", False),
    ],
)
def test_a_new_key_that_encodes_like_an_old_one(key, declaration, other, collides):
    edits = added(declaration, f"env.storage().persistent().set(&{other}, &1u32)")
    assert findings(key, edits) == ([COLLISION] if collides else [])


def test_a_topic_with_a_keys_value_is_no_collision():
    body = "env.storage().persistent().set(&LID, &1u32); env.events().publish((TOPIC,), 1)"
    assert findings("LID", added('const TOPIC: Symbol = symbol_short!("lid");', body)) == []


def test_a_migration_may_read_an_entry_through_the_old_enum():
    read = "let n: u32 = env.storage().persistent().get(&Old::Size).unwrap()"
    body = f"{read}; env.storage().persistent().set(&Key::Size, &n)"
    assert findings("Key::Size", added("#[contracttype] enum Old { Size }", body)) == []


@pytest.mark.parametrize(("verb", "expected"), [("remove", [CHANGED]), ("get::<_, u32>", [])])
def test_a_renamed_key_is_safe_only_while_the_old_one_is_read(verb, expected):
    renamed = {"&Key::Size": "&Key::Bulk", "{ Size": "{ Size, Bulk"}
    assert findings("Key::Size", renamed | added("", f"env.storage().persistent().{verb}(&Key::Size)")) == expected


def test_a_new_key_that_only_the_constructor_sets_is_noted():
    functions = """pub fn __constructor(env: Env) { env.storage().instance().set(&LID, &true); }
        pub fn shut(env: Env) -> bool { env.storage().instance().get(&LID).unwrap() }"""
    assert findings("Key::Size", {"// functions": functions}) == [("upgrade-key-unset", "info")]
