import os
import shutil
import time
from types import SimpleNamespace

import pytest

from soroban_memory.scanner.workspace import disk
from soroban_memory.scanner.workspace.commit import CommitTree, UnknownRef
from soroban_memory.scanner.workspace.disk import DiskTree
from support.workspaces import commit_all, git, write_files

IGNORING = {
    ".gitignore": "*.log\n/out/\n!keep.log\n[broken\n",
    "a/.gitignore": "local.rs\r\n!a.log\r\n",
    **dict.fromkeys(["keep.log", "a/a.log", "a/out/x.rs", "local.rs", "a/é b.rs"], "seen"),
    **dict.fromkeys(["x.log", "out/x.rs", "out/keep.log", "a/local.rs", "a/deep/local.rs"], "ignored"),
}
SECRETS = [".env", "web/.env.local", "prod.env", ".stellar/identity/me.toml", ".config/soroban/identity/me.toml"]
BUILT = ["target/debug/a.rs", "c/target/b.rs", "web/node_modules/a.js", ".stellar-memory/a.md", "stellar-memory-a.md"]
LOOKALIKES = ["c/src/env.rs", "c/src/target/mod.rs", "contracts/identity/Cargo.toml", "contracts/target/Cargo.toml"]


def listed(root):
    return list(DiskTree(root).stamps)


@pytest.fixture(params=["git", "no git"])
def root(request, project):
    if request.param == "no git":
        shutil.rmtree(project.root / ".git")
    return project.root


def test_gitignore_is_honoured(root):
    write_files(root, IGNORING)
    assert listed(root) == sorted(path for path, body in IGNORING.items() if body != "ignored")


def test_a_machine_with_no_git_command_still_lists(project, monkeypatch):
    write_files(project.root, IGNORING)
    expected = listed(project.root)
    monkeypatch.setenv("PATH", "")
    assert listed(project.root) == expected


def test_secrets_and_build_output_stay_out_even_when_committed(project):
    write_files(project.root, dict.fromkeys(SECRETS + BUILT + LOOKALIKES, "x"))
    commit_all(project.root)
    assert listed(project.root) == list(CommitTree(project.root, "HEAD").stamps) == LOOKALIKES
    assert DiskTree(project.root).read(".env") == b""


def test_a_link_counts_only_when_it_leads_to_a_visible_file(root, tmp_path):
    write_files(tmp_path, {"outside/a.rs": "outside"})
    write_files(root, {"common/a.rs": "shared", "c/src/lib.rs": "", ".env": "hidden"})
    links = {"out.rs": "../outside/a.rs", "out": tmp_path / "outside", "env.md": ".env", "loop": "."}
    for name, target in {**links, "c/src/common": "../../common", "b.rs": "common/a.rs"}.items():
        (root / name).symlink_to(target)
    assert listed(root) == ["b.rs", "c/src/common/a.rs", "c/src/lib.rs", "common/a.rs"]
    assert DiskTree(root).read("c/src/common/a.rs") == b"shared"


def test_a_tracked_folder_that_became_a_link_is_not_entered(project, tmp_path):
    write_files(project.root, {"src/a.rs": "inside", "gone.rs": ""})
    commit_all(project.root)
    (project.root / "src").rename(tmp_path / "outside")
    (project.root / "src").symlink_to(tmp_path / "outside")
    (project.root / "gone.rs").unlink()
    assert listed(project.root) == []


def test_nested_repositories_keep_their_own_ignores(root):
    write_files(root, {"inner/.gitignore": "*.log", "inner/a.rs": "", "inner/a.log": "", "b.log": ""})
    git(root / "inner", "init", "-q")
    assert listed(root) == ["b.log", "inner/.gitignore", "inner/a.rs"]


