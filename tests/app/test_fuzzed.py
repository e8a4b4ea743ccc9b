"""Mutated invariants, imports, questions, lock files, commits and shell lines: no crash, and no false fact."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from soroban_memory.app.hooks.shell import commands
from soroban_memory.app.pipeline.rescan import current
from soroban_memory.app.services.asking import ask
from soroban_memory.app.services.memories import open_memories
from soroban_memory.scanner.local import macro_server
from soroban_memory.scanner.local.lockfile import Lockfile
from soroban_memory.scanner.reasons.commits import commit_ids, read_commits
from soroban_memory.scanner.rust.items import Origin
from soroban_memory.scanner.rust.token_stream import lex, spelled, split_at_commas
from soroban_memory.scanner.workspace.cargo import read_crates
from soroban_memory.scanner.workspace.tree import MemoryTree
from soroban_memory.store.invariants import files
from support.facts import cases
from support.mutations import mutations
from support.vaults import edit
from support.versions import BANK
from support.workspaces import git, workspace, write_files

FIXTURES = Path(__file__).parents[1] / "fixtures"
INVARIANTS = sorted((FIXTURES / "format-3/project" / files.FOLDER).iterdir())


@pytest.fixture
def ungated(project):
    """The code breaks both of the fixture's invariants. Gives a function that puts others in their place."""
    shutil.copytree(FIXTURES / "format-3/project", project.root, dirs_exist_ok=True)
    edit(project, "admin.require_auth();", "")

    def states(texts):
        shutil.rmtree(project.root / files.FOLDER)
        write_files(project.root / files.FOLDER, {f"{at}.md": text for at, text in enumerate(texts)})
        found = current(project).invariants
        assert len(found) == len(texts)
        return {each.state for each in found}

    return states


@pytest.mark.parametrize("file", INVARIANTS, ids=lambda each: each.stem)
def test_no_edit_of_its_file_makes_a_broken_invariant_hold_or_vanish(ungated, cli, file):
    assert ungated([*mutations(file.read_text(), 150)]) == {"broken", "unverified"}
    assert cli("check").code == 1


@pytest.mark.parametrize("file", INVARIANTS, ids=lambda each: each.stem)
def test_any_record_with_a_right_checksum_gets_a_verdict(ungated, cli, file):
    head, rest = file.read_text().split("## Why")
    record = re.search(r"\{.*\}", rest)[0]
    records = [*_with_other_values(json.loads(record))]
    texts = (json.dumps(each) for each in records)
    form = "{}## Why\nSo.\n<!-- stellar-memory:invariant {}\n{}\n-->"
    assert "unverified" in ungated([form.format(head, files._checksum(head, each), each) for each in texts])
    assert [cli(*words).code for words in (["check"], ["invariant", "list"], ["trace", "withdraw"])] == [1, 0, 0]


def _with_other_values(value):
    """Each with one part replaced by another of its type."""
    if isinstance(value, dict):
        yield from (value | {name: other} for name, each in value.items() for other in _with_other_values(each))
    elif isinstance(value, list):
        yield from ([], value * 2, [[]], ["within", "x", "nan", "9" * 5_000])
        yield from ([other, *value[1:]] for each in value[:1] for other in _with_other_values(each))
    else:
        yield from ("", ":", "\0[\ud800") if isinstance(value, str) else (None, 0)


IMPORTS = {
    "CLAUDE.md": "# Bank\n\n## Fees\n\n- Round up.\n- See @fees.md\n\n```sh\ncargo test\n```\n\nKeys\n---\nNo.\n",
    "rule.mdc": '---\ndescription: Fees\nglobs: ["src/**/*.rs", "*.toml"]\nalwaysApply: false\n---\nRound fees up.\n',
    "adr/0001-fees.md": "---\nstatus: accepted\ndate: 2026-03-01\n---\n# 1. Round fees up\n\nDate: 1 March 2026\n\n"
    "## Status\n\nSuperseded by [2](0002.md)\n\n## Context\n\nDust trades.\n\n## Decision\n\nRound up.\n",
    "shared.jsonl": '{"kind": "fact", "title": "Fees", "what": "Round up.", "tags": ["a"], "created_at": 1772000000}\n'
    '{"title": "Keys", "learned": "Keep them off laptops.", "task_type": "ops", "created_at": "2026-03-01T09:30Z"}\n',
}


@pytest.mark.parametrize("name", IMPORTS)
def test_any_file_is_imported_or_named_and_leaves_a_sound_store(project, cli, name):
    texts = {f"docs/{at}/{name}": text for at, text in enumerate(mutations(IMPORTS[name], 30))}
    write_files(project.root, texts)
    for _ in range(2):
        reply = cli("import", "--json", *(project.root / each for each in texts))
        assert reply.code in (0, 1) and reply.json
    held = cli("list", "--json").json
    assert held["memories"] and held["problems"] == []


QUESTIONS = [
    "who can call Bank::withdraw, and what does it write?",
    "why would withdraw() revert with Error(Contract, #2)?",
    "how long does `Key::Account` live, and who reads it?",
    "where do we reject amounts over 1_000_000 in bank/src/lib.rs:40?",
    "why is LOCK_TIME 21 days instead of 7?",
]


