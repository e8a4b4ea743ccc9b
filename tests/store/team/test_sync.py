import json
from pathlib import Path

import pytest

from soroban_memory.scanner.model import Run
from soroban_memory.store.errors import Refused
from soroban_memory.store.lineage.run import run_id
from soroban_memory.store.lineage.runs import Runs
from soroban_memory.store.memory.permissions import agent
from soroban_memory.store.team import pools, sync
from soroban_memory.store.team.remote import Remote
from support.team import LESSONS, Clone, commits_in, in_pool, new_pool


def ids(moved):
    return [each["id"] for each in moved]


@pytest.fixture
def lesson(alpha, beta, pool):
    """Published by beta, and received by alpha."""
    memory_id = beta.share()
    beta.sync(memory_id, "--pool", pool)
    alpha.sync("--pool", pool)
    return memory_id


def test_only_what_was_chosen_travels_and_it_shows_its_origin(alpha, beta, pool):
    chosen, _, personal = beta.share(0), beta.share(1), beta.save(2)
    beta("cite", chosen)
    assert beta.sync("--pool", pool)["sent"] == []
    assert "is personal" in beta.run("sync", personal).err
    assert ids(beta.sync(chosen)["sent"]) == [chosen]
    assert sorted(json.loads(text)["type"] for text in in_pool(pool).values()) == ["published", "saved"]
    assert all(path.startswith(f"projects/beta/memories/{chosen}/") for path in in_pool(pool))
    assert ids(alpha.sync("--pool", pool)["received"]) == [chosen]
    [hit] = alpha("search", "ombudsman")["results"]
    assert "from pool:pool/beta, by person:Tester" in hit["origin"]
    assert alpha.git("status", "--porcelain") == ""


def test_a_second_sync_changes_nothing(alpha, beta, pool, lesson):
    beta.commit()
    logs = alpha.memories.places.log.read_bytes()
    for summary in (beta.sync(lesson), beta.sync("--shared"), alpha.sync()):
        assert summary["sent"] == summary["received"] == summary["held_back"] == summary["problems"] == []
    assert (commits_in(pool), beta.git("status", "--porcelain")) == (1, "")
    assert alpha.memories.places.log.read_bytes() == logs


def test_an_edit_travels_as_one_new_file(alpha, beta, pool, lesson):
    beta("edit", lesson, "--what", "Large sums need a notary.")
    beta.sync()
    assert len(beta.git("-C", pool, "diff", "--name-only", "stellar-memory~", "stellar-memory").split()) == 1
    alpha.sync()
    assert (alpha.found("notary"), alpha.found("ombudsman")) == ([lesson], [])


def test_words_that_were_edited_away_before_publishing_are_not_sent(beta, pool):
    memory_id = beta.share()
    beta("edit", memory_id, "--what", "Large sums need a notary.")
    beta.sync(memory_id, "--pool", pool)
    text = "".join(in_pool(pool).values())
    assert ("notary" in text, "ombudsman" in text) == (True, False)


def test_files_written_and_edited_by_hand_travel(alpha, beta, pool):
    note = beta.project.vault / "memories/fees.md"
    note.parent.mkdir()
    for word in ("upward", "downward", "upward"):
        note.write_text(f"# Fees\n\nRound {word}, as {beta.root}/fees.rs does.\n")
        beta.sync("--shared", "--pool", pool)
        alpha.sync("--pool", pool)
        [arrived] = alpha.memories.listed()
        assert (arrived.what, arrived.conflict) == (f"Round {word}, as fees.rs does.", [])


def test_a_tombstone_travels_and_refuses_a_reworded_copy(alpha, beta, lesson):
    beta("forget", lesson, "--reason", "the cap was lifted")
    assert [each["what"] for each in beta.sync()["sent"] + alpha.sync()["received"]] == ["tombstone"] * 2
    assert alpha.found("ombudsman") == []
    refusal = alpha.run(
        "save", "--title", "Refund cap", "--what", "A chargeback emptied the till, so larger sums go to the ombudsman."
    )
    assert (refusal.code, "the cap was lifted" in refusal.err) == (5, True)
    beta("restore", lesson)
    beta.sync()
    alpha.sync()
    assert alpha.found("ombudsman") == [lesson]


