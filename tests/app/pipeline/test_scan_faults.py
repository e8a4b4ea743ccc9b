"""Whatever stops a scan, the vault opens and no human text is lost."""

import errno
import os
import random
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from soroban_memory.app.pipeline import rescan
from soroban_memory.app.pipeline.rescan import current
from soroban_memory.scanner.model import FunctionNode
from soroban_memory.store.notes import folder
from soroban_memory.store.project import Project
from support.processes import FILL_THE_DISK, kill_count, posix
from support.vaults import BANK, SOURCE, WITHDRAW, add_text, contents, dead_links, edit, note
from support.workspaces import workspace, write_files

WORDS = "The limit was agreed with the auditors."
KILLS = kill_count(8)

# Is killed as its n-th call that changes a file returns, so that no kill is wasted on start-up. Prints its count.
DYING_SCAN = """
import os, signal, sys
from soroban_memory.app.pipeline import build
from soroban_memory.app.cli.main import main
from soroban_memory.store.notes import writer
CHANGES = ("write", "writelines", "flush", "fsync", "replace", "rename", "link", "unlink", "mkdir")
calls, scan = 0, os.getpid()
def count(frame, event, called):
    global calls
    creates = event == "c_return" and called.__name__ == "open" and frame.f_code.co_name == "create"
    if os.getpid() == scan and (creates or (event == "c_return" and called.__name__ in CHANGES)):
        if (calls := calls + 1) == int(sys.argv[2]):
            os.kill(scan, signal.SIGKILL)
sys.dont_write_bytecode = True
sys.setprofile(count)
main(["--cwd", sys.argv[1], "scan", "--offline"])
print(calls)
"""
FULL_DISK = f"""{FILL_THE_DISK}
from soroban_memory.app.cli.main import main
sys.exit(main(["--cwd", sys.argv[1], "scan", "--offline"]))
"""

pytestmark = posix


@pytest.fixture
def bank(project, cli):
    write_files(project.root, workspace(BANK))
    cli("scan", "--offline")
    add_text(note(project, WITHDRAW), WORDS)
    return project


def run(script, project, number):
    return subprocess.run(
        [sys.executable, "-P", "-c", script, project.root, str(number)], capture_output=True, text=True
    )


def assert_whole(project, cli, function):
    assert WORDS in current(project).human_text(f"function:Bank.{function}")
    assert cli("scan", "--offline").code == 0
    assert [(each.node_id, each.text) for each in current(project).writings()] == [(f"function:Bank.{function}", WORDS)]
    assert dead_links(project) == []
    assert [path for path in contents(project.vault) if path.endswith(".tmp")] == []


def kill_points(whole_run, times):
    """Random, and spread over all of a run that was not killed."""
    chance, stretch = random.Random(9), int(whole_run.stdout.split()[-1]) / times
    return [1 + int((number + chance.random()) * stretch) for number in range(times)]


