"""Libraries that are only a dependency. `benchmarks/libraries.py` holds their sketches against their source."""

import pytest

from soroban_memory.scanner import parallel
from soroban_memory.scanner.rust.syntax import parse
from soroban_memory.scanner.soroban.libraries import table
from support.facts import PARAMETERS, authority, cases, does, effects, exported, scan_body, scan_crate

PACKAGES = ("access", "accounts", "contract-utils", "fee-abstraction", "governance", "macros", "tokens")


def openzeppelin(release="0.7.1"):
    return "\n".join(f'stellar-{name} = "{release}"' for name in PACKAGES)


def guarded(attribute, release="0.7.1", body="put(&e, Key::A)"):
    code = f"use stellar_macros::*; #[contractimpl] impl C {{ {attribute} pub fn f({PARAMETERS}) {{ {body} }} }}"
    return scan_crate(code, openzeppelin(release))


def token(kind, release="0.7.1", more=""):
    code = f"""use stellar_tokens::fungible::{{allowlist::AllowList, total_supply::TotalSupply,
    votes::FungibleVotes, *}};
        #[contractimpl(contracttrait)] impl FungibleToken for C {{ type ContractType = {kind}; }}
        #[contractimpl(contracttrait)] impl burnable::FungibleBurnable for C {{}} {more}"""
    return scan_crate(code, openzeppelin(release))


@pytest.mark.parametrize("path", sorted(table.SKETCHES.rglob("*.rs")), ids=lambda path: path.name)
def test_every_sketch_parses(path):
    assert not parse(path.read_text("utf-8")).has_error


@pytest.mark.parametrize("release", ["0.5.1", "0.6", "=0.7.2", "^0.8.0"])
@pytest.mark.parametrize(
    ("attribute", "expected"),
    [
        ("#[only_owner]", {"stored Owner"}),
        ("#[only_admin]", {"stored Admin"}),
        ('#[only_role(other, "minter")]', {"role other HasRole"}),
        ('#[only_any_role(other, ["a", "b"])]', {"role other HasRole"}),
        ('#[has_role(other, "minter")]', set()),
        ('#[has_any_role(other, ["a", "b"])]', set()),
        ("#[when_not_paused]", set()),
    ],
)
def test_only_some_attributes_ask_for_a_signature(attribute, expected, release):
    graph = guarded(attribute, release)
    assert authority(graph) == expected
    assert graph.nodes["contract:C"].upgradeable is False


def test_attributes_read_and_raise():
    assert effects(guarded("#[when_not_paused] #[only_owner]", body="")) == {
        "reads PausableStorageKey::Paused",
        "raises PausableError::EnforcedPause",
        "reads OwnableStorageKey::Owner",
        "raises OwnableError::OwnerNotSet",
    }
    assert "raises AccessControlError::Unauthorized" in effects(guarded('#[has_any_role(who, ["a"])]'))


def test_a_token_with_an_empty_impl_has_all_its_functions_and_their_effects():
    graph = token("Base")
    assert exported(graph) == {
        *("total_supply", "balance", "allowance", "transfer", "transfer_from", "approve", "decimals", "name", "symbol"),
        *("burn", "burn_from"),
    }
    assert authority(graph, "C.transfer") == {"own from"}
    assert effects(graph, "C.transfer") == {
        *(f"{verb} persistent FungibleStorageKey::Balance" for verb in ("reads", "writes", "extends")),
        *(
            "raises FungibleTokenError::LessThanZero",
            "raises FungibleTokenError::InsufficientBalance",
            "emits transfer",
        ),
    }
    assert graph.nodes["storage:C.temporary.FungibleStorageKey::Allowance"].value_type == "AllowanceData"
    assert [each for each in graph.findings if each.severity == "warn"] == []


def test_evidence_never_points_into_a_sketch():
    graph = token("FungibleVotes")
    files = {step.file for each in [*graph.nodes.values(), *graph.edges] for step in each.provenance}
    assert files == {"c/src/lib.rs", "c/Cargo.toml"}
    assert {node.path for node in graph.nodes.values()} <= {*files, None}


ALLOWED, SUPPLY = (
    "reads persistent AllowListStorageKey::Allowed",
    "writes persistent TotalSupplyStorageKey::TotalSupply",
)
VOTES, OLD_SUPPLY = "writes persistent VotesStorageKey::VotingUnits", "writes FungibleStorageKey::TotalSupply"


@pytest.mark.parametrize(
    ("kind", "release", "expected"),
    [
        ("AllowList", "0.6.0", set()),
        ("AllowList", "0.7.0", {ALLOWED, OLD_SUPPLY}),
        ("FungibleVotes", "0.7.0", {VOTES, OLD_SUPPLY}),
        ("Base", "0.8.0", set()),
        ("Compose<(AllowList, TotalSupply)>", "0.8.0", {ALLOWED, SUPPLY}),
        ("Compose<(FungibleVotes,)>", "0.8.0", {VOTES}),
    ],
)
def test_the_kind_of_token_and_the_release_decide_what_a_burn_does(kind, release, expected):
    assert effects(token(kind, release), "C.burn") & {ALLOWED, SUPPLY, VOTES, OLD_SUPPLY} == expected


