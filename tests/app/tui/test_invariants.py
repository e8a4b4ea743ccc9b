"""Recording and removing invariants, with the real watcher."""

import pytest

from soroban_memory.app.services.demo import copy_demo
from soroban_memory.app.tui.app import live_app
from soroban_memory.app.tui.settings import Settings
from soroban_memory.store.invariants.files import read_all
from soroban_memory.store.project import Project
from support.tui import NARROW, WIDE, run_app, write_memory

pytestmark = pytest.mark.anyio


@pytest.fixture
def demo(tmp_path):
    copy_demo(tmp_path / "payroll")
    return Project(tmp_path / "payroll")


@pytest.mark.parametrize("size", [WIDE, NARROW])
async def test_one_key_records_a_step_and_a_save_breaks_it(demo, size):
    async with run_app(live_app(demo, Settings(view="contracts")), size) as tui:
        await tui.wait_for_text("LIVE")
        tui.app.browser.go_to("function:Payroll.pay")
        await tui.press("enter")
        await tui.wait_for_text("LastPaid(employee) != Period")
        await tui.press("j", "i")
        assert "Step 2 of Payroll.pay must stay" in tui.screen
        await tui.press(*"Twice", "enter")
        await tui.wait_for_text("requires [invariant] LastPaid")
        assert "Twice" in tui.screen

        source = demo.root / "contracts/payroll/src/lib.rs"
        source.write_text(source.read_text().replace("== Some(period)", "== Some(period + 1)"))
        await tui.wait_for_text("Period + 1")
        (finding,) = (each for each in tui.app.model.snapshot.findings if each.category == "invariant")
        tui.app.browser.go_to(f"finding:{finding.id}")
        await tui.press("a")
        assert "cannot be accepted" in tui.screen
        await tui.press("I", "y")
        await tui.wait_for_text("Removed payroll-pay")
        assert read_all(demo) == []
        await tui.press("u", "y")
        await tui.wait_for_text("is back")
        assert [each.why for each in read_all(demo)] == ["Twice"]


async def test_the_same_key_records_the_writers_of_a_key(demo):
    async with run_app(live_app(demo, Settings(view="storage"))) as tui:
        await tui.wait_for_text("LIVE")
        tui.app.browser.go_to("storage:Payroll.instance.DataKey::Period")
        await tui.press("i")
        assert "next_period (The stored" in tui.screen
        await tui.press(*"Calendar", "enter")
        await tui.wait_for_text("Holds:")
        assert [each.why for each in read_all(demo)] == ["Calendar"]


async def test_the_same_key_takes_up_a_proposal(demo):
    memory = write_memory(
        demo, "0123456789abcdef", "signs the stored Admin", "Only the admin pays.", "function:Payroll.pay"
    )
    async with run_app(live_app(demo, Settings(view="memories"))) as tui:
        await tui.wait_for_text("LIVE")
        await tui.wait_for_text("signs the stored Admin")
        tui.app.browser.go_to(memory)
        await tui.press("i")
        await tui.wait_for_text("Step 1 of Payroll.pay must stay")
        await tui.press("enter")
        await tui.wait_for_text("Recorded.")
        assert [(each.why, each.claim.proposal) for each in read_all(demo)] == [("Only the admin pays.", memory)]
