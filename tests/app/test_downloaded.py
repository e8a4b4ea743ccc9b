"""Calls into a dependency are followed where Cargo has its source, and the vault does not show it."""

import hashlib
import shutil

import pytest

from soroban_memory.app.pipeline.rescan import current
from soroban_memory.scanner.model import FunctionNode
from support.memories import get, save
from support.workspaces import commit_all, git, write_files

REGISTRY, COMMIT = "registry+https://index.invalid/", "0123456789abcdef0123456789abcdef01234567"
GIT = f"git+https://git.invalid/kits#{COMMIT}"
TILL = """
use soroban_sdk::{contract, contractimpl, token, Address, Env};
#[contract] pub struct Till;
#[contractimpl]
impl Till {
    pub fn pay(env: Env, coin: Address, to: Address, amount: i128) {
        gate_kit::only_boss(&env);
        token::Client::new(&env, &coin).transfer(&env.current_contract_address(), &to, &amount);
    }
}"""
KIT = """
use soroban_sdk::{symbol_short, Address, Env};
pub fn only_boss(env: &Env) {
    let boss: Address = env.storage().instance().get(&symbol_short!("boss")).unwrap();
    #[cfg(not(feature = "lax"))]
    boss.require_auth();
}"""


def kit(folder, version="1.2.0", source=KIT):
    manifest = f'[package]\nname = "gate-kit"\nversion = "{version}"\n[features]\nlax = []\n'
    write_files(folder, {"Cargo.toml": manifest + '[dependencies.soroban-sdk]\nversion = "27"\n', "src/lib.rs": source})


def till(project, wanted='"1.1"', source=REGISTRY, checksum=""):
    lock = f"""
[[package]]\nname = "gate-kit"\nversion = "1.2.0"\nsource = "{source}"\nchecksum = "{checksum}"
dependencies = [\n "soroban-sdk",\n]
[[package]]\nname = "soroban-sdk"\nversion = "27.0.0"\nsource = "{REGISTRY}"
[[package]]\nname = "till"\nversion = "0.1.0"\ndependencies = [\n "gate-kit",\n "soroban-sdk",\n]
"""
    manifest = f'[package]\nname = "till"\nversion = "0.1.0"\n[dependencies]\nsoroban-sdk = "27"\ngate-kit = {wanted}\n'
    write_files(project.root, {"Cargo.toml": manifest, "Cargo.lock": lock, "src/lib.rs": TILL})


def pay(project):
    return current(project).graph.get("function:Till.pay", FunctionNode)


@pytest.fixture
def registry(home):
    return home / ".cargo/registry/src/index-1"


def test_a_download_is_seen_when_it_arrives_and_changes_no_tracked_file(project, cli, registry):
    till(project)
    cli("scan", "--offline")
    commit_all(project.root)
    assert pay(project).hidden_by == ["gate_kit"]
    kit(registry / "gate-kit-1.2.0")
    assert (pay(project).requires_auth, pay(project).hidden_by) == (True, [])
    assert "storage:Till.instance.boss" in current(project).nodes
    cli("scan", "--offline")
    assert git(project.root, "status", "--porcelain") == ""
    assert cli("check").code == 0


def test_its_steps_stand_at_the_call_and_name_it(project, cli, registry):
    till(project)
    kit(registry / "gate-kit-1.2.0")
    cli("scan", "--offline")
    reply = cli("trace", "pay", "--json")
    (signs,) = (each for each in reply.json["steps"] if each["kind"] == "signs")
    assert (signs["sites"], signs["via"]) == (["src/lib.rs:7"], "gate-kit 1.2.0")
    assert "gate-kit-1.2.0" not in reply.out + cli("graph", "--format", "json").out


def test_its_features_are_those_that_the_project_asks_for(project, cli, registry):
    till(project, '{ version = "1", features = ["lax"] }')
    kit(registry / "gate-kit-1.2.0")
    assert [each.rule for each in current(project).findings if each.severity == "warn"] == ["role-never-signs"]


def test_a_git_dependency_is_read_at_its_locked_commit(project, home):
    till(project, '{ git = "https://git.invalid/kits" }', GIT)
    kit(home / ".cargo/git/checkouts/kits-1/fedcba9/kits/gate")
    assert pay(project).hidden_by == ["gate_kit"]
    kit(home / f".cargo/git/checkouts/kits-1/{COMMIT[:7]}/kits/gate")
    assert pay(project).hidden_by == []


@pytest.mark.parametrize("ignored", ["", "vendor\nCargo.lock\n"])
def test_a_vendored_copy_is_read(project, ignored):
    till(project)
    write_files(project.root, {".gitignore": ignored})
    kit(project.root / "vendor/gate-kit")
    assert pay(project).hidden_by == []


def test_a_link_out_of_the_project_is_not_followed(project, tmp_path):
    till(project)
    kit(tmp_path / "outside/gate-kit")
    (project.root / "vendor").symlink_to(tmp_path / "outside")
    assert pay(project).hidden_by == ["gate_kit"]


@pytest.mark.parametrize(("wanted", "version"), [('"1.1"', "1.3.0"), ('"2"', "1.2.0"), ('"=1.2.1"', "1.2.0")])
def test_another_version_is_never_taken_for_it(project, registry, wanted, version):
    till(project, wanted)
    kit(registry / f"gate-kit-{version}", version)
    kit(project.root / "vendor/gate-kit", version)
    assert pay(project).hidden_by == ["gate_kit"]


@pytest.mark.parametrize(("archive", "hidden_by"), [(b"ours", []), (b"another registry's", ["gate_kit"])])
def test_a_namesake_from_another_registry_is_told_by_its_checksum(project, home, registry, archive, hidden_by):
    till(project, checksum=hashlib.sha256(b"ours").hexdigest())
    kit(registry / "gate-kit-1.2.0")
    write_files(home, {".cargo/registry/cache/index-1/gate-kit-1.2.0.crate": archive})
    assert pay(project).hidden_by == hidden_by


def test_an_edit_of_a_committed_vendored_copy_is_a_change(project, cli):
    till(project)
    kit(project.root / "vendor/gate-kit")
    cli("scan", "--offline")
    commit_all(project.root)
    kit(project.root / "vendor/gate-kit", source=KIT.replace("boss.require_auth();", "let _ = 0;"))
    failing = cli("check", "--against", "HEAD", "--json").json["failing"]
    assert {each["rule"] for each in failing} == {"role-never-signs", "lost-protection"}


def test_an_edit_of_an_ignored_vendored_copy_is_seen(project):
    till(project)
    write_files(project.root, {".gitignore": "vendor\n"})
    kit(project.root / "vendor/gate-kit")
    assert pay(project).requires_auth
    (project.root / "vendor/gate-kit/src/lib.rs").write_text(KIT.replace("boss.require_auth();", "let _ = 0;"))
    assert not pay(project).requires_auth


def test_what_only_a_download_shows_takes_no_invariant_and_keeps_its_anchor(project, cli, registry):
    till(project)
    kit(registry / "gate-kit-1.2.0")
    cli("scan", "--offline")
    assert "seen only through" in cli("invariant", "add", "boss", "--why", "It signs each payment.").err
    memory = save(cli, "The boss", "Three people hold the key.", "--anchor", "storage:Till.instance.boss")
    shutil.rmtree(registry)
    assert cli("validate", "--end-stale", "--json").json["ended"] == []
    assert [each["state"] for each in get(cli, memory)["anchors"]] == ["unchecked"]
