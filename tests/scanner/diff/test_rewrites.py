"""How a change in a helper is worded, and what counts as lost in a large edit."""

import pytest

from support.versions import BANK, compared, edited

STORE = "store(&env, &owner, &held);"
SIGN = "owner.require_auth();"
FEE = "let fee = amount * 30 / 10_000;"
SETTLING = (
    edited(BANK, STORE, "settle(&env, &owner, &held, amount);")
    + """
fn settle(env: &Env, owner: &Address, held: &Account, amount: i128) {
    if amount == 100 {
        store(env, owner, held);
    }
}
"""
)


def rewritten(text):
    return edited(text, FEE, "".join(f"let _unused{each} = {each};\n" for each in range(40)) + FEE)


def test_a_change_names_the_edited_helper_and_the_one_that_it_called():
    (change,) = compared(SETTLING, edited(SETTLING, "store(env, owner, held);", "")).changes
    assert change.heading == "write is gone in `settle`"
    (change,) = compared(SETTLING, edited(SETTLING, "settle(&env, &owner, &held, amount);", "")).changes
    assert change.heading == "write is gone, through `settle`"


def test_a_branch_that_is_rewritten_is_listed_and_one_that_is_edited_is_lost():
    new = edited(SETTLING, "amount == 100", "held.until == 0 && held.shares == 0")
    assert compared(SETTLING, new).causes[0].lost
    (change,) = compared(SETTLING, rewritten(new)).changes
    assert (change.reason, change.lost) == ("write now applies in other cases", False)
    assert "until == 0" in change.after
    assert "shares" in change.after.partition(", if ")[2]


@pytest.mark.parametrize(
    "edit",
    [
        ("amount == 100", "amount != 100"),
        ("amount == 100", "amount != 100 && held.until == 0"),
        ("amount == 100", "amount == 100 && held.until == 0"),
        ("amount == 100", "held.until == 0"),
        ("store(env, owner, held);", ""),
        (SIGN, "if amount > 5 { to.require_auth(); }"),
        ("&to, &(amount - fee)", "&admin(&env), &amount"),
        ("() < held.until", "() > held.until"),
    ],
)
def test_a_rewrite_hides_no_sure_loss(edit):
    assert compared(SETTLING, rewritten(edited(SETTLING, *edit))).causes[0].lost


def test_a_long_value_goes_by_its_parts_or_a_parameter_and_never_by_a_vague_name():
    long = " + ".join(f"held.shares * {each}" for each in range(2, 9))
    old = edited(BANK, STORE, f"let value = {long};\nat_least(value);")
    old += "fn at_least(weight: i128) {\nassert!(weight > 3);\n}"
    (change,) = compared(old, edited(old, "weight > 3", "weight > 4")).changes
    assert change.after.startswith("weight > 4")
    short = edited(old, long, "held.shares * 2 + amount * 3")
    (change,) = compared(short, edited(short, "weight > 3", "weight > 4")).changes
    assert change.after.startswith("(Account(owner).shares - amount) * 2 + amount * 3 > 4")


def test_a_renamed_field_of_one_value_or_another_is_a_renaming():
    either = "let one = if amount > 9 { account(&env, &to) } else { account(&env, &owner) };\nassert!(one.until > 3);"
    old = edited(BANK, SIGN, SIGN + either)
    found = compared(old, edited(old, "until", "unlocks"))
    assert not any(each.lost for each in found.changes)
    assert "requirement changed" not in {each.reason for each in found.changes}
