"""No claim is lost to one that resembles it, conflicts show, and one fact takes one slot."""

import re
from pathlib import Path

import pytest

from soroban_memory.store.memory import neighbours, present, recall, saving
from soroban_memory.store.memory.model import Actor, MemoryFields
from soroban_memory.store.memory.permissions import agent
from soroban_memory.store.memory.similarity import Relation, relation, says_nothing_new
from soroban_memory.store.memory.store import Memories
from support.mcp import data
from support.memories import found, get, listed, save
from support.workspaces import write_files


def pairs(name, sign):
    lines = (Path(__file__).parents[2] / "fixtures/recall" / name).read_text("utf-8").splitlines()[1:]
    return [line.split(sign) for line in lines if sign in line and (sign == " ! " or " ! " not in line)]


CLAIMS = pairs("pairs.txt", " ! ")
PERSON = Actor("person", "Tester")
DOWN, UP = "Swap fees round down in the pool", "Swap fees round up in the pool"
OLD_FEE, NEW_FEE = "The fee is 30 bps", "The fee is 50 bps"


def note(text, **fields):
    return MemoryFields(text[:200], text, **fields)


def say(cli, text, *flags):
    return save(cli, text, text, *flags)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        *CLAIMS,
        ("Quote prices as XLM/USDC", "Quote prices as USDC/XLM"),
        ("Fees are paid in token A", "Fees are paid in token B"),
        ("The vault calls the router", "The vault is called by the router"),
        ("The swap fee was 30 bps", "The swap fee is 30 bps"),
        ("The reserve offset is -1 at start", "The reserve offset is 1 at start"),
        ("Read get_price in the keeper", "Read get_prices in the keeper"),
        ("Deposits round down. Withdrawals round up.", "Deposits round up. Withdrawals round down."),
        ("Before the deploy, run the migration", "Before the migration, run the deploy"),
        ("Only the admin can pause deposits", "The admin can pause only deposits"),
        ("Контракт проверяет подпись администратора", "Контракт не проверяет подпись администратора"),
        ("Hợp đồng sẽ bán token", "Hợp đồng sẽ bàn token"),
    ],
)
def test_different_claims_are_told_apart_in_any_language(one, other):
    for new, old in ((note(one), note(other)), (note(other), note(one))):
        assert (relation(new, old), says_nothing_new(new, old)) == (Relation.DIFFERS, False)


def test_no_claim_is_lost_and_each_is_linked_with_the_newer_first(project):
    memories = Memories(project)
    for one, other in CLAIMS:
        old, new = (saving.save(memories, note(text), agent()) for text in (one, other))
        assert (old.status, new.status, old.id in [each["id"] for each in new.may_replace]) == ("saved", "saved", True)
    for one, other in CLAIMS:
        titles = [hit.memory.what for hit in recall.search(memories, f"{one} {other}")]
        assert titles.index(other) < titles.index(one)


def test_the_one_of_a_series_that_was_asked_for_comes_first(project):
    memories = Memories(project)
    ids = [saving.save(memories, note(f"The bridge reports a halt as error {n}"), PERSON).id for n in range(12)]
    assert recall.search(memories, "bridge error 2", 3)[0].memory.id == ids[2]


def test_no_later_claim_is_lost_and_nearly_all_are_linked(project):
    memories, linked = Memories(project), 0
    for texts in pairs("later_pairs.txt", " ! "):
        old, new = (saving.save(memories, note(text), agent()) for text in texts)
        assert (old.status, new.status, old.id in new.restates) == ("saved", "saved", False)
        linked += old.id in [each["id"] for each in new.may_replace]
    assert linked >= 28


@pytest.mark.parametrize("name", ["pairs.txt", "later_pairs.txt"])
def test_nine_in_ten_restatements_are_merged_or_take_one_slot(project, name):
    memories, one_slot, restatements = Memories(project), 0, pairs(name, " = ")
    for texts in restatements:
        ids = {saving.save(memories, note(text), PERSON).id for text in texts}
        one_slot += len([hit for hit in recall.search(memories, " ".join(texts)) if hit.memory.id in ids]) == 1
    assert one_slot >= 0.9 * len(restatements)


