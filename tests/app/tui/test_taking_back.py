import pytest

from soroban_memory.app.pipeline.rescan import current
from support.tui import run_app, till_app
from support.workspaces import commit_all, git

pytestmark = pytest.mark.anyio


@pytest.mark.parametrize("keys", [[*"4me", *["backspace"] * 4, *"late", "enter"], [*"4mfy"]], ids=["edit", "forget"])
async def test_a_title_taken_back_leaves_the_staged_notes(shop, cli, keys):
    commit_all(shop.root)
    cli("save", "--shared", "--title", "Bob is lazy", "--what", "No rounding yet.", "--anchor", "Shop.fee")
    cli("scan", "--offline")
    git(shop.root, "add", "-A")
    assert "is lazy" in git(shop.root, "diff", "--cached", "--", ".stellar-memory/notes")
    async with run_app(till_app(shop, current(shop).graph)) as tui:
        await tui.press(*keys)
        await tui.wait_for_text("undoes it")
    assert "lazy" not in git(shop.root, "diff", "--cached")
