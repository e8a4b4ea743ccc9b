import shutil
import sys

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from soroban_memory.scanner.model import DocNode, Evidence, FunctionNode, Rule, source
from soroban_memory.store.notes import folder
from soroban_memory.store.snapshot import Snapshot
from soroban_memory.store.vault import front_matter
from soroban_memory.store.vault.catalog import NoteInfo
from soroban_memory.store.vault.note import CLOSE, INVITATION, OPEN, Note, compose, decode, encode, parse
from soroban_memory.store.vault.paths import note_paths
from support.vaults import PAY, add_text, contents, dead_links, note, payroll, write_vault
from support.workspaces import scan_text

WORDS = "Ask finance first: naïve retries paid twice."
CHANGED = "Pays late"
DATE = "first_seen: 2026-03-01T09:30:00.000Z"
PIECES = [OPEN, CLOSE, "---", "```", "<<<<<<< HEAD", "=======", ">>>>>>> b", "## Notes", "id: x", "", "\t", "\r"]
human_text = st.lists(st.sampled_from(PIECES) | st.text(max_size=20), max_size=12).map("\n".join)
YAML = ["tags: [", "id: &a [*a]", "? ", "former_ids: {a: b}", "title: !!python/name:os.system", "first_seen:", '"']
mutations = st.binary(max_size=6) | st.sampled_from([*PIECES, *YAML]).map(lambda piece: f"\n{piece}\n".encode())
quick = settings(max_examples=300, deadline=None, derandomize=True, database=None)


def front(path):
    return yaml.safe_load(path.read_text().split("---\n")[1])


def dated(text):
    """As the older formats left a note."""
    return text.replace("tags:", f"{DATE}\ntags:")


def human(project, graph, node_id="function:Payroll.pay"):
    return Snapshot(project, graph).human_text(node_id)


@quick
@given(human_text)
def test_any_text_below_the_block_round_trips(text):
    first = compose("id: function:C.f", "# old", Note(), "function") + f"\nx{text}x\n"
    second = compose("id: function:C.f", "# new", parse(decode(encode(first))[0]), "function")
    assert second == first.replace("# old", "# new", 1)
    assert parse(second).human == f"x{text}x"


@quick
@given(human_text)
def test_any_file_is_stable_after_one_rewrite(text):
    read = parse(text)
    if not read.generated:
        read.adopt()
    once = compose("id: function:C.f", "# f", read, "function")
    assert compose("id: function:C.f", "# f", parse(once), "function") == once


@quick
@given(st.text(st.characters(exclude_categories=("Cs", "Cc", "Zl", "Zp", "Cn", "Cf")) | st.sampled_from(":# -'\"[")))
def test_front_matter_is_yaml_that_says_what_was_meant(value):
    line = front_matter.line("title", value)
    assert yaml.safe_load(line) == {"title": value}
    assert front_matter.scalar(front_matter.split(line), "title") == value


@quick
@given(st.lists(st.tuples(st.floats(0, 1), st.integers(0, 40), mutations), max_size=5))
def test_a_mangled_note_is_rewritten_with_the_words_below_its_block(changes):
    raw = encode(compose("id: function:C.f\ntitle: f", "# f", Note(), "function"))
    for place, cut, inserted in changes:
        at = int(place * len(raw))
        raw = raw[:at] + inserted + raw[at + cut :]
    text, line_end = decode(b"\n" + raw + b"\n\nKEEP THESE WORDS\n")
    read = parse(text)
    NoteInfo.of(read, "stamp")
    assert b"KEEP THESE WORDS" in encode(compose("id: function:C.f", "# f", read, "function"), line_end)


@pytest.mark.parametrize("piece", ["- a\n", " x\n", "a: [", "```\n", f"{OPEN}\n", "<<<<<<< a\n", "## Notes\n \n", "\n"])
def test_a_huge_note_of_one_repeated_piece_is_read(piece):
    text = f"---\nid: function:C.f\ntags:\n{piece * (2_000_000 // len(piece))}\n---\n{CLOSE}\n{WORDS}"
    assert WORDS in NoteInfo.of(parse(text), "stamp").human


