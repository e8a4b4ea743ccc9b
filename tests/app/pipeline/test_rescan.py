"""`init`, `scan`, `status` and the current graph, on real source."""

import json
import marshal
import os
import shutil
from pathlib import Path

import pytest

from soroban_memory.app.pipeline import rescan, scanning, stamps
from soroban_memory.app.pipeline.rescan import current, last
from soroban_memory.app.pipeline.scanning import shared_graph
from soroban_memory.scanner.model import DeployedAsEdge, DocumentsEdge
from soroban_memory.scanner.workspace.tree import MAX_FILE_BYTES
from soroban_memory.store import cached
from soroban_memory.store.history.changes import since_last_look
from soroban_memory.store.project import Project
from soroban_memory.store.snapshot import Snapshot
from soroban_memory.store.vault.catalog import MAX_NOTE_BYTES
from support.vaults import BANK, SOURCE, WITHDRAW, add_text, contents, dead_links, edit, note
from support.workspaces import commit_all, git, workspace, write_files

WORDS = "The limit was agreed with the auditors."


@pytest.fixture
def bank(project, cli):
    write_files(project.root, workspace(BANK))
    assert cli("scan", "--offline").code == 0
    add_text(note(project, WITHDRAW), WORDS)
    return project


def facts(snapshot):
    edges = {(edge.source, edge.target, edge.kind) for edge in snapshot.edges}
    return set(snapshot.nodes), edges, {finding.id for finding in snapshot.findings}


def forget_cache(project):
    shutil.rmtree(project.cache)
    rescan._latest = None


def test_scan_writes_a_vault_with_no_dead_link(bank):
    lines = (bank.vault / "index.json").read_text().splitlines()
    index = json.loads("\n".join(lines))
    assert "function:Bank.withdraw" in [node["id"] for node in index["nodes"]]
    assert len(lines) == len(index["nodes"]) + len(index["edges"]) + 6
    assert dead_links(bank) == []


def test_a_clone_in_another_folder_writes_nothing(bank, cli, tmp_path):
    commit_all(bank.root)
    git(tmp_path, "clone", "-q", "-c", "core.autocrlf=true", bank.root, "elsewhere")
    assert cli("scan", "--offline", "--json", cwd=tmp_path / "elsewhere").json["filesWritten"] == 0


def test_the_projects_ignore_patterns_keep_no_note_out_of_git(bank):
    write_files(bank.root, {".gitignore": "functions\nstorage/\n*.md\n"})
    commit_all(bank.root)
    git(bank.root, "clean", "-fdxq")
    assert WORDS in note(bank, WITHDRAW).read_text()
    assert dead_links(bank) == []


def test_a_scan_with_no_deployment_to_read_is_as_idle_online_as_offline(bank):
    rescan.rescan(bank)
    assert not rescan.rescan(bank, online=True).rebuilt


def test_names_with_spaces_accents_or_only_case_between_them_each_get_a_note(cli, tmp_path):
    project = Project(tmp_path / "Mon dépôt")
    docs = {f"docs/{name}.md": f"About `Bank`: {name}." for name in ("plan", "Plan", "my plan", "été", "ète", "計画")}
    files = {path.replace("bank/", "la banque/"): text for path, text in workspace(BANK).items()}
    write_files(project.root, files | docs | {"Cargo.toml": '[workspace]\nmembers = ["la banque"]'})
    assert cli("scan", "--offline", cwd=project.root).err == ""
    snapshot = current(project)
    notes = {snapshot.note_path(node.id) for node in snapshot.sources("contract:Bank", DocumentsEdge)}
    assert len({path.lower() for path in notes}) == len(os.listdir(project.root / "docs"))
    assert snapshot.node("function:Bank.withdraw").path == "la banque/src/lib.rs"
    assert dead_links(project) == []


@pytest.mark.parametrize("path", ["bank/src/ledger.rs", "README.md", "other/Cargo.toml"])
def test_a_file_past_the_limit_is_named_and_the_rest_is_scanned(bank, cli, path):
    write_files(bank.root, {path: " " * (MAX_FILE_BYTES + 1)})
    reply = cli("scan", "--offline")
    assert (reply.code, f"{path} is over 2 MiB" in reply.err) == (0, True)
    assert current(bank).node("function:Bank.set_admin")


