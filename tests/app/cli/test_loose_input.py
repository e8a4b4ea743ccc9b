import io
import json
import os

import pytest

from soroban_memory.app.cli.main import main
from support.memories import get, save


@pytest.fixture
def in_web(project, monkeypatch, capsys):
    """Runs a command in the subfolder `web`, with no -C."""
    for name in ("web/src/pay.ts", "web/package.json", "api/src/pay.ts", "package.json"):
        (project.root / name).parent.mkdir(parents=True, exist_ok=True)
        (project.root / name).write_text("export {}\n")
    project.vault.mkdir(exist_ok=True)
    monkeypatch.chdir(project.root / "web")

    def run(*words):
        assert main([*words, "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    return run


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("src/pay.ts", "web/src/pay.ts"),
        ("src/pay.ts:12", "web/src/pay.ts"),
        ("./package.json", "web/package.json"),
        ("package.json", "package.json"),
        ("../api/src/pay.ts", "api/src/pay.ts"),
        ("api/src/pay.ts", "api/src/pay.ts"),
    ],
)
def test_a_path_may_be_given_from_the_current_folder(in_web, typed, meant):
    saved = in_web("save", "--title", "Rounding", "--what", "Always down.", "--anchor", typed)
    assert saved["anchors"] == [meant]
    assert [each["id"] for each in in_web("context", "--file", typed.partition(":")[0])["memories"]] == [saved["id"]]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("src/**", "web/src/**"), ("./new.ts", "web/new.ts"), ("../api/", "api/"), ("src/", "src/"), ("*.ts", "*.ts")],
)
def test_a_guard_written_in_a_subfolder_guards_what_was_meant(in_web, typed, meant):
    assert in_web("rule", "add", "Hands off", "--deny-path", typed)["deny_paths"] == [meant]


def test_json_may_stand_before_the_command(cli):
    assert json.loads(cli("--json", "rule", "list").out)["rules"] == []


def test_an_id_may_be_pasted_with_what_stood_around_it(cli):
    memory_id = save(cli)
    assert {get(cli, form)["id"] for form in (f" `{memory_id}`, ", f"{memory_id}.", memory_id.upper())} == {memory_id}


def test_a_kind_may_be_spelt_loosely(cli):
    saved = cli("save", "--title", "Link error", "--what", "Add the target.", "--kind", "Error-resolution", "--json")
    assert get(cli, json.loads(saved.out)["id"])["kind"] == "error_resolution"


def test_hosts_may_be_listed_with_commas(cli):
    plan = cli("install", "--host", "claude,gemini", "--dry-run").out
    assert "CLAUDE.md" in plan and "GEMINI.md" in plan


def test_a_value_that_looks_like_a_flag_is_refused_with_the_way_out(cli):
    assert "--what=VALUE" in cli("save", "--title", "Build flag", "--what", "--release").err
    assert cli("save", "--title", "Build flag", "--what=--release").code == 0


def test_code_may_be_named_from_the_current_folder(in_web, project):
    (project.root / "web/src/pay.ts").write_text("export function pay() {}\n")
    assert {in_web("symbol", name)["path"] for name in ("src/pay.ts:1", "src/pay.ts:pay")} == {"web/src/pay.ts"}
    assert in_web("symbol", "--package", "./src")["path"] == "web/src"
    charted = [in_web("chart", typed)["path"] for typed in (".", "..", "../api", "src", "./package.json")]
    assert charted == [".", ".", "api", "web/src", "web/package.json"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_text_on_stdin_keeps_its_letters(cli, monkeypatch, encoding):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO("Déjà payé: 5 €".encode(encoding))))
    saved = cli("save", "--title", "Paid twice", "--what", "-", "--json")
    assert get(cli, json.loads(saved.out)["id"])["what"] == "Déjà payé: 5 €"


@pytest.mark.parametrize("words", ["sessions --limit", "explain pay --limit", "list --limit", "graph --depth"])
def test_a_count_beyond_reason_is_refused_by_name(cli, words):
    done = cli(*words.split(), "9" * 30)
    assert done.code == 2 and f"'{words.split()[-1]}': " in done.err


def test_an_empty_value_is_not_taken_for_an_option_left_out(cli):
    assert cli("prune", "--erase", "", "--yes").code == 3
    assert cli("adopt", "").code == 3
    assert "No pool is joined as" in cli("sync", "--leave", "").err
    memory_id = save(cli)
    cli("cite", memory_id, "--untrue", "--agent", "")
    assert json.loads(cli("get", memory_id, "--history", "--json").out)["history"][-1]["by"].startswith("agent")


@pytest.mark.skipif(not os.path.isdir("/dev/fd"), reason="pipes have no names here")
def test_scrub_reads_a_pipe(cli):
    reading, writing = os.pipe()
    with open(reading, "rb"):
        with open(writing, "w") as pipe:
            pipe.write("plain words")
        assert cli("scrub", f"/dev/fd/{reading}").out == "plain words\n"


def test_words_typed_in_a_legacy_code_page_are_kept(cli):
    rule = cli("rule", "add", "Hands off", "--deny-path", "caf\udce9/**", "--json")
    assert json.loads(rule.out)["deny_paths"] == ["café/**"]


def test_a_build_that_is_a_loop_of_links_does_not_exist(cli, project):
    (project.root / "loop").symlink_to("loop")
    contract_id = "CAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAABSC4"
    assert "does not exist" in cli("deployment", "add", contract_id, "-n", "testnet", "--wasm", "loop").err
