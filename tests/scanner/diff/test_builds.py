"""Each Cargo build is compared with the same build of the other version."""

from support.versions import BANK, compared, edited

MANIFEST = """
//- bank/Cargo.toml
[package]
name = "bank"
version = "0.1.0"
[lib]
crate-type = ["cdylib"]
[dependencies]
soroban-sdk = "27"
[features]
strict = []
testutils = []
"""
SIGN = "owner.require_auth();"
PLAIN = BANK + MANIFEST


def under(condition, statement):
    return edited(PLAIN, SIGN, f"{SIGN}\n#[cfg({condition})]\n{statement}")


def told(old, new):
    return [(each.reason, each.lost, each.features) for each in compared(old, new).changes]


def test_a_protection_that_only_a_feature_had_is_lost():
    strict = under('feature = "strict"', "to.require_auth();")
    assert told(strict, PLAIN) == [("signer is gone", True, ("strict",))]
    assert "when built with `strict`" in compared(strict, PLAIN).causes[0].summary
    assert told(PLAIN, strict) == [("new signer", False, ("strict",))]


def test_a_protection_that_a_feature_now_takes_away_is_lost():
    lax = edited(PLAIN, SIGN, f'#[cfg(not(feature = "strict"))]\n{SIGN}')
    assert told(PLAIN, lax) == [("signer is gone", True, ("strict",))]


def test_a_change_to_every_build_is_told_once():
    strict = under('feature = "strict"', "to.require_auth();")
    assert told(strict, edited(strict, SIGN, "")) == [("signer is gone", True, ())]


def test_a_feature_for_tests_is_no_build():
    assert told(under('feature = "testutils"', "to.require_auth();"), PLAIN) == []
