"""What one edit is told as."""

import pytest

from support.versions import BANK, compared, edited

LOCKED = """if env.ledger().timestamp() < held.until {
            panic_with_error!(&env, Error::Locked);
        }"""
PAYOUT = "coin(&env).transfer(&env.current_contract_address(), &to, &(amount - fee));"
FEE = "coin(&env).transfer(&env.current_contract_address(), &admin(&env), &fee);"
STORE = "store(&env, &owner, &held);"
SIGN = "owner.require_auth();"
EVENT = 'env.events().publish((symbol_short!("withdraw"), owner), (to, amount));'
PAUSE = BANK[BANK.index("if on {") : BANK.rindex("    }\n}")]

LOST = [
    ((PAYOUT, PAYOUT.replace(".transfer", ".try_transfer")), "moves", "now goes on if the transfer fails"),
    ((SIGN, ""), "signs", "signer is gone"),
    ((SIGN, "to.require_auth();"), "signs", "signer changed"),
    ((SIGN, "if amount > 5 { owner.require_auth(); }"), "signs", "signer now applies in fewer cases"),
    ((SIGN, "owner.require_auth_for_args((amount,).into_val(&env));"), "signs", "the signature covers less"),
    (("get(&Key::Admin)", "get(&Key::Operator)"), "signs", "signer changed"),
    ((LOCKED, ""), "requires", "requirement is gone"),
    ((LOCKED, f"if false {{ {LOCKED} }}"), "requires", "requirement is gone"),
    (("() < held.until", "() > held.until"), "requires", "requirement is replaced"),
    (("() < held.until", "() < held.until && to != owner"), "requires", "requirement now applies in fewer cases"),
    (("amount > held.shares || ", ""), "requires", "requirement is gone"),
    (("held.shares || amount", "held.shares && amount"), "requires", None),
    ((STORE, ""), "writes", "write is gone"),
    ((STORE, "store(&env, &to, &held);"), "writes", "key changed"),
    ((STORE, f"if amount > 5 {{ {STORE} }}"), "writes", "write now applies in fewer cases"),
    (("held.shares -= amount;", ""), "writes", "no longer changes the value"),
    (("mine.shares += amount;", ""), "writes", "no longer changes `shares`"),
    (
        ("held.shares -= amount;", "held.shares = held.shares.wrapping_sub(amount);"),
        None,
        "no longer fails on overflow",
    ),
    (("&to, &(amount - fee)", "&admin(&env), &(amount - fee)"), "moves", "payee changed"),
    (("&from, &env.current_contract_address(),", "&env.current_contract_address(), &from,"), "moves", "payer changed"),
    (("coin(&env).transfer(&from, &env.current_contract_address(), &amount);", ""), "moves", "transfer is gone"),
]
PASSING = [
    (("amount <= 0", "amount < 0"), "requires", "bound changed"),
    (
        ("pub until: u64 }", "pub until: u64, pub tier: u32 }", "until: 0 }", "until: 0, tier: 0 }"),
        None,
        "fields changed",
    ),
    (("1_000_000", "2_000_000"), "requires", "bound changed"),
    (("Error::Locked)", "Error::Paused)"), "requires", "error changed"),
    (("Locked = 2", "Locked = 9"), "requires", "error changed"),
    (("amount * 30 / 10_000", "amount / 10_000 * 30"), "moves", "formula changed"),
    (("mine.shares += amount", "mine.shares -= amount"), "writes", "formula changed"),
    (("sum += each", "sum -= each"), "returns", "formula changed"),
    (("sum += each;", "sum += each; if sum > 9 { break; }"), None, None),
    (("Admin", "Owner"), "signs", "stored name changed"),
    (("Key::Account(", "Key::Holding(", "Account(Address)", "Holding(Address)"), "writes", "stored name changed"),
    (("21 * 24", "17 * 24"), "writes", "constant changed"),
    ((SIGN, f"{SIGN} to.require_auth();"), "signs", "new signer"),
    ((FEE, FEE + FEE), "moves", "new transfer"),
    ((FEE, "", PAYOUT, FEE + PAYOUT), "moves", "order changed"),
    ((EVENT, f'{EVENT} env.events().publish((symbol_short!("fee"),), fee);'), "emits", "new event"),
    (("(to, amount));", "(to, amount - fee));"), "emits", "formula changed"),
]
BROKEN_EVENTS = [
    (EVENT, ""),
    ('"withdraw"', '"taken"'),
    ("(to, amount));", "(amount, to));"),
    ("(to, amount));", "(to, amount, fee));"),
    ("owner), (to, amount)", "to.clone()), (to, amount)"),
]
REFACTORINGS = [
    ("held", "theirs"),
    ("owner", "holder"),
    ("positive", "check_amount"),
    ("LOCK_TIME", "LOCKED_FOR"),
    ("Locked", "NotYet"),
    ("21 * 24 * 60 * 60", "1_814_400"),
    ("\n", "\r\n"),
    (";\n", "; // why\n\n"),
    ("amount <= 0", "!(amount > 0)"),
    ("amount <= 0", "amount < 1"),
    ("amount > held.shares || amount > 1_000_000", "1_000_000 < amount || held.shares < amount"),
    (" || amount > 1_000_000 {", " { panic_with_error!(&env, Error::TooMuch); } if amount > 1_000_000 {"),
    (
        LOCKED,
        "unlocked(&env, &held);",
        "#[contract]\n",
        f"fn unlocked(env: &Env, held: &Account) {{ {LOCKED} }}\n#[contract]\n",
    ),
    (LOCKED, "", STORE, STORE + LOCKED),
    (LOCKED, LOCKED + LOCKED),
    (SIGN, "", EVENT, SIGN + EVENT),
    (STORE, "", FEE, FEE + STORE),
    (STORE, "env.storage().persistent().set(&Key::Account(owner.clone()), &held);"),
    ("held.shares -= amount;", "held = Account { shares: held.shares.checked_sub(amount).unwrap(), ..held };"),
    ("amount * 30", "30 * amount"),
    ("for person in people.iter() {", "for at in 0..people.len() { let person = people.get(at).unwrap();"),
    (PAUSE, "env.storage().instance().set(&Key::Paused, &(if on { 1u32 } else { 0 }));\n"),
    (
        PAUSE,
        "if !on { env.storage().instance().set(&Key::Paused, &0u32); return; }\n"
        "env.storage().instance().set(&Key::Paused, &1u32);\n",
    ),
    (PAUSE, f"env.storage().instance().set(&Key::Paused, &7u32);\n{PAUSE}"),
    ("Bank", "Savings"),
]