def test_a_projects_own_overrides_replace_the_librarys():
    own = "struct Mine; impl ContractOverrides for Mine { fn transfer(e: &Env, a: _, b: _, c: _) { put(e, Key::A) } }"
    graph = token("Mine", more=own)
    assert effects(graph, "C.transfer") == {"writes Key::A"}
    assert authority(graph, "C.approve") == {"own owner"}


@pytest.mark.parametrize(
    ("kind", "release"),
    [("stellar_tokens::rwa::RWA", "0.7"), ("Compose<(stellar_tokens::rwa::RWA, TotalSupply)>", "0.8")],
)
def test_a_kind_without_a_sketch_is_not_seen_through(kind, release):
    assert "RWA" in token(kind, release).nodes["function:C.transfer"].not_seen_through[0]


def test_a_module_without_a_sketch_is_not_seen_through():
    found = does("bind_token(&e, &who);", "use soroban_sdk::*; use stellar_tokens::rwa::*;", openzeppelin())
    assert found == {"unseen stellar_tokens::rwa::bind_token"}


def test_the_librarys_mint_asks_nobody_so_an_open_one_is_warned_of():
    def warnings(attribute):
        graph = guarded(attribute, body="stellar_tokens::fungible::Base::mint(&e, &who, n)")
        return [each.node_id for each in graph.findings if each.severity == "warn"]

    assert (warnings(""), warnings("#[only_owner]")) == (["function:C.f"], [])


def test_before_0_6_default_impl_lists_the_functions_and_the_caller_comes_first():
    graph = scan_crate(
        "#[stellar_macros::default_impl] #[contractimpl] impl stellar_access::access_control::AccessControl for C {}",
        openzeppelin("0.5.1"),
    )
    assert [each.name for each in graph.nodes["function:C.grant_role"].params] == [
        "e",
        "caller",
        "account",
        "role",
    ]
    assert authority(graph, "C.grant_role") == {"role caller Admin", "role caller HasRole"}
    assert "get_existing_roles" not in exported(graph)


def test_a_derive_adds_upgrade_and_migrate_gated_as_the_contract_says():
    graph = scan_crate(
        """#[derive(stellar_macros::UpgradeableMigratable)] #[contract] pub struct D;
        impl stellar_contract_utils::upgradeable::UpgradeableMigratableInternal for D {
            type MigrationData = u32;
            fn _require_auth(e: &Env, operator: &Address) { operator.require_auth(); assert!(*operator == admin(e)) }
            fn _migrate(e: &Env, data: &u32) { put(e, Key::A) }
        }""",
        openzeppelin("0.6.0"),
    )
    assert graph.nodes["contract:D"].upgrade_fns == ["upgrade"]
    assert authority(graph, "D.upgrade") == authority(graph, "D.migrate") == {"role operator Admin"}
    assert effects(graph, "D.migrate") >= {"writes Key::A", "raises UpgradeableError::MigrationNotAllowed"}


NFT = "stellar_tokens::non_fungible"
HELPERS = {
    "upgrade": ("stellar_contract_utils::upgradeable::upgrade(&e, &n)", "upgrades"),
    "nft": (
        f"{NFT}::enumerable::Enumerable::sequential_mint(&e, &who);",
        "writes NFTEnumerableStorageKey::TotalSupply",
    ),
    "nft batch": (f"{NFT}::consecutive::Consecutive::batch_mint(&e, &who, 5);", "emits consecutive_mint"),
    "vault": ("stellar_tokens::vault::Vault::redeem(&e, n, who, other, other);", "token transfer out at AssetAddress"),
    "asset admin": ("stellar_tokens::fungible::sac_admin_wrapper::mint(&e, &who, n)", "stellar-asset mint mint at Sac"),
    "timelock": ("stellar_governance::timelock::set_min_delay(&e, 1)", "writes TimelockStorageKey::MinDelay"),
    "governor": ("stellar_governance::governor::set_quorum(&e, 1)", "emits quorum_changed"),
    "fees": ("stellar_fee_abstraction::sweep_token(&e, &other, &who);", "token transfer out at other"),
    "account": ("stellar_accounts::smart_account::remove_signer(&e, 1, 2)", "emits signer_removed"),
}


@pytest.mark.parametrize(("body", "effect"), **cases(HELPERS))
def test_helpers(body, effect):
    found = does(body, dependencies=openzeppelin())
    assert effect in found
    assert not any(each.startswith("unseen") for each in found)


