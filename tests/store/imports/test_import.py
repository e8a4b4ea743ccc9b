"""`import` of instructions, decision records and droids-mem's export."""

import json
import os

import pytest

from support.memories import files_holding, found, get, listed, strkey
from support.workspaces import commit_all, workspace, write_files

CLAUDE = """# CLAUDE.md

This file provides guidance to Claude Code (claude.ai/code) when working with code in this repository.

@AGENTS.md

## Building

```sh
# not a heading
make wasm
```

<!-- a note to maintainers -->

## Fees

Swap fees round down in the pool.

### Refunds

Only the treasurer may call `refund`.
"""
RECORD = """# 2. Pull rewards

Date: 2024-03-09

## Status

{}

## Context

A loop over holders hits the write limit.

## Decision

Each holder claims their own reward.
"""
ROW = {
    "kind": "error_resolution",
    "task_type": "deploy",
    "title": "Testnet was reset",
    "what": "Every contract id was gone on Monday.",
    "learned": "Keep a script that deploys again.",
    "tags": "testnet deploy-script",
}
TILL = """
//- till/src/lib.rs
use soroban_sdk::{contract, contractimpl};
#[contract]
pub struct Till;
#[contractimpl]
impl Till { pub fn refund() {} }
"""


def imported(cli, *words):
    reply = cli("import", *words, "--json")
    assert reply.code == 0, reply.err
    return reply.json


def statuses(done):
    return {item["title"]: item["status"] for item in done["items"]}


def by_title(cli):
    return {each["title"]: get(cli, each["id"]) for each in listed(cli, "--all")}


def test_each_section_is_a_memory_with_its_origin_date_and_anchors(cli, project, monkeypatch):
    for date, text in (("2023-01-05", CLAUDE.replace("treasurer", "clerk")), ("2024-06-07", CLAUDE)):
        write_files(project.root, {**workspace(TILL), "CLAUDE.md": text})
        monkeypatch.setenv("GIT_AUTHOR_DATE", f"{date}T12:00:00Z")
        commit_all(project.root)
    imported(cli)
    saved = by_title(cli)
    assert {title: (each["what"], each["created"][:10]) for title, each in saved.items()} == {
        "Building": ("```sh\n# not a heading\nmake wasm\n```", "2023-01-05"),
        "Fees": ("Swap fees round down in the pool.", "2023-01-05"),
        "Fees: Refunds": ("Only the treasurer may call `refund`.", "2024-06-07"),
    }
    assert [each["target"] for each in saved["Fees: Refunds"]["anchors"]] == ["function:Till.refund"]
    assert saved["Fees"]["origin"].startswith("personal, from import:CLAUDE.md, by import")


def test_a_dry_run_saves_nothing_and_twice_is_harmless(cli, project):
    write_files(project.root, {"CLAUDE.md": CLAUDE, "AGENTS.md": CLAUDE})
    dry = imported(cli, "--dry-run")
    assert (dry["new"], dry["duplicate"], listed(cli)) == (3, 3, [])
    assert imported(cli)["new"] == 3
    log = (project.personal / "events.jsonl").read_bytes()
    assert set(statuses(imported(cli)).values()) == {"unchanged"}
    assert (project.personal / "events.jsonl").read_bytes() == log


def test_an_import_that_stopped_between_events_and_files_is_finished_by_the_next(cli, project):
    write_files(project.root, {"CLAUDE.md": CLAUDE, "adr/2.md": RECORD.format("Deprecated")})
    imported(cli)
    for file in sorted((project.personal / "memories").iterdir())[1:]:
        file.unlink()
    assert imported(cli)["new"] == 3
    assert sorted(each["state"] for each in listed(cli, "--all")) == ["active", "active", "active", "retired"]


def test_a_backup_has_a_dry_run_too(cli, project, tmp_path):
    write_files(project.root, {"CLAUDE.md": CLAUDE})
    imported(cli)
    cli("backup", tmp_path / "backup")
    (tmp_path / "other").mkdir()
    assert cli("import", tmp_path / "backup", "--dry-run", "--json", cwd=tmp_path / "other").json["memories"] == 3
    assert os.listdir(tmp_path / "other") == []


def test_a_changed_section_is_a_new_version_and_a_removed_one_is_told(cli, project):
    write_files(project.root, {"CLAUDE.md": CLAUDE})
    imported(cli)
    write_files(project.root, {"CLAUDE.md": CLAUDE.replace("down", "up").partition("### Refunds")[0]})
    assert statuses(imported(cli)) == {"Building": "unchanged", "Fees": "updated", "Fees: Refunds": "gone"}
    saved = by_title(cli)
    assert (saved["Fees"]["what"], saved["Fees"]["version"]) == ("Swap fees round up in the pool.", 2)
    assert (saved["Fees: Refunds"]["state"], saved["Fees"]["conflict"]) == ("active", False)


