import shutil

import pytest

from soroban_memory.base.dates import iso, parse_date
from soroban_memory.scanner.model import Run
from soroban_memory.store.deployments.storage import DeploymentFiles
from soroban_memory.store.lineage.features import read_features
from soroban_memory.store.lineage.runs import Runs
from soroban_memory.store.memory.model import Actor
from support.memories import by_hand, get, listed, save, strkey
from support.pages import CONTRACT
from support.vaults import contents
from support.workspaces import commit_all, workspace, write_files

DAYS = [
    "March 15, 2026",
    "2026/03/15",
    "15.03.2026",
    "15 Mar 2026",
    "Sun, 15th of March 2026",
    "3/15/2026",
    "15-3-2026",
]


@pytest.mark.parametrize("written", [*DAYS, "2026-3-15", "2026-03-15"])
def test_a_date_is_read_as_people_write_it(cli, project, written):
    by_hand(project, f"---\ncreated: {written}\n---\nFees round up.")
    assert get(cli, listed(cli)[0]["id"])["created"] == "2026-03-15"
    assert (len(listed(cli, "--as-of", "2026-03-14")), len(listed(cli, "--as-of", written))) == (0, 1)


@pytest.mark.parametrize("written", ["2026-03-15T16:30+02:00", "March 15, 2026 at 2:30 PM", "15.03.2026 14:30 UTC"])
def test_a_time_is_kept_in_utc(written):
    assert iso(parse_date(written)) == "2026-03-15T14:30:00.000000Z"


@pytest.mark.parametrize(
    ("written", "cause"),
    [("03/04/2026", "could be 2026-04-03 or 2026-03-04"), ("31.02.2026", "not a date"), ("last spring", "not a date")],
)
def test_an_unreadable_date_is_reported_and_kept(cli, project, written, cause):
    file = by_hand(project, f"---\ncreated: {written}\n---\nFees round up.")
    assert cause in cli("list").err
    reply = cli("list", "--as-of", written)
    assert reply.code == 2 and cause in reply.err
    cli("edit", listed(cli)[0]["id"], "--learned", "Ask first.")
    assert written in file.read_text()


def test_what_a_merge_tool_leaves_is_neither_read_nor_touched(cli, project):
    write_files(project.root, workspace(CONTRACT))
    save(cli, "Fees round up", "Otherwise dust trades are free.", "--shared")
    cli("rule", "add", "Never push to main")
    cli("feature", "add", "Opening", "--path", "till/**")
    DeploymentFiles(project).add({"network": "testnet", "contractId": strkey("C"), "contract": "Till"})
    Runs(project).save(Run(run := "run_" + "0" * 16))
    Runs(project).share(run, Actor("person"))
    cli("scan", "--offline")
    before = listed(cli), cli("export", "-f", "json").json
    for path in [each for each in project.vault.glob("*/**/*") if each.is_file()]:
        for ending in ("_BACKUP_41", "_LOCAL_41", "_REMOTE_41", ".orig"):
            shutil.copy(path, path.with_stem(path.stem + ending))
        path.with_stem(f"{path.stem}_BASE_41").write_text("")
        shutil.copy(path, f"{path}.orig")
    files = contents(project.vault)
    cli("scan", "--offline")
    assert (listed(cli), cli("export", "-f", "json").json) == before and contents(project.vault) == files
    features, problems = read_features(project)
    assert (len(features), problems, Runs(project).problems) == (1, [], [])
    assert len(DeploymentFiles(project).listed()) == 1


def test_a_notes_first_seen_is_read_as_people_write_it(cli, project):
    write_files(project.root, workspace(CONTRACT))
    cli("scan", "--offline")
    for note in (project.vault / "notes").rglob("*.md"):
        note.write_text(note.read_text("utf-8").replace("---\n", "---\nfirst_seen: March 15, 2026\n", 1), "utf-8")
    assert "2026-03-15" in {node.get("firstSeen") for node in cli("graph", "--json").json["nodes"]}


@pytest.mark.parametrize("verb", ["retire", "forget"])
@pytest.mark.parametrize("front", ["", "---\nkind: decision\n---\n"])
def test_renaming_a_hand_written_file_does_not_bring_it_back(project, cli, verb, front):
    words = "# Old way\n\nUse floor division.\n\n---\n\nOr not.\n"
    write_files(project.vault, {"memories/a.md": front + words})
    commit_all(project.root)
    [found] = cli("search", "floor", "--json").json["results"]
    assert cli(verb, found["id"], "--reason", "It lost dust.").code == 0
    renamed = (project.vault / "memories/a.md").rename(project.vault / "memories/b.md")
    assert cli("search", "floor", "--json").json["results"] == [] and renamed.read_text().endswith(words)
