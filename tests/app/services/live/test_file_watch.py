import queue
from contextlib import closing

import pytest
from watchfiles import Change

from soroban_memory.app.pipeline.rescan import rescan
from soroban_memory.app.services.live import job_queue
from soroban_memory.app.services.live.file_watch import FileWatch
from soroban_memory.store.project import Project
from support.memories import save
from support.till import SOURCE
from support.tui import TIMEOUT, write_memory
from support.workspaces import git, workspace, write_files


@pytest.fixture
def concerns(project):
    """What the watch reported, up to the saving of a memory: so an empty list needs no wait."""
    write_files(
        project.root, {**workspace(SOURCE), ".gitignore": "target\n*.log\n", "target/debug/a.rs": "", "a.log": ""}
    )
    rescan(project)
    (project.personal / "memories").mkdir(parents=True, exist_ok=True)
    reported = queue.Queue()
    watch = FileWatch(project, reported.put, pytest.fail)
    watch.follow()

    def until_now():
        (project.personal / "memories/sentinel.md").write_text("# Last\n")
        seen = list(iter(lambda: reported.get(timeout=TIMEOUT), "memories"))
        watch.close()  # the rest of the same batch comes in no fixed order
        return seen + [each for each in reported.queue if each != "memories"]

    yield until_now
    watch.close()


def test_a_save_is_reported(project, concerns):
    (project.root / "till/src/lib.rs").write_text("")
    assert "sources" in concerns()


def test_an_expansion_in_another_process_is_reported(project, concerns, cli):
    assert cli("scan", "--offline", "--expand").code == 0
    assert "sources" in concerns()


def test_a_busy_target_and_an_editors_own_files_are_not(project, concerns):
    write_files(project.root, {f"target/debug/build/{number}/out.rs": "" for number in range(50)})
    write_files(project.root, {"target/debug/a.rs": "fn a() {}", "a.log": "more", "till/src/.lib.rs.swp": ""})
    assert concerns() == []


def test_what_a_scan_or_an_export_writes_is_not(project, concerns, cli):
    (project.vault / "index.json").unlink()
    next((project.vault / "notes").rglob("*.md")).unlink()
    assert rescan(project).written >= 2
    assert cli("export", "--out", project.root / "stellar-memory-report.md").code == 0
    assert concerns() == []


def test_memories_and_runs_are_no_reason_to_announce_a_scan(project, cli):
    save(cli)
    watch = FileWatch(project, print, print)
    for folder in (project.personal, project.vault):
        assert {watch.concern(Change.added, folder / name / "a") for name in ("memories", "runs")} == {"memories"}


def test_saves_close_together_make_one_scan_once_they_pause(monkeypatch):
    clock, plans = [0.0], job_queue.JobQueue()
    saves = [0.1, 0.2]

    def wait(seconds):
        if saves and saves[0] <= clock[0] + seconds:
            clock[0] = saves.pop(0)
            plans.note_save()
        else:
            clock[0] += seconds

    monkeypatch.setattr(job_queue, "monotonic", lambda: clock[0])
    monkeypatch.setattr(plans._changed, "wait", wait)
    plans.note_save()
    assert plans.take() == {"prepare"}
    assert (plans.take(), clock[0], plans.pending) == ({"scan"}, pytest.approx(0.5), False)

    saves += [0.5 + 0.2 * step for step in range(1, 100)]
    plans.note_save()
    assert plans.take() == {"prepare"}
    assert plans.take() == {"scan"} and clock[0] < 0.5 + job_queue.LONGEST_WAIT + 0.3, "saves that never pause"


@pytest.mark.parametrize("in_git, folder", [(False, "."), (True, "."), (True, "a/part")])
def test_the_first_memory_is_reported_though_it_has_to_make_its_store(tmp_path, in_git, folder):
    project = Project(tmp_path / "top" / folder)
    write_files(project.root, {"README.md": "No contracts.\n"})
    if in_git:
        git(tmp_path / "top", "init", "-q")
    reported = queue.Queue()
    with closing(FileWatch(project, reported.put, pytest.fail)) as watch:
        watch.follow()
        write_memory(project, "first", "First", "The first lesson.")
        assert reported.get(timeout=TIMEOUT) == "memories"
