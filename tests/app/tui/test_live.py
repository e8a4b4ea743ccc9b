"""From a file on disk to the screen, through the real watcher and scanner."""

import asyncio
from contextlib import closing

import pytest

from soroban_memory.app.pipeline.rescan import rescan
from soroban_memory.app.services.demo import copy_demo
from soroban_memory.app.tui.app import live_app
from soroban_memory.app.tui.settings import Settings
from soroban_memory.store.project import Project
from support import mcp
from support.rpc import Rpc, contract_id
from support.till import SOURCE, till_wasm
from support.tui import run_app
from support.workspaces import commit_all, workspace, write_files

pytestmark = pytest.mark.anyio
SETTER = "pub fn set_pay_token(env: Env, token: Address) {\n"
FIXED_SETTER = f"{SETTER}        storage::require_admin(&env);\n"


@pytest.fixture
def demo(tmp_path):
    copy_demo(tmp_path / "payroll")
    return Project(tmp_path / "payroll")


def edit(project, old, new, path="contracts/payroll/src/lib.rs"):
    text = (project.root / path).read_text()
    assert old in text
    (project.root / path).write_text(text.replace(old, new))


def warned(tui):
    return [
        each.node_id for each in tui.app.model.snapshot.findings if (each.severity, each.category) == ("warn", "auth")
    ]


async def test_adding_the_missing_check_and_saving_updates_the_screen(demo):
    rescan(demo)
    async with run_app(live_app(demo, Settings(view="contracts"))) as tui:
        await tui.wait_for_text("LIVE")
        await tui.press(*":set_pay_token", "enter")
        count = len(tui.app.model.snapshot.findings)
        assert warned(tui) == [tui.app.browser.selected_id] and "→ reads" not in tui.screen

        edit(demo, SETTER, FIXED_SETTER)
        await tui.wait_for_text(f"findings {count - 1} (was {count})")
        assert warned(tui) == [] and tui.app.browser.selected_id == "function:Payroll.set_pay_token"
        assert "FIXED auth Payroll.set_pay_token" in tui.screen and "reads ──▶ Admin" in tui.screen
        await tui.press("5")
        assert ("+ edge", "Payroll.set_pay_token reads Admin") in tui.rows
        await tui.wait_until(
            lambda: "change:function:Payroll.set_pay_token" in [row.id for row in tui.app.browser.list.rows]
        )
        await tui.wait_until(lambda: _in_vault(demo))


async def test_an_edge_whose_details_changed_is_not_told_as_gone(demo):
    rescan(demo)
    async with run_app(live_app(demo, Settings(view="changes"))) as tui:
        await tui.wait_for_text("LIVE")
        edit(demo, "Err(PayrollError::AlreadyPaid)", "Err(PayrollError::NotEmployed)")
        await tui.wait_until(lambda: ("~ edge", "Payroll.pay raises PayrollError") in tui.rows)
        assert "- edge" not in tui.screen


def _in_vault(project):
    lines = (project.vault / "index.json").read_text().splitlines()
    return any("function:Payroll.set_pay_token" in line and '"reads"' in line for line in lines)


async def test_a_file_that_does_not_parse_never_makes_its_finding_look_fixed(demo):
    async with run_app(live_app(demo, Settings(view="contracts"))) as tui:
        await tui.wait_for_text("LIVE")
        edit(demo, SETTER, f"{SETTER} let ( = ")
        await tui.wait_for_text("STALE  lib.rs does not parse")
        assert warned(tui) == ["function:Payroll.set_pay_token"] and "FIXED" not in tui.screen
        await tui.press("5")
        assert "PROBLEM" in tui.screen and "let ( =" in tui.screen
        edit(demo, " let ( = ", "")
        await tui.wait_for_text("LIVE")


async def test_a_memory_that_an_agent_saves_appears_and_is_flagged_when_its_code_changes(demo):
    words = {"title": "Any caller can swap the token", "what": "Seen on testnet.", "anchors": ["Payroll.set_pay_token"]}
    async with run_app(live_app(demo, Settings(view="contracts"))) as tui:
        await tui.press("4")
        await tui.wait_for_text("No memories yet")
        await tui.wait_for_text("LIVE")
        await asyncio.to_thread(mcp.data, demo, "mem_save", **words)
        await tui.wait_for_text(words["title"])
        edit(demo, SETTER, FIXED_SETTER)
        await tui.wait_until(lambda: list(tui.app.model.reviewed.outdated.values()) == ["changed"])
        await tui.wait_for_text("code changed")


async def test_a_renamed_key_shows_as_a_broken_upgrade_and_the_cursor_follows_a_renamed_function(demo):
    async with run_app(live_app(demo, Settings(view="contracts"))) as tui:
        await tui.wait_for_text("LIVE")
        await tui.press(*":salary_of", "enter")
        edit(demo, "fn salary_of", "fn wage_of", "contracts/registry/src/lib.rs")
        await tui.wait_until(lambda: ("wage_of",) in tui.rows)
        assert tui.app.browser.selected_id == "function:EmployeeRegistry.wage_of"
        edit(demo, "Spender", "Payer", "contracts/treasury/src/lib.rs")
        await tui.press("5", *"/breaks spender", "enter")
        await tui.wait_for_text("BREAKS")
        await tui.press("g")
        assert "Compared with HEAD" in tui.screen


async def test_the_chain_is_read_only_on_its_key(project, cli, monkeypatch):
    write_files(project.root, {**workspace(SOURCE), ".gitignore": "target\n"})
    commit_all(project.root)
    write_files(project.root, {"target/wasm32v1-none/release/till.wasm": till_wasm()})
    with closing(Rpc()) as server:
        monkeypatch.setenv("STELLAR_RPC_URL", server.url)
        server.deploy(contract_id("till"), till_wasm(item="u64"))
        assert cli("deployment", "add", contract_id("till"), "--network", "testnet", "--contract", "Till").code == 0
        async with run_app(live_app(project, Settings(view="contracts"))) as tui:
            await tui.wait_for_text("LIVE")
            await tui.press("6")
            assert "not-checked" in tui.screen and server.methods == []
            await tui.press("D")
            await tui.wait_for_text("Reading the chain ═")
            await tui.press("escape")
            await tui.wait_for_text("interface-differs")
        assert set(server.methods) == {"getNetwork", "getLedgerEntries"}
