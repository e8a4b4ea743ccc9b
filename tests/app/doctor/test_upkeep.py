import os

import pytest

from soroban_memory.store.scrub import DETECTORS
from support.memories import TITLE, by_hand, files_holding, found, get, lessons, noise, save, strkey


def checks(cli, *flags):
    return {each["name"]: each for each in cli("doctor", *flags, "--json").json["checks"]}


def test_doctor_counts_what_was_scrubbed(cli):
    save(cli, TITLE, f"Ask ada@example.com or bob@example.com for {strkey('S')}.")
    assert checks(cli)["scrubbed"]["counts"] == {"email": 2, "stellar_seed": 1}


def test_rescrub_applies_a_newer_detector_to_files_events_and_indexes(cli, project, home, monkeypatch):
    token = "npm_" + noise(36)
    with monkeypatch.context() as older:
        older.delitem(DETECTORS, "npm_token")
        memory_id = save(cli, TITLE, f"Publish with {token}.")
        cli("share", memory_id)
        cli("edit", memory_id, "--learned", f"Rotate {token}.")
        cli("cite", memory_id, "--note", token)
        file = by_hand(project, f"# Releases\n\nThey use {token}, sadly.\n")
        assert len(found(cli, token)) == 2
    reply = cli("doctor")
    assert (reply.code, f"{file} holds npm_token" in reply.out) == (1, True)
    assert cli("doctor", "--rescrub").code == 0
    assert files_holding(token[4:], project.root, home) == []
    assert file.read_text() == "# Releases\n\nThey use [REDACTED_NPM_TOKEN], sadly.\n"
    assert {"version": 2, "useful": 1, "learned": "Rotate [REDACTED_NPM_TOKEN]."}.items() <= get(cli, memory_id).items()
    assert checks(cli, "--rescrub")["rescrub"]["counts"] == {}


def test_compact_reclaims_derived_data_and_changes_no_answer(cli, project):
    ids = [save(cli, each.title, each.what) for each in lessons()[0][:8]]
    for memory_id in ids[:3]:
        cli("edit", memory_id, "--learned", "Mind the shares.")
        found(cli, "shares")
    draft = project.personal / "memories/.1-2.tmp"
    draft.write_text("Left by a crash")
    os.utime(draft, (0, 0))

    def answers():
        kept = {path: path.read_bytes() for path in project.root.rglob("*") if path.suffix in (".md", ".jsonl")}
        return kept, [cli(*words, "--json") for words in (["search", "shares fees"], ["list"], ["context"])]

    before = answers()
    assert (cli("compact", "--dry-run", "--json").json["leftovers"], draft.exists()) == ([str(draft)], True)
    assert cli("compact", "--json").json["reclaimed"] > 0
    assert (answers(), draft.exists()) == (before, False)


def test_schema_prints_the_parameters_of_a_command(cli):
    assert "--deny-path" in cli("schema", "rule", "add").out
    assert "--task-type" in cli("schema", "save").out
    assert cli("schema", "absent").code == 3


@pytest.mark.parametrize(
    "words",
    [
        *("compact", "compact --dry-run", "doctor", "doctor --rebuild --rescrub", "schema", "index --dry-run", "prune"),
        *("search x", "list", "context x --file y", "validate --end-stale", "retired", "forgotten", "rule list"),
    ],
)
def test_no_reader_and_no_upkeep_creates_a_vault(cli, tmp_path, words):
    (tmp_path / "plain").mkdir()
    assert cli(*words.split(), cwd=tmp_path / "plain").code == 0
    assert list((tmp_path / "plain").iterdir()) == []
