import pytest

from soroban_memory.scanner.workspace.disk import DiskTree
from support.workspaces import commit_all, git, write_files


def repository(folder):
    write_files(folder, {"Cargo.toml": "[package]", "src/lib.rs": ""})
    git(folder, "init", "-q")
    commit_all(folder)


def sources(root):
    return [path for path in DiskTree(root).stamps if path.endswith(".rs")]


@pytest.mark.parametrize(
    ("manifest", "is_read"),
    [
        ('[workspace]\nmembers = [\n  "a",\n  "vendor/*",\n]', True),
        ("[dependencies]\nlib = { version = '1', path = './vendor/lib/' }", True),
        ('[dependencies]\n# lib = { path = "vendor/lib" }', False),
        ('[workspace]\nmembers = ["*"]\nexclude = ["vendor/lib"]', False),
    ],
)
def test_a_nested_clone_is_read_if_cargo_builds_from_it(project, manifest, is_read):
    write_files(project.root, {"Cargo.toml": manifest})
    repository(project.root / "vendor/lib")
    assert sources(project.root) == (["vendor/lib/src/lib.rs"] if is_read else [])


def test_a_worktree_is_left_out_even_where_a_members_glob_reaches_it(project):
    write_files(project.root, {"Cargo.toml": '[workspace]\nmembers = ["*"]', "a/src/lib.rs": ""})
    commit_all(project.root)
    git(project.root, "worktree", "add", "-q", "second")
    assert (sources(project.root), sources(project.root / "second")) == (["a/src/lib.rs"], ["a/src/lib.rs"])


def test_a_folder_of_repositories_lists_each_repository_once(tmp_path):
    for name in ("pool", "token"):
        repository(tmp_path / name)
    git(tmp_path / "token", "worktree", "add", "-q", "../branch")
    assert sources(tmp_path) == ["pool/src/lib.rs", "token/src/lib.rs"]
