"""`history` and `resume` tell what behaves differently."""

import shutil

import pytest

from support.mcp import data
from support.versions import BANK, edited
from support.workspaces import commit_all, workspace, write_files

SHORTER = "21 * 24", "17 * 24"
UNSIGNED = "from.require_auth();\n        positive", "positive"
RENAMED = "fn coin(", "fn money(", "coin(&env)", "money(&env)"


@pytest.fixture
def change(project, cli):
    """Edits the bank, and commits if a message is given."""
    text = BANK

    def apply(*pairs, message=None):
        nonlocal text
        write_files(project.root, workspace(text := edited(text, *pairs)))
        if message:
            commit_all(project.root, message)

    apply(message="Open the bank")
    cli("scan", "--offline")
    return apply


def test_history_gives_each_commits_change_beside_its_message(change, cli):
    change(*SHORTER, message="Shorten the lock")
    change(*RENAMED, message="Rename a helper")
    change(*UNSIGNED, message="Tidy up")
    commits = {each["subject"]: each["behaviour"] for each in cli("history", "deposit", "--json").json["commits"]}
    assert list(commits) == ["Tidy up", "Rename a helper", "Shorten the lock", "Open the bank"]
    assert [(each["kind"], each["lost"]) for each in commits["Tidy up"]] == [("signs", True)]
    assert (commits["Rename a helper"], commits["Open the bank"]) == ([], None)
    changed, _, others = cli("history", "deposit").out.partition("Other commits")
    assert "21 days to 17 days" in changed.partition("Shorten the lock")[2]
    assert "LOST" in changed
    assert others.count("behaves the same") == 1


def test_a_function_that_a_commit_adds_does_not_behave_the_same(change, cli):
    change("impl Bank {", "impl Bank {\n    pub fn version() -> u32 { 1 }", message="Add a version")
    assert [each["behaviour"] for each in cli("history", "version", "--json").json["commits"]] == [None]


def test_a_helper_is_judged_by_the_entry_points_that_run_it(change, cli):
    change("amount <= 0", "amount < 0", message="Allow zero")
    assert cli("history", "positive", "--json").json["commits"][0]["behaviour"][0]["kind"] == "requires"


def test_resume_says_what_behaves_differently_since_the_last_look(change, cli, project):
    change(*UNSIGNED)
    cli("scan", "--offline")
    assert data(project, "recent_changes")["behaves_differently"][0].startswith("Lost: In `Bank.deposit`")
    assert "LOST  In `Bank.deposit`" in cli("resume").out
    assert [each["lost"] for each in cli("resume", "--json").json["behaviour"]] == [True]  # the same sitting
    change(*SHORTER)
    told = cli("resume").out
    assert ("21 days to 17 days" in told, "LOST" in told) == (True, False)
    change(*RENAMED)
    assert "Behaves differently" not in cli("resume").out


def test_without_the_cache_resume_claims_nothing_of_behaviour(change, cli, project):
    change(*UNSIGNED)
    shutil.rmtree(project.cache)
    report = cli("resume", "--json").json
    assert "behaviour" not in report
    assert report["totalChanged"]
