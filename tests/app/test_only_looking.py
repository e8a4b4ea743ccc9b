"""Looking at a project leaves no file in it, until someone asks for a vault or saves something."""

import shutil
from urllib.request import urlopen

import pytest
from anyio import run_process

from soroban_memory.app.tui.app import live_app
from soroban_memory.app.tui.settings import Settings
from soroban_memory.store.project import Project
from support import mcp
from support.pages import CONTRACT, running_ui
from support.processes import COMMAND
from support.tui import run_app
from support.workspaces import commit_all, workspace, write_files

NOTICE = "No vault yet"
READS = [
    "tui",
    "resume --json",
    "explain",
    "explain who may call fill",
    "explain cash",
    "trace fill",
    "graph",
    "symbol fill",
    "chart till",
    "status",
    "list",
    "search cash",
    "context cash",
    "invariant list",
    "deployment list",
    "sessions",
]
CALLS = {
    "project_overview": {},
    "list_contracts": {},
    "storage_layout": {},
    "value_surface": {},
    "project_signals": {},
    "recent_changes": {},
    "describe_node": {"id": "function:Till.fill"},
    "search_memory": {"query": "cash"},
    "mem_search": {"query": "cash"},
    "mem_context": {},
    "get_project_state": {},
    "graph_symbol": {"symbol": "fill"},
}


def files(project):
    return {path: path.is_file() and path.read_bytes() for path in project.root.rglob("*")}


@pytest.fixture(params=["git", "no git"])
def till(project, request):
    write_files(project.root, workspace(CONTRACT))
    if request.param == "git":
        commit_all(project.root)
    else:
        shutil.rmtree(project.root / ".git")
    return Project(project.root)


def test_commands_answer_from_the_cache(till, cli):
    before = files(till)
    for command in READS + ["impact", "history fill", "report"] * bool(till.git_root):
        reply = cli(*command.split())
        assert (command, reply.code, files(till)) == (command, 0, before), reply.err
    assert "Till" in (told := cli("tui").out) and NOTICE in told and "Next time" not in told
    assert cli("check", "--json").json["error"] == "no_memory" and files(till) == before
    cli("scan", "--offline")
    assert NOTICE not in cli("resume").out


def test_agents_are_answered_from_the_cache(till):
    before = files(till)
    for tool, arguments in CALLS.items():
        result = mcp.call(till, tool, **arguments)
        assert (tool, result.is_error, files(till)) == (tool, False, before), result.content
    assert NOTICE in mcp.call(till, "project_overview").content[0].text


def test_the_live_page_writes_nothing(till):
    before = files(till)
    with running_ui(till, "--watch") as ui, urlopen(ui.url.replace("/?", "/events?"), timeout=60) as events:
        assert NOTICE in next(each for each in events if each.startswith(b"data")).decode()
        assert b"event: scanned\n" in events
    assert files(till) == before


@pytest.mark.anyio
async def test_the_tui_writes_nothing_until_its_key_is_pressed(till):
    before = files(till)
    async with run_app(live_app(till, Settings(view="contracts"))) as tui:
        await tui.wait_until(lambda: tui.app.model.settled.baseline and tui.app.model.review.compared)
        write_files(till.root, workspace(CONTRACT.replace("// more", "pub fn empty_it(e: Env) {}")))
        await tui.wait_until(lambda: "function:Till.empty_it" in tui.app.model.snapshot.nodes)
        assert "no vault" in tui.screen and "V makes one" in tui.screen and files(till).keys() == before.keys()
        await tui.press("V")
        await tui.wait_until(lambda: "no vault" not in tui.screen and "LIVE" in tui.screen)
        assert "function:Till.empty_it" in (till.vault / "index.json").read_text()


@pytest.mark.anyio
async def test_a_shared_memory_makes_the_open_tui_write_the_vault(till):
    async with run_app(live_app(till, Settings())) as tui:
        await tui.wait_for_text("LIVE")
        save = "save", "--title", "Cash", "--what", "The till holds cash.", "--shared"
        await run_process([*COMMAND, "-C", till.root, *save])
        await tui.wait_until((till.vault / "notes/.gitignore").exists)


def test_changes_are_counted_once_something_is_saved(till, cli):
    cli("save", "--title", "Cash", "--what", "The till holds cash.")
    cli("resume")
    write_files(till.root, workspace(CONTRACT.replace("// more", "pub fn empty_it(e: Env) {}")))
    assert "function Till.empty_it: new" in cli("resume").out
    assert not (till.vault / "index.json").exists()


def test_an_invariant_makes_the_vault_that_its_gate_needs(till, cli):
    assert cli("invariant", "add", "cash", "--why", "Only filling may change it.").code == 0
    assert cli("check", "--fail-on", "invariant").code == 0
