import pytest

from soroban_memory.scanner.model import TaskNode
from soroban_memory.store.history import changes, ledger, log
from soroban_memory.store.history.git import GitState
from soroban_memory.store.project import Project
from soroban_memory.store.snapshot import Snapshot
from support.vaults import payroll, record
from support.workspaces import commit_all, git

TASK = TaskNode("task:a#1", "Do it", "a")


def seen(project, mark=False):
    return [(change.id, change.reason) for change in changes.since_last_look(project, mark=mark).changes]


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ({}, {"line": 99}, []),
        ({}, {"body": "b2", "reach": "r2"}, [("function:Payroll.pay", "body-changed")]),
        ({}, {"reach": "r2"}, [("function:Payroll.pay", "helper-changed")]),
        ({}, {"function": "settle"}, [("function:Payroll.settle", "renamed")]),
        ({}, {"extra": [TASK]}, [(TASK.id, "first-seen")]),
        ({"extra": [TASK]}, {}, [(TASK.id, "removed")]),
    ],
)
def test_each_kind_of_change(project, before, after, expected):
    record(project, payroll(**before))
    assert changes.since_last_look(project).first_scan
    record(project, payroll(**after))
    assert seen(project) == expected


def test_changes_gather_until_a_person_looks(project, monkeypatch):
    for graph in (payroll(), payroll(body="b2"), payroll(body="b2", extra=[TASK])):
        record(project, graph)
    both = [("function:Payroll.pay", "body-changed"), (TASK.id, "first-seen")]
    assert seen(project) == seen(project, mark=True) == seen(project) == both
    assert changes.since_last_look(project).repeated
    monkeypatch.setattr(changes, "SITTING_SECONDS", 0)
    assert seen(project) == []
    record(project, payroll(body="b2"))
    assert seen(project) == [(TASK.id, "removed")]


def test_a_change_that_was_undone_is_not_listed(project):
    for graph in (payroll(), payroll(body="b2"), payroll(), payroll()):
        record(project, graph)
    assert seen(project) == []
    assert len(log.scans(project)) == 3


def test_dates_follow_a_rename(project):
    record(project, payroll())
    record(project, payroll("settle"))
    first, second = (scan["at"] for scan in log.scans(project))
    snapshot = Snapshot(project, payroll("settle"))
    assert snapshot.first_seen("function:Payroll.settle") == snapshot.last_changed("contract:Payroll") == first
    assert snapshot.last_changed("function:Payroll.settle") == second


def test_damaged_history_starts_again(project):
    record(project, payroll())
    changes.since_last_look(project, mark=True)
    for path in ledger.folder(project).iterdir():
        path.write_text('{"version": 1, "marks": [')
    record(project, payroll(body="b2"))
    assert changes.since_last_look(project).first_scan


def test_each_worktree_has_its_own_history_and_head(project, tmp_path):
    assert (GitState(project).branch, GitState(project).head, GitState(project).commits) == ("main", None, [])
    commit_all(project.root, "Begin")
    git(project.root, "worktree", "add", "-q", "-b", "side", tmp_path / "side")
    git(project.root, "pack-refs", "--all")
    side = Project(tmp_path / "side")
    record(project, payroll())
    record(side, payroll("other", body="b2"))
    assert side.personal == project.personal
    assert seen(project) == seen(side) == []
    assert (GitState(side).branch, GitState(side).commits[0].subject) == ("side", "Begin")
    assert GitState(side).head == git(side.root, "rev-parse", "HEAD").strip()


def test_new_facts_of_another_release_are_no_change_but_an_edit_is(project):
    def told_more(graph):
        graph.nodes["function:Payroll.pay"].open_writes = ["LastPaid"]
        return graph

    record(project, payroll(), "old")
    record(project, told_more(payroll()), "new")
    assert seen(project) == []
    record(project, payroll(body="b2"), "newer")
    assert seen(project) == [("function:Payroll.pay", "body-changed")]
    record(project, told_more(payroll(body="b2")), "newer")
    assert seen(project) == [("function:Payroll.pay", "content-changed")]
