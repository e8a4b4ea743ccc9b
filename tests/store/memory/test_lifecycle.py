import io
import json
import shutil

import pytest

from soroban_memory.store.errors import Refused
from soroban_memory.store.memory import lifecycle, removal, rules, saving, settling, sharing
from soroban_memory.store.memory.globs import path_matches
from soroban_memory.store.memory.model import Actor, MemoryFields, timestamp
from soroban_memory.store.memory.store import Memories
from support.memories import TITLE, WHAT, files_holding, found, get, listed, save

REWORDED = "Refund cap: one hundred", "A chargeback once emptied our till, so larger sums must go to the ombudsman."


def cite(cli, memory_id, times, *flags):
    for _ in range(times):
        assert cli("cite", memory_id, *flags).code == 0


def test_list_ranks_by_citations_with_the_scores(cli, project):
    little, much = save(cli), save(cli, "Fees round up", "Otherwise dust trades are free.")
    cite(cli, little, 1)
    cite(cli, much, 2)
    cite(cli, much, 1, "--unhelpful")
    cite(cli, much, 1, "--untrue", "--agent", "codex", "--note", "the test shows otherwise")
    reply = cli("list", "--format", "json").json
    assert (reply["schema_version"], [each["id"] for each in reply["memories"]]) == (1, [much, little])
    scores = {"citations": 4, "usefulness": 0.5, "truthfulness": 0.75, "promotable": False, "state": "active"}
    assert scores.items() <= reply["memories"][0].items()
    last = get(cli, much, "--history")["history"][-1]
    assert (last["by"], last["note"]) == ("agent:codex", "the test shows otherwise")
    assert "cited as untrue 1 time" in cli("search", "fees").out
    shutil.rmtree(project.cache)
    assert cli("list", "--format", "json").json == reply


def test_an_edit_keeps_the_id_and_the_old_words_leave_recall(cli):
    memory_id = save(cli)
    assert found(cli, "ombudsman") == [memory_id]
    assert cli("edit", memory_id, "--what", "Larger sums need two signatures.", "--json").json["version"] == 2
    assert (found(cli, "ombudsman"), found(cli, "signatures")) == ([], [memory_id])
    assert get(cli, memory_id, "--history")["history"][-1]["replaced"]["what"] == WHAT
    assert cli("edit", memory_id, "--title", TITLE, "--json").json["status"] == "unchanged"
    assert cli("edit", memory_id).code == 2


def test_promotion_needs_more_than_ten_good_citations_in_a_row(cli, project):
    memory_id = save(cli)
    cite(cli, memory_id, 5)
    cite(cli, memory_id, 1, "--unhelpful")
    cite(cli, memory_id, 10)
    refusal = cli("promote", memory_id)
    assert (refusal.code, "has 10 good citations" in refusal.err, project.vault.exists()) == (5, True, False)
    cite(cli, memory_id, 1)
    assert listed(cli)[0]["promotable"]
    done = cli("promote", memory_id)
    assert (WHAT in done.err, "cannot be recalled" in done.err) == (True, True)
    (file,) = (project.vault / "rules").iterdir()
    assert file.name.startswith("refunds-are-capped-at-one-hundred")
    assert get(cli, memory_id)["state"] == "promoted"
    assert cli("rule", "unpin", memory_id).code == 0
    assert (file.exists(), get(cli, memory_id)["state"], found(cli, "refunds")) == (False, "active", [memory_id])


def test_a_rule_written_outright_is_lifted_by_its_file_name(cli):
    rule = cli("rule", "add", "Never edit the treasury.", "--deny-path", "treasury/**", "--json").json
    assert [each["deny_paths"] for each in cli("rule", "list", "--json").json["rules"]] == [["treasury/**"]]
    assert cli("rule", "add", "Never edit the treasury.").code == 5
    assert cli("rule", "unpin", rule["slug"]).code == 0
    assert cli("rule", "list", "--json").json["rules"] == []
    assert cli("rule", "unpin", rule["id"]).code == 5


@pytest.mark.parametrize("start", ["./", "{}/"])
@pytest.mark.parametrize(("path", "is_deep"), [("Cargo.toml", False), ("", True)])
def test_a_guard_given_from_the_root_means_that_place_in_every_clone(cli, project, start, path, is_deep):
    typed = start.format(project.root) + path
    rule = cli("rule", "add", "Hands off", "--deny-path", typed, "--applies-to", typed, "--json").json
    for glob in (*rule["deny_paths"], *rule["applies_to"]):
        assert (path_matches(glob, "Cargo.toml"), path_matches(glob, "pool/Cargo.toml")) == (True, is_deep)


