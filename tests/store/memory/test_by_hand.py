import itertools
import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from soroban_memory.store.memory import mirror
from soroban_memory.store.memory.markdown import parse, render
from soroban_memory.store.memory.model import MemoryFields
from soroban_memory.store.text import printable
from support.memories import TITLE, WHAT, by_hand, files_holding, found, get, listed, save, strkey
from support.workspaces import commit_all, git

CLEAN = (
    "---\nkind: decision\ntags:\n  - fees\n  - no\n---\n# Café fees\n\nThey round up.\n\n## Learned\n\nUse div_ceil.\n"
)
WORDS = {"title": "Café fees", "what": "They round up.", "learned": "Use div_ceil."}


def only(cli):
    (memory,) = listed(cli)
    return get(cli, memory["id"])


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("# ", "#\xa0").replace(": ", ":\xa0"),
        CLEAN.replace("# Café fees", "\x1b[32m# Café fees\x1b[0m"),
        *(CLEAN.encode(each) for each in ("utf-8-sig", "utf-16", "cp1252")),
        CLEAN.replace("  - ", "\t- ").replace("kind: ", "kind:\t"),
        "\n\n" + CLEAN.replace("\n", "  \n").rstrip(),
        CLEAN.replace("tags:\n  - fees\n  - no", "Tags: fees, no").replace("decision", "Decision"),
        CLEAN.replace("---\n# Café fees\n", "title: Café fees\n---\n"),
    ],
)
def test_a_file_as_people_save_it_is_the_same_memory(cli, project, content):
    by_hand(project, content, "sub folder/Café fees.MD")
    assert {**WORDS, "kind": "decision", "tags": ["fees", "no"]}.items() <= only(cli).items()
    assert cli("search", "cafe").err == ""


@pytest.mark.parametrize("content", ["Fees round up.\nAlways.", "---\nFees round up.\n\n---\nAlways."])
def test_plain_text_is_a_memory_whose_id_every_clone_agrees_on(cli, project, tmp_path, content):
    by_hand(project, content)
    commit_all(project.root)
    memory = only(cli)
    assert (memory["title"], memory["what"], memory["shared"]) == ("Fees round up.", content, True)
    git(tmp_path, "clone", "-q", project.root, "clone")
    assert found(cli, "fees", cwd=tmp_path / "clone") == [memory["id"]]
    assert git(project.root, "status", "--porcelain") == ""


