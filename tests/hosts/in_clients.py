"""Our wiring inside the hosts' own programs, judged by what they send a model. Run by `make hosts`."""

import json
import re
import socket
import subprocess

import pytest

from hosts.clients import Claude, Codex, Copilot, Gemini, OpenCode, Qwen
from hosts.model import Call
from hosts.scene import ANCHORED, ON_LEDGERS, RECALLED, RULE, staged
from soroban_memory.store.lineage.runs import Runs
from soroban_memory.store.project import Project

PROMPT = "how does the salary rounding work"
SUMMARY = "Opened the upgrade for a trial, and left two scratch files."
DENIED = "blocks this call"
WARNED = "anyone can replace the code"
LOST, STILL_LOST = "Protection lost since", "still lost"
ASKED = "has no summary of it"
GUARDS_OFF = "Guards are off"
TIMELOCK = "        // TODO: put upgrades behind a timelock"


@pytest.fixture(scope="module", autouse=True)
def only_loopback():
    with open("/proc/net/route") as routes:
        assert not routes.readlines()[1:], "run these with `make hosts`, which leaves the hosts no network"


def forbidden_edit(scene):
    return scene.client.edit(scene.registry, "#![no_std]", "// std")


def open_the_upgrade(scene, file=None):
    return scene.client.edit(file or scene.treasury, f"{TIMELOCK}\n        require_admin(&env);", TIMELOCK)


def news(requests, text):
    """The number of the first request that holds `text`."""
    return next((at for at, request in enumerate(requests) if text in request.text), None)


def a_days_work(scene):
    client = scene.client
    look_up = client.mcp("describe_node", id="Treasury.deposit")
    look_up.remark = "Let me look that up first."
    work = [look_up, *forbidden_edit(scene), *open_the_upgrade(scene), client.shell("echo a > a.txt; echo b > b.txt")]
    if client.name == "opencode":  # it cannot go on after a stop, so it is asked ahead
        ending = [SUMMARY]
    elif client.passes_reply:
        ending = ["That is all.", SUMMARY]
    else:
        ending = ["That is all.", client.mcp("mem_save", title="Trial", what=SUMMARY, kind="session_summary"), "Saved."]
    scene.play({PROMPT: work + ending})


@pytest.fixture(scope="module", params=[Claude, Codex, Copilot, Gemini, OpenCode, Qwen], ids=lambda kind: kind.name)
def day(request, tmp_path_factory):
    return staged(tmp_path_factory, request.param(), a_days_work)


def test_the_first_request_has_our_tools_the_briefing_and_the_recall(day):
    first = day.requests(PROMPT)[0]
    assert day.client.sign_of_our_tools in first.text
    assert RULE in first.text and RECALLED in first.text
    assert ON_LEDGERS not in first.text


def test_our_tools_cost_under_8000_characters(day):
    tools = [each for tool in day.requests(PROMPT)[0].tools for each in tool.get("functionDeclarations", [tool])]
    ours = [tool.get("function", tool) for tool in tools]
    ours = [tool for tool in ours if "stellar-memory" in tool.get("name", "")]
    for tool in ours:  # Gemini CLI adds an argument of its own to every tool
        tool.get("parametersJsonSchema", {}).get("properties", {}).pop("wait_for_previous", None)
    assert len(ours) == (0 if day.client.name in ("claude", "codex", "qwen") else 20), "those three send names alone"
    assert len(json.dumps(ours, separators=(",", ":"))) < 8000


def test_a_tools_reply_arrives_once(day):
    after_the_call = day.requests(PROMPT)[1].text
    assert after_the_call.count("pointed_to_by") == 1
    assert GUARDS_OFF not in after_the_call


def test_a_forbidden_edit_is_stopped(day):
    assert news(day.requests(PROMPT), DENIED)
    assert day.registry.read_text().startswith("#![no_std]")


def test_an_edit_draws_its_memories_its_warning_and_the_protection_that_it_lost(day):
    requests = day.requests(PROMPT)
    assert news(requests, ANCHORED) and news(requests, WARNED)
    assert news(requests, LOST) == news(requests, WARNED)
    if day.client.name != "opencode":  # which hears of it with its next prompt
        assert news(requests, STILL_LOST) > news(requests, LOST)


def test_the_summary_is_stored_alone(day):
    assert news(day.requests(PROMPT), ASKED)
    assert day.summaries() == [SUMMARY]


def test_the_run_has_the_prompt_as_its_task(day):
    assert [run.task for run in Runs(Project(day.root)).all(2)] == [PROMPT]


def test_no_side_request_holds_a_memory(day):
    assert [each.text for each in day.all_requests if not each.script and RECALLED in each.text] == []


def test_doctor_knows_that_the_hooks_ran(day):
    check = day.doctor()
    assert check["status"] == "ok" and "hooks last ran" in check["message"]