def test_a_rule_does_not_share_a_personal_memory_that_resembles_it(cli, project):
    save(cli, WHAT, WHAT, "--learned", "Bob's", "--tags", "grudges")
    assert cli("rule", "add", WHAT).code == 0
    assert files_holding("grudges", project.vault) == files_holding("Bob's", project.vault) == []


def test_retire_and_reaffirm(cli):
    memory_id = save(cli)
    assert cli("retire", memory_id).code == cli("retire", memory_id, "--reason", " ").code == 2
    assert cli("reaffirm", memory_id).code == 5
    assert cli("retire", memory_id, "--reason", "the cap is gone", "--evidence", "commit 1a2b").code == 0
    assert (found(cli, "refunds"), listed(cli), TITLE in cli("context").out) == ([], [], False)
    assert (get(cli, memory_id)["state"], get(cli, memory_id)["what"]) == ("retired", WHAT)
    assert all(each in cli("retired").out for each in ("the cap is gone", "commit 1a2b", f"reaffirm {memory_id}"))
    assert "the cap is gone" in cli("save", "--title", TITLE, "--what", WHAT).err
    assert cli("reaffirm", memory_id).code == 0
    assert found(cli, "refunds") == [memory_id]


@pytest.mark.parametrize("obstacle", ["blocking", "confirmed", "published", "retired"])
def test_retire_is_refused_with_a_way_out(cli, project, obstacle):
    blocking = obstacle == "blocking"
    memory_id = cli("rule", "add", WHAT, "--deny-command", "rm *", "--json").json["id"] if blocking else save(cli)
    way_out = ["rule", "unpin", memory_id]
    if obstacle == "confirmed":
        cli("confirm", memory_id)
        way_out = ["confirm", memory_id, "--undo"]
    elif obstacle == "published":
        Memories(project).record(memory_id, "published", Actor("person"), pool="team")
        way_out = ["forget", memory_id]
    elif obstacle == "retired":
        cli("retire", memory_id, "--reason", "old")
        way_out = ["reaffirm", memory_id]
    refusal = cli("retire", memory_id, "--reason", "old")
    assert (refusal.code, " ".join(way_out) in refusal.err) == (5, True)
    assert cli(*way_out).code == 0
    assert obstacle == "published" or cli("retire", memory_id, "--reason", "old").code == 0


def test_a_tombstone_refuses_a_reworded_copy_and_says_why(cli):
    memory_id = save(cli)
    assert "stays on disk" in cli("forget", memory_id, "--reason", "it never happened").out
    assert (found(cli, "refunds"), get(cli, memory_id)["state"]) == ([], "forgotten")
    assert all(each in cli("forgotten").out for each in ("it never happened", f"restore {memory_id}"))
    for title, what in ((TITLE, WHAT), REWORDED, ("Something else entirely, with a long title of its own", WHAT)):
        refusal = cli("save", "--title", title, "--what", what, "--anyway")
        assert (refusal.code, "it never happened" in refusal.err, memory_id in refusal.err) == (5, True, True)
    other = save(cli, "Fees round up", "Otherwise dust trades are free.")
    assert cli("edit", other, "--title", REWORDED[0], "--what", REWORDED[1]).code == 5
    assert cli("restore", memory_id).code == 0
    assert (found(cli, "refunds"), cli("restore", memory_id).code) == ([memory_id], 5)


@pytest.mark.parametrize("correction", [WHAT.replace("go", "do not go"), WHAT.replace("once", "twice")])
def test_a_tombstone_lets_a_correction_through(cli, correction):
    cli("forget", save(cli))
    assert found(cli, "refunds") == []
    assert [save(cli, TITLE, correction)] == found(cli, "refunds")


def test_a_deleted_file_can_be_written_again(cli, project):
    memory_id = save(cli)
    (project.personal / f"memories/{memory_id}.md").unlink()
    assert f"restore {memory_id}" in cli("doctor").out
    assert cli("restore", memory_id).code == 0
    assert get(cli, memory_id)["what"] == WHAT


