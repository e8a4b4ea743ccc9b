"""A contract that is absent stops the gate and keeps its notes. One that was deleted does neither."""

import shutil

import pytest

from support.workspaces import commit_all, git, workspace, write_files

CONTRACT = """use soroban_sdk::*;
#[contract]
pub struct {0};
#[contractimpl]
impl {0} {{
    pub fn count(env: Env) -> u32 {{ env.storage().instance().get(&symbol_short!("n")).unwrap_or(0) }}
}}
"""
CODE = f"""//- near/src/lib.rs
{CONTRACT.format("Near")}
//- far/src/lib.rs
#![no_std]
mod contract;
//- far/src/contract.rs
{CONTRACT.format("Far")}
"""
FAR = "contracts/far"
MEMBERS = {"glob": '["contracts/*"]', "named": f'["contracts/near", "{FAR}"]', "none": '["contracts/near"]'}
LOCAL = "-c", "protocol.file.allow=always"


def set_up(project, cli, members="glob", submodule=None):
    files = {f"contracts/{path}": text for path, text in workspace(CODE).items() if "/" in path}
    files |= {"Cargo.toml": f"[workspace]\nmembers = {MEMBERS[members]}", "docs/plan.md": "# Plan\n\n- [ ] Audit\n"}
    write_files(project.root, files)
    if submodule:
        shutil.move(project.root / FAR, submodule)
        git(submodule, "init", "-q")
        commit_all(submodule)
        git(project.root, *LOCAL, "submodule", "add", "-q", str(submodule), FAR)
    git(project.root, "add", "-A")
    cli("scan", "--offline")
    commit_all(project.root)
    assert cli("check").code == 0


def vault_changes(project):
    return git(project.root, "status", "--porcelain", "--", ".stellar-memory")


def assert_absent(project, cli, name, way_out):
    for _ in ("with the cache", "as in a fresh clone"):
        reply = cli("check")
        assert (reply.code, name in reply.err, way_out in reply.err) == (2, True, True), reply.err
        assert "Judged" not in reply.out
        assert name in cli("scan", "--offline").err
        assert vault_changes(project) == ""
        assert "Far" in cli("explain", "Far").out
        shutil.rmtree(project.cache)
        (project.root / "notes.txt").write_text("a new look at the tree")


def sparse(root):
    git(root, "sparse-checkout", "set", ".stellar-memory", "contracts/near", "docs")


def link_out(path):
    def damage(root):
        shutil.move(root / path, root.parent / "outside")
        (root / path).symlink_to(root.parent / "outside")

    return damage


def empty_folder(root):
    shutil.rmtree(root / FAR)
    (root / FAR).mkdir()


DAMAGE = {
    "sparse": (sparse, FAR, "git sparse-checkout"),
    "linked member": (link_out(FAR), FAR, "remove the link"),
    "linked src": (link_out(f"{FAR}/src"), f"{FAR}/src", "remove the link"),
    "linked lib.rs": (link_out(f"{FAR}/src/lib.rs"), f"{FAR}/src/lib.rs", "remove the link"),
    "empty folder": (empty_folder, FAR, "remove the folder"),
    "no manifest": (lambda root: (root / FAR / "Cargo.toml").unlink(), FAR, "Restore"),
    "no lib.rs": (lambda root: (root / FAR / "src/lib.rs").unlink(), f"{FAR}/src/lib.rs", "Restore"),
    "no module": (lambda root: (root / FAR / "src/contract.rs").unlink(), f"{FAR}/src/contract.rs", "Restore"),
    "blank lib.rs": (lambda root: (root / FAR / "src/lib.rs").write_text("#![no_std]\n// x\n"), "lib.rs", "Restore"),
    "blank module": (lambda root: (root / FAR / "src/contract.rs").write_text("\n"), "contract.rs", "Restore"),
}


@pytest.mark.parametrize("kind", DAMAGE)
def test_an_absent_contract_stops_the_gate_and_keeps_its_notes(project, cli, kind):
    set_up(project, cli)
    damage, name, way_out = DAMAGE[kind]
    damage(project.root)
    assert_absent(project, cli, name, way_out)