def test_kill_9_while_a_note_moves(bank, cli):
    memory = cli("save", "--title", "Limit", "--what", "Agreed.", "--anchor", "function:Bank.withdraw", "--json").json
    edit(bank, "fn withdraw(", f"fn {(name := 'take')}(")
    points, kills = kill_points(run(DYING_SCAN, bank, 0), KILLS // 2), 0
    for number, point in enumerate(points):
        edit(bank, f"fn {name}(", f"fn {(name := f'take_{number}')}(")
        kills += run(DYING_SCAN, bank, point).returncode == -9
        assert_whole(bank, cli, name)
        assert cli("get", memory["id"], "--json").json["anchors"][0]["target"] == f"function:Bank.{name}"
    assert kills >= len(points) * 3 // 4


def test_kill_9_while_the_typescript_tools_vault_is_carried_over(cli, tmp_path):
    def copy(name):
        return Project(shutil.copytree(Path(__file__).parents[2] / "fixtures/bursary", tmp_path / name))

    def kept(project):
        snapshot = current(project)
        dates = {snapshot.first_seen(node.id) for node in snapshot.of_kind(FunctionNode)}
        return {(each.node_id, each.text) for each in snapshot.writings()}, set(snapshot.nodes), dates

    unharmed = copy("unharmed")
    points, kills = kill_points(run(DYING_SCAN, unharmed, 0), KILLS // 2), 0
    expected = kept(unharmed)
    for number, point in enumerate(points):
        project = copy(str(number))
        kills += run(DYING_SCAN, project, point).returncode == -9
        assert kept(project) == expected
        assert cli("scan", "--offline", cwd=project.root).code == 0
        assert (kept(project), dead_links(project)) == (expected, [])
        assert contents(project.vault / "notes").keys() == contents(unharmed.vault / "notes").keys()
    assert kills >= len(points) * 3 // 4


@pytest.mark.parametrize("room", [0, 700, 2500])
def test_a_full_disk_gives_an_error_and_loses_nothing(bank, cli, room):
    edit(bank, "fn withdraw", "fn take")
    current(bank)
    done = run(FULL_DISK, bank, room)
    assert (done.returncode, "Free some space" in done.stderr, "Traceback" in done.stderr) == (1, True, False)
    assert_whole(bank, cli, "take")


def test_a_read_only_project_can_be_read_and_says_why_it_cannot_be_scanned(bank, cli, monkeypatch):
    edit(bank, "#![no_std]", "#![no_std]\n// TODO: audit")
    before = contents(bank.root)

    def refuse(*_args, **_named):  # permissions would not stop root
        raise OSError(errno.EROFS, "Read-only file system")

    with monkeypatch.context() as patch:
        patch.setattr(os, "replace", refuse)
        patch.setattr(folder, "_renameat2", lambda: None)
        assert cli("status", "--json").json["totals"]["tasks"] == 1
        reply = cli("scan", "--offline")
    assert (reply.code, "Read-only file system" in reply.err, "permissions" in reply.err) == (1, True, True)
    assert contents(bank.root) == before
    assert_whole(bank, cli, "withdraw")


def test_a_source_file_that_may_not_be_read_keeps_its_facts(bank, cli, monkeypatch):
    before, refused, really_open = set(current(bank).nodes), str(bank.root / SOURCE), os.open

    def guarded_open(path, *args, **named):  # permissions would not stop root
        if path == refused:
            raise PermissionError(errno.EACCES, "Permission denied")
        return really_open(path, *args, **named)

    os.chmod(refused, 0)
    monkeypatch.setattr(os, "open", guarded_open)
    monkeypatch.setattr(os, "access", lambda path, _: path != refused)
    assert f"{SOURCE} cannot be read" in cli("scan", "--offline").err
    assert set(current(bank).nodes) == before


@pytest.mark.parametrize(
    "damage",
    [
        None,
        lambda raw: b"",
        lambda raw: raw[:-9],
        lambda raw: raw[:9] + raw[:8:-1],
        lambda raw: raw.replace(b"withdraw", b"withdrew"),
    ],
)
def test_a_lost_or_damaged_cache_is_rebuilt_silently(bank, cli, damage):
    before, graph = contents(bank.vault), current(bank).graph
    rescan._latest = None
    for path, raw in contents(bank.cache).items():
        (bank.cache / path).write_bytes(damage(raw)) if damage else shutil.rmtree(bank.cache, ignore_errors=True)
    assert current(bank).graph == graph
    assert cli("scan", "--offline").err == ""
    assert contents(bank.vault) == before


def test_a_note_saved_in_the_middle_of_a_scan_keeps_its_text(bank):
    edit(bank, "#![no_std]", "#![no_std]\n\n")
    saved = []

    def save(what, done, _total):
        if what == "Writing notes":
            saved.append(f"Thought {done}.")
            add_text(note(bank, WITHDRAW), saved[-1])

    rescan.rescan(bank, progress=save)
    assert len(saved) > 3
    assert current(bank).human_text("function:Bank.withdraw") == "\n\n".join([WORDS, *saved])


def test_an_ambiguous_first_seen_date_is_reported(shop, cli):
    note = shop.vault / "notes/functions/shop.fee.md"
    note.write_text(note.read_text().replace("kind:", "first_seen: 03/04/2026\nkind:", 1))
    for _ in ("a rescan", "an idle one"):
        assert "shop.fee.md: its `first_seen` was not used: `03/04/2026` could be" in cli("scan", "--offline").err
