"""A lesson that a person keeps for all their projects."""

import pytest

from soroban_memory.store.errors import Refused
from soroban_memory.store.memory import everywhere
from soroban_memory.store.memory.permissions import agent
from soroban_memory.store.memory.store import Memories
from soroban_memory.store.project import Project
from support.memories import TITLE, WHAT, files_holding, found, get, listed, save
from support.workspaces import git, write_files


@pytest.fixture
def other(tmp_path):
    git(tmp_path, "init", "-q", "other")
    return tmp_path / "other"


def test_another_project_recalls_it_without_a_copy_and_without_its_anchors(cli, project, other):
    write_files(project.root, {"till.py": "fee = 1"})
    kept, _ = save(cli, TITLE, WHAT, "--everywhere", "--anchor", "till.py"), save(cli, "Local", "Only of use here")
    assert found(cli, "ombudsman", cwd=other) == [each["id"] for each in listed(cli, cwd=other)] == [kept]
    there = get(cli, kept, cwd=other)
    assert (there["anchors"], there["everywhere"], "all projects" in there["origin"]) == ([], True, True)
    assert get(cli, kept)["anchors"][0]["target"] == "till.py" and not files_holding("ombudsman", other)
    assert [each["id"] for each in cli("everywhere", "--json", cwd=other).json["memories"]] == [kept]


def test_an_edit_reaches_every_project_and_forgetting_only_one(cli, other):
    kept = save(cli, TITLE, WHAT, "--everywhere")
    assert cli("edit", kept, "--what", "Ask the notary.", cwd=other).code == 0
    assert (get(cli, kept)["what"], get(cli, kept)["conflict"]) == ("Ask the notary.", False)
    assert "other projects still recall it" in cli("forget", kept, cwd=other).out
    assert (found(cli, "notary"), found(cli, "notary", cwd=other)) == ([kept], [])


@pytest.mark.parametrize("flags", [[], ["--shared"]])
def test_undo_keeps_it_here_alone(cli, other, flags):
    kept = save(cli, TITLE, WHAT, *flags)
    assert (cli("everywhere", kept).code, cli("everywhere", kept).code) == (0, 5)
    assert found(cli, "ombudsman", cwd=other) == [kept]
    assert cli("everywhere", kept, "--undo").code == 0
    assert (found(cli, "ombudsman"), found(cli, "ombudsman", cwd=other)) == ([kept], [])


def test_erasing_it_leaves_no_file(cli, home, other):
    kept = save(cli, TITLE, WHAT, "--everywhere")
    assert cli("prune", "--erase", kept, "--yes").code == 0
    assert (files_holding("ombudsman", home), listed(cli, cwd=other)) == ([], [])


def test_a_data_folder_that_cannot_be_read_stops_nothing_else(cli, home):
    (home / "data").symlink_to(home / "data")
    here = save(cli)
    assert found(cli, "ombudsman") == [here]
    assert (cli("everywhere", here).code, found(cli, "ombudsman")) == (1, [here])


def test_an_agent_cannot_keep_one(cli, project, other):
    with pytest.raises(Refused, match="Only a person"):
        everywhere.keep(Memories(project), save(cli), agent())
    assert Memories(Project(other)).listed() == []
