"""Reviewing real edits to the demo, through the real child processes."""

import shutil
from contextlib import asynccontextmanager

import pytest

from soroban_memory.app.pipeline.rescan import rescan
from soroban_memory.app.services.demo import copy_demo
from soroban_memory.app.services.lineage.bases import HEAD, named
from soroban_memory.app.services.lineage.behaviour import review
from soroban_memory.app.services.memories import open_memories
from soroban_memory.app.tui.app import live_app
from soroban_memory.app.tui.settings import Settings
from soroban_memory.store.project import Project
from support.tui import run_app
from support.workspaces import commit_all, git

pytestmark = pytest.mark.anyio
PAYROLL = "contracts/payroll/src/lib.rs"
CHECKED = "PayrollError> {\n        storage::require_admin(&env);\n"
UNCHECKED = "PayrollError> {\n"
LOST = ("LOST", "signer is gone: the stored Admin")


@pytest.fixture
def demo(tmp_path):
    copy_demo(tmp_path / "payroll")
    return Project(tmp_path / "payroll")


def edit(project, old, new, path=PAYROLL):
    text = (project.root / path).read_text()
    assert old in text
    (project.root / path).write_text(text.replace(old, new))


@asynccontextmanager
async def reviewing(project, base=HEAD):
    async with run_app(live_app(project, Settings(view="changes"), base)) as tui:
        await tui.wait_until(lambda: tui.app.model.review.compared and tui.app.model.scanned)
        yield tui


async def test_a_lost_protection_shows_on_saving_outlasts_a_typo_and_goes_when_undone(demo):
    async with reviewing(demo) as tui:
        await tui.wait_for_text("Nothing behaves differently since HEAD")
        edit(demo, CHECKED, UNCHECKED)
        await tui.wait_for_text("1 protection LOST")
        assert tui.rows[:2] == [("▾ Payroll.pay",), LOST]
        assert "- signs  the stored Admin" in tui.screen and "-44│     storage::require_admin(&env);" in tui.screen

        edit(demo, UNCHECKED, f"{UNCHECKED} let ( = ")
        await tui.wait_until(lambda: not tui.app.model.review.is_complete)
        assert LOST in tui.rows
        await tui.press("1")
        assert "LOST signer is gone in Payroll.pay" in tui.screen

        edit(demo, f"{UNCHECKED} let ( = ", CHECKED)
        await tui.wait_until(lambda: "LOST" not in tui.screen)


async def test_a_change_stays_read_across_restarts_and_moved_lines_until_it_differs(demo):
    edit(demo, "period(&env) + 1", "period(&env) + 2")
    edit(demo, CHECKED, UNCHECKED)
    async with reviewing(demo) as tui:
        assert "2 unread" in tui.screen and tui.rows[1] == LOST
        await tui.press("v")
        assert "1 unread" in tui.screen and "+ writes  Period += 2" in tui.screen
        await tui.press("v")
        assert "all read" in tui.screen and "1 protection LOST" in tui.screen
    assert git(demo.root, "status", "--porcelain", "--", ":!.stellar-memory").split() == ["M", PAYROLL]
    edit(demo, "    /// Pays one", "    // Moved down.\n    /// Pays one")
    async with reviewing(demo) as tui:
        assert "all read" in tui.screen
        edit(demo, "period(&env) + 2", "period(&env) + 3")
        await tui.wait_for_text("1 unread")
        assert ("changed", "formula changed: Period += 3") in tui.rows
        await tui.press("g", "v")
        assert "2 unread" in tui.screen


async def test_accepting_a_loss_lets_the_gate_pass_and_a_memory_is_anchored_to_its_entry_point(demo):
    def failing():
        return [each.id for each in review(demo, "HEAD").findings if not each.accepted]

    edit(demo, CHECKED, UNCHECKED)
    edit(demo, "period(&env) + 1", "period(&env) + 2")
    async with reviewing(demo) as tui:
        await tui.press("j", "a", *"A keeper pays", "enter")
        await tui.wait_until(lambda: ("accepted", LOST[1]) in tui.rows)
        assert "protection LOST" not in tui.screen and "A keeper pays" in tui.screen and not failing()
        await tui.press("u", "y")
        assert "1 protection LOST" in tui.screen and failing()

        await tui.press("j", "j", "a")
        assert "This passes `check` as it is" in tui.screen
        await tui.press("n", *"Odd periods are for bonuses", "enter")
        await tui.wait_for_text("Saved")
        memory = open_memories(demo).get(next(iter(tui.app.model.cards)))
        assert memory.anchors == ["function:Payroll.next_period"] and "Period += 2" in memory.what


async def test_a_branch_is_reviewed_from_where_it_left_the_base(demo):
    git(demo.root, "switch", "-qc", "keeper")
    edit(demo, CHECKED, UNCHECKED)
    edit(demo, "fn pay_token", "fn token")
    commit_all(demo.root)
    git(demo.root, "switch", "-q", "main")
    edit(demo, "period(&env) + 1", "period(&env) + 2")
    commit_all(demo.root)
    git(demo.root, "switch", "-q", "keeper")
    async with reviewing(demo) as tui:
        assert not tui.app.model.review.items
        await tui.press(*"Bnonesuch", "enter")
        await tui.wait_for_text("Could not read the commit `nonesuch`")
        await tui.press("escape", *"Bmain", "enter")
        await tui.wait_for_text("Changes since main: 3 unread")
        assert [row[0] for row in tui.rows[1:6:2]] == ["LOST", "added", "removed"]
        await tui.wait_for_text("BREAKS")

        git(demo.root, "branch", "-qD", "main")
        await tui.press("r")
        await tui.wait_for_text("not compared")
        assert LOST in tui.rows
    async with reviewing(demo, named(demo.root, "HEAD~1")) as tui:
        assert "Changes since HEAD~1: 3 unread" in tui.screen


async def test_without_git_the_base_is_the_code_as_it_was_opened(demo):
    shutil.rmtree(demo.root / ".git")
    async with reviewing(demo) as tui:
        edit(demo, CHECKED, UNCHECKED)
        await tui.wait_for_text("Changes since you opened this: 1 unread")
        assert "-44│     storage::require_admin(&env);" in tui.screen


async def test_a_node_that_changed_says_which_facts_did(demo):
    rescan(demo)
    async with reviewing(demo) as tui:
        await tui.wait_until(lambda: tui.app.model.settled.baseline)
        edit(demo, "Opens the next period", "Starts the next period")
        await tui.wait_until(lambda: ("changed", "Payroll.next_period") in tui.rows)
        await tui.press(*"/next_period", "enter")
        assert "- description  Opens the next" in tui.screen and "+ description  Starts the next" in tui.screen
        assert "No change in its behaviour was found since HEAD" in tui.screen


def test_against_needs_a_terminal(demo, cli):
    result = cli("tui", "--against", "main", cwd=demo.root)
    assert result.code == 2 and "stellar-memory impact main" in result.err
