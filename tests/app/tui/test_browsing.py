import threading
from dataclasses import replace
from xml.etree import ElementTree

import pytest
from msgspec import structs
from textual import events

from soroban_memory.app.services import export
from soroban_memory.app.services.live.updates import Failed, Scanning, Settled
from soroban_memory.app.tui.keymap import Keymap
from soroban_memory.app.tui.screenshot import screen_text
from soroban_memory.app.tui.settings import Settings
from soroban_memory.scanner.model import TaskNode
from soroban_memory.store.snapshot import Snapshot
from support.till import SOURCE
from support.tui import (
    LIB,
    NARROW,
    OWNER,
    PAID,
    PAY,
    SET_TOKEN,
    TOKEN,
    run_app,
    scanned,
    till_app,
    till_graph,
    write_memory,
)
from support.workspaces import workspace, write_files

pytestmark = pytest.mark.anyio


async def test_back_and_forward_restore_the_cursor_and_the_filter(project):
    async with run_app(till_app(project)) as tui:
        browser = tui.app.browser
        await tui.press(*"/set", "enter")
        assert [row.id for row in browser.list.rows] == ["contract:Till", SET_TOKEN]
        await tui.press("enter", "j")
        assert ">22│" in tui.screen, "the evidence for the link is shown"
        await tui.press("enter")
        assert (browser.view.id, browser.selected_id, browser.filter) == ("storage", TOKEN, "")
        await tui.press("[")
        assert (browser.list.current.id, browser.filter, browser.selected_id) == (SET_TOKEN, "set", TOKEN)
        await tui.press("]")
        assert browser.list.current.id == TOKEN


async def test_escape_returns_to_the_list_then_clears_the_filter_then_goes_back_and_never_quits(project):
    async with run_app(till_app(project)) as tui:
        browser = tui.app.browser
        await tui.press("2", *"/own", "enter", "tab", "escape")
        assert (browser.pane, browser.filter) == (browser.list, "own")
        await tui.press("escape")
        assert (browser.filter, browser.selected_id) == ("", OWNER)
        await tui.press("escape", "escape", "escape")
        assert browser.view.id == "contracts" and tui.app.is_running


async def test_keys_typed_ahead_for_a_dialog_never_run_actions(project):
    async with run_app(till_app(project)) as tui:
        await tui.press(*"/q3x", "backspace", "enter")
        assert (tui.app.is_running, tui.app.browser.filter) == (True, "q3")
        assert "Nothing matches /q3" in tui.screen


async def test_escape_with_a_key_close_behind_it_counts_as_both_but_never_closes_a_form(project):
    async with run_app(till_app(project)) as tui:
        await tui.press(*"/set", "alt+j")
        assert (tui.app.browser.filter, tui.app.dialog) == ("", None)
        await tui.press("£", "a", *"typed", "alt+q")
        assert tui.app.is_running and "typed" in tui.screen


async def test_the_end_of_a_long_page_can_be_reached_by_key_and_by_wheel(project):
    graph = till_graph()
    graph.findings += [replace(graph.findings[0], id=f"more-{number}") for number in range(40)]
    async with run_app(till_app(project, graph)) as tui:
        await tui.press("l", "G")
        assert "pub struct Till" in tui.screen
        await tui.press("h", "j", "k")
        tui.app.browser.detail.scroll_down(animate=False)
        await tui.press()
        tui.app.browser.detail.scroll_end(animate=False)
        await tui.wait_for_text("pub struct Till")


async def test_a_contracts_page_opens_with_who_can_upgrade_it_and_what_that_writes(project):
    graph = till_graph()
    graph.nodes[PAY].upgrades = True
    async with run_app(till_app(project, graph)) as tui:
        answer = tui.screen.partition("Who can upgrade it")[2].partition("Warnings")[0]
        assert all(text in answer for text in ("pay  The owner must sign", "replaces the code", "writes Paid"))


async def test_a_narrow_terminal_shows_one_pane_at_a_time(project):
    async with run_app(till_app(project), NARROW) as tui:
        assert "refund" in tui.screen and "Holds the money" in tui.screen and "Authority" not in tui.screen
        await tui.press("enter")
        assert "Neighbourhood" in tui.screen and "Links" not in tui.screen and "refund  " not in tui.screen
        await tui.press("enter")
        assert "Links" in tui.screen and "Holds the money" not in tui.screen
        await tui.pilot.resize_terminal(120, 36)
        await tui.wait_for_text("refund")


async def test_going_to_a_node_unfolds_its_contract(project):
    async with run_app(till_app(project)) as tui:
        await tui.press("j", "h")
        assert len(tui.app.browser.list.rows) == 3
        await tui.press(*":till.pay", "enter")
        assert tui.app.browser.selected_id == PAY


