"""The first scan of a vault in an older format, whose notes have no checksums."""

import json
import re
import shutil
from pathlib import Path

import pytest

from soroban_memory.app.pipeline.rescan import current, rescan
from support.vaults import WITHDRAW, contents, edit, note
from support.workspaces import write_files

FIXTURES = Path(__file__).parents[1] / "fixtures"
FORMAT_1, FORMAT_2 = FIXTURES / "bursary", FIXTURES / "format-2/project"
WORDS = "Ask finance first"


def texts(project):
    return {each.text for each in current(project).writings()}


def opened(project, fixture):
    shutil.copytree(fixture, project.root, dirs_exist_ok=True)
    return texts(project)


@pytest.mark.parametrize("damage", ["", "<<<<<<<"], ids=["with its index", "without"])
def test_format_2_loses_its_lines_and_gains_no_text_though_the_code_changed_too(project, damage):
    before = opened(project, FORMAT_2)
    edit(project, "admin.require_auth();", "")
    edit(project, "Keeps a running total.", "Keeps accounts.", "README.md")
    edit(project, '"nodes"', f'{damage}"nodes"', project.vault / "index.json")
    write_files(project.personal, {"replaced-index.json": "of format 1"})
    rescan(project)
    assert texts(project) == before
    assert json.loads((project.vault / "index.json").read_text())["version"] == 3
    assert not any(re.search(rb'"line"|\.rs:\d', raw) for raw in contents(project.vault).values())
    assert (project.personal / "replaced-index.json").read_text() == "of format 1"


@pytest.mark.parametrize(
    ("fixture", "path", "old", "new"),
    [
        (FORMAT_2, WITHDRAW, "## Signature", f"{WORDS}\n\n## Signature"),
        (FORMAT_2, WITHDRAW, "must sign.", f"must sign. {WORDS}."),
        (FORMAT_2, WITHDRAW, "title: withdraw", f"title: {WORDS}"),
        (FORMAT_2, WITHDRAW, "first_seen:", f"summary: {WORDS}\nfirst_seen:"),
        (FORMAT_2, "bank.md", "\nKeeps a running total.", f"\n{WORDS}"),
        (FORMAT_2, "functions/bank.set_admin.md", "## Findings\n", f"## Findings\n\n> [!note] {WORDS}\n"),
        (FORMAT_2, "functions/bank.set_admin.md", "the same transaction.", f"the same transaction. {WORDS}"),
        (FORMAT_2, "functions/bank.version.md", "> [!warning]", f"{WORDS}\n> [!warning]"),
        (FORMAT_2, "functions/bank.take.md", "]].", f"]]. {WORDS}"),
        (FORMAT_1, "contracts/bursary.md", "summary: Soroban", f"summary: {WORDS}"),
        (FORMAT_1, "functions/bursary.take_grant.md", "## Connections", f"{WORDS}\n\n## Connections"),
        (FORMAT_1, "storage/bursary.persistent.key-student-who.md", "## Storage", f"{WORDS}\n\n## Storage"),
    ],
)
def test_text_typed_in_a_generated_part_is_kept(project, fixture, path, old, new):
    before = opened(project, fixture)
    edit(project, old, new, note(project, path))
    rescan(project)
    (gained,) = texts(project) - before
    assert WORDS in gained
    assert "Source" not in gained


def test_a_warning_that_is_worded_otherwise_now_does_not_pass_for_typed(project):
    before = opened(project, FORMAT_2)
    warning = "- [[storage/bank.instance.key-admin|Key::Admin (instance)]]: As it was once put."
    edit(project, "## Interface", f"## Warnings\n\n{warning}\n\n## Interface", note(project, "contracts/bank.md"))
    rescan(project)
    assert texts(project) == before


def test_a_block_that_may_hold_typed_words_is_copied_aside(project):
    opened(project, FORMAT_2)
    edit(project, "anyone can set `Admin`\n", f"{WORDS}\n", note(project, "functions/bank.set_admin.md"))
    rescan(project)
    assert any(WORDS.encode() in raw for raw in contents(project.personal / "replaced-blocks").values())


def test_the_checksums_of_format_3_still_hold_when_the_facts_change(project):
    before = opened(project, FIXTURES / "format-3/project")
    edit(project, "admin.require_auth();", "")
    edit(project, "pub struct Bank;", "pub struct Till;")
    edit(project, "impl Bank", "impl Till")
    (project.vault / "index.json").unlink()
    rescan(project)
    assert texts(project) == before


def test_an_authority_row_of_a_note_in_a_deeper_folder_does_not_pass_for_typed(project):
    before = opened(project, FORMAT_2)
    edit(project, "(../functions/bank.withdraw", "(../../functions/bank.withdraw", note(project, "contracts/bank.md"))
    rescan(project)
    assert texts(project) == before