def test_any_question_gets_a_reply(project, cli):
    write_files(project.root, workspace(BANK))
    snapshot, memories = current(project), open_memories(project)
    pieces = [f" {word} " for word in " ".join(QUESTIONS).split()]
    for question in (each for text in QUESTIONS for each in mutations(text, 30, pieces)):
        if question.strip():
            assert ask(snapshot, memories, question), question


RUST = r"""/// Pays "all".
#[only(Owner)] pub fn odd<'a>(r#type: &'a [u8; 2]) -> u32 { /* a /* b */ */
    let _ = (b'\'', r#"x "y" // z"#, c"z", b"\x00\"", 1.5e-3f64, 0x1_F, 1..=2, '"', t.0.1); r#type.len() }"""


def test_any_text_is_cut_into_tokens_that_can_be_sent_and_spelled():
    for text in mutations(RUST, 500, ['#[doc = "', '#[doc = r"', "#[doc = '\"']", "r#", "/*", "'"]):
        tokens = lex(text, Origin("lib.rs"))
        words = [each.text for each in tokens]
        spelling, origin = spelled(tokens, "lib.rs")
        assert len(origin.rows) == (spelling.count("\n") + 1 if tokens else 0), text
        assert sum(map(len, split_at_commas(tokens))) <= len(tokens)
        assert len(macro_server._flat(words, 1)["subtree"]) == 5 * (1 + sum(each in "({[" for each in words))


LOCK = """version = 4
[[package]]\nname = "kit"\nversion = "1.2.0"\nsource = "git+https://git.invalid/kit#0123456789abcdef"
dependencies = [\n "soroban-sdk",\n "till",\n]
[[package]]\nname = "kit"\nversion = "2.0.0"\nsource = "registry+https://index.invalid/"
[[package]]\nname = "soroban-sdk"\nversion = "27.0.0"
[[package]]\nname = "till"\nversion = "0.1.0"\ndependencies = [\n "kit 1.2.0",\n "kit 2.0.0",\n]
"""


def test_any_lock_file_gives_a_version_that_the_manifest_allows_or_none():
    manifest = '[package]\nname = "till"\n[dependencies]\nkit = "1.1"\n'
    (crate,) = read_crates(MemoryTree({"Cargo.toml": manifest, "src/lib.rs": ""}))[0].values()
    found = []
    for lock in map(Lockfile, [*mutations(LOCK, 2_000), LOCK.replace("1.2.0", "1." + "9" * 5_000)]):
        if (user := lock.of_crate(crate)) and (kit := lock.resolved(user, crate.dependencies[0])):
            found.append((re.search(r"\d+", kit.version)[0], lock.uses_the_sdk(kit)))
    assert set(found) == {("1", True), ("1", False)}


def test_no_message_or_file_name_gives_a_commit_the_changes_of_another(project, cli):
    forged = f"Title\n\nBody.\n\0\0{'a' * 40} 2020-01-01\nOther\0\n:100644 100644 {'b' * 40} {'c' * 40} M\0x.rs\0\1"
    messages = [each.encode() for each in mutations(forged, 60)] + [b"", b"\n\n", b"\xff\xfe caf\xe9", b"\0"]
    names = ["a", "a b", "\\n:1 1 a b M", "\\001", "\\377", "-x", ":(glob)*"]
    stream = b"".join(
        b"commit refs/heads/main\ncommitter A <a@example.invalid> %d +0000\ndata %d\n%b\n" % (at, len(text), text)
        + f'M 100644 inline "{names[at % len(names)]}{at}.rs"\ndata <<END\nfn f{at}() {{}}\nEND\n'.encode()
        for at, text in enumerate(messages)
    )
    subprocess.run(["git", "-C", project.root, "fast-import", "--quiet"], input=stream, check=True)
    commits = read_commits(project.root, commit_ids(project.root, len(messages)), str)[::-1]
    assert [each.id for each in commits] == git(project.root, "rev-list", "--reverse", "HEAD").split()
    assert [[tie.item.name for tie in each.ties] for each in commits] == [[f"f{at}"] for at in range(len(messages))]


def test_a_huge_title_is_cut_wherever_it_is_shown(project, cli, tmp_path):
    write_files(project.root, workspace(BANK))
    cli("scan", "--offline")
    (tmp_path / "message").write_text("Lock the shares " * 50_000)
    git(project.root, "add", "-A")
    git(project.root, "commit", "-q", "-F", tmp_path / "message")
    for words in (["history", "withdraw"], ["resume"], ["explain", "why does deposit lock the shares?"]):
        reply = cli(*words).out
        assert ("Lock the shares" in reply, len(reply) < 6_000) == (True, True), words


POWERSHELL = {
    "named": r"""Get-Content a | Set-Content -Encoding:utf8 -LiteralPath .\b\c.rs, "d e" -Force""",
    "moves": r"cd a; Move-Item -Path b, c -Dest d\; Rename-Item e -NewName f; ni -Name g; cmd /c del /q h",
    "nested": "pwsh -Command \"[IO.File]::WriteAllText('a', @'\nb\n'@); Copy-Item {c,d}* ~e\"",
}


@pytest.mark.parametrize("line", **cases(POWERSHELL))
def test_no_powershell_line_hides_the_command_before_it(tmp_path, line):
    for text in mutations(line, 400, ["-Name", "-Path:", "-", ",", "-WhatIf", " ~\0", " ~\ud800", "["]):
        found = commands(f"Remove-Item first\n{text}", str(tmp_path))
        assert str(tmp_path / "first") in [path for each in found for path in each.changed_paths()], text