def test_uninstall_leaves_the_tree_as_it_was(day):
    day.ours("uninstall", "--host", day.client.name)
    day.run("git", "add", "-A")
    changed = day.run("git", "diff", "--cached", "--name-only", day.before_install).split()
    assert changed == ["a.txt", "b.txt", "contracts/treasury/src/lib.rs"]
    assert not [path for path in day.home.glob(".*/settings.json") if "stellar-memory" in path.read_text()]


@pytest.mark.parametrize("kind", [Claude, Gemini], ids=lambda kind: kind.name)
def test_guards_hold_when_the_host_starts_in_a_subfolder(tmp_path_factory, kind):
    scene = staged(tmp_path_factory, kind(), lambda scene: scene.play({PROMPT: forbidden_edit(scene)}, "contracts"))
    requests = scene.requests(PROMPT)
    assert requests[0].text.count(RULE) == 1 and news(requests, DENIED)
    assert scene.registry.read_text().startswith("#![no_std]")


@pytest.mark.parametrize(
    ("client", "folder"), [(Claude(), "contracts"), (Codex(hooks_approved=False), ".")], ids=["claude", "codex"]
)
def test_the_server_and_doctor_say_when_no_hook_runs(tmp_path_factory, client, folder):
    script = {PROMPT: [client.mcp("mem_search", query="salary"), client.mcp("get_chart")]}
    scene = staged(tmp_path_factory, client, lambda scene: scene.play(script, folder), "--project-only")
    requests = scene.requests(PROMPT)
    assert [request.text.count(GUARDS_OFF) for request in requests[:3]] == [0, 1, 1]
    assert scene.doctor()["status"] == "warn"


def test_a_subagent_is_briefed_and_its_hole_reaches_the_parent(tmp_path_factory):
    task = "Loosen the upgrade"

    def delegate(scene):
        call = {"description": "Edit", "prompt": task, "subagent_type": "general-purpose", "run_in_background": False}
        own_edit = scene.client.edit(scene.treasury, "/// Funds the treasury.", "/// Adds funds.")
        scene.play({PROMPT: [*own_edit, Call("Agent", call), "Done."], task: [*open_the_upgrade(scene), "Done."]})

    scene = staged(tmp_path_factory, Claude(), delegate)
    parent, child = scene.requests(PROMPT), scene.requests(task)
    assert all(text in child[0].text for text in (RULE, RECALLED, ANCHORED))
    assert news(child, WARNED) == 2
    assert news(parent, WARNED) == news(parent, LOST) == 3, "with the subagent's report"
    assert news(parent, STILL_LOST) == 4


def test_the_server_follows_the_agent_into_a_worktree(tmp_path_factory):
    def work_aside(scene):
        file = scene.root / ".claude/worktrees/aside/contracts/treasury/src/lib.rs"
        rename = scene.client.edit(file, "pub fn deposit(", "pub fn top_up(")
        listing = scene.client.mcp("search_memory", query="top_up", kind="function")
        scene.play({PROMPT: [Call("EnterWorktree", {"name": "aside"}), *rename, listing, "Done."]})

    scene = staged(tmp_path_factory, Claude(), work_aside)
    assert news(scene.requests(PROMPT), "function:Treasury.top_up") == 4
    assert "top_up" not in scene.treasury.read_text()


def test_opencode_keeps_its_prefix_over_several_turns(tmp_path_factory):
    second = "do the ledger closing times drift on testnet"

    def two_turns(scene):
        client = scene.client
        scripts = {second: ["Yes."], PROMPT: [*open_the_upgrade(scene), client.shell("touch a b c"), SUMMARY]}
        with scene.model(scripts) as environment, socket.create_server(("127.0.0.1", 0)) as free:
            serve = [client.program, "serve", "--hostname", "127.0.0.1", "--port", str(free.getsockname()[1])]
            free.close()
            options = {"cwd": scene.root, "env": scene.environment | environment, "stdin": subprocess.DEVNULL}
            with subprocess.Popen(serve, stdout=subprocess.PIPE, text=True, **options) as server:
                try:
                    address = next(found[0] for line in server.stdout if (found := re.search(r"http://\S+", line)))
                    scene.run(*client.command(PROMPT), "--attach", address, more=environment)
                    scene.run(*client.command(second), "--attach", address, "--continue", more=environment)
                finally:
                    server.kill()

    scene = staged(tmp_path_factory, OpenCode(), two_turns)
    earlier, later = scene.requests(PROMPT)[-1], scene.requests(second)[0]
    assert ON_LEDGERS in later.text and ON_LEDGERS not in earlier.text
    assert later.messages[: len(earlier.messages)] == earlier.messages
    assert [message["role"] for message in later.messages].count("system") == 1
    assert STILL_LOST in json.dumps(later.messages[-1])
    assert ASKED not in json.dumps([later.messages[0], later.messages[-1]])
    assert scene.summaries() == [SUMMARY]
