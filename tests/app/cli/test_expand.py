"""`--expand` where it needs no Rust. `make oracle` has the rest."""

import shutil

import pytest

from support.facts import PRELUDE
from support.workspaces import workspace, write_files

FILES = workspace(f"""//- gates/Cargo.toml
[package]
name = "gates"
[lib]
proc-macro = true
//- gates/src/lib.rs
#[proc_macro_attribute] pub fn only(_: TokenStream, item: TokenStream) -> TokenStream {{ item }}
//- c/src/lib.rs
{PRELUDE}
#[contractimpl] impl C {{ #[gates::only] pub fn f(e: Env) {{ put(&e, Key::A) }} }}
""")


@pytest.fixture(autouse=True)
def without_rust(project, tmp_path, monkeypatch):
    write_files(project.root, FILES)
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/git").symlink_to(shutil.which("git"))
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))


def test_without_a_toolchain_the_rest_is_scanned(cli):
    reply = cli("scan", "--offline", "--expand")
    assert reply.code == 0
    assert "The macros of gates could not be built" in reply.err
    assert "Install Rust with rustup" in reply.err
    assert "1 function" in reply.out
    assert cli("scan", "--offline").err == ""


def test_check_names_the_flag_where_the_projects_macros_hide_code(cli):
    cli("scan", "--offline")
    assert "stellar-memory check --expand" in cli("check").err


def test_a_remembered_choice_stays_out_of_the_clone(project, cli, tmp_path):
    cli("scan", "--offline", "--expand", "--remember")
    assert "could not be built" in cli("scan", "--offline").err
    shutil.copytree(project.root, tmp_path / "clone")
    assert cli("scan", "--offline", cwd=tmp_path / "clone").err == ""
    cli("scan", "--offline", "--no-expand")
    assert cli("scan", "--offline").err == ""


@pytest.mark.parametrize("flags", [["--remember"], ["--expand", "--no-expand"]])
def test_flags_that_contradict_are_refused(cli, flags):
    assert cli("scan", *flags).code == 2