def test_a_second_write_changes_nothing_even_with_no_cache(project):
    write_vault(project, payroll())
    before = contents(project.vault)
    shutil.rmtree(project.cache)
    assert write_vault(project, payroll()).written == 0
    assert contents(project.vault) == before


def test_only_notes_that_change_are_written(project):
    write_vault(project, payroll())
    assert write_vault(project, payroll(summary=CHANGED)).written == 2  # one note, and the index


@pytest.mark.parametrize("part", range(7))
def test_an_incremental_write_equals_a_fresh_one(project, part):
    write_vault(project, payroll())
    graph = payroll()
    _, _, function, key = graph.nodes.values()
    finding = Rule("r", "ttl", "warn", "Title", "Why", "Fix").finding(key, "It expires.")
    [
        lambda: setattr(function, "auth_summary", "The admin."),
        lambda: setattr(key, "key", "Other"),
        lambda: setattr(key, "title", "Other"),
        lambda: setattr(graph.edges[1], "note", "`remove`"),
        lambda: graph.edges[1].provenance.append(source("other.rs")),
        lambda: graph.edges.pop(),
        lambda: graph.findings.append(finding),
    ][part]()
    assert write_vault(project, graph).written
    shutil.rmtree(project.cache)
    assert write_vault(project, graph).written == 0


def test_a_contract_note_has_its_authority_table_and_a_finding_its_story(project):
    graph = payroll()
    rule = Rule("open-write", "auth", "warn", "Open", "Why", "Ask for a signature.")
    story = [Evidence("payroll/src/lib.rs", 12, "writes the key")]
    graph.findings.append(rule.finding(graph.nodes["function:Payroll.pay"], "Anyone can pay.", story))
    write_vault(project, graph)
    contract = note(project, "contracts/payroll.md").read_text()
    assert "| [`pay`](../functions/payroll.pay.md) | Anyone may call it | [`DataKey::Paid`](" in contract
    assert "[[functions/payroll.pay|Payroll.pay]]: Anyone can pay." in contract
    assert "> 1. `payroll/src/lib.rs` writes the key" in note(project).read_text()
    assert dead_links(project) == []


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.replace("\n", "\r\n").encode("utf-16"),
        lambda text: text.encode("cp1252"),
        lambda text: text.replace(OPEN, f"{OPEN}  ").encode(),
        lambda text: text.replace("\n---\n", "\n", 1).encode(),
        lambda text: text.removeprefix("---\n").encode(),
        lambda text: text.replace("kind: function", "kind: function\nbroken: [a, {").encode(),
        lambda text: text.replace(WORDS, "").replace(OPEN, f"{WORDS}\n\n{OPEN}").encode(),
    ],
)
def test_a_note_as_people_save_it_keeps_its_text_and_date(project, save):
    write_vault(project, payroll())
    note(project).write_bytes(save(dated(note(project).read_text()) + f"\n{WORDS}\n"))
    write_vault(project, payroll(summary=CHANGED))
    text = decode(note(project).read_bytes())[0]
    assert human(project, payroll()) == WORDS
    assert (text.count(OPEN), text.count(f"summary: {CHANGED}"), text.count(DATE)) == (1, 1, 1)


@pytest.mark.parametrize("marker", [OPEN, CLOSE])
def test_a_lost_marker_is_put_back(project, marker):
    write_vault(project, payroll())
    add_text(note(project), WORDS)
    whole = note(project).read_text()
    note(project).write_text(whole.replace(f"{marker}\n", ""))
    write_vault(project, payroll())
    assert note(project).read_text() == whole


