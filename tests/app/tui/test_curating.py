from dataclasses import replace

import pytest
from textual import events

from soroban_memory.app.services.live.memory_feed import all_memories
from soroban_memory.app.tui.keymap import Keymap
from soroban_memory.app.tui.settings import Settings
from soroban_memory.scanner.model import Accepted
from soroban_memory.store.accepted import accepted_ids
from soroban_memory.store.memory import lifecycle, rules, saving
from soroban_memory.store.memory.model import Actor, Guard
from soroban_memory.store.memory.permissions import agent
from soroban_memory.store.memory.store import Memories
from support.tui import LIB, OPEN_SETTER, PAY, run_app, till_app, till_graph, write_memory

pytestmark = pytest.mark.anyio
GUARD = "nod_guard"


@pytest.fixture
def store(project):
    write_memory(project, "guard", "The guard stops a second payment", "On testnet a retry paid twice.", PAY)
    return Memories(project)


async def test_a_new_memory_is_anchored_to_the_node_and_shows_on_it(project):
    async with run_app(till_app(project)) as tui:
        await tui.press(*"jmn", *"Retries are safe", "tab", *"One", "ctrl+j", *"two", "enter")
        assert "• Retries are safe" in tui.screen
    (memory,) = Memories(project).listed()
    assert (memory.what, memory.anchors, memory.shared) == ("One\ntwo", [PAY], False)


async def test_a_refused_form_keeps_its_text_and_one_escape_does_not_drop_it(project):
    async with run_app(till_app(project)) as tui:
        await tui.press(*"mn", *"Kept words", "tab", "tab", "tab", *"s", "enter")
        assert "Kept words" in tui.screen and "error_resolution" in tui.screen
        await tui.press("escape")
        assert "Kept words" in tui.screen and "not saved" in tui.screen
        await tui.press("escape")
        assert "Kept words" not in tui.screen
    assert Memories(project).count() == 0


async def test_edit_makes_a_version_and_undo_restores_the_text(project, store):
    async with run_app(till_app(project)) as tui:
        await tui.press(*"4me", *" now", "enter")
        assert store.get(GUARD).title == "The guard stops a second payment now"
        await tui.press(*"uy")
    assert (store.get(GUARD).title, store.get(GUARD).anchors) == ("The guard stops a second payment", [PAY])


async def test_retire_needs_a_reason_and_can_be_undone(project, store):
    async with run_app(till_app(project)) as tui:
        await tui.press(*"4mr", "enter")
        assert "Reason is required" in tui.screen and store.get(GUARD).state == "active"
        await tui.press(*"moved", "enter")
        assert store.get(GUARD).retirement["reason"] == "moved"
        assert "Every memory is retired or forgotten" in tui.screen
        await tui.press(*"uy")
        assert store.get(GUARD).state == "active" and "> active" in tui.screen


async def test_a_forgotten_memory_can_be_shown_and_brought_back(project, store):
    async with run_app(till_app(project)) as tui:
        await tui.press(*"4mf")
        assert "stays on disk" in tui.screen
        await tui.press(*"y.")
        assert store.get(GUARD).state == "forgotten" and "> forgotten" in tui.screen
        await tui.press(*"mby")
    assert store.get(GUARD).state == "active"


async def test_promote_is_refused_with_the_count_until_it_is_earned(project, store):
    for _ in range(10):
        lifecycle.cite(store, GUARD, agent())
    async with run_app(till_app(project)) as tui:
        await tui.press(*"4mp")
        assert "It has 10 of 11 good citations" in tui.screen
        await tui.press("escape", *"m+mp")
        assert "cannot be recalled" in tui.screen and "a retry paid twice" in tui.screen
        await tui.press("y")
        assert store.get(GUARD).state == "promoted" and "> RULE" in tui.screen
        await tui.press(*"uy")
    assert store.get(GUARD).state == "active"


async def test_share_works_on_a_memory_among_a_nodes_links(project, store):
    async with run_app(till_app(project)) as tui:
        await tui.press("j", "enter", "j", *"msy")
    assert store.get(GUARD).shared


async def test_a_vouched_memory_is_not_retired(project, store):
    async with run_app(till_app(project)) as tui:
        await tui.press(*"4mvymr")
        assert "A person vouched" in tui.screen


@pytest.mark.parametrize(
    "keys", ["m m", "m f f", "m f", "m s s", "m v v", "m r", "m e", "m", ": f o r g e t space i t"]
)
async def test_a_doubled_key_or_a_held_enter_confirms_nothing(project, store, keys):
    store.refresh()
    before = store.events(GUARD)
    async with run_app(till_app(project)) as tui:
        await tui.press("4", *[" " if key == "space" else key for key in keys.split()], *["enter"] * 6)
    assert store.events(GUARD) == before and store.count() == 1