def test_what_a_person_did_to_a_memory_outlasts_the_next_import(cli, project):
    write_files(project.root, {"CLAUDE.md": CLAUDE})
    ids = {item["title"]: item["id"] for item in imported(cli)["items"]}
    cli("edit", ids["Fees"], "--what", "Ask the auditor about rounding.")
    cli("forget", ids["Building"])
    cli("prune", "--erase", ids["Fees: Refunds"], "--yes")
    assert imported(cli)["memories"] == 0
    write_files(project.root, {"CLAUDE.md": CLAUDE.replace("down", "up")})
    (new,) = (item["id"] for item in imported(cli)["items"] if item["status"] == "new")
    mine = get(cli, ids["Fees"])
    assert (mine["what"], mine["conflicts_with"][0]["id"]) == ("Ask the auditor about rounding.", new)


def test_like_headings_are_no_conflict_but_opposed_sections_are(cli, project):
    siblings = "## Shared libraries: math\n\nFixed point.\n\n## Shared libraries: roles\n\nOwner and guardian.\n"
    write_files(
        project.root, {"CLAUDE.md": CLAUDE + siblings, "AGENTS.md": "## Swaps\n\nSwap fees round up in the pool."}
    )
    imported(cli)
    (pair,) = cli("settle", "--json").json["conflicts"]
    assert {each["title"] for each in pair.values()} == {"Fees", "Swaps"}


def test_our_own_block_is_never_imported(cli, project):
    write_files(project.root, {"CLAUDE.md": CLAUDE})
    assert cli("install", "--host", "claude").code == 0
    ours = (project.root / "CLAUDE.md").read_text()
    assert "mem_context" in ours
    write_files(project.root, {"CLAUDE.md": f"{ours}\nMind the gap.\n", "sub/AGENTS.md": ours.replace(":end", ":")})
    done = imported(cli)
    assert "do not pair up" in done["problems"][0] and not files_holding("mem_context", project.personal / "memories")
    assert by_title(cli)["Fees: Refunds"]["what"].endswith("Mind the gap.")
    assert cli("import", project.vault).code == 2


def test_secrets_are_scrubbed_even_where_a_long_section_is_cut(cli, project):
    seed = strkey("S")
    long = "".join(f"word{number} " for number in range(3000))
    write_files(project.root, {"AGENTS.md": f"## Key {seed}\n\nSign with {seed} here.\n\n## Long\n\n{long}{seed}"})
    reply = cli("import", "--json")
    assert reply.json["scrubbed"] and seed not in reply.out and not files_holding(seed, project.personal, project.cache)
    parts = [each["what"] for title, each in sorted(by_title(cli).items()) if title.startswith("Long")]
    assert " ".join(parts) == f"{long}[REDACTED_STELLAR_SEED]"


def test_cursor_rules_keep_their_globs_and_folder_and_bind_nobody(cli, project):
    rule = "---\ndescription: Checked math\nglobs: *.rs,src/**\nalwaysApply: false\n---\nNever use a bare plus.\n"
    write_files(project.root, {"pool/.cursor/rules/math.mdc": rule, ".cursorrules": "- Answer in short sentences.\n"})
    imported(cli)
    saved = by_title(cli)
    math = saved["Checked math"]
    assert (math["kind"], math["state"], math["anchors"][0]["target"]) == ("user_rule", "active", "pool")
    assert saved["Answer in short sentences."]["kind"] == "user_rule"
    assert cli("promote", math["id"], "--yes").code == 0
    assert get(cli, math["id"])["applies_to"] == ["*.rs", "src/**"]


def test_a_record_is_one_decision_and_is_retired_once_it_is_superseded(cli, project):
    files = {"README.md": "# Index\n\nAll of them.", "0000-template.md": RECORD.format("?"), "0002-pull.md": ""}
    write_files(project.root / "docs/adr", files | {"0002-pull.md": RECORD.format("Accepted")})
    (item,) = imported(cli)["items"]
    saved = get(cli, item["id"])
    assert (saved["title"], saved["kind"], saved["created"]) == ("2. Pull rewards", "decision", "2024-03-09")
    assert (saved["learned"], found(cli, "write limit")) == ("Each holder claims their own reward.", [item["id"]])
    write_files(project.root / "docs/adr", {"0002-pull.md": RECORD.format("Superseded by [7. Push](0007-push.md)")})
    imported(cli)
    assert (get(cli, item["id"])["reason"], listed(cli)) == ("its record says: Superseded by 7. Push", [])


