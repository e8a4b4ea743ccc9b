"""Every front door says which build a fact belongs to."""

import pytest

from support.facts import PRELUDE
from support.mcp import data
from support.shop import edit, open_shop
from support.tui import run_app, till_app
from support.workspaces import scan_text

SOURCE = f"""
//- shop/Cargo.toml
[package]
name = "shop"
[dependencies]
soroban-sdk = "27"
[features]
upgradable = []
lax = []
//- shop/src/lib.rs
{PRELUDE}
#[contractimpl]
impl C {{
    pub fn appoint(e: Env, who: Address) {{
        #[cfg(not(feature = "lax"))]
        admin(&e).require_auth();
        #[cfg(feature = "lax")]
        put(&e, Key::B);
        e.storage().instance().set(&Key::Admin, &who);
    }}

    #[cfg(feature = "upgradable")]
    pub fn upgrade(e: Env, code: BytesN<32>) {{
        e.deployer().update_current_contract_wasm(code);
    }}
}}
"""
UPGRADABLE, LAX = "with the Cargo feature `upgradable`", "with the Cargo feature `lax`"


@pytest.fixture
def shop(project, cli):
    return open_shop(project, cli, SOURCE)


def test_explain(shop, cli):
    upgrades = cli("explain", "who can upgrade").out
    assert f"Anyone may call it. Only built {UPGRADABLE}" in upgrades
    assert "Nobody" not in upgrades
    appoint = cli("explain", "C.appoint").out
    assert f"must sign. When built {LAX}: Anyone may call it" in appoint
    assert f"set ({LAX})" in appoint
    assert f"upgradeable through upgrade when built {UPGRADABLE}" in cli("explain", "contract:C").out


def test_check_fails_and_names_the_feature(shop, cli):
    checked = cli("check")
    assert checked.code == 1
    assert f"When built {UPGRADABLE}" in " ".join(checked.out.split())


def test_notes_follow_a_change_of_feature(shop, cli):
    def note(name):
        return (shop.root / f".stellar-memory/notes/{name}.md").read_text()

    assert f"Only built {UPGRADABLE}" in note("functions/c.upgrade")
    assert LAX in note("functions/c.appoint")
    edit(shop, '"upgradable"', '"lax"')
    cli("scan", "--offline")
    assert f"Only built {LAX}" in note("contracts/c")


def test_mcp(shop):
    [contract] = data(shop, "list_contracts")["contracts"]
    appoint, upgrade = contract["functions"]
    assert contract["upgradeable"] is None
    assert contract["optional_upgrades"] == [{"function": "upgrade", "features": ["upgradable"]}]
    assert upgrade["features"] == ["upgradable"]
    assert (appoint["writes"], appoint["in_other_builds"]) == (["Key::Admin"], [f"When built {LAX}: it writes Key::B"])


@pytest.mark.anyio
async def test_tui(project):
    async with run_app(till_app(project, scan_text(SOURCE)), (200, 60)) as tui:
        assert "[upgradable]" in tui.screen
        assert "Who can upgrade it" in tui.screen


def test_a_comment_accepts_a_fault_in_the_body_that_a_feature_builds(shop, cli):
    safe = '#[cfg(not(feature = "upgradable"))]\npub fn upgrade() {}\n// stellar-memory: accept open-upgrade a demo\n'
    edit(shop, '#[cfg(feature = "upgradable")]', f'{safe}#[cfg(feature = "upgradable")]')
    assert "open-upgrade" not in [each["rule"] for each in cli("check", "--json").json["failing"]]
