"""Commands that store what a person decided or has seen: killed at each write, on a full disk, all at once."""

import itertools
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from soroban_memory.store.lineage.read_marks import read_marks, set_read
from support.memories import get, listed, save
from support.processes import FILL_THE_DISK, posix
from support.vaults import edit
from support.versions import BANK
from support.workspaces import commit_all, git, workspace, write_files

pytestmark = posix

RUN = """
import sys
from soroban_memory.app.cli.main import main
sys.exit(main(["--cwd", sys.argv[1], *sys.argv[3:]]))
"""
MARK = """
import pathlib, sys
from soroban_memory.store.lineage.read_marks import set_read
from soroban_memory.store.project import Project
for mark in sys.argv[3:]:
    set_read(Project(pathlib.Path(sys.argv[1])), [mark], read=True)
"""
# Dies just before its Nth flush, rename or removal outside the cache.
DIE = """
import os, signal, sys
left, flush = int(sys.argv[2]), os.fsync
def count():
    global left
    if not (left := left - 1):
        os.kill(os.getpid(), signal.SIGKILL)
def audit(event, given):
    if event in ("os.rename", "os.remove") and os.path.exists(given[0]):
        str(given[0]).startswith(os.environ["XDG_CACHE_HOME"]) or count()
os.fsync = lambda file: (count(), flush(file))
sys.addaudithook(audit)
"""
WAIT = """
import sys
import soroban_memory.app.cli.main
print(flush=True)
sys.stdin.read()
"""
FEES, KEYS, AUDITS = "Fees are rounded up to a whole stroop.", "Keys stay off the laptop.", "Audits precede a release."


def instructions(*sections):
    return {"CLAUDE.md": "".join(f"## {text.split()[0]}\n\n{text}\n\n" for text in sections)}


def adding_an_invariant(project, cli):
    return "invariant", "add", "withdraw", "--step", "1", "--why", "Or anyone takes the shares."


def accepting_a_change(project, cli):
    commit_all(project.root)
    edit(project, " || amount > 1_000_000", "")
    (finding,) = cli("check", "--against", "HEAD", "--json").json["failing"]
    return "accept", finding["id"], "--reason", "The cap is lifted.", "--against", "HEAD"


def importing(project, cli):
    write_files(project.root, instructions(FEES, KEYS))
    return ("import",)


def importing_again(project, cli):
    """One section is rewritten, one replaces a memory that a person had edited, and one is new."""
    cli(*importing(project, cli))
    cli("edit", next(each["id"] for each in listed(cli) if each["title"] == "Keys"), "--what", "Keys stay in the safe.")
    write_files(project.root, instructions("Fees are waived on Sundays.", "Keys live on a hardware wallet.", AUDITS))
    return ("import",)


def settling(project, cli):
    return "settle", save(cli, "The fee is 30 bps", "Always."), save(cli, "The fee is 50 bps", "Always.")


def keeping_everywhere(project, cli):
    return "everywhere", save(cli)


def keeping_here(project, cli):
    return "everywhere", "--undo", save(cli, "Fees", FEES, "--everywhere")


CHANGES = [
    adding_an_invariant,
    accepting_a_change,
    importing,
    importing_again,
    settling,
    keeping_everywhere,
    keeping_here,
]


def start(script, root, number, words, then=RUN):
    command = [sys.executable, "-P", "-c", script + then, root, str(number), *words]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def state(cli):
    """What a person finds, apart from ids."""
    held = cli("list", "--json").json
    assert held["problems"] == []
    outside = cli("everywhere", "--json").json["memories"]
    invariants = cli("invariant", "list", "--json").json["invariants"]
    return sorted(
        [
            *(("recalled", each["title"], get(cli, each["id"])["what"]) for each in held["memories"]),
            *(("everywhere", each["title"], "") for each in outside),
            *(("accepted", line, "") for line in cli("accept").out.splitlines() if "lost-protection" in line),
            *(("invariant", each["state"], each["why"]) for each in invariants),
        ]
    )


def bookmark(project, home, tmp_path):
    """Gives a function that goes back to now."""
    copies = {project.root: tmp_path / "project-copy", home: tmp_path / "home-copy"}
    for folder, copy in copies.items():
        shutil.copytree(folder, copy)

    def go_back():
        for folder, copy in copies.items():
            shutil.rmtree(folder)
            shutil.copytree(copy, folder)

    return go_back


@pytest.fixture(params=CHANGES)
def change(request, project, cli, home, tmp_path):
    """A command, the states before and after it, and a function that goes back to before."""
    write_files(project.root, workspace(BANK))
    cli("scan", "--offline")
    words = request.param(project, cli)
    before, go_back = state(cli), bookmark(project, home, tmp_path)
    assert cli(*words).code == 0
    after = state(cli)
    assert after != before
    go_back()
    return words, before, after, go_back