def test_a_slot_names_its_restatements_with_the_words_that_they_add(cli):
    first, second = say(cli, DOWN), say(cli, "In the pool, swap fees are rounded down, as a rule")
    third = say(cli, "Remember: in the pool, as a rule, swap fees round down today")
    other = say(cli, "The pool sweeps fees weekly")
    results = cli("search", "swap fees round in the pool", "--limit", "2", "--json").json["results"]
    assert [each["id"] for each in results] == [third, other]
    assert results[0]["restated_by"] == [{"id": second, "adds": []}, {"id": first, "adds": []}]
    assert f"also said by {third}, which adds: remember, today" in cli("get", second).out
    cli("settle", third, first, "--both")
    assert len(found(cli, "swap fees")) == 3


def test_a_person_corrects_a_forgotten_memory_and_cannot_restate_it(cli):
    cli("forget", say(cli, DOWN))
    for again in (DOWN, "In the pool, swap fees are rounded down"):
        assert cli("save", "--title", again, "--what", again).code == 5
    assert [say(cli, UP)] == found(cli, "swap fees", "--strict")


def test_a_correction_in_the_title_alone_is_saved(cli):
    why = "Otherwise a trade can be split into dust that pays nothing."
    cli("forget", save(cli, "Round down", why))
    assert [save(cli, "Round up", why)] == found(cli, "dust")


def test_an_agents_correction_of_a_forgotten_memory_waits_for_a_person(cli, project, tmp_path):
    cli("forget", old := say(cli, DOWN))
    reply = data(project, "mem_save", title=UP, what=UP, kind="decision")
    assert (reply["waiting"], old in reply["message"], f"settle {reply['id']}" in reply["message"]) == (True,) * 3
    assert (found(cli, "swap fees", "--strict"), reply["id"] in cli("context").out) == ([], False)
    assert ("[waiting]" in cli("list").out, "waits for their word" in cli("search", "swap").out) == (True, True)
    assert [each["id"] for each in cli("settle", "--json").json["waiting"]] == [reply["id"]]
    assert cli("settle", reply["id"]).code == 0
    assert found(cli, "swap fees", "--strict") == [reply["id"]]


def test_import_keeps_a_correction_of_what_was_forgotten_here(cli, tmp_path):
    (other := tmp_path / "other").mkdir()
    theirs = save(cli, UP, UP, cwd=other)
    cli("backup", tmp_path / "backup.jsonl", cwd=other)
    cli("forget", say(cli, DOWN))
    cli("import", tmp_path / "backup.jsonl")
    assert found(cli, "swap fees") == [theirs]


def test_a_conflict_is_named_on_saving_marked_in_recall_and_settled_by_a_person(cli):
    old = say(cli, OLD_FEE)
    reply = cli("save", "--title", NEW_FEE, "--what", NEW_FEE)
    new = re.findall(r"nod_\w+", reply.out)[0]
    assert f'It may replace {old} "{OLD_FEE}"' in reply.out
    first, second = cli("search", "30 bps fee", "--json").json["results"]
    assert (first["id"], first["warning"]) == (new, f"it may conflict with the older {old}")
    assert second["conflicts_with"] == [{"id": new, "title": NEW_FEE, "newer": True}]
    assert [each["id"] for each in cli("context", "fee", "--json").json["memories"]] == [new, old]
    assert cli("settle", "--json").json["conflicts"][0]["older"]["id"] == old
    assert cli("settle", new).code == 0
    assert (get(cli, old)["superseded_by"], "warning" in get(cli, new), cli("settle", new).code) == (new, False, 5)


def test_both_hold_until_the_words_of_either_change(cli):
    old, new = say(cli, OLD_FEE), say(cli, NEW_FEE)
    cli("settle", new, "--both")
    assert ("warning" in get(cli, old), len(found(cli, "fee"))) == (False, 2)
    cli("edit", old, "--title", "The fee is 40 bps", "--what", "The fee is 40 bps")
    assert get(cli, new)["warning"] == f"it may conflict with the newer {old}"


def test_an_agents_supersedes_ranks_and_flags_and_never_retires(cli, project):
    old = say(cli, "Refunds go through the ombudsman")
    new = data(project, "mem_save", title="Support pays back", what="Since May they need nobody.", supersedes=old)["id"]
    assert (found(cli, "refunds"), get(cli, old)["state"]) == ([new, old], "active")
    assert f"the writer of {new} says that it supersedes this" in get(cli, old)["warning"]


def test_a_rule_stays_ahead_of_a_newer_memory(cli):
    rule = cli("rule", "add", DOWN, "--json").json["id"]
    new = say(cli, UP)
    assert (found(cli, "swap fees"), get(cli, new)["warning"]) == ([rule, new], f"it may conflict with the rule {rule}")


