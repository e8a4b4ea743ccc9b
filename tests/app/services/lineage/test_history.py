import pytest

from support.mcp import call
from support.shop import edit
from support.workspaces import commit_all, git, write_files


@pytest.fixture
def subjects(shop, cli):
    commit_all(shop.root, "Name refunds")
    for old, new, message in (
        ("amount > 100", "amount > 200", "Raise the cap"),
        ("&2u32", "&3u32", "Bump the version"),
        ("admin.require_auth();", "admin.clone().require_auth();", "Clone the admin"),
        ("Unused = 9", "Unused = 10", "Renumber"),
    ):
        edit(shop, old, new)
        commit_all(shop.root, message)
    write_files(shop.root, {"web/refund/form é.ts": "a form"})
    commit_all(shop.root, "Add the form")
    return lambda *words: [commit["subject"] for commit in cli("history", *words, "--json").json["commits"]]


def test_each_subject_has_its_own_commits(subjects):
    assert subjects("Shop.refund") == ["Clone the admin", "Raise the cap", "Open the shop"]
    assert subjects("function:Shop.fee") == subjects("ledger") == ["Open the shop"]
    assert subjects("require_admin") == ["Clone the admin", "Open the shop"]
    assert subjects("DataKey::Version") == ["Bump the version", "Open the shop"]
    assert subjects("ShopError") == ["Renumber", "Open the shop"]
    assert subjects("Refunds") == ["Add the form", "Clone the admin", "Raise the cap", "Name refunds", "Open the shop"]
    assert subjects("./shop/src/lib.rs", "--limit", 2) == ["Renumber", "Clone the admin"]


def test_uncommitted_edits_do_not_shift_the_lines(subjects, shop):
    edit(shop, "#[contract]\n", "// padding\n" * 20 + "#[contract]\n")
    edit(shop, "    pub fn fee(", "    pub fn fresh() -> u32 {\n        7\n    }\n\n    pub fn fee(")
    assert subjects("Shop.renew") == ["Clone the admin", "Bump the version", "Open the shop"]
    assert subjects("Shop.fresh") == []


def test_a_file_is_followed_through_a_rename_and_past_its_end(subjects, shop):
    git(shop.root, "mv", "web/refund/form é.ts", "web/page.ts")
    commit_all(shop.root, "Move the form")
    assert subjects("web/page.ts") == subjects("web/refund/form é.ts") == ["Move the form", "Add the form"]


def test_runs_and_lessons_stand_beside_the_commits(subjects, shop, cli, agent_of):
    anchored = cli("save", "--title", "Legal set the cap", "--what", "A.", "--anchor", "Shop.refund", "--json").json
    agent = agent_of()
    edit(shop, "amount > 200", "amount > 300")
    agent.edits("shop/src/lib.rs")
    saved = cli("save", "--title", "Ask finance first", "--what", "Always.", "--json")
    agent.send(
        "after-tool", tool=("mcp__stellar-memory__mem_save", {"title": "x"}), tool_response=[{"text": saved.out}]
    )
    agent.send("stop")
    for name in ("Shop.refund", "refunds", "shop/src/lib.rs", "DataKey::LastRefund", "Shop"):
        found = cli("history", name, "--json").json
        assert [run["task"] for run in found["runs"]] == ["Raise the refund cap"], name
        assert saved.json["id"] in [lesson["id"] for lesson in found["lessons"]]
    assert cli("history", "Shop.fee", "--json").json["runs"] == []
    text = call(shop, "change_history", target="Shop.refund").content[0].text
    assert anchored["id"] in text and "through a helper in shop/src/lib.rs" in text and "Changed Shop.refund" in text


def test_an_unknown_name_is_not_found(shop, cli):
    assert "Shop.refund" in cli("history", "Shop.refnud").err
    assert [cli("history", name).code for name in ("nothing", "no/such.rs", "../x", "/etc", " ")] == [3, 3, 2, 2, 2]
    assert cli("history", "Shop", "--limit", 0).code == 2
