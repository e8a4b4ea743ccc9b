import pytest

from soroban_memory.app.pipeline.rescan import current
from support.workspaces import write_files

FILE = ".stellar-memory/features/Fee_setting.md"
CLEAN = "---\nentry_points: [Shop.set_fee, Ledger]\npaths:\n  - web/*.ts\n---\n# Fees\n\nThe caf\u00e9's share.\n"


def test_what_an_entry_point_reaches_is_inferred(shop, cli):
    edges = {edge.target: bool(edge.data_json().get("inferred")) for edge in current(shop).outgoing("feature:refunds")}
    assert [target for target, inferred in edges.items() if not inferred] == ["function:Shop.refund"]
    assert {"function:Ledger.record", "storage:Ledger.temporary.Key::Seen"} < edges.keys()
    assert not [target for target in edges if "fee" in target.lower()]
    assert "Reaches (inferred)" in cli("explain", "feature:refunds").out
    assert "Refunds (inferred)" in cli("explain", "Ledger.record").out
    cli("scan", "--offline")
    assert "[[features/refunds|Refunds]]" in (shop.vault / "notes/functions/shop.refund.md").read_text()


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode(),
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("cp1252"),
        CLEAN.replace("  -", "\t-").replace(
            "entry_points: [Shop.set_fee, Ledger]", "Entry-Points: Shop::set_fee, Ledger"
        ),
    ],
)
def test_a_file_as_people_save_it(shop, saved):
    write_files(shop.root, {FILE: saved})
    node = current(shop).nodes["feature:fee-setting"]
    assert (node.title, node.summary, current(shop).problems) == ("Fees", "The caf\u00e9's share.", [])
    assert node.entry_points == ["function:Shop.set_fee", "function:Ledger.record"]
    assert node.paths == ["web/*.ts"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (CLEAN.replace("set_fee", "set_fea"), "Did you mean Shop.set_fee"),
        ("# Fees\n\nSome day.", "names no code"),
        ("", "names no code"),
        (f"<<<<<<< a\n{CLEAN}=======\n>>>>>>> b\n", "conflict markers"),
    ],
)
def test_a_faulty_file_is_named_and_the_rest_are_read(shop, cli, text, cause):
    write_files(shop.root, {FILE: text})
    reply = cli("feature", "list")
    assert cause in reply.err and FILE in reply.err and "feature:refunds" in reply.out


def test_a_link_is_not_followed(shop, cli, tmp_path):
    (tmp_path / "outside.md").write_text(CLEAN)
    (shop.root / FILE).symlink_to(tmp_path / "outside.md")
    reply = cli("feature", "list")
    assert "Fees" not in reply.out and "link" in reply.err


def test_adding_refuses_what_would_mislead(shop, cli):
    assert cli("feature", "add", "REFUNDS", "--path", "a").code == 5
    assert cli("feature", "add", "Other", "--entry", "nothing").code == 3
    assert cli("feature", "add", "Other").code == cli("feature", "add", "../", "--path", "a").code == 2
    assert [path.name for path in (shop.vault / "features").iterdir()] == ["refunds.md"]
