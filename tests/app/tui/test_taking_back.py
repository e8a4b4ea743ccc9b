import pytest

from soroban_memory.app.pipeline.rescan import current
from support.agents import Agent, edit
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


async def test_hooks_stop_quoting_the_old_words_of_a_memory_edited_here(shop, cli, monkeypatch, capsys):
    cli("save", "--title", "Fees round down", "--what", "Agreed in review.", "--anchor", "Shop.fee")
    snapshot = current(shop)
    tool = edit("claude", shop.root / snapshot.nodes["function:Shop.fee"].path)
    early, late = (Agent(shop, monkeypatch, capsys, conversation=name) for name in ("early", "late"))
    early.send("start")
    late.send("start")
    assert "Fees round down" in early.says("before-tool", tool=tool)
    async with run_app(till_app(shop, snapshot.graph)) as tui:
        await tui.press(*"4me", *["backspace"] * 4, *"up", "enter")
        await tui.wait_for_text("undoes it")
    quoted = late.says("before-tool", tool=tool)
    assert "Fees round up" in quoted and "round down" not in quoted