def test_a_note_past_the_limit_is_named_and_left_alone(bank, cli):
    add_text(note(bank, WITHDRAW), "x" * MAX_NOTE_BYTES)
    before = note(bank, WITHDRAW).read_bytes()
    edit(bank, "#![no_std]", "#![no_std]\n")
    assert f"{WITHDRAW} is larger than 8 MiB" in cli("scan", "--offline").err
    assert note(bank, WITHDRAW).read_bytes() == before


def test_readers_see_edits_and_leave_the_tree_alone(bank):
    before, first = contents(bank.vault), current(bank)
    edit(bank, "fn withdraw", "fn take")
    assert "changed" in last(bank).stale
    snapshot = current(bank)
    assert snapshot.node("function:Bank.withdraw").id == "function:Bank.take"
    assert snapshot.human_text("function:Bank.take") == WORDS
    assert (snapshot.stale, snapshot.version != first.version) == (None, True)
    assert contents(bank.vault) == before


def test_a_reader_makes_no_vault(tmp_path):
    write_files(tmp_path, workspace(BANK))
    assert current(Project(tmp_path)).node("contract:Bank")
    assert not Project(tmp_path).vault.exists()


def test_a_changed_helper_is_a_change_and_a_moved_line_is_none(bank):
    edit(bank, "#![no_std]", "#![no_std]\n\n// A comment.")
    current(bank)
    assert since_last_look(bank).changes == []
    edit(bank, "amount + 1", "amount + 2", "bank/src/ledger.rs")
    current(bank)
    assert [(each.id, each.reason) for each in since_last_look(bank).changes] == [
        ("function:Bank.withdraw", "helper-changed")
    ]


def test_an_unchanged_project_is_not_built_again(bank, monkeypatch):
    rescan.rescan(bank)
    monkeypatch.delattr(scanning, "scanning")
    assert not rescan.rescan(bank).rebuilt
    assert current(bank) is current(bank)


def test_a_change_in_our_own_code_builds_again(bank, monkeypatch):
    rescan.rescan(bank)
    monkeypatch.setattr("soroban_memory.app.pipeline.stamps.code_stamp", lambda *_: "another release")
    assert rescan.rescan(bank).rebuilt


def test_a_deleted_note_comes_back(bank, cli):
    cli("scan", "--offline")
    note(bank, "contracts/bank.md").unlink()
    assert cli("scan", "--offline", "--json").json["filesWritten"] == 1


@pytest.mark.parametrize("path", ["Cargo.toml", "bank/Cargo.toml", SOURCE, "bank/src/ledger.rs"])
@pytest.mark.parametrize("memory", ["cache", "commit"])
def test_a_broken_file_loses_no_fact_and_no_finding(bank, cli, path, memory):
    before, whole = facts(current(bank)), (bank.root / path).read_text()
    if memory == "commit":
        commit_all(bank.root)
        forget_cache(bank)
    for damage in ("[[ {", "[[ {{"):
        (bank.root / path).write_text(f"{damage}\n{whole[: len(whole) // 2]}")
        reply = cli("scan", "--offline")
        assert (reply.code, path in reply.err) == (0, True)
        assert facts(current(bank)) == before
    assert "stale: true" not in note(bank, WITHDRAW).read_text()
    (bank.root / path).write_text(whole)
    assert (facts(current(bank)), current(bank).stale) == (before, None)


def test_a_graph_that_another_version_cached_is_passed_over(bank):
    before = facts(current(bank))
    key, parts = cached.load(bank, "scanned")
    cached.save(bank, "scanned", (key, {name: marshal.dumps([]) for name in parts}))
    (bank.root / "bank/Cargo.toml").write_text("[package")
    assert facts(current(bank))[:2] == before[:2]


def test_the_last_graph_outlasts_a_run_of_the_scanner_alone(bank):
    before = facts(current(bank))
    edit(bank, "fn withdraw", "fn take")
    assert facts(Snapshot(bank, shared_graph(bank))) != before
    assert facts(last(bank)) == before


