"""Type-ahead, the user's key settings, and clicks on key hints."""

import pytest

from soroban_memory.app.services.live.updates import ChainRead
from soroban_memory.app.tui.keymap import Keymap
from soroban_memory.app.tui.settings import Settings
from support.tui import PAY, SET_TOKEN, run_app, till_app

pytestmark = pytest.mark.anyio


async def test_editing_keys_in_a_burst_keep_their_order(project):
    async with run_app(till_app(project)) as tui:
        await tui.press(*"/ex", "backspace", "t", "home", "s", "enter", "j")
        assert (tui.app.browser.filter, tui.app.browser.selected_id) == ("set", SET_TOKEN)


async def test_keys_can_be_swapped_removed_and_made_into_sequences(project):
    keys = {"cursor.down": ["k", ","], "cursor.up": ["j"], "app.theme": [], "view.storage": ["; s"]}
    async with run_app(till_app(project, settings=Settings(keymap=Keymap(keys)))) as tui:
        await tui.press(*"k,jt2", "down")
        assert (tui.app.browser.selected_id, tui.app.theme) == (PAY, "dark")
        await tui.press(*";s")
        assert tui.app.browser.view.id == "storage"


async def test_a_key_whose_action_is_unavailable_says_why(project):
    async with run_app(till_app(project)) as tui:
        await tui.press("a")
        assert "Select a finding first" in tui.screen
        await tui.press("j")
        assert "Select a finding first" not in tui.screen


async def test_a_click_on_a_hint_opens_a_menu_and_closes_it(project):
    async with run_app(till_app(project)) as tui:
        for hint, is_open in (("x export", True), ("esc close", False)):
            await tui.pilot.click(offset=(tui.screen.splitlines()[-1].index(hint), 35))
            await tui.press()
            assert ("Export this screen as SVG" in tui.screen) == is_open


async def test_a_notice_waits_for_the_open_form(project):
    async with run_app(till_app(project)) as tui:
        await tui.press(*"3a")
        tui.app.apply(ChainRead(["Nothing differs."]))
        await tui.press(*"typed")
        assert "typed" in tui.screen and "Nothing differs." not in tui.screen
        await tui.press("escape")
        await tui.wait_for_text("Nothing differs.")


async def test_a_form_warns_again_if_text_was_typed_after_its_warning(project):
    async with run_app(till_app(project)) as tui:
        await tui.press(*"mnKept", "escape", "tab", *"too", "escape")
        assert "Kept" in tui.screen and "too" in tui.screen
        await tui.press("escape")
        assert tui.app.dialog is None
