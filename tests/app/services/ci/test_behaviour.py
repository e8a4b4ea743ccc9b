"""Changes in behaviour at the gate, in `impact`, and through the services that other front doors use."""

import pytest

from soroban_memory.app.pipeline import behaviour, kept_sources
from support.versions import BANK, edited
from support.workspaces import commit_all, git, workspace, write_files

WITHDRAW = "function:Bank.withdraw"
NO_STORE = "store(&env, &owner, &held);", ""
NO_CAP = " || amount > 1_000_000", ""


@pytest.fixture
def change(project, cli):
    """Makes the work tree the bank with these edits."""

    def write(*edit):
        write_files(project.root, workspace(edited(BANK, *edit)))

    write()
    cli("scan", "--offline")
    commit_all(project.root)
    return write


def failing(cli, ref="HEAD"):
    found = cli("check", "--json", "--against", ref).json["failing"]
    return [each for each in found if each["rule"] in ("lost-protection", "abi-event-changed")]


def test_a_dropped_write_fails_the_gate_and_leads_the_comment(change, cli):
    change(*NO_STORE)
    (finding,) = failing(cli)
    assert (finding["category"], finding["nodeId"]) == ("behaviour", WITHDRAW)
    assert finding["message"] == "In `Bank.withdraw`, write is gone: `writes Account(owner).shares -= amount`."
    (told,) = cli("impact", "--json").json["behaviour"]
    assert (told["kind"], told["after"], told["lost"], told["finding"]) == ("writes", None, True, finding["id"])
    lines = cli("impact").out.splitlines()
    assert lines[2].startswith("1 change in behaviour, 1 protection lost.")
    assert lines[4] == "### What behaves differently"
    assert "  - writes    Account(owner).shares -= amount" in lines


def test_a_refactoring_is_said_to_change_nothing(change, cli):
    change("held", "theirs")
    assert cli("impact", "--json").json["behaviour"] == failing(cli) == []
    assert "None behaves differently." in cli("impact").out


def test_a_changed_event_is_an_abi_warning(change, cli):
    change('"withdraw"', '"taken"')
    assert [each["category"] for each in failing(cli)] == ["abi"]


def test_another_change_is_listed_and_passes(change, cli):
    change("21 * 24", "17 * 24")
    result = cli("check", "--against", "HEAD")
    assert "Passed" in result.out
    assert "`LOCK_TIME`: 21 days to 17 days" in result.out


def test_an_acceptance_covers_that_change_and_no_other(change, cli):
    change(*NO_CAP)
    cli("accept", failing(cli)[0]["id"], "--reason", "The cap is lifted.", "--against", "HEAD")
    change(*NO_CAP, "held", "theirs", "\nuse ", "\n\n\nuse ")
    assert failing(cli) == []
    assert "Lost, and accepted" in cli("impact").out
    change("amount > held.shares || amount > 1_000_000", "false")
    assert len(failing(cli)) == 1


def test_an_acceptance_that_was_merged_does_not_cover_the_same_loss_later(project, change, cli):
    git(project.root, "tag", "v1")
    for _ in range(2):
        change(*NO_CAP)
        (finding,) = failing(cli)
        cli("accept", finding["id"], "--reason", "For now.", "--against", "HEAD")
        assert failing(cli) == []
        commit_all(project.root)
        assert failing(cli, "v1") == []
        change()
        commit_all(project.root)


def test_two_commits_are_compared_whatever_the_work_tree_holds(project, change, cli):
    change(*NO_STORE)
    commit_all(project.root)
    change(*NO_CAP)
    assert [each["kind"] for each in cli("impact", "HEAD~..HEAD", "--json").json["behaviour"]] == ["writes"]
    assert behaviour.changes(project, "HEAD~", "HEAD", only=["function:Bank.deposit"]).changes == []


def test_the_work_tree_is_compared_with_a_state_that_was_kept(project, change):
    assert behaviour.changes_since_kept(project, "mine") is None
    change(*NO_CAP)
    kept_sources.keep_sources(project, "mine")
    assert behaviour.changes_since_kept(project, "mine").changes == []
    change(*NO_CAP, *NO_STORE)
    assert [each.reason for each in behaviour.changes_since_kept(project, "mine").changes] == ["write is gone"]
    kept_sources.forget_sources(project, "mine")
    assert behaviour.changes_since_kept(project, "mine") is None


def test_a_comparison_is_made_once_for_the_same_sources(project, change, monkeypatch):
    change(*NO_STORE)
    commit_all(project.root)
    change(*NO_CAP)
    first = behaviour.changes(project, "HEAD~", "HEAD")
    with monkeypatch.context() as patch:
        patch.setattr("soroban_memory.scanner.diff.versions.compare_trees", None)
        assert behaviour.changes(project, "HEAD~", "HEAD") == first
    assert [each.kind for each in behaviour.changes(project, "HEAD~").changes] == ["requires"]
