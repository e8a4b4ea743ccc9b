"""Questions, and moving through helpers, methods and constants."""

import pytest

from soroban_memory.app.pipeline.rescan import current
from soroban_memory.app.tui.actions import code as actions
from soroban_memory.app.tui.app import MemoryApp
from soroban_memory.app.tui.settings import Settings
from soroban_memory.store.errors import Failure
from support.lender import LENDER
from support.shop import open_shop
from support.tui import NARROW, WIDE, run_app, scanned

pytestmark = pytest.mark.anyio
GET, MAX_AGE = "helper:lender::Quote::get", "constant:lender::limits::MAX_AGE"
WITHDRAW = "function:Lender.withdraw"


@pytest.fixture
def app(project, cli):
    app = MemoryApp(current(open_shop(project, cli, LENDER)), Settings())
    app.model.apply(scanned())
    return app


def move_to(pane, text):
    """The keys that lead down to the first row with `text`."""
    return "j" * (next(at for at, row in enumerate(pane.rows) if text in str(row.cells)) - pane.cursor)


def shown_line(tui):
    page = tui.app.browser.shown
    return (tui.app.model.project.root / page.path).read_text().split("\n")[page.line - 1]


async def test_w_quotes_the_reasons_for_a_row(project, cli):
    source = LENDER.replace("worse than none.", "worse than none, because it can be traded against.")
    app = MemoryApp(current(open_shop(project, cli, source)), Settings())
    app.model.apply(scanned())
    async with run_app(app, WIDE) as tui:
        await tui.press("c")
        await tui.wait_for_text("Quote")
        app.browser.go_to(GET)
        await tui.press("w")
        await tui.wait_for_text("Read as: the recorded reasons of get.")
        await tui.press(*move_to(app.browser.list, "traded against"))
        assert "// A stale price" in shown_line(tui)
        await tui.press(*":why is the moon blue?", "enter")
        await tui.wait_for_text("No reason is recorded")


@pytest.mark.parametrize("size", [WIDE, NARROW])
async def test_a_question_is_answered_and_each_line_leads_to_its_code(app, size):
    async with run_app(app, size) as tui:
        await tui.press(*":Why would withdraw revert?", "enter")
        await tui.wait_for_text("Read as: why Lender.withdraw can fail.")
        await tui.press(*move_to(app.browser.list, "BadPrice"))
        assert "self.time + MAX_AGE <" in shown_line(tui)
        assert f"lib.rs:{app.browser.shown.line}" in tui.screen and f">{app.browser.shown.line}│" in tui.screen

        await tui.press("enter")
        assert app.browser.selected_id == GET
        await tui.press("[")
        assert "BadPrice" in str(app.browser.list.current.cells)


async def test_a_question_about_nothing_known_says_so(app):
    async with run_app(app) as tui:
        await tui.press(*":where is the [b]zeppelin?", "enter")
        await tui.wait_for_text("Nothing matches. Try a name")
        assert "[b]zeppelin" in tui.screen


@pytest.mark.parametrize(("words", "found"), [("max_age", MAX_AGE), ("worse than none", GET), ("bad price", GET)])
async def test_the_palette_finds_code_by_name_comment_and_error(app, words, found):
    async with run_app(app) as tui:
        await tui.press(":", *words)
        results = app.screen.query_one("#results")
        await tui.wait_until(lambda: found in [row.id for row in results.rows])
        await tui.press(*["down"] * [row.id for row in results.rows].index(found), "enter")
        assert app.browser.selected_id == found


async def test_a_constant_shows_its_value_and_users(app):
    async with run_app(app) as tui:
        await tui.press("c")
        await tui.wait_for_text("enum Fault")
        await tui.press(*"/shares_ttl", "enter")
        assert "518,400" in tui.screen
        await tui.press("f", "j")
        assert [cells[0].strip("▾ ") for cells in tui.rows] == [
            *("Used by", "set_shares"),
            *("Entry points that reach it", "Lender.deposit", "Lender.withdraw"),
        ]
        assert "DAY, SHARES_TTL" in shown_line(tui)

        await tui.press("tab", "tab")
        await tui.press(*move_to(app.browser.links, "DAY"), "enter")
        assert app.browser.selected_id == "constant:lender::limits::DAY"


async def test_the_call_tree_is_walked_down_and_up(app):
    async with run_app(app) as tui:
        app.browser.go_to(WITHDRAW)
        await tui.press(">")
        assert [cells[0] for cells in tui.rows] == ["▾ Lender.withdraw", "▸ price", "set_shares"]
        await tui.press("j", "l", "j", "<")
        assert [cells[0] for cells in tui.rows] == ["▾ Quote::get", "▾ price", "Lender.withdraw"]
        await tui.press("j")
        assert "quote.get(e)" in shown_line(tui)
        await tui.press("d")
        assert "fn price" in shown_line(tui)


async def test_a_save_renews_the_answer_and_the_code(app):
    async with run_app(app) as tui:
        await tui.press(*":what is MAX_AGE?", "enter")
        await tui.wait_for_text("u64 = 300")
        limits = app.model.project.root / "lender/src/limits.rs"
        limits.write_text(limits.read_text().replace("300", "9000"))
        app.apply(scanned(current(app.model.project)))
        await tui.wait_for_text("u64 = 9000")
        await tui.press("j", "enter")
        assert app.browser.selected_id == MAX_AGE and "300" not in tui.screen


async def test_a_row_with_no_code_and_code_that_cannot_be_read_say_why(app, monkeypatch):
    def refuse(_):
        raise Failure("The disk is gone.")

    async with run_app(app) as tui:
        with monkeypatch.context() as patch:
            patch.setattr(actions, "code_of", refuse)
            await tui.press("c")
            await tui.wait_for_text("The disk is gone.")
        await tui.press("4", "d")
        assert "No Rust definition is behind this row" in tui.screen