def test_what_we_decide_about_another_projects_memory_holds_here_and_only_here(alpha, beta, lesson):
    alpha("forget", lesson, "--reason", "not for us")
    assert alpha.sync()["sent"] == beta.sync()["received"] == []
    for command in ("forget", "restore", "forget", "restore"):
        beta(command, lesson)
    beta.sync()
    alpha.sync()
    assert alpha("get", lesson)["reason"] == "not for us"
    alpha("restore", lesson)
    assert alpha("retire", lesson, "--reason", "old")["state"] == "retired"
    assert "only that project publishes it" in alpha.run("sync", lesson).err


def test_a_memory_forgotten_here_is_not_taken_from_a_pool(alpha, beta, pool):
    title, what = LESSONS[0]
    ours = alpha.save((title, what.replace("the till", "our till").replace("once", "has once")))
    alpha("forget", ours)
    beta.sync(beta.share(), "--pool", pool)
    summary = alpha.sync("--pool", pool)
    assert (summary["received"], ours in summary["held_back"][0]["reason"]) == ([], True)


def test_erasing_takes_the_text_from_the_tip_and_a_stale_clone_does_not_bring_it_back(alpha, beta, pool, lesson):
    mate = beta.clone("mate")
    beta("prune", "--erase", lesson, "--yes")
    beta.sync()
    mate.sync("--pool", pool)
    alpha.sync()
    assert "ombudsman" not in "".join(in_pool(pool).values())
    assert alpha.found("ombudsman") == mate.found("ombudsman") == beta.found("ombudsman") == []
    alpha("prune", "--erase", lesson, "--yes")
    assert alpha.sync()["received"] == []


def test_the_same_lesson_from_two_people_lands_once(alpha, beta, pool, tmp_path, cli):
    first, second = beta.share(), alpha.share()
    beta.sync(first, "--pool", pool)
    summary = alpha.sync(second, "--pool", pool)
    assert (summary["sent"], summary["received"], sorted(ids(summary["held_back"]))) == (
        [],
        [],
        sorted([first, second]),
    )
    gamma = Clone.new(tmp_path / "gamma", cli)
    gamma.sync("--pool", pool)
    assert (alpha.found("ombudsman"), gamma.found("ombudsman")) == ([second], [first])


@pytest.mark.parametrize(("theirs", "expected"), [(1, 2), (0, 1)])
def test_sync_retries_when_someone_pushed_first(alpha, beta, pool, monkeypatch, theirs, expected):
    ours, theirs, push, raced = alpha.share(0), beta.share(theirs), Remote.push, []

    def late(remote, *args):
        if not raced:
            raced.append(True)
            beta.sync(theirs, "--pool", pool)
        return push(remote, *args)

    monkeypatch.setattr(Remote, "push", late)
    alpha.sync(ours, "--pool", pool)
    assert len({path.split("/")[3] for path in in_pool(pool)}) == commits_in(pool) == expected
    assert alpha.memories.count() == expected


@pytest.mark.parametrize("by_hand", [False, True])
def test_an_edit_here_and_one_there_are_a_conflict_to_settle(alpha, beta, lesson, by_hand):
    if by_hand:
        file = Path(alpha("get", lesson)["path"])
        file.write_text(file.read_text().replace(LESSONS[0][1], "Ask a notary."))
    else:
        alpha("edit", lesson, "--what", "Ask a notary.")
    beta("edit", lesson, "--what", "Ask an auditor.")
    beta.sync()
    assert alpha("sync")["conflicts"] == [lesson]
    versions = [each["what"] for each in alpha("get", lesson)["versions"]]
    assert sorted(versions) == ["Ask a notary.", "Ask an auditor."]
    alpha("edit", lesson, "--keep", versions.index("Ask a notary.") + 1)
    assert (alpha("sync")["conflicts"], alpha("get", lesson)["what"]) == ([], "Ask a notary.")


def test_a_teammate_gets_it_before_git_brings_it_and_then_has_it_once(alpha, pool):
    mate, memory_id = alpha.clone("mate"), alpha.share()
    alpha.sync(memory_id, "--pool", pool)
    mate.sync("--pool", pool)
    assert mate.found("ombudsman") == [memory_id]
    mate("forget", memory_id, "--reason", "wrong")
    mate.sync()
    alpha.sync()
    assert mate.pull(alpha) == []
    for clone in (alpha, mate):
        assert [(each.state, each.shared, each.conflict) for each in clone.memories.where("1")] == [
            ("forgotten", True, [])
        ]


