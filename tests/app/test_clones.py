"""Tracked files depend on what the code says alone: not on its lines, the clone or the day."""

import re
import shutil
import time
from pathlib import Path

import pytest

from soroban_memory.app.pipeline import rescan
from soroban_memory.app.pipeline.rescan import current
from soroban_memory.store.project import Project
from soroban_memory.store.vault.config import repository_name
from support.vaults import contents, edit
from support.workspaces import commit_all, git

PAYROLL, STORAGE = "contracts/payroll/src/lib.rs", "contracts/payroll/src/storage.rs"
TREASURY = "contracts/treasury/src/lib.rs"
PAY = "function:Payroll.pay"


@pytest.fixture
def payroll(project):
    ignored = shutil.ignore_patterns("target", ".stellar-memory")
    shutil.copytree(Path(__file__).parents[2] / "demo", project.root, dirs_exist_ok=True, ignore=ignored)
    commit_all(project.root)
    return project


def scan_and_commit(project):
    rescan.rescan(project)
    commit_all(project.root)


def clone(project, name):
    git(project.root.parent, "clone", "-q", project.root, name)
    return Project(project.root.parent / name)


def prepend(project, path, text):
    (project.root / path).write_text(text + (project.root / path).read_text())


def next_year(monkeypatch):
    later = time.time() + 365 * 86400
    monkeypatch.setattr(time, "time", lambda: later)


def test_comments_and_blank_lines_change_no_tracked_file_and_readers_get_the_new_lines(payroll, cli):
    scan_and_commit(payroll)
    before, line = contents(payroll.vault), current(payroll).node(PAY).line
    for path in payroll.root.rglob("*.rs"):
        path.write_text(re.sub(r"(?m)^([^/\n]*[{;,])$", r"\1 // why\n\n/* so */", path.read_text()))
    for path, comment in ("README.md", "<!-- why -->"), ("scripts/deploy.sh", "# why"), ("Cargo.toml", "# why"):
        (payroll.root / path).write_text(f"{(payroll.root / path).read_text()}\n{comment}\n")
    prepend(payroll, "README.md", "\n")
    assert rescan.rescan(payroll).written == 0
    assert contents(payroll.vault) == before
    assert not any(re.search(rb'"(line|endLine)"|\.(rs|md|sh):\d', raw) for raw in before.values())
    (node,) = [each for each in cli("graph", "--format", "json").json["nodes"] if each["id"] == PAY]
    assert node["line"] > line
    assert "fn pay(" in (payroll.root / PAYROLL).read_text().split("\n")[node["line"] - 1]


def test_a_plain_comment_describes_a_function_to_readers_alone(payroll):
    scan_and_commit(payroll)
    edit(payroll, "    pub fn pay_token(", "    // Names the coin.\n    pub fn pay_token(", PAYROLL)
    assert rescan.rescan(payroll).written == 0
    assert current(payroll).node("function:Payroll.pay_token").summary == "Names the coin."


def test_a_comment_inside_an_attribute_changes_nothing(payroll):
    edit(payroll, "#[contract]", "#[contract]\n#[derive(Clone, Ownable)]", PAYROLL)
    scan_and_commit(payroll)
    edit(payroll, "(Clone, Ownable)", "( // why\n Clone, /* a, b */ Ownable)", PAYROLL)
    assert rescan.rescan(payroll).written == 0


def test_two_first_scans_of_a_commit_are_equal(payroll, monkeypatch):
    other = clone(payroll, "elsewhere")
    rescan.rescan(payroll)
    next_year(monkeypatch)
    rescan.rescan(other)
    assert contents(other.vault) == contents(payroll.vault)


def test_two_later_scans_of_a_commit_are_equal(payroll, monkeypatch):
    scan_and_commit(payroll)
    edit(
        payroll, "pub fn pay_token(env: Env) -> Address {", "pub fn coin(env: Env) -> Address { env.ledger();", PAYROLL
    )
    commit_all(payroll.root)
    other = clone(payroll, "elsewhere")
    rescan.rescan(payroll)
    next_year(monkeypatch)
    rescan.rescan(other)
    assert b"stale: true" in contents(other.vault)["notes/functions/payroll.pay_token.md"]
    assert contents(other.vault) == contents(payroll.vault)


@pytest.mark.parametrize(
    "changes",
    [
        [(PAYROLL, "#![no_std]", "// One.\n#![no_std]"), (STORAGE, "use soroban_sdk", "// Two.\n\nuse soroban_sdk")],
        [
            (TREASURY, "#![no_std]", "#![no_std]\n// TODO: one\n// TODO: more"),
            ("README.md", "- [ ] Let", "- [ ] Two\n- [ ] Let"),
        ],
    ],
    ids=["comments", "tasks, which one note lists"],
)
def test_unrelated_branches_merge(payroll, changes):
    scan_and_commit(payroll)
    for name, (path, old, new) in zip(("one", "two"), changes, strict=True):
        git(payroll.root, "checkout", "-qb", name, "main")
        edit(payroll, old, new, path)
        scan_and_commit(payroll)
    git(payroll.root, "merge", "-q", "--no-edit", "one")
    assert rescan.rescan(payroll).messages == []
    assert current(payroll).writings() == []


def test_a_fresh_clone_dates_a_node_by_the_commit_of_its_first_note(payroll, monkeypatch):
    monkeypatch.setenv("GIT_COMMITTER_DATE", "2020-03-01T09:30:00Z")
    scan_and_commit(payroll)
    monkeypatch.setenv("GIT_COMMITTER_DATE", "2021-03-01T09:30:00Z")
    edit(payroll, "pub fn pay(", "pub fn settle(", PAYROLL)
    scan_and_commit(payroll)
    assert current(clone(payroll, "elsewhere")).first_seen("function:Payroll.settle") == "2020-03-01T09:30:00.000Z"


def test_with_only_the_index_to_go_by_a_broken_files_facts_are_shown_without_lines(payroll, cli):
    shutil.rmtree(payroll.root / ".git")
    rescan.rescan(payroll := Project(payroll.root))
    shutil.rmtree(payroll.cache)
    (payroll.root / "contracts/payroll/Cargo.toml").write_text("[package")
    assert (current(payroll).node(PAY).path, current(payroll).node(PAY).line) == (PAYROLL, None)
    for words in ("explain", PAY), ("explain", "Payroll"), ("resume",), ("export",), ("history", PAY), ("graph",):
        reply = cli(*words)
        assert (reply.code, ":None" in reply.out) == (0, False), words


@pytest.mark.parametrize(
    ("origin", "name"),
    [
        ("https://user:password@example.com/team/wages.git?token=abc", "wages"),
        ("git@example.com:wages.git", "wages"),
        ("/srv/wages/.git/", "wages"),
        ("C:\\code\\wages", "wages"),
        ("https://user:password@example.com/", "project"),
        ("..", "project"),
    ],
)
def test_a_project_is_named_after_its_origin(project, origin, name):
    git(project.root, "remote", "add", "origin", origin)
    assert repository_name(project) == name
    assert repository_name(Project(project.root / "onchain")) == "onchain"