def causes(*edit):
    return compared(BANK, edited(BANK, *edit)).causes


@pytest.mark.parametrize(("edit", "kind", "reason"), LOST + PASSING)
def test_an_edit_is_told_as_one_cause(edit, kind, reason):
    (cause,) = causes(*edit)
    assert cause.lost == cause.is_harmful == ((edit, kind, reason) in LOST)
    assert any(kind in (each.kind, None) and reason in (each.reason, None) for each in cause.changes), cause.summary
    assert all(each.before != each.after for each in cause.changes)


@pytest.mark.parametrize("edit", BROKEN_EVENTS)
def test_an_event_that_listeners_would_miss_or_misread(edit):
    (cause,) = causes(*edit)
    assert [(each.kind, each.breaks_event, each.lost) for each in cause.changes] == [("emits", True, False)]


@pytest.mark.parametrize("edit", REFACTORINGS)
def test_a_refactoring_is_no_change_in_either_direction(edit):
    assert [each.summary for each in causes(*edit)] == []
    assert [each.summary for each in compared(edited(BANK, *edit), BANK).causes] == []


TWO_ENUMS = edited(
    BANK,
    "#[contracterror]",
    "#[contracttype]\npub enum Role { Keeper }\n"
    "mod other { #[soroban_sdk::contracttype] pub enum Key { Keeper } }\n#[contracterror]",
)


@pytest.mark.parametrize("key", ["Role::Keeper", "other::Key::Keeper"])
def test_a_key_of_another_enum_is_another_party_and_no_new_name(key):
    found = compared(TWO_ENUMS, edited(TWO_ENUMS, "get(&Key::Admin)", f"get(&{key})")).changes
    assert {(each.reason, each.lost) for each in found} == {("signer changed", True), ("payee changed", True)}


def test_a_key_may_be_renamed_together_with_its_enum():
    (cause,) = causes("Admin", "Owner", "Key", "Slot")
    assert {(each.reason, each.lost) for each in cause.changes} == {("stored name changed", False)}


def test_a_field_of_another_struct_is_no_new_name():
    capped = edited(
        BANK,
        "#[contracterror]",
        "#[contracttype]\npub struct Terms { pub cap: i128 }\n#[contracterror]",
        "to: Address, amount: i128)",
        "to: Address, amount: i128, terms: Terms)",
    )
    (cause,) = compared(capped, edited(capped, "amount > held.shares", "amount > terms.cap")).causes
    assert "stored name changed" not in {each.reason for each in cause.changes}