def test_the_graph_is_cached_whole_where_files_cannot_be_linked(bank, monkeypatch):
    def refuse(*_):
        raise PermissionError

    monkeypatch.setattr(os, "link", refuse)
    edit(bank, "fn withdraw", "fn take")
    graph = current(bank).graph
    cached.remove(bank, "scanned")
    assert last(bank).graph == graph


def test_a_graph_that_another_release_packed_is_not_the_last_one(bank):
    graph = current(bank).graph
    kept = cached.load(bank, "graph")[1] | {"parts": {"nodes": marshal.dumps([])}}
    cached.save(bank, "graph", ("another scanner", kept))
    cached.save(bank, "current", kept)  # where the last release put it
    assert last(bank) is None
    edit(bank, "fn withdraw", "fn take")
    assert current(bank).graph == last(bank).graph != graph
    assert cached.load(bank, "current") is None


def test_with_neither_cache_nor_commit_the_index_holds_the_last_good_facts(bank):
    before = facts(current(bank))
    forget_cache(bank)
    (bank.root / "bank/Cargo.toml").write_text("[package")
    assert facts(current(bank))[:2] == before[:2]
    assert "bank/Cargo.toml" in current(bank).stale


@pytest.mark.parametrize(
    "damage",
    [
        lambda raw: b"",
        lambda raw: raw[:200],
        lambda raw: b"\xff\x00" * 50,
        lambda raw: b"[" * 100_000,
        lambda raw: b'{"version": 1, "project": 3}',
        lambda raw: b"<<<<<<< HEAD\n" + raw + b"=======\n" + raw + b">>>>>>> other\n",
    ],
)
def test_a_damaged_index_is_written_anew(bank, cli, damage):
    before, index = contents(bank.vault), bank.vault / "index.json"
    index.write_bytes(damage(index.read_bytes()))
    assert cli("status").code == 0
    assert "damaged" in cli("scan", "--offline").err
    assert contents(bank.vault) == before


@pytest.mark.parametrize("words", [("scan", "--offline"), ("init", "--force"), ("status",)])
@pytest.mark.parametrize("index", ['{"version": 4, "nodes": {}}', '\ufeff{"nodes": [], "version": 30}'])
def test_a_newer_vault_is_refused_untouched(project, cli, words, index):
    write_files(project.vault, {"index.json": index})
    reply = cli(*words)
    assert (reply.code, "Upgrade" in reply.err) == (5, True)
    assert contents(project.vault) == {"index.json": index.encode()}


@pytest.mark.parametrize("name", ["", "notes", "index.json", "config.toml", "private"])
def test_a_link_out_of_the_project_is_refused(project, cli, tmp_path, name):
    outside = tmp_path / "outside"
    write_files(outside, {"file": "secret"})
    (project.vault / name).parent.mkdir(exist_ok=True)
    (project.vault / name).symlink_to(outside / "file" if "." in name else outside)
    reply = cli("scan", "--offline")
    assert (reply.code, "leads outside" in reply.err) == (5, True)
    assert contents(outside) == {"file": b"secret"}


@pytest.mark.parametrize(
    "fields", ['"scans": 3', '"scans": [1]', '"changes": [1]', '"at": 1, "marks": {"a": [1]}', '"at']
)
def test_a_damaged_history_starts_again(bank, cli, fields):
    cli("resume")
    for path in (bank.personal / "history").rglob("*.json"):
        path.write_text(f'{{"version": 1, {fields}}}')
    edit(bank, "amount + 1", "amount + 2", "bank/src/ledger.rs")
    assert [cli(*words).code for words in (["status"], ["scan", "--offline"], ["resume"])] == [0, 0, 0]


def test_project_settings_that_cannot_take_a_name_are_left_alone(project, cli):
    write_files(project.vault, {"config.toml": 'project = "bank"'})
    assert "`project` must be a table" in cli("scan", "--offline").err
    assert (project.vault / "config.toml").read_text() == 'project = "bank"'


