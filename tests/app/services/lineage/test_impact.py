import pytest

from support.mcp import call
from support.shop import FEE_GATE, edit
from support.workspaces import commit_all, git, workspace, write_files

GATED = ["refund", "renew", "set_admin", "set_fee"]
CONTRACT = """
//- {0}/src/lib.rs
use soroban_sdk::{{contract, contractimpl, contracttype, Env}};
#[contracttype]
pub enum Key {{ Terms, Count }}
#[contract]
pub struct {1};
#[contractimpl]
impl {1} {{
    pub fn quote(amount: i128) -> i128 {{ common::fee(amount) }}
    pub fn terms(env: Env) -> bool {{ env.storage().instance().get::<_, common::Terms>(&Key::Terms).is_some() }}
    pub fn count(env: Env) -> u32 {{ env.storage().instance().get(&Key::Count).unwrap() }}
}}
"""
COMMON = """
//- common/src/lib.rs
use soroban_sdk::contracttype;
const RATE: i128 = 30;
#[contracttype]
pub struct Terms { pub days: u32 }
pub fn fee(amount: i128) -> i128 { amount * RATE / 10_000 }
"""


def ids(rows):
    return sorted(row["id"].partition(":")[2] for row in rows)


def replace(project, file, old, new):
    path = project.root / file
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def test_an_edit_leads_to_keys_features_rules_memories_and_tests(shop, cli):
    address = "CDLZFC3SYJYDZT7K67VZ75HPJVIEUVNIXF47ZG2FB2RMQQVU2HHGCYSC"
    assert cli("deployment", "add", address, "--network", "testnet", "--contract", "Shop").code == 0
    cli("rule", "add", "Caps are a business decision", "--applies-to", "refunds")
    cli("rule", "add", "Keep the record small", "--applies-to", "ledger/**")
    cli("rule", "add", "People deploy", "--deny-command", "make deploy")
    cli("save", "--title", "The cap came from legal", "--what", "A.", "--anchor", "Shop.refund", "--shared")
    cli("save", "--title", "My own doubts", "--what", "B.", "--anchor", "Shop.refund")
    cli("save", "--title", "Fees are in basis points", "--what", "C.", "--anchor", "Shop.set_fee", "--shared")
    edit(shop, "amount > 100", "amount > 200")

    found = cli("impact", "--json").json
    assert (found["files"], ids(found["entry_points"])) == (["shop/src/lib.rs"], ["Shop.refund"])
    assert [key["key"] for key in found["keys"] if key["written"]] == ["DataKey::LastRefund"]
    assert [(row["title"], row["inferred"]) for row in found["features"]] == [("Refunds", False)]
    assert [row["contractId"] for row in found["deployments"]] == [address]
    assert [rule["title"] for rule in found["rules"]] == ["Caps are a business decision"]
    assert [memory["title"] for memory in found["memories"]] == ["The cap came from legal"]
    assert [test["command"] for test in found["tests"]] == ["cargo test -p shop --test refunds"]
    (function,) = found["tests"][0]["functions"]
    assert function["command"] == f"cargo test -p shop --test refunds {function['name']} -- --exact"
    assert function["command"] in cli("impact").out
    assert found["new_findings"] == found["callers"] == found["untested"] == []

    reply = cli("impact")
    assert "- `Shop`: edited `refund`" in reply.out and "1 entry point of 1 contract" in reply.out
    assert "doubts" not in reply.out and "1 personal memory" in reply.err
    assert "doubts" in cli("impact", "--personal").out and "doubts" in call(shop, "change_impact").content[0].text


def test_a_helper_affects_all_that_run_it(shop, cli):
    edit(shop, "admin.require_auth();", "admin.require_auth(); admin.require_auth();")
    found = cli("impact", "--json").json
    assert {row["title"]: row["through"] for row in found["entry_points"]} == {
        name: ["helper:shop::require_admin"] for name in GATED
    }
    assert found["features"][0]["inferred"] and "function:Shop.renew" in found["untested"]


