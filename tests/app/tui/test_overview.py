import pytest

from soroban_memory.app.tui.settings import Settings
from support.club import CLUB
from support.tui import NARROW, run_app, till_app
from support.workspaces import scan_text, workspace, write_files

pytestmark = pytest.mark.anyio


@pytest.fixture
def app(project):
    write_files(project.root, workspace(CLUB))
    return till_app(project, scan_text(CLUB), view=Settings().view)


async def test_it_opens_on_who_calls_and_trusts_whom(app):
    async with run_app(app) as tui:
        names = [name.lstrip("▾▸ ") for (name,) in tui.rows]
        assert names[1:] == ["Club", "Archive", "AMock", "Roles", "Events", "Errors", "Lifetimes"]
        assert "Upgrade: renew, signed by Chair" in tui.screen
        await tui.press("j", "enter", "enter")
        assert (app.browser.view.id, app.browser.selected_id) == ("contracts", "contract:Club")


async def test_a_code_leads_to_the_line_that_raises_it(app):
    async with run_app(app) as tui:
        await tui.press("/", "#", "7", "enter", "enter", "j")
        assert "panic_with_error!(e, Error::TooSmall)" in tui.screen
        await tui.press("enter")
        assert app.browser.selected_id == "function:Club.spend"


async def test_a_whole_table_fits_a_narrow_screen(app):
    async with run_app(app, NARROW) as tui:
        await tui.press("G", "enter")
        assert any(line.split()[1:5] == ["Key::Dues", "persistent", "120", "days,"] for line in tui.screen.splitlines())