def test_a_quoted_marker_cannot_stand_in_for_a_lost_one(project):
    write_vault(project, payroll())
    note(project).write_text(note(project).read_text().replace(CLOSE, "") + f"\n{WORDS}\n{CLOSE}\n")
    report = write_vault(project, payroll(summary=CHANGED))
    assert WORDS in note(project).read_text()
    assert "markers" in report.messages[0]


@pytest.mark.parametrize("quote", [f"```\n{OPEN}\n# {WORDS}\n{CLOSE}\n```", f"{OPEN}\n{WORDS}\n{CLOSE}"])
def test_markers_quoted_above_the_block_are_text(project, quote):
    write_vault(project, payroll())
    note(project).write_text(note(project).read_text().replace(OPEN, f"{quote}\n{OPEN}"))
    write_vault(project, payroll())
    assert human(project, payroll()) == quote


@pytest.mark.parametrize("tags", ["tags: [stellar-memory, audit]", "tags:\n- audit", "tags: audit"])
def test_extra_front_matter_and_tags_stay(project, tags):
    write_vault(project, payroll())
    mine = "reviewed: 0123  # by eye\nowners:\n  - ada\n\n  - bob"
    text = note(project).read_text().replace("tags:\n  - stellar-memory\n  - kind/function", f"{mine}\n{tags}")
    note(project).write_text(text)
    write_vault(project, payroll(summary=CHANGED))
    assert mine in note(project).read_text()
    assert front(note(project))["tags"] == ["stellar-memory", "kind/function", "audit"]


def test_a_vanished_node_is_stale_until_it_returns(project):
    write_vault(project, payroll())
    add_text(note(project), WORDS)
    fresh = note(project).read_text()
    write_vault(project, payroll("other", body="b2"))
    assert front(note(project))["stale"] is True
    assert [(each.text, each.stale) for each in Snapshot(project, payroll("other")).writings()] == [(WORDS, True)]
    assert write_vault(project, payroll("other", body="b2")).written == 0
    write_vault(project, payroll(body="b3"))
    assert note(project).read_text() == fresh


@pytest.mark.parametrize("own_history", [True, False])
@pytest.mark.parametrize(
    ("path", "change", "old", "new"),
    [
        (PAY, {"function": "settle"}, "function:Payroll.pay", "function:Payroll.settle"),
        (PAY, {"function": "Pay"}, "function:Payroll.pay", "function:Payroll.Pay"),
        (PAY, {"contract": "Wages"}, "function:Payroll.pay", "function:Wages.pay"),
        (PAY, {"contract": "payroll.Payroll"}, "function:Payroll.pay", "function:payroll.Payroll.pay"),
        (
            "storage/payroll.temporary.datakey-paid.md",
            {"tier": "persistent"},
            "storage:Payroll.temporary.DataKey::Paid",
            "storage:Payroll.persistent.DataKey::Paid",
        ),
    ],
)
def test_text_moves_with_an_id(project, path, change, old, new, own_history):
    write_vault(project, payroll())
    add_text(note(project, path), WORDS)
    if not own_history:
        shutil.rmtree(project.personal)
    write_vault(project, payroll(**change))
    shutil.rmtree(project.personal)
    snapshot = Snapshot(project, payroll(**change))
    assert [(each.path, each.text) for each in snapshot.writings()] == [(snapshot.note_path(new), WORDS)]
    assert snapshot.node(old).id == new
    assert len(contents(project.vault / "notes")) == 4


def test_a_copied_note_is_merged_back_unless_its_id_is_deleted(project):
    write_vault(project, payroll())
    copy = f"{note(project).read_text()}\n{WORDS}\n"
    note(project, "copy.md").write_text(copy)
    note(project, "mine.md").write_text(mine := copy.replace("id: function:Payroll.pay\n", ""))
    write_vault(project, payroll())
    assert (note(project).read_text(), note(project, "mine.md").read_text()) == (copy, mine)
    assert not note(project, "copy.md").exists()


