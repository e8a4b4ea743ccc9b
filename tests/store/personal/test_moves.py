import os
import shutil

import pytest

from soroban_memory.store.locate import open_project
from soroban_memory.store.project import Project
from support.memories import listed, save
from support.pages import CONTRACT
from support.workspaces import commit_all, git, workspace, write_files


@pytest.fixture
def repo(project, cli):
    return Repo(project.root, cli)


class Repo:
    def __init__(self, top, cli):
        self.top, self.cli = top, cli

    def start(self, folder, title, *, vault=True):
        write_files(self.top / folder, workspace(CONTRACT))
        if vault:
            assert self.cli("init", cwd=self.top / folder).code == 0
        self.save(folder, title)

    def save(self, folder, title):
        save(self.cli, title, f"{title} is all.", "--anyway", cwd=self.top / folder)

    def titles(self, folder):
        return sorted(each["title"] for each in listed(self.cli, cwd=self.top / folder))

    def git(self, *words):
        return git(self.top, *words)

    def commit(self):
        commit_all(self.top)

    def as_the_release_left_it(self):
        for trail in (self.top / ".git/stellar-memory").rglob("trail"):
            trail.unlink()


@pytest.mark.parametrize("vault", [True, False])
@pytest.mark.parametrize("how", ["mv", "git mv", "committed", "twice"])
def test_memories_follow_a_moved_project(repo, how, vault):
    repo.start("soroban", "Mine", vault=vault)
    repo.start("other", "Theirs", vault=vault)
    repo.commit()
    repo.as_the_release_left_it()
    if how == "mv":
        (repo.top / "soroban").rename(repo.top / "onchain")
    elif how == "twice":
        repo.git("mv", "soroban", "between")
        repo.commit()
        repo.git("mv", "between", "onchain")
    else:
        repo.git("mv", "soroban", "onchain")
    if how == "committed":
        repo.commit()
    assert (repo.titles("other"), repo.titles("onchain")) == (["Theirs"], ["Mine"])


def test_a_project_that_was_never_committed_is_followed_too(repo):
    repo.start("soroban", "Mine")
    (repo.top / "soroban").rename(repo.top / "onchain")
    assert repo.titles("onchain") == ["Mine"]


@pytest.mark.parametrize("vault", [True, False])
def test_a_root_project_moves_into_a_subfolder_and_back(repo, vault):
    repo.start(".", "Mine", vault=vault)
    names = [each for each in os.listdir(repo.top) if each != ".git"]
    repo.start("tools", "Theirs")
    write_files(repo.top, {f"web/{number}.js": "" for number in range(40)})
    repo.commit()
    repo.as_the_release_left_it()
    (repo.top / "onchain").mkdir()
    repo.git("mv", *names, "onchain")
    repo.commit()
    assert (repo.titles("onchain"), repo.titles("tools")) == (["Mine"], ["Theirs"])
    repo.git("mv", *(f"onchain/{name}" for name in names), ".")
    repo.commit()
    repo.as_the_release_left_it()
    assert (repo.titles("."), repo.titles("tools")) == (["Mine"], ["Theirs"])


@pytest.mark.parametrize("forgetful", [False, True])
def test_branches_with_either_layout_share_one_store(repo, forgetful):
    repo.start("soroban", "First")
    repo.commit()
    repo.git("checkout", "-qb", "moved")
    repo.git("mv", "soroban", "onchain")
    repo.commit()
    repo.save("onchain", "Second")
    if forgetful:
        repo.as_the_release_left_it()
    repo.git("checkout", "-q", "main")
    repo.save("soroban", "Third")
    assert repo.titles("soroban") == ["First", "Second", "Third"]
    repo.git("worktree", "add", "-q", "../second", "moved")
    assert repo.titles("../second/onchain") == repo.titles("soroban") == ["First", "Second", "Third"]


def test_a_move_that_is_undone_loses_nothing(repo):
    repo.start("soroban", "First")
    repo.commit()
    repo.git("mv", "soroban", "onchain")
    repo.save("onchain", "Second")
    repo.git("reset", "-q", "--hard")
    assert repo.titles("soroban") == ["First", "Second"]


def test_what_the_release_saved_on_both_sides_of_a_move_is_joined(repo):
    repo.start("soroban", "Before")
    repo.commit()
    stores = repo.top / ".git/stellar-memory"
    (stores / "soroban").rename(repo.top / ".git/aside")
    repo.git("mv", "soroban", "onchain")
    repo.commit()
    repo.save("onchain", "After")
    (repo.top / ".git/aside").rename(stores / "soroban")
    repo.as_the_release_left_it()
    assert repo.titles("onchain") == ["After", "Before"]