def assert_nothing_is_lost(now, before, after):
    """Each title that both states have is recalled in its old words or in its new ones."""
    assert set(now) <= {*before, *after}
    assert {each[:2] for each in before} & {each[:2] for each in after} <= {each[:2] for each in now}


def test_killed_at_any_write_it_loses_nothing_and_can_be_run_again(project, cli, change):
    words, before, after, go_back = change
    for number in itertools.count(1):
        victim = start(DIE, project.root, number, words)
        _, err = victim.communicate()
        if victim.returncode != -signal.SIGKILL:
            break
        assert_nothing_is_lost(state(cli), before, after)
        again = cli(*words)
        assert state(cli) == after, (number, again)
        assert cli("doctor").code == 0
        go_back()
    assert (victim.returncode, number > 1) == (0, True), err


@pytest.mark.parametrize("room", [0, 1500])
def test_on_a_full_disk_it_says_so_and_can_be_run_again(project, cli, change, room):
    words, before, after, _ = change
    process = start(FILL_THE_DISK, project.root, room, words)
    _, err = process.communicate()
    if process.returncode or not room:
        assert (process.returncode, "Free some space" in err, "Traceback" in err) == (1, True, False), err
        assert_nothing_is_lost(state(cli), before, after)
        assert cli(*words).code == 0
    assert state(cli) == after


def at_once(commands, then=RUN):
    processes = [start(WAIT, root, 0, words, then) for root, words in commands]
    for process in processes:
        process.stdout.readline()
    with ThreadPoolExecutor(len(processes)) as pool:
        errors = [err for _, err in pool.map(subprocess.Popen.communicate, processes)]
    assert "Traceback" not in "".join(errors)
    return [each.returncode for each in processes]


def test_three_at_once_do_what_one_does(project, cli, change):
    words, _, after, _ = change
    codes = at_once([(project.root, words)] * 3)
    assert (min(codes), set(codes) <= {0, 5}, state(cli)) == (0, True, after)


def test_opposite_settlements_at_once_leave_one_memory(project, cli):
    _, one, other = settling(project, cli)
    assert sorted(at_once([(project.root, ("settle", *ids)) for ids in ((one, other), (other, one))])) == [0, 5]
    assert len(listed(cli)) == 1


def test_projects_keep_lessons_for_all_at_once(cli, tmp_path):
    lessons = {tmp_path / text.split()[0]: text for text in (FEES, KEYS, AUDITS)}
    for root in lessons:
        git(tmp_path, "init", "-q", root.name)
    saves = [(root, ("save", "--everywhere", "--title", root.name, "--what", text)) for root, text in lessons.items()]
    assert at_once(saves) == [0, 0, 0]
    assert sorted(get(cli, each["id"])["what"] for each in listed(cli)) == sorted(lessons.values())


def test_read_marks_outlast_a_kill_a_full_disk_and_one_another(project):
    set_read(project, ["first"], read=True)
    for script, number in ((DIE, 1), (DIE, 2), (FILL_THE_DISK, 8)):
        victim = start(script, project.root, number, ["second"], MARK)
        victim.communicate()
        assert (victim.returncode != 0, read_marks(project)) == (True, ["first"])
    marks = [[f"{reader}{number}" for number in range(10)] for reader in "abc"]
    assert at_once([(project.root, each) for each in marks], MARK) == [0, 0, 0]
    assert sorted(read_marks(project)) == [*itertools.chain(*marks), "first"]


@pytest.fixture
def unseen_loss(project, cli):
    """A signer is gone since the last look. Gives a function that checks what `resume` tells."""
    write_files(project.root, workspace(BANK))
    cli("scan", "--offline")
    cli("resume")
    edit(project, "owner.require_auth();", "")
    cli("scan", "--offline")

    def assert_it_is_told():
        told = cli("resume").out
        assert "function Bank.withdraw: " in told.partition("Changed since you last looked")[2], told

    return assert_it_is_told


def test_a_look_that_is_cut_short_is_not_taken_for_one(project, home, tmp_path, unseen_loss):
    go_back = bookmark(project, home, tmp_path)
    for number in itertools.count(1):
        victim = start(DIE, project.root, number, ["resume"])
        victim.communicate()
        unseen_loss()
        if victim.returncode != -signal.SIGKILL:
            break
        go_back()
    assert (victim.returncode, number > 2) == (0, True)
    for room in (0, 700):
        go_back()
        assert "signer is gone" in start(FILL_THE_DISK, project.root, room, ["resume"]).communicate()[0]
        unseen_loss()
    go_back()
    assert at_once([(project.root, ["resume"])] * 3) == [0, 0, 0]
    unseen_loss()