def test_a_removed_gate_is_a_new_finding_and_a_change_of_authority(shop, cli):
    edit(shop, FEE_GATE, "")
    found = cli("impact", "--json").json
    assert [(each["category"], each["nodeId"]) for each in found["new_findings"]] == [
        (category, "function:Shop.set_fee") for category in ("auth", "behaviour")
    ]
    assert found["entry_points"][0]["authority"]["now"] == "Anyone may call it."
    assert found["features"] == [] and "2 new warnings" in cli("impact").out


@pytest.mark.parametrize(("old", "new"), [("&1u32", "&2u32"), ("fn record", "fn note")])
def test_a_contract_that_calls_the_change_is_named(shop, cli, old, new):
    replace(shop, "ledger/src/lib.rs", old, new)
    found = cli("impact", "--json").json
    assert "Shop.refund" in ids(found["callers"] + found["entry_points"])
    assert [test["covers"] for test in found["tests"]] == [["function:Shop.refund"]]
    assert ids(found["features"]) == ["refunds"]


@pytest.mark.parametrize(
    ("file", "old", "new", "affected"),
    [
        ("common", "/ 10_000", "/ 1_000", ["A.quote", "B.quote"]),
        ("common", "= 30", "= 31", ["A.quote", "B.quote"]),
        ("common", "days: u32", "days: u64", ["A.terms", "B.terms"]),
        ("common", "pub fn fee", "/// Rounds down.\n\n#[inline]\npub fn  fee", []),
        ("a", "Terms, Count", "Terms, Count, Spare", []),
    ],
)
def test_a_shared_crate_names_every_contract_that_it_reaches(project, cli, file, old, new, affected):
    write_files(project.root, workspace(COMMON + CONTRACT.format("a", "A") + CONTRACT.format("b", "B")))
    commit_all(project.root)
    replace(project, f"{file}/src/lib.rs", old, new)
    assert ids(cli("impact", "--json").json["entry_points"]) == affected


def test_a_branch_is_compared_with_its_merge_base(shop, cli):
    commit_all(shop.root)
    git(shop.root, "switch", "-qc", "cap")
    edit(shop, "amount > 100", "amount > 200")
    commit_all(shop.root)
    git(shop.root, "switch", "-q", "main")
    edit(shop, "&2u32", "&3u32")
    commit_all(shop.root)
    assert "Nothing has changed" in cli("impact").out
    between = cli("impact", "main..cap", "--json").json
    assert (ids(between["entry_points"]), ids(between["features"])) == (["Shop.refund"], ["refunds"])
    git(shop.root, "switch", "-q", "cap")
    write_files(shop.root, {"web/refund/form.ts": "new"})
    (shop.root / "README.md").write_bytes((shop.root / "README.md").read_bytes().replace(b"\n", b"\r\n"))
    found = cli("impact", "main", "--json").json
    assert (found["files"], ids(found["entry_points"])) == (["shop/src/lib.rs", "web/refund/form.ts"], ["Shop.refund"])


def test_the_impact_of_a_planned_edit(shop, cli):
    assert ids(cli("impact", "--of", "require_admin", "--json").json["entry_points"]) == [f"Shop.{n}" for n in GATED]
    assert ids(cli("impact", "--of", "ledger/src/lib.rs", "--json").json["callers"]) == ["Shop.refund"]
    assert ids(cli("impact", "--of", "ShopError", "--json").json["entry_points"]) == ["Shop.refund"]
    assert "`refund`" in call(shop, "change_impact", of="Ledger.record").content[0].text
    assert cli("impact", "--of", "no/such.rs").code == 3


def test_a_ref_that_cannot_be_compared_is_an_error(project, cli, tmp_path):
    assert cli("impact").code == 2
    (tmp_path / "plain").mkdir()
    assert "not in a git repository" in cli("impact", cwd=tmp_path / "plain").err
    write_files(project.root, workspace(COMMON + CONTRACT.format("a", "A")))
    commit_all(project.root)
    for ref in ("nowhere", "HEAD..nowhere", "a..b..c", "--output=x"):
        assert cli("impact", "--", ref).code == 2
    assert cli("impact").code == 0
    replace(project, "a/src/lib.rs", "common::fee(amount) }", "common::fee(amount")
    found = cli("impact", "--json").json
    assert found["entry_points"] == [] and "a/src/lib.rs" in found["notes"][0]
    assert "may be incomplete" in cli("impact").out
