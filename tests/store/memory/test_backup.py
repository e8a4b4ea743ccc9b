import json
from pathlib import Path

import pytest

from soroban_memory.scanner.model import Run
from soroban_memory.store.lineage.runs import Runs
from soroban_memory.store.project import Project
from support.memories import listed, save
from support.workspaces import git, write_files

RUN = "run_" + "0" * 16


@pytest.fixture
def fresh(tmp_path):
    git(tmp_path, "init", "-q", "fresh")
    return Project(tmp_path / "fresh")


@pytest.fixture
def file(tmp_path):
    return tmp_path / "backup.jsonl"


@pytest.mark.parametrize("held", ["memory", "run", "block"])
def test_a_fresh_clone_does_not_replace_a_backup_until_it_has_imported_it(cli, project, fresh, file, held):
    if held == "memory":
        save(cli)
    elif held == "run":
        Runs(project).save(Run(RUN))
    else:
        write_files(project.personal, {"replaced-blocks/pay.md": "Typed by hand"})
    cli("backup", file)
    full = file.read_bytes()
    reply = cli("backup", file, cwd=fresh.root)
    assert (reply.code, file.read_bytes()) == (5, full) and "`import` it first" in reply.err
    assert cli("import", file, cwd=fresh.root).code == cli("backup", file, cwd=fresh.root).code == 0
    assert file.read_bytes() == full


def test_a_clone_replaces_its_own_backup_whatever_has_happened_since(cli, project, file):
    erased, deleted = save(cli), save(cli, "Fees round up", "Otherwise dust trades are free.")
    Runs(project).save(Run(RUN))
    cli("backup", file)
    cli("prune", "--erase", erased, "--yes")
    (project.personal / f"memories/{deleted}.md").unlink()
    Runs(project).save(Run(RUN, revision=2))
    assert cli("backup", file).code == 0


def test_force_replaces_any_backup(cli, fresh, file):
    save(cli)
    cli("backup", file)
    assert cli("backup", file, "--force", "--json", cwd=fresh.root).json["memories"] == 0


def test_all_that_is_personal_comes_back_but_a_pools_password(cli, project, fresh, file):
    Runs(project).save(Run(RUN, revision=2, task="Cap refunds"))
    kept = {"memories/huge.md": "word " * 60_000, "hooks/staged/one.json": "{}", "replaced-blocks/pay.md": "Mine"}
    pools = {"team": "https://ada:hunter2@pool.invalid/team.git", "ssh": "ssh://git@pool.invalid/ssh.git"}
    write_files(project.personal, kept | {"pools.json": json.dumps(pools), "inner/lock": "", "inner/theirs": ""})
    write_files(fresh.personal, {"pools.json": '{"own": "/own.git"}', "replaced-blocks/pay.md": "Other"})
    Runs(fresh).save(Run(RUN, revision=1))
    cli("backup", file)
    for added in ((1, 4), (0, 0)):
        done = cli("import", file, "--json", cwd=fresh.root).json
        assert (done["runs"], done["files"]) == added
    assert Runs(fresh).get(RUN).task == "Cap refunds"
    assert {path.read_text() for path in (fresh.personal / "replaced-blocks").iterdir()} == {"Mine", "Other"}
    assert (fresh.personal / "memories/huge.md").read_text() == kept["memories/huge.md"]
    joined = {"team": "https://pool.invalid/team.git", "ssh": pools["ssh"], "own": "/own.git"}
    assert json.loads((fresh.personal / "pools.json").read_text()) == joined
    assert not (fresh.personal / "inner").exists()


@pytest.mark.parametrize("name", ["../config", "/tmp/x", "hooks/digest-main.json", "events.jsonl", "a/lock", ""])
def test_an_import_writes_only_files_that_belong_in_the_store(cli, fresh, file, name):
    cli("backup", file)
    file.write_text(file.read_text() + json.dumps({"file": name, "text": "planted"}) + "\n")
    done = cli("import", file, "--json", cwd=fresh.root).json
    assert done["files"] == 0 and "does not belong" in done["problems"][0]


def test_a_backup_of_the_last_release_imports(cli):
    done = cli("import", Path(__file__).parents[2] / "fixtures/backup-1.jsonl", "--json").json
    assert (done["memories"], done["events"], done["problems"]) == (1, 2, [])
    assert [(each["title"], each["citations"]) for each in listed(cli)] == [("Fees round up", 1)]


@pytest.mark.parametrize("command", [["backup"], ["export", "--personal", "--out"]])
def test_personal_words_written_into_the_work_tree_are_not_added_by_accident(project, cli, command):
    cli("save", "--title", "Mine", "--what", "For me alone.")
    assert cli(*command, project.root / "my [own] words.md").code == 0
    git(project.root, "add", "-A")
    assert "words.md" not in git(project.root, "ls-files")
