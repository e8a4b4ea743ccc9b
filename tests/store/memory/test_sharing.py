import pytest

from support.memories import TITLE, WHAT, by_hand, files_holding, found, get, listed, save
from support.workspaces import commit_all, git

CONVERSATION = "3f2b8c1e-9a4d-4e6f-8b7a-1c2d3e4f5a6b"


@pytest.fixture
def clone(project, tmp_path):
    def make():
        commit_all(project.root)
        git(tmp_path, "clone", "-q", project.root, "clone")
        return tmp_path / "clone"

    return make


def test_share_shows_the_scrubbed_copy_and_only_that_reaches_a_clone(cli, project, clone):
    private = save(cli, "Bob reviews slowly", "Ask him early.")
    memory_id = save(cli, TITLE, "First words.")
    cli("edit", memory_id, "--what", f"See {project.root}/src/lib.rs and /home/ada/x.log, from {CONVERSATION}.")
    cli("cite", memory_id, "--note", "Helped me.")
    reply = cli("share", memory_id)
    copy = "See src/lib.rs and [REDACTED_LOCAL_PATH], from [REDACTED_CONVERSATION_ID]."
    assert (reply.code, copy in reply.err, "cannot be recalled" in reply.err) == (0, True, True)
    for personal in ("First words", "Helped me", "/home/ada", CONVERSATION, str(project.root), private):
        assert files_holding(personal, project.vault) == []
    assert cli("share", memory_id).code == 5
    other = clone()
    assert [each["id"] for each in listed(cli, cwd=other)] == [memory_id]
    assert get(cli, memory_id, cwd=other)["what"] == copy
    assert git(other, "status", "--porcelain") == ""


def test_a_decision_on_a_shared_memory_travels_with_git(cli, clone):
    memory_id = save(cli, TITLE, WHAT, "--shared")
    cli("retire", memory_id, "--reason", "see /home/ada/x.log")
    theirs = get(cli, memory_id, cwd=clone())
    assert (theirs["state"], theirs["reason"]) == ("retired", "see [REDACTED_LOCAL_PATH]")


def test_backup_and_import_carry_memories_and_events_and_twice_is_harmless(cli, project, clone, tmp_path):
    cited, forgotten = save(cli), save(cli, "Fees round up", "Otherwise dust trades are free.")
    by_hand(project, "Written by hand.", folder=project.personal / "memories")
    cli("cite", cited)
    cli("edit", cited, "--learned", "Ask first.")
    cli("forget", forgotten, "--reason", "wrong")
    other, file = clone(), tmp_path / "backup.jsonl"
    assert cli("backup", file, "--json").json["memories"] == 3
    assert listed(cli, cwd=other) == []
    for added in (3, 0):
        assert cli("import", file, "--json", cwd=other).json["memories"] == added
        assert listed(cli, "--all", cwd=other) == listed(cli, "--all")
    assert get(cli, cited, "--history", cwd=other)["history"] == get(cli, cited, "--history")["history"]


def test_an_import_takes_a_later_version_and_keeps_a_competing_one(cli, clone, tmp_path):
    memory_id, other, file = save(cli), clone(), tmp_path / "backup.jsonl"

    def carry():
        assert cli("backup", file).code == 0
        return cli("import", file, "--json", cwd=other).json

    carry()
    cli("edit", memory_id, "--what", "Second.")
    carry()
    assert get(cli, memory_id, cwd=other)["what"] == "Second."
    cli("edit", memory_id, "--what", "Mine.")
    cli("edit", memory_id, "--what", "Theirs.", cwd=other)
    assert "edited in both clones" in carry()["problems"][0]
    assert {each["what"] for each in get(cli, memory_id, cwd=other)["versions"]} == {"Mine.", "Theirs."}


def test_an_old_backup_does_not_bring_back_what_was_erased(cli, project, tmp_path):
    memory_id = save(cli)
    cli("backup", tmp_path / "old")
    cli("prune", "--erase", memory_id, "--yes")
    assert cli("import", tmp_path / "old").code == 0
    assert files_holding("ombudsman", project.root) == []


def test_a_file_that_is_no_backup_is_neither_read_nor_replaced(cli, tmp_path):
    file = tmp_path / "notes.txt"
    file.write_text("Mine")
    assert (cli("backup", file).code, cli("import", file).code, file.read_text()) == (5, 1, "Mine")
    assert cli("import", tmp_path / "absent").code == 3


def test_a_backup_that_is_cut_short_gives_what_it_holds(cli, clone, tmp_path):
    memory_id, other, file = save(cli), clone(), tmp_path / "backup.jsonl"
    cli("backup", file)
    file.write_text("".join(file.read_text().splitlines(True)[:2]))
    assert "cut short" in cli("import", file, cwd=other).err
    assert found(cli, "refunds", cwd=other) == [memory_id]