@pytest.mark.parametrize(
    ("source", "is_known"),
    [
        ('"0.7"', True),
        ('"~0.7.*"', True),
        ('{ git = "https://example.org/x", tag = "v0.6.0" }', True),
        ('"0.4.1"', False),
        ('"0.9.0"', False),
        ('"0.8.0-rc.3"', False),
        ('">=0.6, <0.9"', False),
        ('"*"', False),
        ('{ git = "https://example.org/x", version = "0.7.1" }', False),
        ('{ path = "../../elsewhere", version = "0.7.1" }', False),
    ],
)
def test_only_a_release_that_was_checked_is_seen_through(source, is_known):
    found = does("stellar_access::ownable::get_owner(&e);", dependencies=f"stellar-access = {source}")
    assert found == ({"reads OwnableStorageKey::Owner"} if is_known else {"unseen stellar_access::ownable::get_owner"})


def test_an_attribute_of_an_unchecked_release_is_neither_trusted_nor_warned_of():
    graph = guarded("#[only_owner]", "0.9.0", "e.storage().instance().set(&Key::Admin, &who)")
    assert authority(graph) == {"unknown #[only_owner]?"}
    assert [each for each in graph.findings if each.severity == "warn"] == []


def test_a_renamed_dependency_is_known_by_its_package():
    needs = 'oz = { package = "stellar-access", version = "0.7" }'
    assert does("oz::ownable::get_owner(&e);", dependencies=needs) == {"reads OwnableStorageKey::Owner"}


def test_source_in_the_project_beats_the_sketch():
    items = "\n//- stellar-access/src/lib.rs\npub mod ownable { pub fn get_owner(e: &soroban_sdk::Env) {} }"
    assert (
        does("stellar_access::ownable::get_owner(&e);", items, 'stellar-access = { path = "../stellar-access" }')
        == set()
    )


def test_only_the_sketches_of_dependencies_are_read(monkeypatch):
    monkeypatch.setattr(parallel, "cores", lambda: 1)
    table._sketch.cache_clear()
    does("", dependencies='stellar-access = "0.7"\nserde = "1"')
    assert table._sketch.cache_info().currsize == 1


TOKEN_SDK = {
    "older events": ("22.0.7", "TokenUtils::new(&e).events().set_admin(who, other)", {"emits set_admin"}),
    "newer events": ("27", "events::MintWithAmountOnly { to: who, amount: n }.publish(&e)", {"emits mint"}),
    "read metadata": ("23", "TokenUtils::new(&e).metadata().get_metadata().name;", {"reads METADATA_KEY"}),
    "write metadata": ("20.0.0", "TokenUtils::new(&e).metadata().set_metadata(&n)", {"writes METADATA_KEY"}),
}


@pytest.mark.parametrize(("release", "body", "expected"), **cases(TOKEN_SDK))
def test_the_token_sdk(release, body, expected):
    assert does(body, "use soroban_token_sdk::{events, TokenUtils};", f'soroban-token-sdk = "{release}"') == expected


def test_sep_41_events():
    assert does("sep_41_token::TokenEvents::burn(&e, who, n)", dependencies='sep-41-token = "1"') == {"emits burn"}


def test_a_sep_40_oracle_is_called_and_its_reply_has_a_type():
    body = """let data = sep_40_oracle::PriceFeedClient::new(&e, &who).lastprice(&sep_40_oracle::Asset::Stellar(other));
        e.storage().instance().set(&Key::A, &data.unwrap().timestamp)"""
    graph = scan_body(body, dependencies='sep-40-oracle = "1.2.0"')
    assert effects(graph) == {"calls PriceFeedTrait.lastprice at who", "writes Key::A"}
    assert graph.nodes["storage:C.instance.Key::A"].value_type == "u64"


def test_crates_that_only_compute_raise_no_doubt():
    body = """n.fixed_mul_floor(&e, &n, &7);
    soroban_fixed_point_math::SorobanFixedPoint::fixed_div_ceil(&n, &e, &n, &7);
        soroban_poseidon::poseidon_hash(&e, &n); soroban_poseidon::PoseidonSponge::new(&e).compute_hash(&e);"""
    assert does(body, dependencies='soroban-fixed-point-math = "1"\nsoroban-poseidon = "26"') == set()


def test_default_impl_completes_the_bare_signatures_of_a_trait_whose_source_is_present():
    graph = scan_crate("""
        #[stellar_macros::default_impl] #[contractimpl] impl kit::Ownable for C { fn get_owner(e: &Env) {} }
        #[contract] struct D;
        #[stellar_macros::default_impl] #[contractimpl] impl kit::Other for D {}
        //- kit/src/lib.rs
        pub trait Ownable { fn get_owner(e: &Env); fn hand_over(e: &Env, heir: Address); }
        pub trait Other { fn hand_over(e: &Env, heir: Address); }
        pub fn get_owner(e: &Env) { e.current_contract_address().require_auth() }
        pub fn hand_over(e: &Env, to: &Address) { to.require_auth() }
    """)
    assert (authority(graph, "C.hand_over"), authority(graph, "C.get_owner")) == ({"signer heir"}, set())
    assert graph.nodes["contract:D"].not_seen_through == ["the default functions of Other"]
