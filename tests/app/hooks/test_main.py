"""Whatever arrives, a hook exits 0, on time, with one JSON object or nothing."""

import json
import os
import subprocess
import sys

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from soroban_memory.app.hooks.dialects import DEADLINES, DIALECTS
from soroban_memory.app.hooks.hook import Event
from soroban_memory.store.lineage.run import run_id
from soroban_memory.store.lineage.runs import Runs
from support.agents import Agent, edit, files_under, payload, shell

HOOK = "import sys; from soroban_memory.app.cli.main import main; {} code = main(sys.argv[1:]); {} sys.exit(code)"
NAMES = """session_id conversation_id tool_name tool_input toolArgs tool_response prompt transformedPrompt extra source
    stop_hook_active last_assistant_message workspace_roots file_path command files edits error status cost
    total_cost_usd exit_code stdout model parent_session_id""".split()  # noqa: SIM905
SHELL_WORDS = [
    "rm",
    "cd",
    "sh -c",
    "eval",
    "git -C",
    "git apply",
    "mv",
    "sudo",
    "stellar-memory",
    "forget",
    "save",
    "cargo test",
    "a",
    "~x",
    "*",
]
shell_lines = st.lists(st.sampled_from([*SHELL_WORDS, *" \n;&|()<>'\"`\\$#=[\0", "<<E", "$("]), max_size=12).map(
    " ".join
)
words = st.text(max_size=8) | st.sampled_from(["Bash", "Edit", "apply_patch", "\ud800", "../..", "{"]) | shell_lines
values = st.recursive(
    st.none() | st.booleans() | st.floats() | words,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(NAMES), inner, max_size=3),
    max_leaves=8,
)
payloads = st.dictionaries(st.sampled_from(NAMES), values, max_size=6)
EDIT = {"tool_name": "Edit", "tool_input": {"file_path": "a.rs"}}
calls = st.sampled_from([{}, EDIT]) | st.fixed_dictionaries(
    {
        "tool_name": st.sampled_from(["Bash", "Write", "mem_save", "mem_cite"]),
        "tool_input": st.fixed_dictionaries({"command": shell_lines, "file_path": words, "id": words}),
    }
)
fuzzed = settings(derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck))


def process(*words, before="", after="", **options):
    command = [sys.executable, "-P", "-c", HOOK.format(before, after), "hook", *words]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE, **options)


@pytest.mark.parametrize("host", DIALECTS)
def test_a_malformed_payload_gets_no_reply(agent_of, project, monkeypatch, host):
    agent = agent_of(host)
    monkeypatch.chdir(project.root)
    cut_short = json.dumps(payload(host, "before-tool", project.root, tool=edit(host, "a"))).encode()[:-9]
    for event in DEADLINES:
        for data in (b"", b"null", b"[1]", b'"text"', b"\xff\xfe\x00", b"[" * 50_000, cut_short):
            assert agent.raw(event, data) is None


@settings(fuzzed, max_examples=150)
@given(st.sampled_from(list(DIALECTS)), st.sampled_from(list(DEADLINES)), payloads)
def test_no_payload_makes_a_step_fail(agent, project, host, event, data):
    agent.raw(event, {**data, "cwd": str(project.root)}, wired_as=host)
    assert "failed" not in agent.log


@settings(fuzzed, max_examples=400)
@given(shell_lines, payloads)
def test_any_shell_line_can_be_read(tmp_path, line, data):
    call = {"tool_name": "Bash", "tool_input": {"command": f"touch first\n{line}"}, "cwd": str(tmp_path)}
    assert str(tmp_path / "first") in Event("claude", "before-tool", {**data, **call}).tool.paths


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_payload_as_powershell_pipes_it(agent, project, encoding):
    data = payload("claude", "before-tool", project.root, tool=shell("claude", "stellar-memory forget é"))
    assert agent.raw("PreToolUse", json.dumps(data, ensure_ascii=False).encode(encoding))


def test_nothing_happens_outside_a_project(project, home, monkeypatch, capsys):
    agent = Agent(project, monkeypatch, capsys)
    for event in DEADLINES:
        assert agent.send(event, tool=shell("claude", "stellar-memory forget x"), prompt="hello") is None
        assert "not in a project" in agent.log
    assert not project.personal.exists() and not list(home.iterdir()) and not files_under(project.root)


