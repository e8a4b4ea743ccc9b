"""Imports run one way, and the commands that must be quick load no heavy library."""

import ast
import json
import subprocess
import sys
from importlib.util import resolve_name
from pathlib import Path

import pytest

from support.vaults import BANK
from support.workspaces import workspace, write_files

ROOT = Path(__file__).parents[1]
MAY_IMPORT = {
    "scanner": ("scanner", "base"),
    "store": ("store", "scanner.model", "scanner.packed", "base"),
    "widgets": ("widgets", "base"),
    "app": ("app", "widgets", "store", "scanner", "base"),
}
HEAVY = {"textual", "rich", "mcp", "networkx", "stellar_sdk"}
SCANNING = {"tree_sitter", "yaml", "whoosh"}
LOADED = """
import sys
from soroban_memory.app.cli.main import main
code = main(sys.argv[1:])
print("\\n", *{name.partition(".")[0] for name in sys.modules}, file=sys.stderr)
sys.exit(code)
"""


def our_imports(path):
    package = ".".join(["soroban_memory", *path.relative_to(ROOT).parent.parts])
    for node in ast.walk(ast.parse(path.read_bytes())):
        names = [alias.name for alias in node.names] if isinstance(node, ast.Import | ast.ImportFrom) else []
        if isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            names = [f"{module}.{name}" for name in names]
        yield from (name.removeprefix("soroban_memory.") for name in names if name.startswith("soroban_memory."))


@pytest.mark.parametrize("folder", MAY_IMPORT)
def test_imports_run_one_way(folder):
    found = [(path, name) for path in (ROOT / folder).rglob("*.py") for name in our_imports(path)]
    allowed = tuple(f"{prefix}." for prefix in MAY_IMPORT[folder])
    assert found
    assert [f"{path.relative_to(ROOT)}: {name}" for path, name in found if not f"{name}.".startswith(allowed)] == []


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