def test_a_folder_with_no_contract_and_no_git(cli, tmp_path):
    (tmp_path / "plain").mkdir()
    reply = cli("scan", "--offline", cwd=tmp_path / "plain")
    assert (reply.code, "No Soroban contract" in reply.err) == (0, True)
    assert cli("status", "--json", cwd=tmp_path / "plain").json["git"] == {}


def test_init_pins_the_name_and_force_keeps_notes(bank, cli):
    assert "already" in cli("init", "--name", "Other").out
    assert current(bank).name == "project"
    assert cli("init", "--force", "--name", "Other").code == 0
    assert json.loads((bank.vault / "index.json").read_text())["nodes"] == []
    cli("scan", "--offline")
    assert current(bank).name == "Other"
    assert WORDS in note(bank, WITHDRAW).read_text()
    assert [path.name for path in (bank.vault / "notes").glob("*.md")] == ["other.md"]


def test_init_adds_agents_and_ci_to_an_existing_vault(bank, cli):
    assert cli("init", "--with-agents", "--with-ci").code == 0
    assert list(bank.root.glob(".claude/agents/stellar-*.md")) and list(bank.root.glob(".github/workflows/*.yml"))


def test_status_says_how_much_was_resolved_and_whether_to_scan(bank, cli):
    cli("scan", "--offline")
    report = cli("status", "--json").json
    assert (report["vault"]["current"], report["notes"]["withHumanText"]) == (True, 1)
    assert report["resolved"]["functionsSeenThrough"] == report["totals"]["functions"] == 2
    edit(bank, "fn withdraw", "fn take")
    assert "behind" in cli("status").out


def test_the_typescript_tools_vault_opens_whole(cli, tmp_path):
    project = Project(shutil.copytree(Path(__file__).parents[2] / "fixtures/bursary", tmp_path / "renamed"))
    for name, text in (("student", "Enrolled by the registrar."), ("who", "Checked on every claim.")):
        add_text(note(project, f"storage/bursary.persistent.key-student-{name}.md"), text)
    add_text(note(project, "tasks/readme.md-5.md"), WORDS)
    old_ids = [node["id"] for node in json.loads((project.vault / "index.json").read_text())["nodes"]]
    for _ in ("before the first scan", "after it", "after another"):
        snapshot = current(project)
        assert snapshot.name == "bursary"
        assert [old for old in old_ids if snapshot.node(old) is None] == []
        assert {snapshot.first_seen(snapshot.node(old).id) for old in old_ids} == {"2026-12-25T04:55:21.734Z"}
        key = snapshot.human_text("storage:Bursary.persistent.Key::Student")
        assert key == "Enrolled by the registrar.\n\nChecked on every claim."
        assert snapshot.human_text(snapshot.node("task:README.md#5").id) == WORDS
        assert "quarterly instalments" in snapshot.human_text("contract:Bursary")
        assert [each.title for each in snapshot.writings() if not each.node_id] == ["One coin only"]
        assert [node.kind for node in snapshot.targets("contract:Bursary", DeployedAsEdge)] == ["deployment"]
        assert cli("scan", "--offline", cwd=project.root).code == 0
    assert "reviewed: 2026-03" in note(project, "functions/bursary.take_grant.md").read_text()
    assert cli("status", "--json", cwd=project.root).json["notes"]["stale"] == 0
    assert dead_links(project) == []


@pytest.mark.parametrize(("folder", "changed"), [("site-packages", "__init__.py"), ("checkout", "rules/one.py")])
def test_our_own_code_is_stamped_where_it_can_change(tmp_path, monkeypatch, folder, changed):
    package = tmp_path / folder / "soroban_memory"
    write_files(package, dict.fromkeys(["base/__init__.py", "scanner/__init__.py", "scanner/rules/one.py"], ""))
    monkeypatch.setattr(stamps, "_PACKAGE", package)
    monkeypatch.setattr(stamps, "_folder_stamp", stamps._folder_stamp.__wrapped__)
    before = stamps.code_stamp("scanner")
    write_files(package, {f"scanner/{changed}": "# another release"})
    assert stamps.code_stamp("scanner") != before