@pytest.mark.parametrize("members", MEMBERS)
def test_a_submodule_is_absent_until_it_is_fetched(project, cli, tmp_path, members):
    set_up(project, cli, members, tmp_path / "far")
    git(project.root, "submodule", "deinit", "-q", FAR)
    assert_absent(project, cli, FAR, "git submodule update")
    assert "added" not in cli("impact").out
    git(project.root, *LOCAL, "submodule", "update", "-q", "--init")
    assert (cli("check", "--against", "HEAD").code, cli("scan", "--offline").code, vault_changes(project)) == (0, 0, "")


def test_a_submodule_is_compared_with_the_commit_that_the_ref_records(project, cli, tmp_path):
    set_up(project, cli, submodule=tmp_path / "far")
    write_files(project.root, {f"{FAR}/src/contract.rs": CONTRACT.format("Far").replace("count", "total")})
    commit_all(project.root / FAR)
    failing = cli("check", "--against", "HEAD", "--json").json["failing"]
    assert [each["nodeId"] for each in failing] == ["function:Far.count"]


def test_a_submodule_that_lacks_the_old_commit_is_not_taken_for_new(project, cli, tmp_path):
    set_up(project, cli, submodule=tmp_path / "far")
    git(project.root, "update-index", "--cacheinfo", f"160000,{'1' * 40},{FAR}")
    git(project.root, "commit", "-qm", "a commit that was never fetched")
    reply = cli("check", "--against", "HEAD")
    assert (reply.code, f"git -C {FAR} fetch" in reply.err) == (2, True)


@pytest.mark.parametrize("is_submodule", [False, True])
def test_a_contract_can_be_deleted(project, cli, tmp_path, is_submodule):
    set_up(project, cli, "named", tmp_path / "far" if is_submodule else None)
    git(project.root, "rm", "-rq", FAR)
    assert_absent(project, cli, FAR, "take it out of `members`")
    write_files(project.root, {"Cargo.toml": f"[workspace]\nmembers = {MEMBERS['none']}"})
    assert (cli("check").code, cli("check", "--against", "HEAD").code, cli("scan", "--offline").code) == (0, 0, 0)
    assert "stale: true" in (project.vault / "notes/contracts/far.md").read_text()


def test_removing_an_empty_folder_is_noticed(project, cli):
    set_up(project, cli)
    (project.root / "contracts/new").mkdir()
    assert cli("check").code == 2
    (project.root / "contracts/new").rmdir()
    assert cli("check").code == 0


def test_what_holds_no_contract_may_be_absent(project, cli):
    set_up(project, cli)
    git(project.root, "sparse-checkout", "set", ".stellar-memory", "contracts")
    git(project.root, "update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},theme")
    (project.root / "contracts/alias").symlink_to("near")
    (project.root / "contracts/NOTICE.md").symlink_to("/nowhere")
    assert (cli("check").code, cli("scan", "--offline").code) == (0, 0)
    assert vault_changes(project) == ""


def test_a_member_that_git_ignores_is_absent_until_it_is_excluded(project, cli):
    set_up(project, cli)
    git(project.root, "rm", "-rq", "--cached", FAR)
    write_files(project.root, {".gitignore": f"{FAR}\n"})
    assert_absent(project, cli, FAR, "Stop ignoring it")
    write_files(project.root, {"Cargo.toml": f'[workspace]\nmembers = ["contracts/*"]\nexclude = ["{FAR}"]'})
    assert cli("check").code == 0


def test_a_clone_that_is_not_scanned_is_named(project, cli):
    set_up(project, cli)
    write_files(project.root / "other", workspace(CODE))
    git(project.root / "other", "init", "-q")
    git(project.root, "worktree", "add", "-q", "second")
    for _ in ("a rescan", "an idle one"):
        assert [line.split()[0] for line in cli("scan", "--offline", "--json").json["messages"]] == ["other"]


def test_a_scan_changes_no_note_while_git_fails(project, cli):
    set_up(project, cli)
    index = project.root / ".git/index"
    sound = index.read_bytes()
    index.write_bytes(b"damaged")
    assert "git status" in cli("scan", "--offline").err
    assert cli("check").code == 0
    index.write_bytes(sound)
    assert vault_changes(project) == ""


def test_an_include_that_cannot_be_read_is_counted(project, cli):
    set_up(project, cli)
    included = 'include!(concat!(env!("OUT_DIR"), "/more.rs"));'
    write_files(project.root, {"contracts/near/src/lib.rs": CONTRACT.format("Near") + included})
    coverage = cli("check", "--json").json["coverage"]
    assert (coverage["judged"], [each["name"] for each in coverage["hiddenBy"]]) == (2, ["include!"])
