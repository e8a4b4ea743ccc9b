"""`--against` finds the older version of a contract, wherever it stood and whatever it was called."""

import pytest

from support.shop import FEE_GATE, SHOP, edit
from support.workspaces import commit_all, git, workspace, write_files


def failing(cli, cwd=None):
    return [each["rule"] for each in cli("check", "--json", "--against", "main", cwd=cwd).json["failing"]]


def replace_in(path, old, new):
    path.write_text(path.read_text().replace(old, new))


@pytest.mark.parametrize("committed", [False, True])
@pytest.mark.parametrize(("old", "new"), [("", "chain"), ("soroban", "onchain"), ("soroban", "")])
def test_a_project_that_moved_is_compared_with_its_old_folder(project, cli, old, new, committed):
    was, now = project.root / old, project.root / new
    write_files(was, workspace(SHOP.replace(FEE_GATE, "")))
    cli("scan", "--offline", cwd=was)
    commit_all(project.root)
    git(project.root, "checkout", "-qb", "move")
    now.mkdir(exist_ok=True)
    git(project.root, "mv", *(was / each for each in ("Cargo.toml", "shop", "ledger", ".stellar-memory")), now)
    replace_in(now / "shop/src/lib.rs", "Coin", "Asset")
    if committed:
        commit_all(project.root)
    assert failing(cli, now) == ["upgrade-key-changed"]


def test_a_new_project_is_not_taken_for_its_neighbour(shop, cli):
    commit_all(shop.root)
    write_files(shop.root / "second", workspace(SHOP.replace("Coin", "Asset")))
    cli("scan", "--offline", cwd=shop.root / "second")
    assert failing(cli, shop.root / "second") == []


def test_a_contract_renamed_with_its_crate_is_still_compared(shop, cli):
    git(shop.root, "mv", "shop", "store")
    for path in ("Cargo.toml", "store/Cargo.toml"):
        replace_in(shop.root / path, "shop", "store")
    for old, new in (("struct Shop", "struct Store"), ("impl Shop", "impl Store")):
        replace_in(shop.root / "store/src/lib.rs", old, new)
    assert failing(cli) == []
    replace_in(shop.root / "store/src/lib.rs", "Coin", "Asset")
    assert failing(cli) == ["upgrade-key-changed"]


@pytest.mark.parametrize("merged", [False, True])
def test_a_shallow_clone_is_not_blamed_for_what_main_did(shop, cli, tmp_path, merged):
    commit_all(shop.root)
    git(shop.root, "checkout", "-qb", "work")
    commit_all(shop.root, "Nothing much")
    git(shop.root, "checkout", "-q", "main")
    edit(shop, "pub fn fee(", "pub fn version() -> u32 { 2 }\n    pub fn fee(")
    commit_all(shop.root)
    git(shop.root, "tag", "v1")
    git(shop.root, "checkout", "-q", "work")
    if merged:  # as a pull request is checked out
        git(shop.root, "merge", "-q", "--no-edit", "main")
    git(tmp_path, "clone", "-q", "--depth=1", "--no-single-branch", shop.root.as_uri(), "shallow")
    for command in (("check", "--against"), ("impact",)):
        reply = cli(*command, "origin/main", cwd=tmp_path / "shallow")
        assert (reply.code, "--unshallow" in reply.err) == ((0, False) if merged else (2, True))
    assert cli("check", "--against", "v1", cwd=tmp_path / "shallow").code == (0 if merged else 1)
