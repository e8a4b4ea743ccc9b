import subprocess

import pytest

from soroban_memory.store.project import Project
from support.agents import PATH
from support.workspaces import commit_all, git, workspace, write_files


@pytest.fixture
def program(tmp_path, monkeypatch):
    """A stand-in that notes how it was called, and fails."""
    write_files(tmp_path, {"bin/stellar-memory": f'#!/bin/sh\necho "$@" >> {tmp_path}/calls\necho noise\nexit 7\n'})
    (tmp_path / "bin/stellar-memory").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}/bin:{PATH}")
    return tmp_path / "calls"


def test_a_commit_is_rescanned_and_never_amended(cli, project, monkeypatch):
    monkeypatch.setenv("PATH", PATH)
    write_files(project.root, workspace("//- lone/src/lib.rs\npub fn f() {}\n"))
    assert cli("install", "--host", "git").code == 0
    commit_all(project.root)
    assert "crate:lone" in (project.vault / "index.json").read_text()
    assert ".stellar-memory" not in git(project.root, "ls-tree", "HEAD")
    assert len(git(project.root, "reflog").splitlines()) == 1
    cli("uninstall", "--all")
    assert not (project.root / ".git/hooks/post-commit").exists()


def test_an_existing_hook_still_runs_and_a_failure_is_silent(cli, project, program):
    theirs = "#!/usr/bin/env bash\nset -eu\ntouch ran\nexit 0"
    hook = project.root / ".git/hooks/post-commit"
    write_files(hook.parent, {hook.name: theirs})
    hook.chmod(0o750)
    cli("install", "--host", "git")
    assert cli("install", "--host", "git").out == "Nothing to change.\n"
    done = subprocess.run(["git", "commit", "-qm", "x", "--allow-empty"], cwd=project.root, capture_output=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")
    assert program.read_text() == "--cwd . scan --offline --quiet\n"
    assert (project.root / "ran").exists()
    cli("uninstall", "--host", "git")
    assert (hook.read_text(), hook.stat().st_mode & 0o777) == (theirs, 0o750)


def test_each_project_of_a_repository_is_rescanned_but_not_in_a_rebase(cli, project, program):
    git(project.root, "config", "core.hooksPath", ".githooks")
    for name in ("a b", "c"):
        (project.root / name).mkdir()
        cli("install", "--host", "git", cwd=Project(project.root / name).root)
    commit_all(project.root)
    assert sorted(line.split(" scan")[0] for line in program.read_text().splitlines()) == ["--cwd ./a b", "--cwd ./c"]
    commit_all(project.root)
    program.unlink()
    git(project.root, "rebase", "--force-rebase", "HEAD~1")
    assert not program.exists()


def test_a_hook_that_git_would_skip_is_pointed_out(cli, project):
    write_files(project.root, {".git/hooks/post-commit": "#!/bin/sh\ntrue\n"})
    assert "is not executable" in cli("install", "--host", "git").err


def test_a_git_hook_that_cannot_be_edited_safely_is_left_alone(cli, project, tmp_path):
    write_files(project.root, {".git/hooks/post-commit": "#!/usr/bin/env python3\nprint(1)\n"})
    assert "not a shell script" in cli("install", "--host", "git").err
    git(project.root, "config", "core.hooksPath", str(tmp_path / "everyones"))
    assert cli("install", "--host", "git").code == 5
    assert not (tmp_path / "everyones").exists()