def test_a_submodule_is_read_on_disk_and_at_its_recorded_commit(project):
    write_files(project.root, {"lib/a.rs": "old"})
    git(project.root / "lib", "init", "-q")
    commit_all(project.root / "lib")
    git(project.root, "submodule", "add", "-q", "./lib", "lib")
    commit_all(project.root)
    write_files(project.root, {"lib/a.rs": "new"})
    commit_all(project.root / "lib")
    assert DiskTree(project.root).read("lib/a.rs") == b"new"
    assert CommitTree(project.root, "HEAD").read("lib/a.rs") == b"old"


def test_a_project_that_an_outer_repository_ignores_is_still_listed(project):
    write_files(project.root, {".gitignore": "*", "work/a.rs": ""})
    assert listed(project.root / "work") == ["a.rs"]


def test_no_command_in_the_repositorys_configuration_runs(project, tmp_path):
    write_files(project.root, {"a.rs": "one", ".gitattributes": "* filter=mine diff=mine"})
    commit_all(project.root)
    for key in ("core.fsmonitor", "core.pager", "filter.mine.clean", "filter.mine.smudge", "diff.mine.textconv"):
        git(project.root, "config", key, f"touch {tmp_path / 'ran'}; cat")
    write_files(project.root, {"a.rs": "two"})
    assert DiskTree(project.root).committed("a.rs") == CommitTree(project.root, "HEAD").read("a.rs") == b"one"
    assert not (tmp_path / "ran").exists()


def test_an_edit_within_one_clock_tick_changes_the_stamp(project, monkeypatch):
    write_files(project.root, {"a.rs": "one"})
    real, now = os.lstat, time.time_ns()
    frozen = SimpleNamespace(st_mode=0o100644, st_size=3, st_ino=1, st_mtime_ns=now, st_ctime_ns=now)
    monkeypatch.setattr(os, "lstat", lambda path: frozen if str(path).endswith("a.rs") else real(path))
    monkeypatch.setattr(time, "time_ns", lambda: now)
    before = DiskTree(project.root).stamps
    write_files(project.root, {"a.rs": "two"})
    assert DiskTree(project.root).stamps != before


def clock(sleep):
    return SimpleNamespace(time=time.time, time_ns=time.time_ns, sleep=sleep)


@pytest.mark.parametrize("emptied", ["before the walk", "after the walk"])
def test_a_file_caught_in_the_middle_of_a_save_is_waited_for(project, monkeypatch, emptied):
    source, tree = project.root / "lib.rs", DiskTree(project.root)
    source.write_text("fn old() {}")
    if emptied == "after the walk":
        assert "lib.rs" in tree.stamps
    source.write_text("")
    monkeypatch.setattr(disk, "SAVE_SECONDS", 600)
    monkeypatch.setattr(disk, "time", clock(sleep=lambda _: source.write_text("fn new() {}")))
    assert tree.read("lib.rs") == b"fn new() {}"


@pytest.mark.parametrize("age", [60, -60])
def test_a_file_that_is_simply_empty_is_not_waited_for(project, monkeypatch, age):
    (project.root / "lib.rs").touch()
    os.utime(project.root / "lib.rs", (time.time() - age,) * 2)
    monkeypatch.setattr(disk, "time", clock(sleep=lambda _: pytest.fail("It waited.")))
    assert DiskTree(project.root).read("lib.rs") == b""


def test_a_commit_is_read_for_a_project_in_a_subfolder(project):
    commit_all(project.root, "before the project")
    write_files(project.root, {"chain/a.rs": "old", "web/b.js": ""})
    commit_all(project.root)
    write_files(project.root, {"chain/a.rs": "new"})
    tree = CommitTree(project.root / "chain", "main")
    assert (list(tree.stamps), tree.read("a.rs"), tree.size("a.rs")) == (["a.rs"], b"old", 3)
    assert DiskTree(project.root / "chain").committed("a.rs") == b"old"
    assert CommitTree(project.root / "chain", "HEAD~1").stamps == {}


@pytest.mark.parametrize("ref", ["HEAD", "nowhere", "", "a..b"])
def test_a_ref_that_cannot_be_read_is_named(root, ref):
    with pytest.raises(UnknownRef, match=f"`{ref}`"):
        CommitTree(root, ref)
