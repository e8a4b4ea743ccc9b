"""The commands that must be quick load no heavy library. `.importlinter` holds the layers."""

import json
import subprocess
import sys

import pytest

from support.vaults import BANK
from support.workspaces import workspace, write_files

HEAVY = {"click", "textual", "rich", "mcp", "networkx", "stellar_sdk"}
SCANNING = {"tree_sitter", "yaml", "whoosh"}
LOADED = """
import sys
from soroban_memory.app.cli.main import main
code = main(sys.argv[1:])
print("\\n", *sys.modules, file=sys.stderr)
sys.exit(code)
"""


def loaded_by(project, *words, stdin=""):
    command = [sys.executable, "-P", "-c", LOADED, "--cwd", project.root, *words]
    done = subprocess.run(command, input=stdin, capture_output=True, text=True, cwd=project.root)
    assert done.returncode == 0, done.stderr
    return set(done.stderr.splitlines()[-1].split())


@pytest.fixture
def scanned(project):
    write_files(project.root, workspace(BANK))
    assert not loaded_by(project, "scan", "--offline") & (HEAVY | {"whoosh"})
    loaded_by(project, "scan", "--offline")  # the first may have met files too new for their stamps to be trusted
    return project


def test_resume_and_an_idle_scan_load_nothing_heavy(scanned):
    for words in (["resume"], ["scan", "--offline"]):
        assert loaded_by(scanned, *words) & (HEAVY | SCANNING) == set()


def test_hooks_load_nothing_heavy(scanned, cli):
    assert (
        cli("save", "--title", "Withdraw needs the admin", "--what", "Agreed.", "--anchor", "bank/src/lib.rs").code == 0
    )
    payload = {"session_id": "s", "cwd": str(scanned.root), "prompt": "who may withdraw?", "tool_name": "Edit"}
    payload["tool_input"] = {"file_path": str(scanned.root / "bank/src/lib.rs")}
    for event in ("start", "prompt", "before-tool", "after-tool", "stop", "end"):
        assert loaded_by(scanned, "hook", "claude", event, stdin=json.dumps(payload)) & HEAVY == set()


def test_a_prompt_searches_without_the_graph_or_what_whoosh_never_uses(scanned, cli):
    assert cli("save", "--title", "Withdraw needs the admin", "--what", "Agreed.").code == 0
    payload = json.dumps({"session_id": "s", "cwd": str(scanned.root), "prompt": "bump the copyright year"})
    loaded_by(scanned, "hook", "claude", "start", stdin=payload)
    assert cli("search", "withdraw").code == 0
    loaded = loaded_by(scanned, "hook", "claude", "prompt", stdin=payload)
    assert "whoosh.codec.whoosh3" in loaded
    assert not loaded & {"asyncio", "urllib.request", "cached_property", "whoosh.query", "soroban_memory.scanner.model"}


def test_help_imports_no_command_and_no_command_imports_a_heavy_library(project):
    assert "soroban_memory.app.cli.commands" not in loaded_by(project, "--help")
    assert loaded_by(project, "help", "--all") & HEAVY == {"click"}