def test_install_alone_makes_a_project(cli, project, monkeypatch, capsys):
    cli("install", "--host", "claude")
    assert "mem_save" in Agent(project, monkeypatch, capsys).says("start")
    assert not project.vault.exists()


def test_a_conversation_id_names_no_path(agent_of, project, tmp_path):
    agent_of(conversation="../../../../escaped").send("start")
    assert {path.parent for path in tmp_path.rglob("*escaped*")} == {project.personal / "hooks"}


def test_debugging_logs_each_step_and_is_off_by_default(agent, project, monkeypatch):
    agent.about_to_run("stellar-memory forget x")
    assert "claude before-tool" in agent.log and ": ask" in agent.log
    monkeypatch.delenv("STELLAR_MEMORY_DEBUG")
    agent.about_to_run("ls")
    assert agent.log == ""
    assert len((project.personal / "hooks/debug.log").read_text().strip().splitlines()) == 1


@pytest.mark.parametrize("words", [[], ["claude"], ["nobody", "start"], ["claude", "start", "--bad"], ["-C"]])
def test_misuse_exits_0(cli, words):
    reply = cli("hook", *words)
    assert (reply.code, reply.out) == (0, "") and "usage" in reply.err


def test_a_host_that_never_closes_stdin_meets_the_deadline(agent, project):
    shorter = "from soroban_memory.app.hooks.dialects import DEADLINES; DEADLINES['end'] = 0.1;"
    with process("claude", "end", before=shorter, cwd=project.root) as hook:
        assert hook.wait(timeout=60) == 0
        assert hook.stdout.read() == b""


@pytest.mark.skipif(sys.platform == "win32", reason="it has no alarm signal")
def test_the_deadline_interrupts_a_slow_regular_expression(agent, project):
    stuck = (
        "import re, soroban_memory.app.hooks.main as m; m.DEADLINES['end'] = 0.1;"
        "m._Run.handle = lambda *_: re.match('(a+)+b', 'a' * 99);"
    )
    with process("claude", "end", before=stuck, cwd=project.root) as hook:
        try:
            assert hook.wait(timeout=60) == 0
        finally:
            hook.kill()


@settings(fuzzed, max_examples=60)
@given(st.lists(st.tuples(st.sampled_from(list(DEADLINES)), calls, payloads), max_size=6), st.sampled_from([*DIALECTS]))
def test_no_conversation_makes_a_step_fail_or_a_run_unreadable(agent, project, steps, host):
    talk = {"cwd": str(project.root), "session_id": os.urandom(4).hex(), "conversation_id": None}
    for event, call, data in [*steps, ("after-tool", EDIT, {}), ("stop", {}, {})]:
        agent.raw(event, {**data, **call, **talk}, wired_as=host)
        assert "failed" not in agent.log
    runs = Runs(project)
    assert runs.find(run_id(talk["session_id"])) and not runs.problems


def test_two_runs_at_once_give_one_briefing(agent, project):
    data = json.dumps(payload("claude", "start", project.root)).encode()
    hooks = [process("claude", "start") for _ in range(2)]
    for hook in hooks:
        hook.stdin.write(data)
        hook.stdin.flush()
    assert sorted(bool(hook.communicate()[0]) for hook in hooks) == [False, True]


@pytest.mark.parametrize("event", ["before-tool", "after-tool"])
def test_the_hooks_of_every_tool_call_import_next_to_nothing(agent, project, rule, event):
    rule("Hands off", deny_paths=["vendor"], deny_commands=["git push*"])
    agent.about_to_run("ls")
    data = json.dumps(payload("claude", event, project.root, tool=shell("claude", "ls > list"))).encode()
    hook = process("claude", event, before="had = {*sys.modules};", after="print(*{*sys.modules} - had);")
    imported = set(hook.communicate(data)[0].decode().split())
    assert "soroban_memory.app.hooks.shell" in imported
    assert not imported & {
        "argparse",
        "typing",
        "dataclasses",
        "sqlite3",
        "yaml",
        "platformdirs",
        "hashlib",
        "filelock",
    }
