"""Words that are taken back before a commit are in no tracked file, file name or index entry, and are not lost."""

from pathlib import Path

import pytest

from soroban_memory.store.project import Project
from support.memories import files_holding, get, listed, save
from support.pages import CONTRACT
from support.workspaces import commit_all, git, workspace, write_files

RASH = "zanzibar"


@pytest.fixture(params=["unstaged", "staged", "staged in a subfolder, before any commit"])
def place(request, project, cli):
    nested = "subfolder" in request.param
    root = project.root / ("onchain" if nested else "")
    write_files(root, workspace(CONTRACT))
    cli("scan", "--offline", cwd=root)
    if not nested:
        commit_all(project.root)
    return Place(Project(root), cli, request.param != "unstaged")


class Place:
    def __init__(self, project, cli, stages):
        self.project, self._cli, self._stages = project, cli, stages

    def __call__(self, *words):
        reply = self._cli(*words, cwd=self.project.root)
        assert reply.code == 0, reply.err
        return reply

    def stage(self):
        if self._stages:
            git(self.project.git_root, "add", "-A")

    def leaks(self):
        top = self.project.git_root
        names = [str(path) for path in self.project.vault.rglob("*") if RASH in path.name]
        staged = RASH in git(top, "diff", "--cached", "--no-renames").lower()
        return [*files_holding(RASH, self.project.vault), *names, *["the index"] * staged]

    def remembers(self, memory_id):
        return RASH in self("get", memory_id, "--history", "--json").out.lower()


@pytest.mark.parametrize("how", ["save", "share", "edit"])
def test_an_edit_takes_back_the_words_and_the_title_in_notes(place, how):
    title = "Fees" if how == "edit" else f"Ask {RASH}"
    memory_id = save(place, title, f"{title} knows.", "--anchor", "Till::fill", *["--shared"] * (how != "share"))
    if how == "share":
        place("share", memory_id)
    if how == "edit":
        commit_all(place.project.git_root)
        place("edit", memory_id, "--title", f"Ask {RASH}")
    place("scan", "--offline")
    place.stage()
    assert place.leaks()
    place("edit", memory_id, "--title", "Ask the owner", "--what", "The owner knows.")
    assert not place.leaks() and place.remembers(memory_id)
    memory = get(place, memory_id)
    assert (memory["version"], memory["title"]) == (2 + (how == "edit"), "Ask the owner")


@pytest.mark.parametrize("edited_first", [False, True])
def test_a_new_memory_that_is_edited_by_hand_leaves_nothing_though_no_command_runs(place, edited_first):
    memory_id = save(place, "Fees", f"Ask {RASH}.", "--shared")
    if edited_first:
        place("edit", memory_id, "--learned", f"Only {RASH} knows.")
    file = Path(get(place, memory_id)["path"])
    file.write_text(file.read_text().replace(RASH, "the owner"))
    place.stage()
    assert not place.leaks() and place.remembers(memory_id)


@pytest.mark.parametrize("how", ["by hand", "git restore", "deleted"])
def test_an_edit_of_a_committed_memory_is_taken_back_at_the_next_read(place, how):
    memory_id = save(place, "Fees", "They round up.", "--shared")
    commit_all(place.project.git_root)
    file = Path(get(place, memory_id)["path"])
    original = file.read_text()
    place("edit", memory_id, "--what", f"Ask {RASH}.")
    if how == "deleted":
        file.unlink()
    else:
        file.write_text(original.replace("up", "down") if how == "by hand" else original)
    place.stage()
    listed(place)
    assert not place.leaks() and files_holding(RASH, place.project.personal)


def test_a_memory_that_is_forgotten_before_a_commit_leaves_the_vault(place):
    memory_id = save(place, f"Ask {RASH}", "They know.", "--shared", "--anchor", "Till::fill")
    place("scan", "--offline")
    place.stage()
    assert "personal now" in place("forget", memory_id, "--reason", f"{RASH} is private").out
    assert not place.leaks() and not files_holding(memory_id, place.project.vault)
    place("restore", memory_id)
    memory = get(place, memory_id)
    assert (memory["title"], memory["shared"], memory["anchors"][0]["state"]) == (f"Ask {RASH}", False, "current")


def test_an_erased_memory_leaves_the_index(place):
    memory_id = save(place, f"Ask {RASH}", "They know.", "--shared", "--anchor", "Till::fill")
    place("scan", "--offline")
    place.stage()
    place("prune", "--erase", memory_id, "--yes")
    assert not place.leaks()


@pytest.mark.parametrize(("decide", "undo"), [("retire", "reaffirm"), ("forget", "restore")])
def test_the_reason_for_a_decision_that_was_undone_is_taken_back(place, decide, undo):
    memory_id = save(place, "Fees", "They round up.", "--shared")
    commit_all(place.project.git_root)
    place(decide, memory_id, "--reason", f"{RASH} said so")
    place.stage()
    assert place.leaks()
    place(undo, memory_id)
    assert not place.leaks() and place.remembers(memory_id)


@pytest.mark.parametrize("how", ["edit", "by hand", "unpin"])
def test_a_rules_file_name_follows_its_title(place, how):
    rule = place("rule", "add", f"Ask {RASH} first", "--deny-path", "till/**", "--json").json["id"]
    if how == "by hand":
        file = Path(get(place, rule)["path"])
        file.write_text(file.read_text().replace(RASH, "the owner"))
    place.stage()
    if how == "unpin":
        place("rule", "unpin", rule)
    if how != "by hand":
        place("edit", rule, "--title", "Ask the owner first", "--what", "Ask the owner first")
    memory = get(place, rule)
    assert not place.leaks() and place.remembers(rule)
    assert (memory["title"], memory["state"]) == ("Ask the owner first", "active" if how == "unpin" else "promoted")


def test_what_was_committed_is_never_rewritten_and_a_teammate_has_its_history(cli, project, tmp_path):
    memory_id = save(cli, "Fees", "First.", "--shared")
    commit_all(project.root)
    git(tmp_path, "clone", "-q", str(project.root), "early")
    cli("edit", memory_id, "--what", "Second.")
    commit_all(project.root)
    cli("edit", memory_id, "--what", "Third.")
    assert not git(project.root, "diff", "--name-only", "--", ".stellar-memory/events")
    commit_all(project.root)
    git(tmp_path, "clone", "-q", str(project.root), "late")

    def versions(clone):
        history = get(cli, memory_id, "--history", cwd=tmp_path / clone)["history"]
        return [each["words"]["what"] for each in history]

    assert (versions("late"), versions("early")) == (["First.", "Second.", "Third."], ["First."])
    file = tmp_path / f"early/.stellar-memory/memories/{memory_id}.md"
    file.write_text(file.read_text().replace("First", "By hand"))
    assert versions("early") == ["First.", "By hand."]


def test_an_edit_that_was_discarded_competes_with_no_teammates(cli, project):
    memory_id = save(cli, "Fees", "First.", "--shared")
    commit_all(project.root)
    git(project.root, "checkout", "-qb", "theirs")
    cli("edit", memory_id, "--what", "Theirs.")
    commit_all(project.root)
    git(project.root, "checkout", "-q", "main")
    cli("edit", memory_id, "--what", f"Ask {RASH}.")
    git(project.root, "restore", ".")
    listed(cli)
    commit_all(project.root)
    git(project.root, "merge", "-q", "--no-edit", "theirs")
    assert get(cli, memory_id)["what"] == "Theirs." and cli("doctor").code == 0
    assert not files_holding(RASH, project.vault)