def test_a_change_gives_the_step_before_and_after_with_its_sites():
    (cause,) = causes("&to, &(amount - fee)", "&owner, &(amount - fee)")
    (change,) = cause.changes
    line = BANK.split("\n").index(f"        {PAYOUT}") - 1
    assert change.before == "(amount - amount * 30 / 10_000) of Token: this contract -> to"
    assert change.after == "(amount - amount * 30 / 10_000) of Token: this contract -> owner"
    assert change.sites_before == change.sites_after == (change.edit,) == (("bank/src/lib.rs", line),)


def test_a_constant_is_told_by_its_name_and_in_days():
    assert causes("21 * 24", "17 * 24")[0].changes[0].detail == "`LOCK_TIME`: 21 days to 17 days"


def test_an_edit_to_a_helper_is_one_cause_for_all_that_reach_it():
    (cause,) = causes("amount <= 0", "amount < 0")
    assert cause.functions == ["function:Bank.deposit", "function:Bank.withdraw"]
    assert len(cause.told) == 1


def test_each_edit_is_told_though_two_share_a_hunk_and_a_lost_protection_comes_first():
    found = causes("amount <= 0", "amount < 0", STORE, "", "* 30", "* 40")
    told = [[change.reason for change in each.told] for each in found]
    assert told == [["write is gone", "formula changed"], ["bound changed"]]


def test_a_requirement_that_another_implies_is_not_lost():
    twice = edited(BANK, LOCKED, f"if amount < 0 {{ panic_with_error!(&env, Error::Paused); }} {LOCKED}")
    assert not any(each.lost for each in compared(twice, BANK).causes)
    stricter = edited(
        BANK, "positive(&env, amount);\n        let mut held", "assert!(amount > 10);\n        let mut held"
    )
    found = compared(BANK, stricter).causes
    assert found
    assert not any(each.lost for each in found)


def test_parameters_that_change_places_are_a_change():
    assert causes("owner: Address, to: Address", "to: Address, owner: Address")[0].lost


def test_a_crate_that_does_not_parse_is_named_and_not_compared():
    found = compared(BANK, edited(BANK, STORE, "let = ("))
    assert (found.changes, found.unread) == ([], ["bank/src/lib.rs"])


def with_pause(code):
    return edited(
        BANK, "on: bool) {\n        admin(&env).require_auth();", f"on: bool, who: Address, all: Vec<u32>) {{\n{code}"
    )


def test_a_signer_that_must_equal_the_stored_one_stands_in_for_it():
    direct, compared_only = "admin(&env).require_auth();", "assert!(who == admin(&env));"
    versions = with_pause(direct), with_pause(f"who.require_auth();\n{compared_only}")
    assert not any(each.lost for pair in (versions, versions[::-1]) for each in compared(*pair).changes)
    for weaker in (compared_only, "who.require_auth();"):
        assert all(compared(each, with_pause(weaker)).causes[0].lost for each in versions)


def test_the_counters_of_two_loops_have_two_names():
    nested = "fn tall(n: u32) { for b in 0..9u32 { assert!(n >= b); } } for a in 0..9u32 { tall(all.get(a).unwrap()); }"
    (change,) = compared(with_pause(nested), with_pause(nested.replace(">= b", "> b"))).changes
    assert change.after.startswith("all[i] > j")


def test_a_comparison_that_is_turned_round_is_no_mere_bound():
    stored = "env.storage().instance().set(&Key::Total, &(if all.len() < 3 { 1 } else { 2 }));"
    (change,) = compared(with_pause(stored), with_pause(stored.replace("< 3", "> 3"))).changes
    assert change.reason == "comparison is turned round"


PAYING = "far::VaultClient::new(&env, &who).pay_out(&all)"


@pytest.mark.parametrize(
    ("old", "new", "reason", "is_lost"),
    [
        (f"{PAYING};", "", "call is gone", True),
        (f"if on {{ return {PAYING}; }}", "", "call is gone", True),
        (f"{PAYING};", f"if on {{ {PAYING}; }}", "call now applies in fewer cases", True),
        (f"{PAYING};", f"{PAYING.replace('pay_out', 'try_pay_out')};", "now goes on if the call fails", True),
        (f"{PAYING};", f"{PAYING.replace('pay_out', 'pay_all')};", "method changed", False),
        (
            f"env.storage().instance().set(&Key::Total, &{PAYING});",
            "env.storage().instance().set(&Key::Total, &1);",
            "call is gone",
            False,
        ),
        ("coin(&env).balance(&who);", "", "call is gone", False),
    ],
)
def test_a_call_that_is_made_for_its_effect_is_a_protection(old, new, reason, is_lost):
    found = compared(with_pause(old), with_pause(new)).changes
    assert (reason, is_lost) in [(each.reason, each.lost) for each in found]