def test_runs_travel_when_asked_and_only_their_latest_revision_counts(alpha, beta, pool):
    mate, run = alpha.clone("mate"), Run(run_id("one"), task=f"Mend {alpha.root}/pay.rs", files=["pay.rs"])
    Runs(alpha.project).save(run)
    assert alpha.sync("--pool", pool)["sent"] == []
    assert ids(alpha.sync("--runs")["sent"]) == [run.id]
    mate.sync("--pool", pool)
    run.revision, run.cost = 2, 0.5
    Runs(alpha.project).save(run)
    alpha.sync(run.id)
    for clone, project in ((mate, ""), (beta, "alpha")):
        clone.sync("--pool", pool, "--runs")
        [arrived] = Runs(clone.project).all()
        assert (arrived.task, arrived.cost, arrived.origin, arrived.project) == (
            "Mend pay.rs",
            0.5,
            "pool:pool/alpha",
            project,
        )
    assert commits_in(pool) == 2


def test_a_shared_run_travels_by_git(alpha):
    Runs(alpha.project).save(Run(run_id("one"), task="Mend the fee"))
    alpha("share", run_id("one"))
    assert [run.task for run in Runs(alpha.clone("mate").project).all()] == ["Mend the fee"]


def test_a_dry_run_changes_nothing(alpha, beta, pool):
    theirs, ours = beta.share(0), alpha.share(1)
    beta.sync(theirs, "--pool", pool)
    alpha.commit()
    summary = alpha.sync(ours, "--pool", pool, "--dry-run")
    assert (ids(summary["sent"]), ids(summary["received"])) == ([ours], [theirs])
    assert (commits_in(pool), alpha.memories.count(), alpha.git("status", "--porcelain")) == (1, 1, "")
    assert pools.joined(alpha.project) == []


def test_two_pools_stay_apart(alpha, pool, tmp_path):
    other, (one, two) = new_pool(tmp_path, "other"), (alpha.share(0), alpha.share(1))
    alpha.sync(one, "--pool", pool)
    alpha.sync(two, "--pool", other)
    assert "Say which pool" in alpha.run("sync", one).err
    assert [each["sent"] for each in alpha("sync")["pools"]] == [[], []]
    assert [{path.split("/")[3] for path in in_pool(each)} for each in (pool, other)] == [{one}, {two}]
    alpha("sync", "--leave", "other")
    assert alpha.sync()["pool"] == "pool"


def test_clones_in_other_folders_publish_under_one_name(project, cli, pool):
    first = Clone(project.root, cli)
    first.sync(first.share(), "--pool", pool)
    assert first.clone("elsewhere").sync("--pool", pool)["project"] == "project"


def test_any_repository_can_serve_and_keeps_its_own_files(alpha, beta):
    alpha.sync(alpha.share(), "--pool", beta.root)
    assert (beta.git("status", "--porcelain"), len(in_pool(beta.root))) == ("", 2)


def test_an_agent_may_not_sync(alpha, pool):
    with pytest.raises(Refused, match="Only a person"):
        sync.sync(alpha.memories, pools.Pool("pool", str(pool)), agent())


def test_a_repository_cannot_name_a_pool(alpha, pool):
    alpha.sync(alpha.share(), "--pool", pool)
    reply = alpha.clone("mate").run("sync")
    assert (reply.code, "--pool URL" in reply.err) == (2, True)


def test_a_teammates_correction_of_a_forgotten_memory_arrives_and_waits_for_a_person(alpha, beta, pool):
    down, up = (("Swap fees", f"Swap fees round {way} in the pool") for way in ("down", "up"))
    alpha("forget", alpha.save(down))
    beta.sync(theirs := beta.save(up, "--shared"), "--pool", pool)
    summary = alpha.sync("--pool", pool)
    assert (summary["received"][0]["id"], f"settle {theirs}" in summary["held_back"][0]["reason"]) == (theirs, True)
    assert (alpha.found("swap fees"), alpha.found("swap fees", "--strict")) == ([theirs], [])
    alpha("settle", theirs)
    assert (alpha.sync()["held_back"], alpha.found("swap fees", "--strict")) == ([], [theirs])


def test_a_claim_that_differs_by_a_word_is_sent_and_taken(alpha, beta, pool):
    title, what = LESSONS[0]
    alpha.sync(ours := alpha.save((title, what), "--shared"), "--pool", pool)
    beta.sync(theirs := beta.save((title, what.replace("Larger", "Smaller")), "--shared"), "--pool", pool)
    alpha.sync()
    assert alpha.found("ombudsman") == beta.found("ombudsman") == [theirs, ours]
