"""What a person types in the generated parts of a note is kept, and nothing generated passes for theirs."""

import shutil

import pytest
import yaml

from soroban_memory.store.snapshot import Snapshot
from soroban_memory.store.vault.note import CLOSE, OPEN, parse
from support.vaults import add_text, contents, note, payroll, write_vault

WORDS = "Ask finance first"
SUMMARY = 'Pays "one" salary: once.'
EDITS = {
    "a paragraph": ("## Signature", f"{WORDS}\n\n## Signature"),
    "the first line": (OPEN, f"{OPEN}\n{WORDS}"),
    "the last line": (CLOSE, f"{WORDS}\n{CLOSE}"),
    "before a checksum": ("may call it.", f"may call it. {WORDS}"),
    "after a checksum": ("-->\n\n## Signature", f"--> {WORDS}\n\n## Signature"),
    "after the footer": (f" -->\n{CLOSE}", f" --> {WORDS}\n{CLOSE}"),
    "the heading": ("# Payroll.pay", f"# {WORDS}"),
    "a section's heading": ("## Signature", f"## Signature, {WORDS}"),
    "a link like ours": ("**Writes**", f"**Writes**\n- [[functions/other|{WORDS}]]"),
    "summary": ("summary: ", f"summary: {WORDS} # "),
    "a comment on the summary": ("\ntags:", f" # {WORDS}\ntags:"),
    "a second summary": ("summary: ", f"summary: {WORDS}\nsummary: "),
    "title": ("title: pay", f"title: {WORDS}"),
    "path": ("path: payroll/src/lib.rs", f"path: {WORDS}"),
    "kind": ("kind: function", f"kind: {WORDS}"),
    "stale": ("tags:", f"stale: {WORDS}\ntags:"),
    "a tag": ("  - kind/function", f"  - kind/function\n  - kind/{WORDS}"),
    "a comment on a tag": ("  - kind/function", f"  - kind/function # {WORDS}"),
}
FATES = {
    "stays": {"summary": SUMMARY},
    "changes": {"summary": "Other.", "tier": "persistent"},
    "is renamed": {"function": "settle"},
    "is removed": {"function": "other", "body": "b2"},
}


def as_a_fresh_clone(project):
    shutil.rmtree(project.cache)
    shutil.rmtree(project.personal)


def replace(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))


def texts(project, graph):
    return [each.text for each in Snapshot(project, graph).writings()]


@pytest.mark.parametrize("fate", FATES)
@pytest.mark.parametrize("edit", EDITS)
def test_typed_text_outlives_a_scan_with_no_cache(project, edit, fate):
    write_vault(project, payroll(summary=SUMMARY))
    replace(note(project), *EDITS[edit])
    as_a_fresh_clone(project)
    write_vault(project, payroll(**FATES[fate]))
    (kept,) = [parse(raw.decode()) for raw in contents(project.vault / "notes").values() if WORDS.encode() in raw]
    assert WORDS in kept.human + "".join(kept.own_tags)
    assert "Source" not in kept.human or edit == "after a checksum"
    as_a_fresh_clone(project)
    assert write_vault(project, payroll(**FATES[fate])).written == 0


@pytest.mark.parametrize("fate", FATES)
def test_an_untouched_note_gains_no_text(project, fate):
    write_vault(project, payroll(summary=SUMMARY))
    for graph in payroll(**FATES[fate]), payroll():
        as_a_fresh_clone(project)
        assert (write_vault(project, graph).messages, texts(project, graph)) == ([], [])


def test_a_passage_moves_whole_and_the_scan_says_so(project):
    write_vault(project, payroll())
    whole, passage = note(project).read_text(), f"## Decisions\n{WORDS}:\n\n---\n\n```sh\nmake pay\n```"
    replace(note(project), "## Signature", f"{passage}\n\n## Signature")
    assert "below the auto block" in write_vault(project, payroll()).messages[0]
    assert note(project).read_text() == f"{whole}\n{passage}\n"


@pytest.mark.parametrize("then", [payroll("other", body="b2"), payroll()], ids=["still gone", "back"])
def test_text_typed_in_a_stale_notes_block_is_kept(project, then):
    write_vault(project, payroll())
    write_vault(project, payroll("other", body="b2"))
    replace(note(project), "> [!warning]", f"{WORDS}\n\n> [!warning]")
    as_a_fresh_clone(project)
    write_vault(project, then)
    assert texts(project, then) == [WORDS]


def test_text_typed_in_a_redirect_note_follows_the_node(project):
    write_vault(project, payroll())
    note(project, "plan.md").write_text("[[functions/payroll.pay]]")
    write_vault(project, payroll("settle"))
    replace(note(project), CLOSE, f"{WORDS}\n{CLOSE}")
    as_a_fresh_clone(project)
    write_vault(project, payroll("settle"))
    assert Snapshot(project, payroll("settle")).human_text("function:Payroll.settle") == WORDS


def test_restyling_is_no_edit(project):
    write_vault(project, payroll(summary=SUMMARY * 9))
    _, front, body = note(project).read_text().split("---\n", 2)
    note(project).write_text(f"---\n{yaml.safe_dump(yaml.safe_load(front))}---\n{body}")
    replace(note(project, "contracts/payroll.md"), "| --- | --- |", "|-------|---|")
    replace(note(project, "contracts/payroll.md"), "| Anyone may call it |", "|   Anyone may call it   |")
    write_vault(project, payroll(tier="persistent"))
    assert texts(project, payroll(tier="persistent")) == []


def test_a_conflict_is_mended_and_what_each_side_typed_is_kept(project):
    sides = []
    for summary in ("Ours.", "Theirs."):
        write_vault(project, payroll(summary=summary))
        sides.append(note(project).read_text().replace("## Signature", f"{WORDS}, {summary}").split("\n"))
    lines = [a if a == b else f"<<<<<<< HEAD\n{a}\n=======\n{b}\n>>>>>>> b" for a, b in zip(*sides, strict=True)]
    note(project).write_text("\n".join(lines))
    add_text(note(project), "Below.")
    write_vault(project, payroll())
    assert texts(project, payroll()) == [f"Below.\n\n{WORDS}, Ours.\n\n{WORDS}, Theirs."]
    assert "<<<<<<<" not in note(project).read_text()