async def test_the_palette_finds_memories_by_their_words_and_runs_actions(project):
    memory = write_memory(project, "fees", "Who pays", "The shop sponsors every reserve.")
    async with run_app(till_app(project)) as tui:
        await tui.press(*":sponsoring", "enter")
        await tui.wait_until(lambda: tui.app.browser.selected_id == memory)
        await tui.press(*":next theme", "enter")
        assert tui.app.theme == "light"


async def test_the_mouse_picks_tabs_rows_and_links(project):
    async with run_app(till_app(project)) as tui:
        await tui.pilot.click("#tabs", offset=(35, 0))
        await tui.press()
        await tui.pilot.click("#list", offset=(10, 3))
        await tui.press()
        assert tui.app.browser.selected_id == TOKEN
        await tui.pilot.double_click("#links", offset=(10, 1))
        await tui.press()
        assert tui.app.browser.list.current.id == SET_TOKEN


async def test_the_cursor_stays_on_its_node_when_rows_come_and_go(project):
    graph = till_graph()
    graph.add(structs.replace(graph.nodes[OWNER], id="storage:Till.instance.Key::A"))
    async with run_app(till_app(project)) as tui:
        await tui.press("2", "G")
        tui.app.apply(scanned(Snapshot(project, graph)))
        assert (tui.app.browser.selected_id, tui.app.browser.list.cursor) == (PAID, 4)
        graph = till_graph()
        del graph.nodes[PAID]
        tui.app.apply(scanned(Snapshot(project, graph)))
        assert tui.app.browser.selected_id == TOKEN


async def test_the_header_counts_by_id_and_keeps_its_delta_over_a_save_that_changes_nothing(project):
    async with run_app(till_app(project)) as tui:
        for _ in range(2):
            tui.app.apply(scanned(Snapshot(project, till_graph(fixed=True))))
        await tui.wait_for_text("findings 1 (was 2) │ edges 12 (was 11)")
        swapped = till_graph(fixed=True)
        swapped.findings = till_graph().findings[:1]
        tui.app.apply(scanned(Snapshot(project, swapped)))
        await tui.wait_for_text("findings 1 (+1 -1)")
        await tui.press("b")
        assert "findings 1 │" in tui.screen and "Changes 0" in tui.screen


async def test_a_failed_scan_keeps_the_last_graph_and_says_so(project):
    async with run_app(till_app(project)) as tui:
        tui.app.apply(Scanning())
        await tui.wait_for_text("SCANNING")
        tui.app.apply(Failed("The disk is full."))
        await tui.wait_for_text("STALE  scan failed, showing 14:02:11")
        assert "set_token" in tui.screen
        tui.app.apply(scanned())
        await tui.wait_for_text("LIVE")


async def test_an_upgrade_finding_on_a_removed_function_is_shown(project):
    removed = replace(till_graph().findings[0], id="gone-1", category="upgrade", node_id="function:Till.old")
    async with run_app(till_app(project)) as tui:
        tui.app.apply(Settled([], False, [removed], "HEAD", []))
        await tui.press("5")
        assert "BREAKS  Till.old" in tui.screen and "Compared with HEAD" in tui.screen


async def test_a_node_of_an_unknown_kind_shows_its_data_and_links(project):
    async with run_app(till_app(project)) as tui:
        await tui.press("6", "G")
        assert "ports  Ys, Mu" in tui.screen
        await tui.press("enter", "enter")
        assert tui.app.browser.selected_id == PAY


@pytest.mark.parametrize("name", ["#[contractimpl]", "[/x]", "<script>", "[bold]a[u8; 32]"])
async def test_markup_and_escape_bytes_stay_plain_text(project, name):
    text = f"{name}\x1b\x9b\u202e!"
    graph = till_graph()
    for node in graph.nodes.values():
        node.title = node.summary = text
    graph.findings[0].message = text
    write_memory(project, "odd", f"'{name}!'", text)
    async with run_app(till_app(project, graph)) as tui:
        for keys in ("j", "2", "3", "6 j", "4", "m r", "escape m e", "escape m f", "n : t i l l"):
            await tui.press(*keys.split())
            assert f"{name}!" in tui.screen, keys
            assert not {"\x1b", "\x9b", "\u202e"} & set(tui.screen)
        await tui.press("escape", "/", *name, "enter", "x", "s")
    picture = ElementTree.parse(project.root / "stellar-memory-screen.svg")
    assert not [element for element in picture.iter() if element.tag.endswith("script")]