def test_a_link_that_a_person_made_outlives_a_move(project):
    write_vault(project, payroll())
    add_text(note(project), WORDS)
    note(project, "plan.md").write_text("---\nid: 2024\n---\nSee [[functions/payroll.pay]].\n")
    for name in ("settle", "settle", "close"):
        write_vault(project, payroll(name))
        assert dead_links(project) == []
        assert human(project, payroll(name), f"function:Payroll.{name}") == WORDS
    assert write_vault(project, payroll("close")).written == 0
    assert note(project, "plan.md").read_text() == "---\nid: 2024\n---\nSee [[functions/payroll.pay]].\n"


def test_names_that_differ_only_in_case_get_a_note_each(project):
    write_vault(project, payroll())
    add_text(note(project), WORDS)
    graph = payroll(extra=[FunctionNode("function:Payroll.PAY", "PAY")])
    write_vault(project, graph)
    assert (human(project, graph), human(project, graph, "function:Payroll.PAY")) == (WORDS, "")
    assert len({path.lower() for path in contents(project.vault / "notes/functions")}) == 2


def test_a_hand_written_file_at_a_nodes_path_is_kept_whole(project):
    note(project).parent.mkdir(parents=True)
    note(project).write_text(f"---\ntitle: My own\nowner: ada\n---\n{WORDS}\n")
    write_vault(project, payroll())
    assert front(note(project))["owner"] == "ada"
    assert WORDS in human(project, payroll())
    assert "title: My own" in human(project, payroll())


def conflict(ours, theirs):
    return f"<<<<<<< HEAD\n{ours}\n=======\n{theirs}\n>>>>>>> other"


def test_a_conflict_in_generated_parts_is_mended(project):
    write_vault(project, payroll())
    add_text(note(project), WORDS)
    whole = dated(note(project).read_text())
    text = whole.replace(DATE, conflict("first_seen: 2999-01-01T00:00:00.000Z", DATE))
    note(project).write_text(text.replace("## Signature", conflict("## Signature", "## Also")))
    write_vault(project, payroll())
    assert note(project).read_text() == whole


def test_a_conflict_over_the_whole_note_keeps_both_peoples_text(project):
    write_vault(project, payroll())
    whole = note(project).read_text()
    note(project).write_text(conflict(f"{whole}\nMine.", f"{whole}\nTheirs."))
    write_vault(project, payroll())
    assert note(project).read_text() == f"{whole}\nMine.\n\nTheirs.\n"


def test_a_save_in_the_middle_of_a_write_is_kept(project, monkeypatch):
    write_vault(project, payroll())
    drafted, saves = folder.drafted, [WORDS]

    def save_first(path, *args, **named):
        if saves:
            add_text(path, saves.pop())
        return drafted(path, *args, **named)

    monkeypatch.setattr(folder, "drafted", save_first)
    write_vault(project, payroll(summary=CHANGED))
    assert human(project, payroll()) == WORDS
    assert CHANGED in note(project).read_text()


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux swaps two files in one step")
def test_a_save_that_is_renamed_into_place_at_the_last_moment_is_kept(project, monkeypatch):
    write_vault(project, payroll())

    def save_first(draft, file, spare, swap=folder.swap):
        (project.root / "new").write_text(f"{file.read_text()}\n{WORDS}\n")
        (project.root / "new").replace(file)
        swap(draft, file, spare)

    monkeypatch.setattr(folder, "swap", save_first)
    write_vault(project, payroll(summary=CHANGED))
    assert human(project, payroll()) == WORDS