def test_a_semicolon_after_the_last_call_is_no_change():
    assert (
        compared(with_pause(f"if on {{ return {PAYING}; }}"), with_pause(f"if on {{ {PAYING}; return; }}")).changes
        == []
    )


def test_a_search_that_must_find_nothing_is_a_check_of_each_element():
    each = with_pause("for n in all.iter() { assert!(n > 3); }")
    assert compared(each, with_pause("assert!(all.iter().all(|n| n > 3));")).changes == []
    assert compared(each, with_pause("assert!(all.iter().any(|n| n > 3));")).causes[0].lost


def test_code_whose_source_is_absent_may_have_been_a_gate():
    (cause,) = compared(with_pause("absent::check(&env, &who);"), with_pause("")).causes
    assert (cause.lost, cause.changes[0].before) == (True, "absent::check(who)")


def test_a_calculation_that_is_too_long_to_follow_is_compared_by_itself():
    rounds = "".join(f"x = (x + n / (x + {each})) / 2;\n" for each in range(1, 30))
    long = (
        edited(BANK, "amount * 30 / 10_000", "root(amount)")
        + f"fn root(n: i128) -> i128 {{\nlet mut x = n;\n{rounds}x\n}}"
    )
    (change,) = compared(long, edited(long, "x + 7)", "x - 7)")).changes
    assert (change.reason, change.detail) == ("changed inside `root`: formula changed", "`x + 7` to `x - 7`")
    for edit in (("x + 7)", "7 + x)"), ("root", "square_root")):
        assert compared(long, edited(long, *edit)).changes == []
    with_constant = edited(long, "x + 7)", "x + SEED)") + "\nconst SEED: i128 = 7;"
    (change,) = compared(with_constant, edited(with_constant, "= 7;", "= 8;")).changes
    assert change.detail == "`SEED`: 7 to 8"


def test_an_edit_that_makes_no_step_of_its_own_is_told_beside_another():
    before = edited(BANK, "let fee = amount * 30 / 10_000;", "let base = held.shares;\n\nlet fee = base * 30 / 10_000;")
    found = compared(before, edited(before, "base = held.shares", "base = amount", "amount <= 0", "amount < 0")).causes
    assert [each.changes[0].kind for each in found] == ["requires", "moves"]


def test_steps_that_share_a_changed_branch_are_told_as_one():
    (cause,) = causes(
        STORE,
        f"if amount > 5 {{\n{STORE}",
        PAYOUT,
        f"{PAYOUT}\n}}",
        "        let fee = amount * 30 / 10_000;\n",
        "",
        SIGN,
        f"{SIGN} let fee = amount * 30 / 10_000;",
    )
    (change,) = cause.changes
    assert (change.lost, len(change.harms)) == (True, 2)
    assert change.after.endswith(", if amount > 5")


def test_a_stricter_test_loses_nothing_at_any_of_its_callers():
    looser = edited(
        BANK,
        "amount <= 0",
        "amount == 0",
        "positive(&env, amount);",
        "positive(&env, amount); if amount > 7 { positive(&env, amount - 9); }",
    )
    changes = compared(looser, edited(looser, "amount == 0", "amount <= 0")).changes
    assert changes
    assert not any(each.lost for each in changes)


def test_one_event_for_two_branches_is_no_change():
    publish = 'env.events().publish((symbol_short!("paused"),), {});'.format
    twice = with_pause(f"if all.len() > 3 {{ {publish('(1u32, who)')} }} else {{ {publish('(all.len(), who)')} }}")
    once = with_pause(f"let n = if all.len() > 3 {{ 1u32 }} else {{ all.len() }}; {publish('(n, who)')}")
    assert compared(twice, once).changes == compared(once, twice).changes == []
    capped = edited(twice, "(1u32,", "(3u32,")
    assert compared(capped, with_pause(publish("(all.len().min(3), who)"))).changes == []
    assert compared(capped, with_pause(publish("(all.len().max(3), who)"))).changes


def test_a_value_that_the_step_shows_only_by_name_is_spelt_out():
    stored = "let mut all: Vec<Address> = env.storage().instance().get(&Key::Total).unwrap();"
    passed = 'env.invoke_contract::<()>(&to, &symbol_short!("tell"), vec![&env, all.into_val(&env)]);'
    old = edited(BANK, "owner.require_auth();", f"owner.require_auth();\n{stored}\n// more\n{passed}")
    new = edited(old, "// more", "all.push_back(env.storage().instance().get(&Key::Operator).unwrap());")
    assert "push_back(Total, Operator)" in compared(old, new).causes[0].summary
