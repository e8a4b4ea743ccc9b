import json
import re

import pytest

from soroban_memory.store.memory.model import KINDS
from support.memories import TITLE, WHAT, files_holding, found, get, listed, save, strkey
from support.workspaces import git

LONG = (
    "The payroll run walks every employee, reads the salary from storage, asks our treasury for that amount, "
    "publishes an event for auditors and finally records when each person was last paid, so "
)


def test_a_memory_is_one_markdown_file_outside_the_work_tree(cli, project):
    flags = "--learned", "Ask first.", "--kind", "decision", "--tags", "refunds, #policy", "--task-type", "review"
    memory_id = save(cli, TITLE, WHAT, *flags)
    assert re.fullmatch("nod_[0-9a-f]{16}", memory_id)
    (file,) = (project.personal / "memories").iterdir()
    assert file.name == f"{memory_id}.md"
    assert file.read_text().endswith(f"---\n\n# {TITLE}\n\n{WHAT}\n\n## Learned\n\nAsk first.\n")
    expected = {"title": TITLE, "what": WHAT, "learned": "Ask first.", "kind": "decision", "task_type": "review"}
    expected |= {"tags": ["refunds", "policy"], "author": "person:Tester", "state": "active", "shared": False}
    assert expected.items() <= get(cli, memory_id[:10]).items()
    assert git(project.root, "status", "--porcelain", "--ignored") == ""


def test_too_short_a_start_of_an_id_says_how_much_to_give(cli):
    assert "at least four digits" in cli("get", save(cli, TITLE, WHAT)[:7]).err


@pytest.mark.parametrize("kind", KINDS)
def test_no_kind_is_a_rule_until_it_is_promoted(cli, kind):
    assert get(cli, save(cli, TITLE, WHAT, "--kind", kind))["kind"] == kind
    assert cli("rule", "list", "--json").json["rules"] == []


@pytest.mark.parametrize(("name", "limit"), [("title", 200), ("what", 8192), ("learned", 4096), ("tags", 500)])
def test_an_oversized_field_is_refused_with_the_cause(cli, name, limit):
    words = "save", "--title", TITLE, "--what", WHAT, f"--{name}"
    reply = cli(*words, "x" * (limit + 1), "--json")
    assert (reply.code, json.loads(reply.err)["field"], f"{limit:,}" in reply.err) == (5, name, True)
    assert listed(cli) == []
    assert cli(*words, "x" * limit).code == 0


@pytest.mark.parametrize(
    ("flag", "text", "cause"),
    [
        ("--tags", f"keys,{strkey('S')}", "secret"),
        ("--what", strkey("S"), "emptied"),
        ("--learned", "a@b.io", "emptied"),
    ],
)
def test_what_scrubbing_cannot_mend_is_refused(cli, project, home, flag, text, cause):
    reply = cli("save", "--title", TITLE, "--what", WHAT, flag, text, "--json")
    assert (reply.code, json.loads(reply.err)["cause"], text in reply.err) == (5, cause, False)
    assert files_holding(text, project.root, home) == []


def test_no_secret_touches_the_disk_by_any_way_in(cli, project, home):
    seed = strkey("S")
    memory_id = save(cli, f"Key {seed}", f"Deploy with {seed} as {strkey('G')}.", "--learned", f"Rotate {seed}.")
    assert get(cli, memory_id)["what"] == f"Deploy with [REDACTED_STELLAR_SEED] as {strkey('G')}."
    for words in (
        ("search", "deploy"),
        ("cite", memory_id, "--note", seed),
        ("edit", memory_id, "--what", f"Now {seed}"),
        ("share", memory_id),
        ("retire", memory_id, "--reason", f"leaked {seed}", "--evidence", seed),
        ("forget", memory_id, "--reason", f"leaked {seed}"),
        ("rule", "add", f"{'word ' * 30}{seed} must not be used"),
    ):
        assert cli(*words).code == 0
    assert files_holding(seed[:30], project.root, home) == []


@pytest.mark.parametrize("again", [WHAT, WHAT.upper(), WHAT.replace("the till", "our till")])
def test_a_duplicate_names_the_memory_that_exists(cli, again):
    first = save(cli)
    reply = cli("save", "--title", TITLE, "--what", again, "--json")
    assert (reply.code, reply.json["id"], reply.json["status"], first in reply.err) == (5, first, "duplicate", True)
    assert len(listed(cli)) == 1


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("it is safe to repeat.", "it is not safe to repeat."),
        ("it can be repeated.", "it can't be repeated."),
        ("it stops at 200 people.", "it stops at 250 people."),
        ("it waits two days.", "it waits three days."),
        ("it pays 30 after 60 days.", "it pays 60 after 30 days."),
        ("use persistent, not temporary.", "use temporary, not persistent."),
        ("deploy payroll before registry.", "deploy registry before payroll."),
        ("call set_salary first.", "call set_treasury first."),
    ],
)
def test_lessons_that_differ_in_what_matters_are_both_kept(cli, one, other):
    assert save(cli, "Payroll", LONG + one) != save(cli, "Payroll", LONG + other)


def test_a_list_in_another_order_is_a_duplicate(cli):
    save(cli, "Payroll", LONG + "watch payroll and registry.")
    assert cli("save", "--title", "Payroll", "--what", LONG + "watch registry and payroll.").code == 5


def test_letters_typed_in_a_legacy_code_page_are_kept(cli):
    assert get(cli, save(cli, "Caf\udce9 fees"))["title"] == "Café fees"


def test_the_same_title_never_overwrites_and_anyway_keeps_a_near_duplicate(cli):
    ids = [save(cli), save(cli, TITLE, "The form takes three digits."), save(cli, TITLE, WHAT + " Sadly.", "--anyway")]
    assert get(cli, ids[0])["what"] == WHAT
    assert sorted(found(cli, "refunds")) == sorted(ids[1:])
    (cluster,) = cli("prune", "--json").json["clusters"]
    assert [each["id"] for each in cluster] == [ids[0], ids[2]]
    assert len(listed(cli)) == 3


def test_a_memory_supersedes_another(cli):
    old = save(cli)
    new = save(cli, TITLE, WHAT + " Still.", "--supersedes", old)
    assert found(cli, "refunds") == [new]
    assert {"state": "retired", "superseded_by": new}.items() <= get(cli, old).items()
    assert cli("save", "--title", "Other", "--what", "Text", "--supersedes", "nod_absent").code == 3
    assert len(listed(cli, "--all")) == 2


def test_without_git_personal_memories_are_private_and_move_when_git_appears(cli, tmp_path):
    folder = tmp_path / "plain"
    folder.mkdir()
    memory_id = save(cli, cwd=folder)
    cli("cite", memory_id, cwd=folder)
    assert (folder / f".stellar-memory/private/memories/{memory_id}.md").is_file()
    git(folder, "init", "-q")
    assert get(cli, memory_id, cwd=folder)["useful"] == 1
    git(folder, "clean", "-fdxq")
    assert found(cli, "refunds", cwd=folder) == [memory_id]


def test_every_worktree_has_the_same_personal_memories(cli, project, tmp_path):
    git(project.root, "commit", "-q", "--allow-empty", "-m", "start")
    git(project.root, "worktree", "add", "-q", tmp_path / "other")
    memory_id = save(cli)
    assert found(cli, "refunds", cwd=tmp_path / "other") == [memory_id]
    cli("forget", memory_id, cwd=tmp_path / "other")
    assert found(cli, "refunds") == []