@pytest.mark.parametrize("in_one_step", [True, False])
def test_a_save_through_a_file_that_was_open_when_it_was_replaced_is_kept(project, monkeypatch, in_one_step):
    if not in_one_step:
        monkeypatch.setattr(folder, "_renameat2", lambda: None)
    write_vault(project, payroll())
    with note(project).open("ab", buffering=0) as editor:

        def save(*_):
            if CHANGED in note(project).read_text() and not editor.closed:
                editor.write(f"\n{WORDS}\n".encode())
                editor.close()

        report = write_vault(project, payroll(summary=CHANGED), progress=save)
    assert ("crossed" in report.messages[0], human(project, payroll())) == (True, WORDS)
    write_vault(project, payroll(summary=CHANGED))
    assert WORDS in note(project).read_text()
    assert list(contents(project.vault / "notes/functions")) == ["payroll.pay.md"]


def test_a_note_that_an_editor_has_emptied_is_waited_for(project, monkeypatch):
    write_vault(project, payroll())
    whole = note(project).read_text()
    with note(project).open("wb", buffering=0) as editor:
        monkeypatch.setattr(folder, "SAVE_SECONDS", 60)
        monkeypatch.setattr(folder.time, "sleep", lambda _: editor.write(f"{whole}\n{WORDS}\n".encode()))
        write_vault(project, payroll(summary=CHANGED))
    assert WORDS in note(project).read_text()


@pytest.mark.parametrize("planted", ["functions", PAY])
def test_nothing_is_read_or_written_through_a_link(project, tmp_path, planted):
    outside = tmp_path / "outside"
    outside.mkdir()
    (outside / "payroll.pay.md").write_text("secret")
    note(project, planted).parent.mkdir(parents=True)
    note(project, planted).symlink_to(outside / "payroll.pay.md" if planted == PAY else outside)
    report = write_vault(project, payroll())
    assert contents(outside) == {"payroll.pay.md": b"secret"}
    assert Snapshot(project, payroll()).writings() == []
    assert "link" in report.skipped[0]


def test_hostile_ids_and_titles_stay_inert(project):
    title = f"x\n{CLOSE}\n[[nowhere]] `[[[a]]]` <script> \x1b[2J"
    names = ["../../../x", "/etc/x", "con", ".github/ci.yml", "é" * 9, "a" * 999]
    nodes = [DocNode(f"doc:{name}", title, summary=title) for name in names] + [DocNode("../a:b", "b")]
    graph = payroll(extra=nodes)
    write_vault(project, graph, {nodes[0].id: f"## Notes\n{CLOSE}\n{INVITATION}"})
    assert len(contents(project.vault / "notes")) == len(graph.nodes)
    assert dead_links(project) == []
    assert Snapshot(project, graph).writings() == []
    assert not any(b"\x1b" in raw for raw in contents(project.vault).values())
    shutil.rmtree(project.cache)
    assert write_vault(project, graph, {nodes[0].id: f"## Notes\n{CLOSE}\n{INVITATION}"}).written == 0


def test_paths_are_the_typescript_tools():
    expected = {
        "storage:Payroll.persistent.DataKey::LastPaid(who)": "storage/payroll.persistent.datakey-lastpaid-who",
        "doc:README.md": "docs/readme",
        "task:README.md#24": "tasks/readme.md-24",
        "project:Bursary": "bursary",
        "module:aux/lib.rs": "modules/_aux/lib.rs",
    }
    assert note_paths(expected) == expected


def test_a_contract_note_follows_what_the_contracts_that_it_calls_move(project):
    source = """
        //- c/src/lib.rs
        mod back;
        use back::BackClient;
        #[contract] pub struct Front;
        #[contractimpl] impl Front { pub fn pay(e: Env, at: Address) { BackClient::new(&e, &at).send(&at); } }
        //- c/src/back.rs
        #[contract] pub struct Back;
        #[contractimpl] impl Back { pub fn send(e: Env, to: Address) { PAYMENT } }
    """
    payment = "soroban_sdk::token::Client::new(&e, &to).transfer(&e.current_contract_address(), &to, &1);"
    for code in ("", payment, ""):
        write_vault(project, scan_text(source.replace("PAYMENT", code)))
        assert ("through Back.send" in note(project, "contracts/front.md").read_text()) == bool(code)
