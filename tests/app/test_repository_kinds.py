"""Every kind of repository that git opens works, and a failure of git never reads as "nothing changed"."""

import subprocess

import pytest
from watchfiles import Change

from soroban_memory.app.services.live.file_watch import FileWatch
from soroban_memory.store.project import Project
from support.agents import Agent
from support.payroll import LIB, PAY_MATH, change, open_payroll, ungate
from support.team import Clone, commits_in
from support.workspaces import commit_all, git, write_files

BEFORE_INIT = {"reftable": ("GIT_DEFAULT_REF_FORMAT", "reftable"), "sha256": ("GIT_DEFAULT_HASH", "sha256")}
KINDS = [*BEFORE_INIT, "split index", "sparse index"]


@pytest.fixture
def payroll(tmp_path, cli):
    return open_payroll(tmp_path / "payroll", cli)


@pytest.fixture(params=KINDS)
def unusual(request, tmp_path, cli, monkeypatch):
    if request.param in BEFORE_INIT:
        monkeypatch.setenv(*BEFORE_INIT[request.param])
    clone = open_payroll(tmp_path / "payroll", cli)
    if request.param == "reftable" and not (clone.root / ".git/reftable").is_dir():
        pytest.skip("reftable needs git 2.45")
    write_files(clone.root, {"audit/report.txt": "All is well."})
    clone("rule", "add", "Audited", "--deny-path", "*_math.rs", "--deny-path", "audit/**")
    clone.commit()
    if request.param == "split index":
        clone.git("update-index", "--split-index")
    if request.param == "sparse index":
        clone.git("sparse-checkout", "set", "--cone", "--sparse-index", "payroll", ".stellar-memory")
    return clone


def started(clone, monkeypatch, capsys):
    agent = Agent(clone.project, monkeypatch, capsys)
    agent.send("start")
    return agent


def test_changes_are_seen(unusual, monkeypatch, capsys):
    assert unusual("status")["git"] == {"branch": "main", "head": unusual.git("rev-parse", "HEAD").strip()}
    assert [each["verdict"] for each in unusual("rule", "verify")["rules"]] == ["not-applicable"]
    agent = started(unusual, monkeypatch, capsys)
    change(unusual, PAY_MATH, "10", "20")
    ungate(unusual, "set_admin")
    assert PAY_MATH in agent.says("stop")
    checked = unusual.run("check", "--against", "main")
    assert (checked.code, "set_admin" in checked.out) == (1, True)
    impact = unusual.run("impact")
    assert (impact.code, "set_admin" in impact.out, "report.txt" in impact.out) == (0, True, False)
    assert unusual("history", LIB)["commits"]


def test_a_commit_in_any_worktree_calls_for_a_rescan(unusual):
    unusual.git("worktree", "add", "-q", "inner")
    for root in (unusual.root, unusual.root / "inner"):
        watch = FileWatch(Project(root), print, print)
        before = contents(unusual.root / ".git")
        git(root, "commit", "-q", "--allow-empty", "-m", "Nothing")
        changed = [path for path, content in contents(unusual.root / ".git").items() if before.get(path) != content]
        assert "sources" in {watch.concern(Change.modified, path) for path in changed}
    outer = FileWatch(unusual.project, print, print)
    assert outer.concern(Change.modified, unusual.root / "inner/Cargo.toml") is None


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_the_git_hook_is_installed_and_a_pool_is_shared(unusual, tmp_path, cli):
    assert unusual.run("install", "--host", "git").code == 0
    assert "scan --offline" in (unusual.root / ".git/hooks/post-commit").read_text()
    git(tmp_path, "init", "-q", "--bare", "pool.git")
    for lesson in (0, 1):
        assert unusual.sync(unusual.share(lesson), "--pool", tmp_path / "pool.git")["sent"]
    other = Clone.new(tmp_path / "other", cli)
    assert (len(other.sync("--pool", tmp_path / "pool.git")["received"]), commits_in(tmp_path / "pool.git")) == (2, 2)


def test_a_damaged_index_is_told_and_never_passes(payroll, monkeypatch, capsys):
    payroll("rule", "add", "No secrets", "--deny-path", ".env")
    payroll.commit()
    agent = started(payroll, monkeypatch, capsys)
    write_files(payroll.root, {".env": "A=1", ".git/index": "rubbish" * 20})
    reply = payroll.run("rule", "verify")
    assert (reply.code, "index" in reply.err, "spelling" in reply.err) == (2, True, False)
    assert "could not be held against" in agent.says("stop")
    assert agent.send("stop", reply="again") is None


def test_a_repository_that_git_refuses_gives_gits_reason(payroll):
    payroll.git("config", "core.repositoryformatversion", "99")
    for words in (["check", "--against", "main"], ["impact"], ["rule", "verify"]):
        reply = payroll.run(*words)
        assert (reply.code, "99" in reply.err, "spelling" in reply.err) == (2, True, False)


def test_no_command_that_the_repository_names_is_run(payroll, tmp_path, monkeypatch, capsys):
    payroll("rule", "add", "Audited", "--deny-path", "*_math.rs", "--deny-path", "absent")
    write_files(payroll.root, {".gitattributes": "* filter=my.own diff=mine", "lib/.gitattributes": "* filter=inner"})
    git(payroll.root / "lib", "init", "-q")
    commit_all(payroll.root / "lib")
    payroll.git("submodule", "add", "-q", "./lib", "lib")
    payroll.commit()
    command = f"touch {tmp_path / 'ran'}; cat"
    for key in ("core.fsmonitor", "core.pager", "filter.my.own.clean", "diff.mine.textconv", "diff.external"):
        payroll.git("config", key, command)
    payroll.git("config", "filter.my.own.required", "true")
    git(payroll.root / "lib", "config", "filter.inner.clean", command)
    (payroll.root / "lib/.gitattributes").write_text("* filter=inner")
    agent = started(payroll, monkeypatch, capsys)
    change(payroll, PAY_MATH, "10", "20")
    assert PAY_MATH in agent.says("stop")
    for words in (["impact"], ["history", PAY_MATH], ["export", "--format", "json"], ["resume"]):
        assert payroll.run(*words).code == 0
    assert (payroll.run("rule", "verify").code, (tmp_path / "ran").exists()) == (1, False)
    subprocess.run(["git", "status"], cwd=payroll.root, capture_output=True)
    assert (tmp_path / "ran").exists()


@pytest.mark.parametrize("is_added", [False, True])
@pytest.mark.parametrize("how", [("worktree", "add", "-q"), ("clone", "-q", ".")])
def test_a_second_checkout_inside_the_project_changes_nothing(payroll, how, is_added):
    write_files(payroll.root, {"README.md": "# Payroll\n", "web/app.ts": "export function pay() {}\n"})
    payroll.commit()
    payroll("scan", "--offline")
    payroll.commit()
    payroll.git(*how, ".claude/worktrees/x")
    if is_added:
        payroll.commit()
    payroll("scan", "--offline")
    assert payroll.git("status", "--porcelain", ".stellar-memory") == ""
    assert "worktrees" not in payroll.run("impact").out