async def test_source_is_never_read_from_outside_the_project_or_from_a_secret(project, tmp_path):
    (tmp_path / "outside.rs").write_text("hidden words")
    (project.root / ".env").write_text("hidden words")
    (project.root / "link.rs").symlink_to(project.root / ".env")
    graph = till_graph()
    for at, path in enumerate(["../outside.rs", str(tmp_path / "outside.rs"), ".env", "link.rs", "missing.rs"]):
        graph.add(TaskNode(f"task:{at}", "Look", path, 1))
    async with run_app(till_app(project, graph)) as tui:
        for at in range(5):
            assert tui.app.browser.go_to(f"task:{at}")
            await tui.press()
            assert "Source" in tui.screen and "hidden words" not in tui.screen


async def test_remapped_keys_work_and_show_in_the_hints_and_the_help(project):
    settings = Settings(keymap=Keymap({"list.filter": ["f"], "cursor.down": ["ctrl+n"]}))
    async with run_app(till_app(project, settings=settings)) as tui:
        await tui.press("j", "ctrl+n")
        assert tui.app.browser.selected_id == PAY and "f filter" in tui.screen
        await tui.press("?")
        assert "ctrl+n" in tui.screen


async def test_the_editor_opens_at_the_line_and_copying_goes_through_the_terminal(project, tmp_path, monkeypatch):
    editor = tmp_path / "my editor"
    editor.write_text(f'#!/bin/sh\nprintf "%s\\n" "$*" > "{tmp_path}/opened"\n')
    editor.chmod(0o755)
    monkeypatch.setenv("VISUAL", f"'{editor}' -n")
    monkeypatch.setenv("SSH_CONNECTION", "so that the machine's clipboard is left alone")
    monkeypatch.delenv("TMUX", raising=False)
    async with run_app(till_app(project)) as tui:
        await tui.press("j", "e", "y")
        assert (tmp_path / "opened").read_text() == f"-n +13 {project.root / LIB}\n"
        assert tui.app.clipboard == f"{LIB}:13"
        monkeypatch.setenv("VISUAL", "no-such-editor")
        await tui.press("Y", "e")
        assert tui.app.clipboard == PAY and "was not found" in tui.screen


async def test_exports_show_no_menu_and_ask_before_replacing(project):
    text = project.root / "stellar-memory-screen.txt"
    async with run_app(till_app(project)) as tui:
        before = tui.screen
        await tui.press(*"xt")
        assert text.read_text() == before
        await tui.press(*"3xt", "enter")
        assert text.read_text() == before
        await tui.press(*"xty", *"xs", *"xm", *"xj", *"xh")
        await tui.wait_for_text("Wrote stellar-memory-graph.html")
    assert "[3 Findings" in text.read_text()
    assert "url(h" not in (project.root / "stellar-memory-screen.svg").read_text().replace('url("', "url(")
    assert "set_token" in (project.root / "stellar-memory-report.md").read_text()


def test_the_exported_opening_screen_is_repeatable_and_leaves_personal_memories_out(project, cli):
    write_files(project.root, workspace(SOURCE))
    assert cli("scan", "--offline").code == 0
    for name in ("Till", "Prices"):
        write_memory(project, name, "For my eyes", "Nobody else needs this.", f"contract:{name}")
    first, again, personal = (screen_text(project, personal=each) for each in (False, False, True))
    assert first == again and "scanned" not in first and "Memories 0" in first and "Memories 2" in personal


async def test_keys_wait_for_a_slow_action_and_ctrl_c_does_not(project, monkeypatch):
    release = threading.Event()
    monkeypatch.setattr(export, "write", lambda *_, **__: release.wait())
    async with run_app(till_app(project)) as tui:
        for key in "xm3":
            tui.app.post_message(events.Key(key, key))
        await tui.pilot.pause(0.2)
        assert tui.app.browser.view.id == "contracts"
        release.set()
        await tui.wait_for_text("[3 Findings")
        release.clear()
        for key in "xm":
            tui.app.post_message(events.Key(key, key))
        await tui.wait_until(lambda: tui.app.typeahead.last_key == "m" and not tui.app.dialog)
        tui.app.post_message(events.Key("ctrl+c", None))
        await tui.wait_until(lambda: not tui.app.is_running)
    release.set()


async def test_help_fits_a_terminal_that_gets_shorter_and_scrolls_by_the_keys_that_it_lists(project):
    async with run_app(till_app(project)) as tui:
        await tui.press("?")
        await tui.pilot.resize_terminal(120, 20)
        await tui.press()
        assert "Pick a row" in tui.screen
        await tui.press("end")
        assert "Keys and the theme are set in" in tui.screen