async def test_an_action_moved_to_the_yes_key_is_not_confirmed_by_doubling_it(project, store):
    async with run_app(till_app(project, settings=Settings(keymap=Keymap({"memory.forget": ["y"]})))) as tui:
        await tui.press(*"4yy")
        assert store.get(GUARD).state == "active"
        await tui.press("Y")
    assert store.get(GUARD).state == "forgotten"


async def test_a_prompt_stays_with_its_memory_when_the_list_changes_under_it(project, store):
    async with run_app(till_app(project)) as tui:
        await tui.press(*"4mr")
        other = write_memory(project, "newer", "Another lesson", "About something else.", day=9)
        tui.app.apply(all_memories(project))
        tui.app.browser.go_to(other)
        await tui.press(*"old", "enter")
    assert (store.get(GUARD).state, store.get(other).state) == ("retired", "active")


async def test_a_finding_is_accepted_with_a_reason_and_reopened(project):
    async with run_app(till_app(project)) as tui:
        await tui.press(*"3a", "enter")
        assert accepted_ids(project) == []
        await tui.press(*"a test till", "enter")
        assert accepted_ids(project) == [OPEN_SETTER]
        assert "> accepted" in tui.screen and "a test till" in tui.screen and "findings 1 (was 2)" in tui.screen
        await tui.press(*"Ay")
        assert accepted_ids(project) == []
        await tui.press(*"uy")
    assert accepted_ids(project) == [OPEN_SETTER]


async def test_undo_survives_a_restart_and_never_takes_back_another_persons_decision(project, store):
    theirs = write_memory(project, "theirs", "Fees are paid by the shop", "The buyer holds no lumens.")
    async with run_app(till_app(project)) as tui:
        await tui.press(*"4/guard", "enter", *"mfy")
    lifecycle.retire(store, theirs, Actor("person", "Someone Else"), "Buyers pay now.")
    async with run_app(till_app(project)) as tui:
        await tui.press("u")
        assert "Restore the forgotten memory: The guard" in tui.screen
        await tui.press(*"yu")
        assert "nothing to undo" in tui.screen
    assert (store.get(GUARD).state, store.get(theirs).state) == ("active", "retired")


@pytest.mark.parametrize("opening, choice", [("m", ["!"]), (":as untrue", ["enter"])])
async def test_a_menu_choice_is_refused_if_the_selection_changed_meanwhile(project, store, opening, choice):
    other = write_memory(project, "other", "Fees are paid by the shop", "The buyer holds no lumens.")
    async with run_app(till_app(project)) as tui:
        tui.app.browser.go_to(GUARD)
        await tui.press(*opening)
        lifecycle.forget(store, GUARD, Actor("person"))
        tui.app.apply(all_memories(project))
        await tui.press(*choice)
        assert "Nothing was done" in tui.screen
    assert store.get(other).untrue == 0


async def test_a_form_takes_text_that_is_dropped_on_a_window_without_focus(project):
    async with run_app(till_app(project)) as tui:
        await tui.press(*"mn")
        tui.app.post_message(events.AppBlur())
        await tui.press()
        tui.app.post_message(events.Paste("Retries are safe"))
        await tui.press("enter")
    assert [memory.title for memory in Memories(project).listed()] == ["Retries are safe"]


@pytest.mark.parametrize("earned", [True, False])
async def test_undo_pins_a_rule_again_with_its_guard(project, earned):
    store, me, guard = Memories(project), Actor("person"), Guard(deny_paths=["audited/**"])
    if earned:
        id = write_memory(project, "audited", "Leave audited code alone", "An audit costs a month.")
        for _ in range(11):
            lifecycle.cite(store, id, agent())
        rules.promote(store, id, me, guard)
    else:
        id = rules.add(store, "Leave audited code alone", me, guard).id
    async with run_app(till_app(project)) as tui:
        await tui.press(*"4muy")
        assert rules.in_force(store) == []
        await tui.press(*"uy")
    assert [(rule.id, rule.guard) for rule in rules.in_force(store)] == [(id, guard)] and store.count() == 1


async def test_an_unpinning_that_cannot_be_undone_says_so(project):
    store, me = Memories(project), Actor("person")
    rule = rules.add(store, "Leave audited code alone", me)
    saving.edit(store, rule.id, me, title="Hands off", learned="Ask the auditors before any change to the token.")
    async with run_app(till_app(project)) as tui:
        await tui.press(*"4mu")
        assert "cannot be undone" in tui.screen
        await tui.press(*"yu")
        assert "nothing to undo" in tui.screen


async def test_a_finding_that_a_comment_accepts_points_to_the_comment(project):
    graph = till_graph()
    accepted = Accepted("a test till", LIB, 20)
    graph.findings[:] = [replace(graph.findings[0], accepted=accepted)]
    async with run_app(till_app(project, graph)) as tui:
        await tui.press(*"3A")
        assert f"Remove the comment at {LIB}:20" in tui.screen and tui.app.dialog is None