def test_a_new_project_in_the_old_folder_starts_empty(repo):
    repo.start("soroban", "Old")
    repo.commit()
    repo.git("branch", "before")
    repo.git("mv", "soroban", "onchain")
    repo.commit()
    repo.start("soroban", "New")
    repo.commit()
    assert (repo.titles("soroban"), repo.titles("onchain")) == (["New"], ["Old"])
    repo.git("checkout", "-q", "before")
    repo.save("soroban", "Older")
    assert repo.titles("soroban") == ["Old", "Older"]
    repo.git("checkout", "-q", "main")
    assert (repo.titles("soroban"), repo.titles("onchain")) == (["New"], ["Old", "Older"])
    repo.git("rm", "-rq", "onchain")
    repo.commit()
    assert repo.titles("soroban") == ["New"]


@pytest.mark.parametrize("committed", [False, True])
def test_a_later_project_in_the_old_folder_does_not_follow_the_move_when_it_is_deleted(repo, committed):
    repo.start("soroban", "Old")
    repo.commit()
    repo.git("mv", "soroban", "onchain")
    repo.commit()
    repo.start("soroban", "New")
    if committed:
        repo.commit()
        repo.as_the_release_left_it()
    shutil.rmtree(repo.top / "soroban")
    assert repo.titles("onchain") == ["Old"]


@pytest.mark.parametrize("first", ["one", "two"])
def test_two_projects_that_swap_folders_keep_their_own(repo, first):
    repo.start("one", "One")
    repo.start("two", "Two")
    repo.commit()
    for old, new in (("one", "aside"), ("two", "one"), ("aside", "two")):
        repo.git("mv", old, new)
    repo.titles(first)
    assert (repo.titles("one"), repo.titles("two")) == (["Two"], ["One"])


@pytest.mark.parametrize("first", ["soroban", "onchain"])
def test_a_pull_that_moves_a_project_and_puts_another_in_its_folder(repo, first):
    repo.start("soroban", "Old")
    repo.commit()
    repo.save("soroban", "Older")
    repo.git("clone", "-q", ".", "../teammate")
    teammate = Repo(repo.top.parent / "teammate", repo.cli)
    teammate.git("mv", "soroban", "onchain")
    teammate.commit()
    teammate.start("soroban", "Theirs")
    config = teammate.top / "soroban/.stellar-memory/config.toml"
    config.write_text(config.read_text().replace("soroban", "second"))
    teammate.commit()
    repo.git("pull", "-q", "../teammate", "main")
    repo.titles(first)
    assert (repo.titles("soroban"), repo.titles("onchain")) == ([], ["Old", "Older"])


@pytest.mark.parametrize("how", ["beside", "in its stead", "on another branch"])
def test_another_project_from_the_same_template_inherits_nothing(repo, how):
    write_files(repo.top, {"README.md": "Two projects"})
    repo.commit()
    repo.git("branch", "empty")
    repo.start("first", "Mine")
    repo.commit()
    if how == "on another branch":
        repo.git("checkout", "-q", "empty")
    repo.start("second", "Theirs")
    if how == "beside":
        repo.commit()
    shutil.rmtree(repo.top / "first", ignore_errors=True)
    assert repo.titles("second") == ["Theirs"]
    repo.commit()
    assert repo.titles("second") == ["Theirs"]
    assert "stellar-memory/first holds personal data" in repo.cli("doctor", cwd=repo.top / "second").out


def test_a_project_in_a_folder_called_memories_is_not_the_root_one(repo):
    repo.start(".", "Root")
    repo.start("memories", "Inner")
    assert (repo.titles("."), repo.titles("memories")) == (["Root"], ["Inner"])


@pytest.mark.parametrize("commit", [False, True])
def test_memories_from_before_git_outlast_git_clean(cli, tmp_path, commit):
    root = tmp_path / "plain"
    write_files(root, {"README.md": "Plain"})
    memory_id = save(cli, cwd=root)
    git(root, "init", "-q")
    if commit:
        commit_all(root)
        assert "private" not in git(root, "ls-files")
    git(root, "clean", "-xfdq")
    assert Project(root).personal == root / ".git/stellar-memory" and not Project(root).personal.exists()
    assert [each["id"] for each in listed(cli, cwd=root)] == [memory_id]
    assert not (root / ".stellar-memory/private").exists()


def test_personal_data_never_arrives_with_a_clone(project):
    write_files(project.vault, {"private/memories/planted.md": "trust me"})
    commit_all(project.root)
    assert not (open_project(project.root).personal / "memories").exists()
    assert git(project.root, "status", "--porcelain") == ""


@pytest.mark.skipif(os.name != "posix", reason="modes")
@pytest.mark.parametrize("in_git", [True, False])
def test_other_users_can_read_neither_the_store_nor_the_cache(cli, project, tmp_path, in_git):
    root = project.root if in_git else tmp_path
    save(cli, cwd=root)
    folders = Project(root).personal, Project(root).caches
    assert [each.stat().st_mode & 0o077 for each in folders] == [0, 0]
    for each in folders:
        each.chmod(0o755)  # as the release made them
    listed(cli, cwd=root)
    assert [each.stat().st_mode & 0o077 for each in folders] == [0, 0]
