"""The tables in the report and over MCP."""

import pytest

from support.club import CLUB
from support.mcp import call, data
from support.workspaces import commit_all, git, workspace, write_files

FACTS = {
    "calls": "Upgrade: `renew`, signed by `Chair`",
    "roles": "`take_over`: signed by `Next`",
    "events": "`club`, `joined`, `<member: Address>`",
    "errors": "#7 `TooSmall`",
    "lifetimes": "120 days, once down to 100 days",
}


@pytest.fixture
def club(project, cli):
    write_files(project.root, workspace(CLUB))
    cli("scan", "--offline")
    return project


def overview(project, **arguments):
    return call(project, "project_overview", **arguments).content[0].text


def test_the_report_holds_every_table(club, cli):
    report = cli("export").out
    assert [fact for fact in FACTS.values() if fact not in report] == []
    assert report.index("## Contract Club") < report.index("## Contract Archive")


def test_the_report_names_its_commit_and_code_that_differs_from_it(club, cli):
    assert "The code is in no commit." in cli("export").out
    commit_all(club.root)
    head = git(club.root, "rev-parse", "HEAD").strip()
    for _ in range(2):  # the first report is no change to the code
        assert cli("export", "-o", "REVIEW.md").code == 0
        assert f"Commit `{head}`.\n" in (club.root / "REVIEW.md").read_text()
    write_files(club.root, {"club/src/extra.rs": ""})
    assert f"Commit `{head}`, **with uncommitted changes** to `club/src/extra.rs`." in cli("export").out


def test_mcp_gives_one_table_or_all_of_one_contract(club):
    for table, fact in FACTS.items():
        told = overview(club, table=table)
        assert [each for each in FACTS.values() if each in told] == [fact]
    assert all(fact in overview(club, contract="club") for fact in FACTS.values())
    assert "None were seen" in overview(club, table="events", contract="Archive")
    assert "There is no contract Nowhere" in overview(club, table="roles", contract="Nowhere")
    keys = {key["key"]: key for key in data(club, "storage_layout")["keys"]}
    assert keys["Key::Dues"]["extended_to"] == [FACTS["lifetimes"]]


def test_a_table_that_is_cut_short_says_how_to_get_the_rest(club):
    told = overview(club, table="roles", max_chars=500)
    assert len(told) <= 500 and told.startswith("Cut short. Raise `max_chars`, or name one `contract` (Club, Archive)")
