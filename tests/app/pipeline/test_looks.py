"""The code of the last look is kept, and a scan compares with it ahead of `resume`."""

import time
from contextlib import contextmanager

import pytest

from soroban_memory.app.pipeline import behaviour, kept_sources, look_ahead, looks
from soroban_memory.scanner import parallel
from soroban_memory.scanner.behaviour import Behaviours
from soroban_memory.scanner.workspace.disk import DiskTree
from soroban_memory.store import cached
from support.versions import BANK, edited
from support.workspaces import commit_all, git, workspace, write_files

UNSIGNED = "from.require_auth();\n        positive", "positive"
SHORTER = "21 * 24", "17 * 24"
NO_CAP = " || amount > 1_000_000", ""
NO_STORE = "store(&env, &owner, &held);", ""
MOVED = "const LOCK_TIME", "\n\nconst LOCK_TIME"


@pytest.fixture
def change(project, cli, monkeypatch):
    """Makes the work tree the bank with these edits. The spare core is always done in time."""

    def write(*edits):
        write_files(project.root, workspace(edited(BANK, *edits)))
        time.sleep(0.05)  # a stamp changes once its clock tick is over

    @contextmanager
    def patient(work):
        yield work

    monkeypatch.setattr(parallel, "on_a_spare_core", patient)
    write()
    commit_all(project.root)
    cli("scan", "--offline")
    return write


def told(cli):
    return cli("resume", "--json").json["behaviour"]


@pytest.mark.parametrize("edits", [UNSIGNED, NO_CAP, NO_STORE, SHORTER, (*UNSIGNED, *NO_STORE)])
def test_resume_shows_what_it_would_have_worked_out(project, cli, change, monkeypatch, edits):
    change(*edits)
    cli("scan", "--offline")
    expected = looks.look(project).behaviour
    monkeypatch.delattr(behaviour, "changes_since_kept")
    assert told(cli) == expected != []


def test_it_covers_every_scan_since_the_look_and_the_next_look_starts_from_there(project, cli, change, monkeypatch):
    monkeypatch.delattr(behaviour, "changes_since_kept")
    for edits in (NO_CAP, UNSIGNED, (*UNSIGNED, *NO_STORE)):
        change(*edits)
        cli("scan", "--offline")
    assert sorted(id for each in told(cli) for id in each["functions"]) == [
        "function:Bank.deposit",
        "function:Bank.withdraw",
    ]
    change(*NO_STORE)
    cli("scan", "--offline")
    assert [(each["functions"], each["lost"]) for each in told(cli)] == [(["function:Bank.deposit"], False)]


def test_what_was_prepared_is_not_shown_for_other_code(project, cli, change):
    change(*UNSIGNED)
    cli("scan", "--offline")
    (prepared,) = cached.load(project, "ahead")["behaviour"]
    change(*UNSIGNED, *MOVED)
    (shown,) = told(cli)
    assert shown["summary"] == prepared["summary"]
    assert shown["place"] != prepared["place"]


def test_only_the_entry_points_that_an_edit_reaches_are_followed_ahead(project, cli, change, monkeypatch):
    followed, follow = set(), Behaviours.in_build
    monkeypatch.setattr(Behaviours, "in_build", lambda self, id, build: followed.add(id) or follow(self, id, build))
    change(*UNSIGNED)
    cli("scan", "--offline")
    assert followed == {"function:Bank.deposit"}


def test_a_wide_change_is_left_to_resume(project, cli, change, monkeypatch):
    monkeypatch.setattr(look_ahead, "MOST_ENTRY_POINTS", 1)
    change(*UNSIGNED, *NO_STORE)
    cli("scan", "--offline")
    assert cached.load(project, "ahead") is None
    assert len(told(cli)) == 2


def test_kept_code_comes_back_whether_it_was_committed_edited_or_new(project, change):
    root = project.root
    write_files(root, {"a.rs": "// committed\n", "b.rs": "// committed too\n"})
    commit_all(root)
    write_files(root, {"b.rs": "// edited\n", "c.rs": "// new\n"})
    code = kept_sources.code_of(project, DiskTree(root))
    assert code["copies"].keys() == {"b.rs", "c.rs"}
    kept_sources.keep_sources(project, "mine", code)
    (root / "a.rs").unlink()
    write_files(root, {"b.rs": "", "c.rs": "// newer\n", "d.rs": "// later\n"})
    commit_all(root)
    kept = kept_sources.kept_sources(project, "mine", DiskTree(root))
    assert [kept.read(f"{name}.rs") for name in "abc"] == [b"// committed\n", b"// edited\n", b"// new\n"]
    assert "d.rs" not in kept.stamps


def test_nothing_is_claimed_once_git_has_dropped_the_commit(project, cli, change):
    change(*UNSIGNED)
    git(project.root, "commit", "-qa", "--amend", "-m", "Amended")
    cli("scan", "--offline")
    assert looks.look(project).behaviour
    git(project.root, "reflog", "expire", "--expire=now", "--all")
    git(project.root, "gc", "-q", "--prune=now")
    change(*NO_STORE)
    report = cli("resume", "--json").json
    assert "behaviour" not in report
    assert report["totalChanged"]
