import pytest

from soroban_memory.app.services.memories import open_memories
from soroban_memory.store.memory import lifecycle, removal, saving
from soroban_memory.store.memory.model import Actor
from support.workspaces import commit_all, git

PERSON = Actor("person", "Tester")
CHANGES = {
    "edit": lambda memories, id: saving.edit(memories, id, PERSON, title="Bob is late"),
    "forget": lambda memories, id: lifecycle.forget(memories, id, PERSON),
    "erase": lambda memories, id: removal.erase(memories, id, PERSON),
}


@pytest.mark.parametrize("change", CHANGES)
def test_an_old_title_leaves_the_staged_notes_with_no_help_from_a_front_door(shop, cli, change):
    commit_all(shop.root)
    saved = cli("save", "--shared", "--title", "Bob is lazy", "--what", "No fee.", "--anchor", "Shop.fee", "--json")
    cli("scan", "--offline")
    git(shop.root, "add", "-A")
    assert "is lazy" in git(shop.root, "diff", "--cached", "--", ".stellar-memory/notes")
    CHANGES[change](open_memories(shop), saved.json["id"])
    assert "lazy" not in git(shop.root, "diff", "--cached")