@pytest.mark.parametrize(
    ("content", "cause", "is_read"),
    [
        (CLEAN.replace("kind: decision", 'kind: decision\nowner: "ada'), "not valid YAML", True),
        ("---\nkind: decision\n# Café fees\n\nThey round up.", "never closed", True),
        (CLEAN.replace("decision", "hunch"), "kind is unknown", True),
        (CLEAN.replace("kind: decision", "format: 99"), "newer stellar-memory", False),
        (
            CLEAN.replace("They round up.", "<<<<<<< ours\nUp.\n=======\nDown.\n>>>>>>> theirs"),
            "conflict markers",
            False,
        ),
        (b"\x89PNG\0\0 fees", "not text", False),
        (" \n", "empty", False),
        ("fees " * 60_000, "over 256 KiB", False),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_faulty_file_is_named_with_the_cause_and_the_rest_is_read(cli, project, content, cause, is_read):
    file, other = by_hand(project, content), save(cli, "Fees are public", "Anyone may read them.")
    reply = cli("search", "fees")
    assert (reply.code, other in reply.out, "Café fees" in reply.out) == (0, True, is_read)
    assert f"{file}: " in reply.err and cause in reply.err
    assert cause in cli("doctor").out


@pytest.mark.parametrize("small_store", [0, 500])
def test_an_edit_by_hand_is_a_new_version_and_the_replaced_text_is_kept(cli, project, monkeypatch, small_store):
    monkeypatch.setattr(mirror, "SMALL_STORE", small_store)
    monkeypatch.setattr(mirror, "FILES_A_SECOND", 1e-9)
    memory_id = save(cli)
    file = project.personal / f"memories/{memory_id}.md"
    for old, new in (("ombudsman", "notary"), ("notary", "judge")):
        assert found(cli, old) == [memory_id]
        file.write_text(file.read_text().replace(old, new))
        assert (found(cli, old), found(cli, new)) == ([], [memory_id])
    memory = get(cli, memory_id, "--history")
    texts = [WHAT.replace("ombudsman", each) for each in ("ombudsman", "notary", "judge")]
    assert (memory["version"], [each["words"]["what"] for each in memory["history"]]) == (3, texts)


def test_an_edit_keeps_front_matter_that_is_not_ours(cli, project):
    file = by_hand(project, "---\n# asked for by legal\naliases: [cap]\n---\n# Fees\n\nThey round up.")
    memory_id = only(cli)["id"]
    assert cli("edit", memory_id, "--learned", "Use div_ceil.").code == 0
    assert 'aliases: ["cap"]' in file.read_text() and "# asked for by legal" in file.read_text()
    file.rename(file.with_name("moved.md"))
    assert only(cli)["id"] == memory_id


def test_a_file_copied_as_a_template_is_a_memory_of_its_own(cli, project):
    memory_id = save(cli)
    file = project.personal / f"memories/{memory_id}.md"
    file.with_name("copy.md").write_text(file.read_text().replace("ombudsman", "notary"))
    texts = {each["id"]: get(cli, each["id"])["what"] for each in listed(cli)}
    assert "ombudsman" in texts.pop(memory_id) and ["notary" in text for text in texts.values()] == [True]


def rule_file(cli, project, *flags):
    rule = cli("rule", "add", "Leave audited code alone", *flags, "--json").json
    return rule["id"], next((project.vault / "rules").iterdir())


@pytest.mark.parametrize("name", ["a.md", "z.md", "{} copy.md"])
def test_a_rule_copied_as_a_template_is_a_rule_of_its_own(cli, project, name):
    rule_id, file = rule_file(cli, project)
    file.with_name(name.format(file.stem)).write_text(file.read_text().replace("audited", "generated"))
    rules = {each["title"]: each["id"] for each in cli("rule", "list", "--json").json["rules"]}
    assert rules["Leave audited code alone"] == rule_id != rules["Leave generated code alone"]


@pytest.mark.parametrize("flags", [(), ("--shared",)])
@pytest.mark.parametrize("name", ["a.md", "z.md"])
def test_two_renamed_files_with_one_id_compete_and_neither_is_lost(cli, project, flags, name):
    memory_id = save(cli, TITLE, WHAT, *flags)
    file = Path(get(cli, memory_id)["path"])
    file.with_name(name).write_text(file.read_text().replace("ombudsman", "notary"))
    file.rename(file.with_name("m.md"))
    assert cli("edit", memory_id, "--tags", "refunds").code == 5
    assert cli("edit", memory_id, "--what", "Ask a judge.").code == 0
    history = cli("get", memory_id, "--history").out
    assert "notary" in history and "ombudsman" in history


def test_a_rule_in_conflict_is_settled_before_it_is_lifted(cli, project):
    rule_id, file = rule_file(cli, project)
    file.write_text(file.read_text() + "<<<<<<< ours\nUp.\n=======\nDown.\n>>>>>>> theirs\n")
    reply = cli("rule", "unpin", rule_id)
    assert (reply.code, "--keep" in reply.err, "Down." in file.read_text()) == (5, True, True)


@pytest.mark.parametrize("step", [1, -1])
def test_a_side_that_was_not_kept_never_passes_for_the_last_version(cli, project, monkeypatch, step):
    numbers = itertools.count(500, step)  # events that tie go by their ids
    monkeypatch.setattr("soroban_memory.store.memory.storage.new_id", lambda prefix: f"{prefix}_{next(numbers)}")
    memory_id = save(cli)
    file = project.personal / f"memories/{memory_id}.md"
    file.write_text(file.read_text().replace(WHAT, "<<<<<<< ours\nUp.\n=======\nDown.\n>>>>>>> theirs"))
    assert cli("edit", memory_id, "--what", "Sideways.").code == 0
    assert get(cli, memory_id, "--as-of", "2999-01-01")["what"] == "Sideways."


@pytest.mark.parametrize("command", ["restore", "import", "share", "unpin"])
def test_a_file_that_could_not_be_read_is_never_overwritten(cli, project, tmp_path, command):
    memory_id = rule_file(cli, project)[0] if command == "unpin" else save(cli)
    cli("backup", tmp_path / "backup")
    file = (project.vault if command in ("share", "unpin") else project.personal) / f"memories/{memory_id}.md"
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(long := "fees " * 60_000)
    words = {"import": ["import", tmp_path / "backup"], "unpin": ["rule", "unpin", memory_id]}
    reply = cli(*words.get(command, [command, memory_id]))
    assert (file.read_text() == long, "is in the way" in reply.out + reply.err) == (True, True)


def test_an_emptied_file_is_restored(cli, project):
    memory_id = save(cli)
    (project.personal / f"memories/{memory_id}.md").write_text("\n")
    assert (cli("restore", memory_id).code, get(cli, memory_id)["what"]) == (0, WHAT)


def test_an_edit_keeps_what_our_own_fields_could_not_hold(cli, project):
    file = by_hand(project, "---\nid: ADR-17\nkind: hunch\nauthor: [Ada, Bob]\nformat: prose\n---\nFees round up.")
    for tag in ("fees", "rounding"):
        assert cli("edit", only(cli)["id"], "--tags", tag).code == 0
    assert [file.read_text().count(each) for each in ("ADR-17", "hunch", "Ada", "Bob", "prose")] == [1] * 5


def test_an_anchor_may_hold_a_comma(cli, project):
    (project.root / "fees, old.md").write_text("Fees")
    memory_id = save(cli, TITLE, WHAT, "--anchor", "fees, old.md")
    assert get(cli, memory_id)["anchors"] == [{"target": "fees, old.md", "state": "current"}]
    assert parse("---\nanchors: a.rs, b.rs\n---\nText").entry.anchors == ["a.rs", "b.rs"]


def test_names_that_differ_only_in_case_are_two_memories(cli, project):
    by_hand(project, "Fees round up.", "Fees.md")
    by_hand(project, "Fees are public.", "fees.md")
    assert len(found(cli, "fees")) == len(list((project.vault / "memories").iterdir()))


def test_a_secret_in_a_file_spreads_nowhere_even_where_a_title_would_cut_it(cli, project, home):
    seed = strkey("S")
    file = by_hand(project, f"{'fees ' * 30}{seed} signs")
    assert seed[:20] not in json.dumps(get(cli, found(cli, "fees")[0]))
    assert files_holding(seed[:20], project.root, home) == [file]


@pytest.mark.parametrize("linked", ["memories", "memories/note.md"])
def test_nothing_is_read_or_written_through_a_link(cli, project, tmp_path, linked):
    outside = tmp_path / "outside"
    (outside / "memories").mkdir(parents=True)
    (outside / "memories/note.md").write_text("Fees are secret.")
    (project.vault / linked).parent.mkdir(parents=True)
    (project.vault / linked).symlink_to(outside / linked)
    reply = cli("search", "fees")
    assert ("secret" in reply.out, "link" in reply.err) == (False, True)
    assert cli("save", "--title", "New", "--what", "Text", "--shared").code == (5 if linked == "memories" else 0)
    assert [each.name for each in (outside / "memories").iterdir()] == ["note.md"]


def test_an_id_in_a_file_cannot_name_a_path(cli, project):
    by_hand(project, "---\nid: nod_../../../escape\n---\nFees round up.")
    assert "/" not in only(cli)["id"]


TRICKY = ["\n", "---", "## Learned", "\\", "<<<<<<< a", "=======", ">>>>>>> b", "# ", ": ", " ", '"', "\u2028"]
PROSE = st.lists(st.sampled_from(TRICKY) | st.text(max_size=4), max_size=10).map(
    lambda parts: printable("".join(parts))
)


@settings(max_examples=300, deadline=None, derandomize=True, database=None)
@given(PROSE, PROSE, PROSE)
def test_any_text_comes_back_from_its_file(title, what, learned):
    entry = MemoryFields(" ".join(f"T{title}".split()), what.strip() or "x", learned.strip(), id="nod_1")
    parsed = parse(render(entry))
    assert (parsed.entry, parsed.problems) == (entry, [])


def test_asking_for_a_memory_whose_file_cannot_be_read_gives_the_cause(cli, project):
    memory_id = save(cli)
    file = project.personal / "memories" / f"{memory_id}.md"
    file.write_bytes(file.read_bytes() + b"\0")
    reply = cli("get", memory_id)
    assert reply.code == 3 and f"{file}: it is not text" in reply.err
