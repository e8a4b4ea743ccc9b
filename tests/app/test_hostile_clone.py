"""A cloned repository cannot make us run its code, write outside it, or read a secret."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from soroban_memory.app.pipeline.rescan import current
from support.vaults import BANK, SOURCE, WITHDRAW, contents, note
from support.workspaces import git, workspace, write_files

SECRET = "hunter2hunter2"
COMMANDS = [("scan", "--offline"), ("resume",), ("explain", "withdraw"), ("graph", "--format", "json"), ("status",)]


@pytest.fixture
def clone(project):
    write_files(project.root, workspace(BANK) | {".env": f'TOKEN = "{SECRET}"\n'})
    write_files(project.root.parent / "outside", {"secret.md": f"- [ ] {SECRET}\n", "lib.rs": f"// TODO: {SECRET}\n"})
    return project


def assert_harmless(project, cli):
    outside, config = contents(project.root.parent / "outside"), (project.root / ".git/config").read_bytes()
    replies = [cli(*words) for words in COMMANDS]
    ours = [path for top in (project.vault, project.personal, project.cache) for path in top.rglob("*")]
    written = b"".join(path.read_bytes() for path in ours if path.is_file() and not path.is_symlink())
    assert SECRET not in "".join(reply.out + reply.err for reply in replies) + written.decode(errors="replace")
    assert contents(project.root.parent / "outside") == outside
    assert (project.root / ".git/config").read_bytes() == config
    return replies


@pytest.mark.parametrize(
    ("link", "target"),
    [
        (".stellar-memory/config.toml", ".env"),
        (".stellar-memory/index.json", ".env"),
        (".stellar-memory/README.md", "../outside/new.md"),
        (".stellar-memory/config.toml", ".git/config"),
        (".stellar-memory/config.toml", ".stellar-memory/config.toml"),
        (".stellar-memory/notes/mine.md", ".env"),
        (f".stellar-memory/notes/{WITHDRAW}", "../outside/secret.md"),
        (".stellar-memory/notes/functions", "../outside"),
        *[(f".stellar-memory/{name}", "../outside") for name in ("memories", "rules", "events", "features", "runs")],
        *[(f".stellar-memory/{name}", "../outside") for name in ("deployments", "accepted")],
        ("README.md", ".env"),
        ("docs", "../outside"),
        ("bank/src/extra.rs", "../outside/lib.rs"),
    ],
)
def test_a_link_leads_nowhere(clone, cli, link, target):
    (clone.root / link).parent.mkdir(parents=True, exist_ok=True)
    (clone.root / link).symlink_to(os.path.relpath(clone.root / target, (clone.root / link).parent))
    assert_harmless(clone, cli)


def test_a_vault_that_is_a_link_into_git_is_refused(clone, cli):
    clone.vault.symlink_to(".git/hooks")
    before = contents(clone.root / ".git")
    assert (cli("scan", "--offline").code, contents(clone.root / ".git")) == (5, before)


def test_ids_and_paths_in_a_planted_vault_lead_nowhere(clone, cli):
    climb = "../../../../outside/secret.md"
    nodes = [
        {"id": f"function:{climb}", "kind": "function", "title": "a", "path": SOURCE},
        {"id": "type:b", "kind": "type", "title": "b", "path": "../outside/lib.rs", "provenance": [{"file": SOURCE}]},
    ]
    front = f"---\nid: doc:{climb}\nmoved_to: doc:{climb}\npath: {climb}\ntags: [stellar-memory]\n---\nMine.\n"
    index = json.dumps({"version": 2, "project": {}, "nodes": nodes, "edges": []})
    write_files(clone.vault, {"index.json": index, "notes/a.md": front})
    write_files(clone.root, {SOURCE: "fn broken( {"})  # so that the index is asked for the last good facts
    assert_harmless(clone, cli)
    assert [node.id for node in current(clone).nodes.values() if node.stale] == [f"function:{climb}"]
    assert "Mine." in note(clone, "a.md").read_text()


@pytest.mark.parametrize("data", [{"params": 3}, {"authority": [None]}, {"unknownCalls": [{}]}, {"path": []}])
def test_a_planted_index_of_the_wrong_shape_is_dropped(clone, cli, data):
    nodes = [{"id": "function:A.a", "kind": "function", "title": "a", "path": SOURCE, "data": data}]
    write_files(clone.vault, {"index.json": json.dumps({"version": 2, "project": {}, "nodes": nodes, "edges": []})})
    write_files(clone.root, {SOURCE: "fn broken( {"})
    assert {reply.code for reply in assert_harmless(clone, cli)} == {0}


def test_planted_modules_are_not_imported(clone):
    alarm = f"open({str(clone.root.parent / 'ran')!r}, 'w')"
    names = ["soroban_memory/__init__.py", "soroban_memory/app/__init__.py", "app/__init__.py", "json.py", "msgspec.py"]
    write_files(clone.root, dict.fromkeys(names, alarm))
    for words in COMMANDS[:3]:
        command = [Path(sys.executable).with_name("stellar-memory"), *words]
        assert subprocess.run(command, cwd=clone.root, capture_output=True).returncode == 0
    assert not (clone.root.parent / "ran").exists()


def test_a_cache_that_lies_in_the_repository_is_not_used(clone, cli, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(clone.root / ".cache"))
    assert [cli(*words).code for words in COMMANDS] == [0] * len(COMMANDS)
    assert list(clone.cache.rglob("*.toc"))
    assert not (clone.root / ".cache").exists()


def test_commands_in_gits_configuration_are_not_run(clone, cli):
    command = f"touch {clone.root.parent / 'ran'}"
    git(clone.root, "add", "-A")
    git(clone.root, "commit", "-qm", "start")
    write_files(clone.root, {".gitattributes": "* filter=x diff=x\n", SOURCE: "fn broken( {"})
    for setting in ("core.fsmonitor", "core.pager", "filter.x.clean", "filter.x.smudge", "diff.x.textconv"):
        git(clone.root, "config", setting, command)
    assert_harmless(clone, cli)
    assert not (clone.root.parent / "ran").exists()
