"""The TUI, two MCP servers, hooks, scans and an editor, each a process or a thread of its own, on one project."""

import asyncio
import json
import os
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress

import pytest
from mcp import Client, StdioServerParameters

from soroban_memory.app.pipeline.rescan import current
from support.processes import COMMAND
from support.vaults import BANK, add_text, contents, dead_links, edit, note
from support.workspaces import workspace, write_files

pty = pytest.importorskip("pty")

NOTES = 12
LESSONS = ["expiry of guards", "rounding in fees", "oracle staleness", "keeper downtime", "ledger gaps", "audit scope"]


def run(project, *words, stdin=""):
    done = subprocess.run([*COMMAND, "--cwd", project.root, *words], input=stdin, capture_output=True, text=True)
    assert (done.returncode, "Traceback" in done.stderr) == (0, False), done.stderr


@contextmanager
def tui(project):
    screen, terminal = pty.openpty()
    process = subprocess.Popen([*COMMAND, "--cwd", project.root], stdin=terminal, stdout=terminal, stderr=terminal)
    os.close(terminal)

    def drain():
        with suppress(OSError):
            while os.read(screen, 65536):
                pass

    reader = threading.Thread(target=drain)
    reader.start()
    try:
        yield
        os.write(screen, b"q")
        assert process.wait(120) == 0
    finally:
        process.kill()
        reader.join()
        os.close(screen)


def until_the_tui_writes(project, word):
    for attempt in range(240):
        edit(project, "#![no_std]", f"#![no_std]\n// TODO: {word} {attempt}")
        time.sleep(0.5)
        if word in (project.vault / "index.json").read_text():
            return
    pytest.fail("The TUI's watcher wrote nothing.")


def agent(project, lessons):
    async def save_all():
        words = [*COMMAND[1:], "--cwd", str(project.root), "mcp"]
        async with Client(StdioServerParameters(command=COMMAND[0], args=words, env=dict(os.environ))) as client:
            saved = []
            for lesson in lessons:
                about = {"title": lesson, "what": f"Mind {lesson}.", "anchors": ["function:Bank.withdraw"]}
                reply = await client.call_tool("mem_save", about)
                assert not reply.is_error, reply.content
                saved.append(reply.structured_content["id"])
                assert not (await client.call_tool("list_contracts", {})).is_error
            return saved

    return asyncio.run(save_all())


def hooks(project):
    payload = {"session_id": "s", "cwd": str(project.root), "prompt": "who may withdraw?", "tool_name": "Edit"}
    payload["tool_input"] = {"file_path": str(project.root / "bank/src/lib.rs")}
    for event in ("start", "prompt", "after-tool", "stop", "end"):
        run(project, "hook", "claude", event, stdin=json.dumps(payload))


def editor(project, others):
    """Each edit of the source moves every function, so that each note is rewritten while it is being saved."""
    for number in range(NOTES):
        edit(project, "#![no_std]", "#![no_std]\n")
        time.sleep(0.3 * any(not other.done() for other in others))
        path, words = note(project, f"functions/bank.f{number}.md"), f"Thought {number}."
        if number % 3 == 0:
            add_text(path, words)
        elif number % 3 == 1:
            with path.open("a") as file:
                file.write(f"\n{words}\n")
        else:
            path.with_suffix(".new").write_text(f"{path.read_text()}\n{words}\n")
            path.with_suffix(".new").replace(path)


def test_no_writer_loses_anothers_words(project, cli):
    functions = "".join(f"    pub fn f{number}() -> u32 {{ {number} }}\n" for number in range(NOTES))
    write_files(project.root, workspace(BANK.replace("impl Bank {\n", f"impl Bank {{\n{functions}")))
    cli("scan", "--offline")
    with tui(project), ThreadPoolExecutor(4) as pool:
        until_the_tui_writes(project, "begin")
        agents = [pool.submit(agent, project, LESSONS[side::2]) for side in (0, 1)]
        others = [pool.submit(hooks, project), pool.submit(lambda: [run(project, "scan", "--offline") for _ in "123"])]
        editor(project, agents + others)
        saved = [memory for each in agents for memory in each.result()]
        assert [each.exception() for each in others] == [None, None]
        until_the_tui_writes(project, "finish")
    assert [cli("scan", "--offline").code for _ in range(2)] == [0, 0]
    assert sorted(cli("get", memory, "--json").json["title"] for memory in saved) == sorted(LESSONS)
    texts = {each.node_id: each.text for each in current(project).writings()}
    assert texts == {f"function:Bank.f{number}": f"Thought {number}." for number in range(NOTES)}
    assert dead_links(project) == []
    assert [path for path in contents(project.vault) if path.endswith(".tmp") or "-saved-" in path] == []
