"""An entry point's steps, from the real watcher."""

import pytest

from soroban_memory.app.services.demo import copy_demo
from soroban_memory.app.tui.app import live_app
from soroban_memory.app.tui.settings import Settings
from soroban_memory.store.project import Project
from support.tui import NARROW, WIDE, run_app

pytestmark = pytest.mark.anyio
GUARD = "LastPaid(employee) != Period"


@pytest.fixture
def demo(tmp_path):
    copy_demo(tmp_path / "payroll")
    return Project(tmp_path / "payroll")


async def select(tui, node_id):
    await tui.wait_for_text("LIVE")
    assert tui.app.browser.go_to(node_id)


@pytest.mark.parametrize("size", [WIDE, NARROW])
async def test_the_steps_fold_and_the_source_follows_the_cursor(demo, size):
    async with run_app(live_app(demo, Settings(view="contracts")), size) as tui:
        await select(tui, "function:Payroll.pay")
        await tui.press("enter")
        await tui.wait_for_text(GUARD)
        assert "Steps of Payroll.pay" in tui.screen and ">17│     admin.require_auth();" in tui.screen

        await tui.press("j")
        assert ">48│" in tui.screen and tui.app.browser.shown.line == 48
        await tui.press(*"/treasury.withdraw", "enter", "escape", "h")
        assert "▸ calls    Treasury.withdraw" in tui.screen and "NoSpender" not in str(tui.rows)
        await tui.press("l", "j")
        assert "else NoSpender" in tui.screen and ">77│" in tui.screen

        assert "90 days" not in str(tui.rows)
        await tui.press("p")
        assert "90 days" in str(tui.rows)
        await tui.press("escape")
        assert tui.app.browser.selected_id == "function:Payroll.pay"


async def test_a_save_changes_the_step_under_the_cursor_and_keeps_the_cursor(demo):
    async with run_app(live_app(demo, Settings(view="contracts"))) as tui:
        await select(tui, "function:Payroll.pay")
        await tui.wait_for_text(GUARD)
        await tui.press("enter", "j")
        source = demo.root / "contracts/payroll/src/lib.rs"
        source.write_text(source.read_text().replace("== Some(period)", "== Some(period + 1)"))
        await tui.wait_for_text(f"{GUARD} + 1")
        assert tui.app.browser.shown.name.startswith("Step 2,")


async def test_an_error_shows_its_conditions_and_a_key_its_writes(demo):
    async with run_app(live_app(demo, Settings(view="contracts"))) as tui:
        await select(tui, "error:payroll.PayrollError")
        await tui.wait_for_text("AlreadyPaid in Payroll.pay, step 2")
        await select(tui, "storage:Treasury.persistent.DataKey::Spent")
        await tui.wait_for_text("Spent(token) += amount")