@pytest.mark.parametrize(
    ("head", "title", "state"),
    [
        ("---\nstatus: deprecated\ndate: 2024-03-09\n---\n# Pull", "Pull", "retired"),
        ("# Pull\n\n- **Status:** Proposed\n- **Date:** 9 March 2024", "Pull (proposed)", "active"),
        ("# Pull\n\n| Status | Accepted, supersedes 1 |\n| Date | 2024-03-09 |", "Pull", "active"),
        ("Pull\n====\n\nSTATUS: Partly superseded\nDate: 2024/03/09", "Pull", "active"),
    ],
)
def test_a_records_status_and_date_are_read_as_people_write_them(cli, tmp_path, head, title, state):
    write_files(tmp_path, {"notes/pull.md": f"{head}\n\n## Decision Outcome\n\nHolders claim.\n"})
    imported(cli, tmp_path / "notes")
    saved = by_title(cli)[title]
    assert (saved["state"], saved["created"], "import:pull.md" in saved["origin"]) == (state, "2024-03-09", True)


def test_droids_mem_rows_arrive_whole_and_a_bad_one_stops_no_other(cli, project, tmp_path):
    summary = ROW | {"kind": "session_summary", "title": "Elsewhere", "what": "Tidied up.", "created_at": 1700000000}
    rows = [ROW, ROW, [1], ROW | {"tags": strkey("S")}, summary]
    write_files(tmp_path, {"shared.jsonl": "\n".join([*map(json.dumps, rows), "{oops"])})
    done = imported(cli, tmp_path / "shared.jsonl")
    assert (done["new"], done["duplicate"], done["refused"], len(done["problems"])) == (2, 1, 1, 2)
    saved = by_title(cli)
    assert {name: saved[ROW["title"]][name] for name in ROW} == ROW | {"tags": ["testnet", "deploy-script"]}
    assert saved["Elsewhere"]["created"][:10] == "2023-11-14" and "Last summary" not in cli("context").out


def test_files_of_one_name_elsewhere_do_not_replace_each_other(cli, tmp_path):
    for folder, text in (("a", "Tabs, please."), ("b", "Deploy on Fridays.")):
        write_files(tmp_path / folder, {"CLAUDE.md": f"## Style\n\n{text}"})
        assert statuses(imported(cli, tmp_path / folder / "CLAUDE.md")) == {"Style": "new"}


@pytest.mark.skipif(os.name != "posix", reason="links")
def test_a_link_in_a_clone_is_not_followed_unasked(cli, project, tmp_path):
    write_files(tmp_path, {"diary.md": "## Monday\n\nPrivate."})
    (project.root / "CLAUDE.md").symlink_to(tmp_path / "diary.md")
    assert imported(cli)["files"] == 0


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("CLAUDE.md", "a" * (2**20 + 1), "over 1 MiB"),
        ("CLAUDE.md", "# a\n" * 10_001, "over 10,000 lines"),
        ("CLAUDE.md", b"\x89PNG\0\0", "not text"),
        ("CLAUDE.md", "<<<<<<< HEAD\nup\n=======\ndown\n>>>>>>> x\n", "conflict markers"),
        ("shared.jsonl", "[" * 100_000, "not JSON"),
    ],
    ids=["large", "long", "binary", "unmerged", "deep"],
)
def test_a_file_that_cannot_be_used_is_refused_with_the_cause(cli, tmp_path, name, content, cause):
    write_files(tmp_path, {name: content})
    reply = cli("import", tmp_path / name)
    assert (reply.code, cause in reply.err, listed(cli)) == (1, True, [])


@pytest.mark.parametrize(("newline", "encoding"), [("\r\n", "utf-8-sig"), ("\r", "utf-8"), ("\r\n", "utf-16")])
def test_files_as_editors_save_them_give_the_same_memories(cli, project, newline, encoding):
    files = {"CLAUDE.md": CLAUDE, "adr/2.md": RECORD.format("Accepted"), "shared.jsonl": json.dumps(ROW) + "\n"}
    write_files(project.root, files)
    assert imported(cli, project.root)["new"] == 5
    write_files(project.root, {name: text.replace("\n", newline).encode(encoding) for name, text in files.items()})
    assert imported(cli, project.root)["unchanged"] == 5


def test_a_heading_may_be_typed_with_a_space_that_does_not_break(cli, project):
    write_files(project.root, {"CLAUDE.md": CLAUDE.replace(" ", "\xa0")})
    assert [*statuses(imported(cli))] == ["Building", "Fees", "Fees: Refunds"]
