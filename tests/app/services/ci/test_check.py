import pytest

from soroban_memory.scanner.model import CATEGORIES
from support.shop import FEE_GATE, SHOP, edit, open_shop, place_of
from support.workspaces import commit_all, git, workspace, write_files


@pytest.fixture
def open_fee(project, cli):
    """The id of the one warning in a shop whose fee anyone can set."""
    open_shop(project, cli, SHOP.replace(FEE_GATE, ""))
    [warning] = cli("check", "--json").json["failing"]
    return warning["id"]


def test_a_clean_project_passes_until_an_edit_opens_it(shop, cli):
    assert cli("check", "--fail-on", "all").code == 0
    edit(shop, FEE_GATE, "")
    commit_all(shop.root)
    failed = cli("check")
    assert failed.code == 1
    assert place_of(shop, "fn set_fee") in failed.out
    assert "Fix: " in failed.out
    assert git(shop.root, "status", "--porcelain") == ""


def test_every_finding_is_listed_whatever_fails(open_fee, cli):
    def listed(*flags):
        report = cli("check", "--json", *flags).json
        return report["ok"], sorted(finding["id"] for finding in report["failing"] + report["other"])

    ok, everything = listed("--fail-on", " AUTH, ttl")
    assert not ok
    assert listed("--fail-on", "value") == (True, everything)
    assert listed("--fail-on", "tests") == (True, everything)
    assert listed("--fail-on", "tests", "--all") == (False, everything)
    assert cli("check", "--json", "--fail-on", "").json["failed_on"] == list(CATEGORIES)


def obstacle(cli, *flags):
    reply = cli("check", "--json", *flags)
    assert (reply.code, reply.json["ok"]) == (2, False)
    return reply.json["error"]


def test_what_cannot_be_checked_never_passes(shop, cli):
    assert obstacle(cli, "--fail-on", "all,auht") == "unknown_category"
    assert obstacle(cli, "--fail-on", "drift") == "nothing_compared"
    assert obstacle(cli, "--fail-on", "auth,upgrade") == "nothing_compared"
    assert obstacle(cli, "--against", "no-such-ref") == "misuse"
    assert obstacle(cli, "--against", "") == "misuse"
    edit(shop, "pub fn fee(env: Env) -> u32 {", "pub fn fee(env: Env) -> u32 { {{")
    assert obstacle(cli) == "unreadable_source"
    assert "shop/src/lib.rs" in cli("check").err


def test_an_empty_folder_never_passes(cli):
    assert obstacle(cli) == "no_memory"
    cli("scan", "--offline")
    assert obstacle(cli) == "no_contract"
    assert "results" not in cli("check", "--format", "sarif").json["runs"][0]


def test_against_fails_only_on_what_is_new(open_fee, project, cli):
    edit(project, "#![no_std]", "#![no_std]\n\n// every line moves\n")
    old = cli("check", "--json", "--against", "HEAD")
    assert old.code == 0
    assert open_fee in [finding["id"] for finding in old.json["other"]]
    edit(project, "LastRefund", "Refunded")
    new = cli("check", "--json", "--against", "HEAD").json
    assert [finding["category"] for finding in new["failing"]] == ["upgrade"]
    assert cli("accept", new["failing"][0]["id"], "--reason", "Never deployed", "--against", "HEAD").code == 0
    assert cli("check", "--fail-on", "all", "--against", "HEAD").code == 0


def test_an_upgrade_needs_an_older_version_of_the_same_contracts(project, cli):
    (project.root / "README.md").write_text("Nothing yet.\n")
    commit_all(project.root)
    git(project.root, "tag", "empty")
    open_shop(project, cli)
    assert obstacle(cli, "--fail-on", "upgrade", "--against", "empty") == "nothing_compared"
    assert "No upgrade was checked" in cli("check", "--against", "empty").out
    compared = cli("check", "--fail-on", "upgrade", "--against", "HEAD")
    assert compared.code == 0
    assert "No upgrade" not in compared.out


@pytest.fixture
def parted(open_fee, project):
    """A branch with a harmless edit. Since it left, the trunk has gated the fee and renamed a key."""
    commit_all(project.root)
    git(project.root, "branch", "topic")
    git(project.root, "checkout", "-qb", "trunk")
    write_files(project.root, workspace(SHOP.replace("LastRefund", "Refunded")))
    commit_all(project.root)
    git(project.root, "checkout", "-q", "topic")
    (project.root / "README.md").write_text("A shop.\n")
    commit_all(project.root)


def test_a_branch_is_not_blamed_for_what_the_trunk_did_since(parted, project, cli):
    report = cli("check", "--json", "--against", "trunk").json
    assert (report["ok"], report["base"]) == (True, git(project.root, "rev-parse", "HEAD~1").strip())
    edit(project, "LastRefund", "Refunded")
    [broken] = cli("check", "--json", "--against", "trunk").json["failing"]
    assert broken["category"] == "upgrade"


def test_an_upgrade_from_a_tag_starts_from_all_of_that_release(parted, project, cli):
    git(project.root, "tag", "v1", "trunk")
    failing = cli("check", "--json", "--against", "v1").json["failing"]
    assert "upgrade" in [finding["category"] for finding in failing]


def test_a_branch_is_not_blamed_while_it_merges_the_trunk(parted, project, cli):
    git(project.root, "merge", "--no-commit", "--no-ff", "trunk")
    assert cli("check", "--against", "trunk").code == 0


def test_an_accepted_finding_stays_listed_and_can_be_reopened(open_fee, cli):
    assert cli("accept", open_fee).code == 2
    assert cli("accept", "no-such-finding", "--reason", "x").code == 3
    assert cli("accept", open_fee, "--reason", "A public knob").code == 0
    assert cli("accept", open_fee, "--reason", "Again").code == 5
    passed = cli("check")
    assert passed.code == 0
    assert "Reason: A public knob" in passed.out
    assert "A public knob" in cli("accept").out
    assert "1 accepted" in cli("resume").out
    assert cli("accept", open_fee, "--undo").code == 0
    assert cli("check").code == 1


def test_sarif_has_locations_and_leaves_out_what_was_accepted(open_fee, project, cli):
    def result():
        [run] = cli("check", "--format", "sarif").json["runs"]
        assert {each["ruleId"] for each in run["results"]} <= {rule["id"] for rule in run["tool"]["driver"]["rules"]}
        return next((each for each in run["results"] if open_fee in each["partialFingerprints"].values()), None)

    where = result()["locations"][0]["physicalLocation"]
    assert f"{where['artifactLocation']['uri']}:{where['region']['startLine']}" == place_of(project, "fn set_fee")
    assert (result()["level"], result()["suppressions"]) == ("error", [])
    cli("accept", open_fee, "--reason", "A public knob")
    assert result() is None
