"""Shared memories under plain `git merge`."""

from pathlib import Path

import pytest

from support.payroll import open_payroll
from support.team import LESSONS


def state(clone):
    names = ("id", "state", "what", "version", "conflict", "guard")
    return [[getattr(each, name) for name in names] for each in clone.memories.where("1 ORDER BY id")]


def well_cited(clone):
    memory_id = clone.share()
    for _ in range(11):
        clone("cite", memory_id)
    return memory_id


def test_two_clones_add_edit_retire_and_forget_with_no_conflict(alpha):
    edited, retired, forgotten = (alpha.share(each) for each in range(3))
    mate = alpha.clone("mate")
    alpha("edit", edited, "--what", "Large sums need a second signer.")
    alpha("forget", forgotten, "--reason", "wrong")
    added = mate.share(3)
    mate("retire", retired, "--reason", "old")
    mate("edit", forgotten, "--learned", "Charge the remainder.")
    assert alpha.pull(mate) == mate.pull(alpha) == []
    assert state(alpha) == state(mate)
    states = {row[0]: row[1] for row in state(mate)}
    assert states == {edited: "active", retired: "retired", forgotten: "forgotten", added: "active"}
    assert mate.found("second signer") == [edited]


def test_branches_of_one_clone_keep_apart_until_they_merge(alpha):
    memory_id = alpha.share()
    alpha.commit()
    alpha.git("switch", "-q", "-c", "side")
    alpha("retire", memory_id, "--reason", "old")
    alpha.commit()
    alpha.git("switch", "-q", "main")
    assert alpha.found("ombudsman") == [memory_id]
    alpha("edit", memory_id, "--learned", "Ask first.")
    alpha.commit()
    alpha.git("merge", "-q", "--no-edit", "side")
    assert [alpha("get", memory_id)[name] for name in ("state", "learned", "conflict")] == [
        "retired",
        "Ask first.",
        False,
    ]


@pytest.fixture
def rivals(alpha):
    memory_id, mate = alpha.share(), alpha.clone("mate")
    alpha("edit", memory_id, "--what", "Large sums need a notary.")
    mate("edit", memory_id, "--what", "Large sums need an auditor.")
    return memory_id, mate


@pytest.mark.parametrize("style", ["merge", "diff3", "zdiff3"])
def test_concurrent_edits_keep_both_and_markers_are_reported_not_indexed(alpha, rivals, style):
    memory_id, mate = rivals
    alpha.git("config", "merge.conflictStyle", style)
    assert alpha.pull(mate) == [f".stellar-memory/memories/{memory_id}.md"]
    versions = [each["what"] for each in alpha("get", memory_id)["versions"]]
    assert versions == ["Large sums need a notary.", "Large sums need an auditor."]
    search = alpha.run("search", "sums notary HEAD")
    assert memory_id not in search.out
    assert "conflict markers" in search.err
    assert alpha.run("doctor").code == 1
    alpha("edit", memory_id, "--keep", "2")
    assert mate.pull(alpha) == []
    assert state(alpha) == state(mate)
    assert (mate.found("auditor"), mate.found("notary")) == ([memory_id], [])
    assert "notary" in mate.run("get", memory_id, "--history").out


def test_taking_one_side_in_git_does_not_hide_the_other(alpha, rivals):
    memory_id, mate = rivals
    alpha.git("checkout", "--ours", *alpha.pull(mate))
    assert len(alpha("get", memory_id)["versions"]) == 2
    alpha("edit", memory_id, "--keep", "1")
    assert not alpha("get", memory_id)["conflict"]


def test_words_merged_by_hand_settle_it(alpha, rivals):
    memory_id, mate = rivals
    [file] = alpha.pull(mate)
    alpha.git("checkout", "--ours", file)
    (alpha.root / file).write_text((alpha.root / file).read_text().replace("a notary", "a notary and an auditor"))
    assert not alpha("get", memory_id)["conflict"]
    assert alpha.found("auditor") == [memory_id]


