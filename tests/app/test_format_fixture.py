"""A vault and a personal store as each format first wrote them. Every later release must open them as they are."""

import shutil
from pathlib import Path

import pytest

from soroban_memory.app.pipeline.rescan import current
from soroban_memory.scanner.model import DeployedAsEdge, FeatureNode, RunNode
from soroban_memory.store.lineage.read_marks import read_marks
from soroban_memory.store.project import user_data
from support.memories import get, listed
from support.vaults import WITHDRAW, contents, dead_links, edit, note
from support.workspaces import commit_all

FIXTURES = Path(__file__).parents[1] / "fixtures"
MEMORIES = {  # state, shared, version, useful citations, confirmed
    "Totals overflow at i128": ("active", False, 2, 1, False),
    "Testnet resets monthly": ("retired", False, 1, 0, False),
    "Faucet address": ("forgotten", False, 1, 0, False),
    "One admin only": ("active", True, 2, 0, True),
    "Never edit the ledger module without review": ("promoted", True, 1, 0, False),
}


@pytest.fixture(params=["format-2", "format-3"])
def fixture(request):
    return FIXTURES / request.param


@pytest.fixture(params=["as found", "after a scan"])
def old(request, fixture, project, cli):
    shutil.copytree(fixture / "project", project.root, dirs_exist_ok=True)
    shutil.copytree(fixture / "personal", project.root / ".git/stellar-memory")
    if request.param == "after a scan":
        reply = cli("scan", "--offline", "--json").json
        assert (reply["problems"], reply["messages"]) == ([], [])
    return project


def test_its_notes_are_whole(old, fixture):
    snapshot = current(old)
    assert {(each.node_id, each.stale, each.text) for each in snapshot.writings()} == {
        ("function:Bank.withdraw", False, "The limit was agreed with the auditors."),
        (None, True, "Wallets asked for this; they read the metadata now."),
        (None, False, "# Launch plan\n\nAudit [[functions/bank.take]] first."),
    }
    assert (snapshot.name, snapshot.node("function:Bank.take").id) == ("bank", "function:Bank.withdraw")
    assert (
        f"first_seen: {snapshot.first_seen('function:Bank.withdraw')}"
        in (fixture / "project/.stellar-memory/notes" / WITHDRAW).read_text()
    )
    assert "reviewed: 2026-03" in note(old, WITHDRAW).read_text()
    assert dead_links(old) == []


def test_its_memories_and_their_events_are_whole(old, fixture, cli):
    ids = {Path(path).stem for path in contents(fixture) if "/memories/" in path}
    found = {each["title"]: each for each in (cli("get", memory, "--json").json for memory in ids)}
    fields = ("state", "shared", "version", "useful", "confirmed")
    assert {title: tuple(each[name] for name in fields) for title, each in found.items()} == MEMORIES
    personal, shared = found["Totals overflow at i128"], found["One admin only"]
    assert (personal["learned"], personal["tags"]) == ("Use checked_add.", ["math"])
    assert personal["anchors"] == [{"target": "function:Bank.withdraw", "state": "current"}]
    assert shared["anchors"] == [{"target": "contract:Bank", "state": "current"}]
    assert "lives in the account" in cli("get", shared["id"], "--history").out
    assert cli("search", "overflow", "--json").json["results"][0]["id"] == personal["id"]
    assert [rule["deny_paths"] for rule in cli("rule", "list", "--json").json["rules"]] == [["bank/src/ledger.rs"]]
    assert cli("doctor").code == 0


def test_its_deployment_feature_run_and_accepted_finding_are_whole(old):
    snapshot = current(old)
    assert [node.network for node in snapshot.targets("contract:Bank", DeployedAsEdge)] == ["local"]
    assert [node.title for node in snapshot.of_kind(FeatureNode)] == ["Withdrawals"]
    assert [node.title for node in snapshot.of_kind(RunNode)] == ["Document the bank"]
    reasons = [finding.accepted.reason for finding in snapshot.findings if finding.accepted]
    assert reasons == ["Deployment sets the admin in the same transaction."]


@pytest.mark.parametrize(
    ("change", "state"),
    [
        (("", ""), "holds"),
        (("admin.require_auth();", "let signer = admin;\nsigner.require_auth();"), "holds"),
        (("fn withdraw", "fn pay_out"), "holds"),
        (("admin.require_auth();", ""), "broken"),
    ],
)
def test_its_invariants_are_still_verified(project, change, state):
    shutil.copytree(FIXTURES / "format-3/project", project.root, dirs_exist_ok=True)
    source = project.root / "bank/src/lib.rs"
    source.write_text(source.read_text().replace(*change))
    assert {each.why: each.state for each in current(project).invariants} == {
        "Only the admin takes money out.": state,
        "The books have one writer.": state,
    }


@pytest.fixture(params=["as found", "from a backup"])
def extended(request, project, cli):
    """Format 3, with the kinds of file and event that came after it was first written."""
    added = FIXTURES / "format-3-additions"
    for each in (FIXTURES / "format-3", added):
        commit_all(project.root)  # an acceptance counts only on the branch that adds it
        shutil.copytree(each / "project", project.root, dirs_exist_ok=True)
        if request.param == "as found":
            shutil.copytree(each / "personal", project.root / ".git/stellar-memory", dirs_exist_ok=True)
    shutil.copytree(added / "data", user_data())
    if request.param == "from a backup":
        done = cli("import", added / "backup.jsonl", "--json").json
        assert (done["memories"], done["runs"], done["problems"]) == (7, 1, [])
    return project


def test_its_lessons_imports_settlements_and_read_marks_are_whole(extended, cli):
    held = {each["title"]: each["id"] for each in listed(cli)}
    assert [each["title"] for each in cli("everywhere", "--json").json["memories"]] == ["Pin the SDK"]
    assert {"Pin the SDK", "Audits", "The fee is 50 bps"} <= held.keys() and "The fee is 30 bps" not in held
    assert "The fee is 30 bps" in cli("retired").out
    assert get(cli, held["Withdrawals need the admin"])["what"] == "No other key may take money out."
    assert read_marks(extended) == ["5d41402abc4b2a76"]
    (extended.root / "CLAUDE.md").write_text("## Audits\n\nAudits precede every release.\n")
    assert "1 unchanged" in cli("import").out
    assert cli("doctor").code == 0


def test_its_anchor_follows_behaviour_and_its_accepted_change_still_counts(extended, cli):
    def anchor():
        return get(cli, "nod_7707ebbab31dbbde")["anchors"][0]["state"]

    edit(extended, "admin.require_auth();", "let signer = admin; signer.require_auth();")
    assert anchor() == "current"
    edit(extended, "signer.require_auth();", "")
    assert anchor() == "changed"
    assert "Lost, and accepted" in cli("impact").out