def test_of_two_lessons_in_one_pattern_the_one_that_was_asked_for_is_first(cli):
    ((deposit, withdraw),) = (pair for pair in CLAIMS if pair[0].startswith("In deposit"))
    ids = [save(cli, "Shares", deposit), save(cli, "Shares", withdraw)]
    assert (found(cli, "deposit shares"), found(cli, "shares")) == (ids, ids[::-1])


def test_a_cut_quote_keeps_its_warning(project):
    memories, tail = Memories(project), " Trades are split into dust." * 60
    old, new = (saving.save(memories, MemoryFields("Fees", text + tail), PERSON).id for text in (DOWN, UP))
    assert f"the newer {new}" in present.quoted_within(memories, memories.get(old), 400)


def test_those_known_to_be_alone_are_looked_at_again_only_when_one_like_them_changes(project, monkeypatch):
    memories, looked_at, of = Memories(project), [], neighbours.of
    texts = DOWN, "Deploy from a clean checkout", "Snapshots live beside their tests"
    wanted = [memories.get(saving.save(memories, note(text), PERSON).id) for text in texts]
    monkeypatch.setattr(neighbours, "_MANY", 1)
    assert not any(map(any, neighbours.of_many(memories, wanted).values()))

    rival = saving.save(memories, note(UP), PERSON).id
    monkeypatch.setattr(neighbours, "of", lambda store, memory: looked_at.append(memory.id) or of(store, memory))
    assert [each.id for each in neighbours.of_many(memories, wanted)[wanted[0].id].rivals] == [rival]
    assert looked_at == [wanted[0].id]


CONSTANTS = """// const FEE_BPS: u32 = 30;
pub const FEE_BPS: u32 = 50;
const DAY_IN_LEDGERS: u32 = 17_280;
const BUMP: u32 = 17 * DAY_IN_LEDGERS;
const MIN_DEPOSIT: i128 = 5_0000000i128;
const HASHED: u32 = hash(3);
#[cfg(test)]
mod test { const FEE_BPS: u32 = 30; }
"""


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        ("`FEE_BPS` is 30.", "it gives FEE_BPS as 30, but the code has 50 (src/lib.rs:2)"),
        ("The fee is 30 bps", "it gives FEE_BPS as 30 bps, but the code has 50 (src/lib.rs:2)"),
        ("We keep FEE_BPS = 5 for now", "it gives FEE_BPS as 5, but the code has 50 (src/lib.rs:2)"),
        ("BUMP is 21 days", "it gives BUMP as 21 days, but the code has 17 * DAY_IN_LEDGERS (src/lib.rs:4)"),
        ("MIN_DEPOSIT is 2 XLM", "it gives MIN_DEPOSIT as 2, but the code has 5_0000000i128 (src/lib.rs:5)"),
        *((text, None) for text in ("FEE_BPS is 50", "FEE_BPS is 0.5%", "BUMP is 17 days", "BUMP = 293,760")),
        *((text, None) for text in ("MIN_DEPOSIT is 5 XLM", "FEE_BPS was 30", "If FEE_BPS is 0, skip it")),
        *((text, None) for text in ("The flash loan fee is 9 bps", "HASHED is 7", "BUMP is 2 * WEEK", "OTHER is 3")),
    ],
)
def test_a_value_that_the_code_contradicts_is_flagged(cli, project, text, warning):
    write_files(project.root, {"src/lib.rs": CONSTANTS})
    assert get(cli, say(cli, text)).get("warning") == warning


def test_memories_are_listed_by_date_and_tag(cli, project):
    write_files(project.vault, {"memories/old.md": "---\ncreated: 2020-03-15\ntags: [Fees]\n---\nDust pays nothing"})
    (old,), new, plain = (
        [each["id"] for each in listed(cli)],
        say(cli, DOWN, "--tags", "fees"),
        say(cli, "Dust is swept"),
    )
    for given, expected in (
        ({}, [plain, new, old]),
        ({"tag": "fees"}, [new, old]),
        ({"since": "2020-03-15", "until": "March 15, 2020"}, [old]),
        ({"since": "2020-03-16", "tag": "fees"}, [new]),
    ):
        flags = [word for name, value in given.items() for word in (f"--{name}", value)]
        assert [each["id"] for each in data(project, "mem_search", **given)["results"]] == expected
        assert [each["id"] for each in listed(cli, "--newest", *flags)] == expected
    assert [each["id"] for each in data(project, "mem_search", query="dust", tag="fees")["results"]] == [old]