@pytest.mark.parametrize("shared", [False, True])
def test_erase_removes_every_version_from_every_file(cli, project, home, shared):
    memory_id, other = save(cli), save(cli, "Fees round up", "Otherwise dust trades are free.")
    shared and cli("share", memory_id)
    cli("edit", memory_id, "--learned", "Ask the notary.")
    cli("cite", memory_id, "--note", "The notary agreed.")
    assert found(cli, "ombudsman") == [memory_id]
    assert cli("prune", "--erase", memory_id).code == 5
    assert files_holding("ombudsman", project.root) and files_holding("ombudsman", home)
    (project.cache / "memories-1.sqlite-wal").write_text("ombudsman, in the index of an older release")
    assert cli("prune", "--erase", memory_id, "--yes").code == 0
    assert files_holding("ombudsman", project.root, home) == files_holding("notary", project.root, home) == []
    assert cli("get", memory_id).code == cli("restore", memory_id).code == 3
    assert (found(cli, "fees"), cli("doctor").out.count("warn")) == ([other], 0)


@pytest.mark.parametrize(("answer", "code"), [("y\n", 0), ("\n", 5)])
@pytest.mark.parametrize("command", [["share"], ["prune", "--erase"]])
def test_at_a_terminal_the_person_is_asked(cli, monkeypatch, command, answer, code):
    memory_id = save(cli)
    before, keyboard = listed(cli), io.StringIO(answer)
    keyboard.isatty = lambda: True
    monkeypatch.setattr("sys.stdin", keyboard)
    reply = cli(*command, memory_id)
    assert (reply.code, "[y/N]" in reply.err, listed(cli) == before) == (code, True, bool(code))


@pytest.mark.parametrize("most_indexed", [0, 1000])
def test_as_of_answers_what_was_believed_then(cli, monkeypatch, most_indexed):
    monkeypatch.setattr("soroban_memory.store.memory.recall._MOST_INDEXED_AFRESH", most_indexed)
    edited, retired, same = save(cli), save(cli, "Refunds take a week", "Banks."), save(cli, "Refunds are rare", "Few.")
    then = "--as-of", timestamp()
    cli("edit", edited, "--what", "Larger sums need two signatures.")
    cli("retire", retired, "--reason", "they are instant")
    later = save(cli, "Refunds are instant", "Since the move on chain.")
    assert sorted(found(cli, "refunds", *then)) == sorted([edited, retired, same])
    assert (found(cli, "ombudsman", *then), found(cli, "signatures", *then)) == ([edited], [])
    assert (get(cli, edited, *then)["what"], get(cli, retired, *then)["state"]) == (WHAT, "active")
    assert [each["id"] for each in listed(cli, *then)] == [same, retired, edited]
    assert (cli("get", later, *then).code, listed(cli, "--as-of", "2001-01-01")) == (3, [])
    assert cli("list", "--as-of", "last week").code == 2


def test_a_date_means_its_end_however_it_is_written(cli):
    day = get(cli, save(cli))["created"][:10]
    assert [len(listed(cli, "--as-of", each)) for each in (day, day.replace("-", ""), "0999-01-01")] == [1, 1, 0]


@pytest.mark.parametrize("actor", [Actor("agent", "codex"), Actor("check")])
def test_only_a_person_decides(cli, project, actor):
    memory_id, memories = save(cli), Memories(project)
    cite(cli, memory_id, 11)
    for decide in (
        *(lifecycle.confirm, lifecycle.forget, lifecycle.reaffirm, lifecycle.restore),
        *(rules.promote, rules.add, rules.unpin, sharing.share, removal.erase),
        lambda *given: lifecycle.retire(*given, "I misread it"),
        lambda *given: saving.edit(*given, what="Other words"),
        settling.release,
        lambda *_: settling.keep(memories, memory_id, memory_id, actor),
        lambda *_: settling.keep_both(memories, memory_id, memory_id, actor),
        lambda *_: saving.save(memories, MemoryFields("New", "Text"), actor, shared=True),
    ):
        with pytest.raises(Refused, match="Only a person"):
            decide(memories, memory_id, actor)
    for _ in range(20):
        assert lifecycle.cite(memories, memory_id, actor, "untrue").state == "active"


@pytest.mark.parametrize("command", ["get", "cite", "confirm", "promote", "reaffirm", "forget", "restore", "share"])
@pytest.mark.parametrize("name", ["nod_absent", "../../etc/hosts", "nod_\udcff"])
def test_an_unknown_id_is_not_found_and_makes_nothing(cli, project, command, name):
    reply = cli(command, name, "--json")
    assert (reply.code, json.loads(reply.err)["error"], project.personal.exists()) == (3, "not_found", False)