def test_settling_a_conflict_the_same_way_on_two_branches_is_no_new_conflict(alpha, rivals):
    memory_id, mate = rivals
    alpha.pull(mate)
    third = alpha.clone("third")
    for clone in (alpha, third):
        clone("edit", memory_id, "--keep", "1")
    alpha("edit", memory_id, "--title", "Refunds have a ceiling")
    assert third.pull(alpha) == []
    assert not third("get", memory_id)["conflict"]


def test_like_titled_rules_of_two_branches_both_hold(alpha):
    mate = alpha.clone("mate")
    alpha("rule", "add", "Leave audited code alone", "--deny-path", "vault/**")
    mate("rule", "add", "Leave audited code alone", "--deny-path", "token/**")
    assert alpha.pull(mate) == []
    assert sorted(rule["deny_paths"] for rule in alpha("rule", "list")["rules"]) == [["token/**"], ["vault/**"]]


def test_a_guard_in_conflict_blocks_what_either_side_does_until_it_is_settled(alpha):
    rule = alpha("rule", "add", "Leave audited code alone", "--deny-path", "old/**")
    mate, file = alpha.clone("mate"), Path(rule["path"]).relative_to(alpha.root)
    for clone, folder in ((alpha, "vault"), (mate, "token")):
        (clone.root / file).write_text((clone.root / file).read_text().replace("old/", f"{folder}/"))
    assert alpha.pull(mate) == [file.as_posix()]
    assert alpha("get", rule["id"])["deny_paths"] == ["vault/**", "token/**"]
    assert "deny paths: token/**" in alpha.run("get", rule["id"]).out
    alpha("edit", rule["id"], "--keep", "2")
    settled = alpha("get", rule["id"])
    assert (settled["deny_paths"], settled["conflict"], settled["state"]) == (["token/**"], False, "promoted")


def test_a_promotion_does_not_hide_an_edit_of_another_branch(alpha):
    memory_id = well_cited(alpha)
    mate = alpha.clone("mate")
    alpha("promote", memory_id)
    mate("edit", memory_id, "--what", "Large sums need an auditor.")
    assert alpha.pull(mate) == []
    versions = [each["what"] for each in alpha("get", memory_id)["versions"]]
    assert versions == [LESSONS[0][1], "Large sums need an auditor."]
    alpha("edit", memory_id, "--keep", "2")
    assert [(rule["what"], rule["conflict"]) for rule in alpha("rule", "list")["rules"]] == [(versions[1], False)]


def test_a_rule_edited_by_hand_is_no_conflict(alpha):
    rule = alpha("rule", "add", "Leave audited code alone")
    Path(rule["path"]).write_text(Path(rule["path"]).read_text().replace("audited", "reviewed"))
    assert [(each["title"], each["conflict"]) for each in alpha("rule", "list")["rules"]] == [
        ("Leave reviewed code alone", False)
    ]


def test_a_scan_mends_the_note_in_which_two_branches_listed_a_memory(tmp_path, cli):
    payroll = open_payroll(tmp_path / "payroll", cli)
    mate = payroll.clone("mate")
    for lesson, clone in enumerate((payroll, mate)):
        clone.share(lesson, "--anchor", "function:Payroll.pay")
        clone("scan", "--offline")
    notes = payroll.pull(mate)
    payroll("scan", "--offline")
    text = "".join((payroll.root / note).read_text() for note in notes)
    assert [each in text for each in (LESSONS[0][0], LESSONS[1][0], "<<<<<<<")] == [True, True, False]


def test_edits_to_different_fields_are_joined_and_travel_as_one(alpha, beta, pool):
    memory_id, mate = alpha.share(), alpha.clone("mate")
    alpha("edit", memory_id, "--title", "Refunds have a ceiling")
    mate("edit", memory_id, "--learned", "Ask first.")
    assert alpha.pull(mate) == []
    alpha.sync(memory_id, "--pool", pool)
    beta.sync("--pool", pool)
    for memory in (alpha("get", memory_id), beta("get", memory_id)):
        assert (memory["title"], memory["learned"], memory["conflict"]) == (
            "Refunds have a ceiling",
            "Ask first.",
            False,
        )
