"""The greeting that is sent before the SDK is loaded, and what the server does for each host."""

import json
import subprocess
import sys
from contextlib import contextmanager

import pytest

from soroban_memory.app.mcp import stdio
from soroban_memory.app.mcp.server import greeting
from support.agents import Agent
from support.processes import COMMAND
from support.workspaces import commit_all, git, write_files

SDK_ALONE = """
import pathlib
from soroban_memory.app.mcp.server import build_server
from soroban_memory.store.project import Project
build_server(Project(pathlib.Path())).run()
"""
LISTS = ("tools/list", "prompts/list", "resources/list")


@contextmanager
def session(project, version, client="test", command=(*COMMAND, "mcp"), **options):
    """Gives the server's first reply, and a function that asks it more."""
    info = {"name": client, "version": "1"}
    envelope = {"protocolVersion": version, "clientInfo": info, "clientCapabilities": {}}
    is_stateless = version == stdio.STATELESS_VERSION
    common = {f"io.modelcontextprotocol/{name}": value for name, value in envelope.items() if is_stateless}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, cwd=project.root, **pipes, **options) as server:

        def send(**message):
            print(json.dumps({"jsonrpc": "2.0", **message}), file=server.stdin, flush=True)

        def ask(method, meta=None, /, **params):
            send(id=method, method=method, params={**params, "_meta": common | (meta or {})})
            reply = json.loads(server.stdout.readline())
            assert reply["id"] == method
            return reply.get("result") or reply["error"]

        if is_stateless:
            yield ask("server/discover"), ask
        else:
            opening = ask("initialize", protocolVersion=version, capabilities={}, clientInfo=info)
            send(method="notifications/initialized")
            yield opening, ask


def test_the_greeting_is_up_to_date():
    assert stdio.GREETING.read_text("utf-8") == greeting(), "run `make docs`"


@pytest.mark.parametrize("version", [*stdio.HANDSHAKE_VERSIONS, stdio.STATELESS_VERSION, "2024-11-05"])
def test_the_greeting_is_what_the_sdk_would_say(project, version):
    def replies(**how):
        with session(project, version, **how) as (opening, ask):
            lists = [ask(method) for method in LISTS]
            return [opening, *lists, ask("tools/call", name="mem_search", arguments={}), ask("no/such"), ask(LISTS[0])]

    assert replies() == replies(command=[sys.executable, "-c", SDK_ALONE])


@pytest.mark.parametrize("version", [stdio.HANDSHAKE_VERSIONS[-1], stdio.STATELESS_VERSION])
def test_the_sdk_is_not_loaded_for_the_greeting(project, tmp_path, monkeypatch, version):
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    with (tmp_path / "imports").open("w") as log, session(project, version, stderr=log) as (_, ask):
        tools, *_ = map(ask, LISTS)
    assert len(tools["tools"]) == 20
    imported = (tmp_path / "imports").read_text()
    assert "mcp.stdio" in imported and "pydantic" not in imported


@pytest.mark.parametrize(
    "line", ["", "{", "[]", "null", '{"id": 1, "method": "initialize", "params": 3}', "[" * 9999], ids=len
)
def test_a_malformed_line_is_left_to_the_sdk(line):
    assert stdio.Greeter().reply(line) is None


def test_the_first_reply_says_so_if_the_host_runs_no_hook(project, cli, monkeypatch, capsys):
    cli("rule", "add", "Audited", "--deny-path", "vendor/**")
    agent = Agent(project, monkeypatch, capsys, "gemini")

    def replies(client):
        with session(project, "2025-11-25", client) as (_, ask):
            agent.about_to_run("ls")
            return [ask("tools/call", name="mem_search", arguments={}) for _ in range(2)]

    first, second = replies("codex-mcp-client")
    assert "approve them in /hooks" in first["structuredContent"]["hooks_warning"]
    assert "Guards are off" not in json.dumps([first["content"], second])
    assert "Audited" in json.dumps(second["structuredContent"]) and "Audited" not in json.dumps(second["content"])
    assert "Guards are off" in replies("opencode")[0]["content"][-1]["text"]
    assert "Guards are off" not in json.dumps(replies("gemini-cli-mcp-client"))


def test_a_call_is_answered_for_the_worktree_that_it_came_from(project, cli, tmp_path, monkeypatch, capsys):
    cli("init")
    write_files(project.root, {"a.ts": "main"})
    commit_all(project.root)
    git(project.root, "worktree", "add", "-q", aside := tmp_path / "aside")
    (aside / "a.ts").write_text("aside")
    agent = Agent(project, monkeypatch, capsys)
    with session(project, stdio.STATELESS_VERSION, "claude-code") as (_, ask):
        for id, folder, text in [("1", aside, "aside"), ("2", project.root, "main")]:
            call = {"cwd": str(folder), "tool_name": "mcp__stellar-memory__get_file", "tool_use_id": id}
            agent.raw("before-tool", call)
            reply = ask("tools/call", {"claudecode/toolUseId": id}, name="get_file", arguments={"path": "a.ts"})
            assert text in reply["content"][0]["text"]
