"""The front door: help, and the ways in which a command line may be spelt."""

import json
import shlex
from pathlib import Path

import pytest

from soroban_memory.app.cli import root
from soroban_memory.app.cli.main import main
from soroban_memory.app.cli.root import COMMANDS, DAILY, MODULES, load
from support.vaults import BANK
from support.workspaces import workspace, write_files


def parsed(line):
    name, *words = shlex.split(line)
    return load(name).make_context(name, words).params


def test_every_module_of_commands_is_listed():
    modules = {path.stem for path in Path(root.__file__).with_name("commands").glob("[a-z]*.py")}
    assert modules == {MODULES.get(name, name) for name in COMMANDS}


@pytest.mark.parametrize("words", ["--help", "-h", "help", "help nothing"])
def test_help_opens_with_the_daily_commands_and_names_the_rest(cli, words):
    done = cli(*words.split())
    daily, rest = done.out.split("All commands")
    assert done.code == 0
    assert all(example in daily for example, _ in DAILY)
    assert set(COMMANDS) <= set(rest.split())


@pytest.mark.parametrize("example", dict(DAILY))
def test_the_examples_in_help_parse(example):
    assert parsed(example)["cwd"] is None


def test_help_can_say_what_every_command_does(cli):
    listed = cli("help", "--all").out
    assert all(f"\n  {name} " in listed for name in COMMANDS)
    assert "Make the project's vault." in listed


@pytest.mark.parametrize("name", [*COMMANDS, "rule add"])
def test_every_command_has_help(cli, name):
    asked = [cli("help", *name.split()), cli(*name.split(), "--help"), cli(*name.split(), "-h")]
    assert {(done.code, done.out.startswith(f"Usage: stellar-memory {name} ")) for done in asked} == {(0, True)}


def test_the_version_is_printed_alone(cli):
    assert cli("-V").out == cli("--version").out
    assert cli("-V").out.strip().replace(".", "").isdecimal()


@pytest.mark.parametrize("line", ["-C {} status", "status --cwd={}", "-C{} status", "status -C={}", "status --cw {}"])
def test_cwd_goes_before_or_after_the_command(project, capsys, line):
    assert main([*(word.format(project.root) for word in line.split()), "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["root"] == str(project.root)


@pytest.mark.parametrize(
    "line",
    ["-C {} --json rule list", "rule -C {} --json list", "rule list -C {} --json", "-C none rule list --json -C {}"],
)
def test_cwd_and_json_go_before_or_after_an_action(cli, project, capsys, line):
    cli("rule", "add", "Hands off")
    assert main([word.format(project.root) for word in line.split()]) == 0
    assert [rule["title"] for rule in json.loads(capsys.readouterr().out)["rules"]] == ["Hands off"]


def test_json_before_the_command_is_not_one_of_its_words(cli):
    assert cli("--json", "search", "--", "--release").json == {"results": []}


def test_mcp_may_be_spelt_as_an_option(cli):
    assert "mem_save(" in cli("--mcp", "call").out


def test_deployment_lists_when_it_has_no_action(cli):
    assert cli("deployment", "--json").json == {"deployments": [], "offers": []}


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("scan --off --q", {"offline": True, "quiet": True}),
        ("scan -n a b --network c --offline", {"network": ("a", "b", "c"), "offline": True}),
        ("scan -qn a b", {"network": ("a", "b"), "quiet": True}),
        ("scan -na", {"network": ("a",)}),
        ("install --host Claude git --host=codex", {"host": ("claude", "git", "codex")}),
        ("check --fail-on auth --fail=ttl", {"fail_on": ("auth", "ttl"), "format": "text"}),
        ("check --format sarif --json", {"format": "json"}),
        ("check --json --format sarif", {"format": "sarif"}),
        ("graph", {"format": "tree"}),
        ("graph --json", {"format": "json"}),
        ("edit x --title a --title b --learned ''", {"title": "b", "learned": ""}),
        ("edit x --what '- an item' --title=-x", {"what": "- an item", "title": "-x"}),
        ("edit x --what '--release is needed'", {"what": "--release is needed"}),
        ("explain is -1 allowed --limit 2 here", {"words": ("is", "-1", "allowed", "here"), "limit": 2}),
        ("search '- an item' -- --limit -- x", {"words": ("- an item", "--limit", "--", "x"), "limit": 10}),
        ("scrub -", {"file": "-"}),
    ],
)
def test_spellings(line, expected):
    found = parsed(line)
    assert {name: found[name] for name in expected} == expected


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("scna", "Did you mean `scan`?"),
        ("rule ad x", "Did you mean `add`? See `stellar-memory rule --help`."),
        ("rule", "See `stellar-memory rule --help`."),
        ("scan --fast", "--fast"),
        ("scan --offline=no", "--offline takes no value"),
        ("scan -n", "--network needs a value"),
        ("check --f json", "--fail-on or --format"),
        ("get", "See `stellar-memory get --help`."),
        ("status extra", "extra"),
        ("status -C nowhere", "not a folder"),
        ("save --title T --what --shared", "--what=VALUE"),
        ("cite x --untrue --unhelpful", "either"),
        ("distill --accept x --reject y", "either"),
        ("index --drop --dry-run", "either"),
        ("install", "either"),
        ("uninstall --all --host claude", "either"),
    ],
)
def test_misuse_exits_2_and_is_json_when_asked(cli, line, message):
    done = cli(*line.split(), "--json")
    assert (done.code, done.out, json.loads(done.err)["error"]) == (2, "", "misuse")
    assert message in json.loads(done.err)["message"]


@pytest.mark.parametrize("line", ["scan --offline --quiet", "scan --offline --json", "resume", "resume --json"])
def test_scan_and_resume_answer_alike_with_and_without_click(cli, project, line):
    write_files(project.root, workspace(BANK))
    for words in (["scan", "--offline"], ["resume"]):
        cli(*words)
    plain, through_click = cli(*line.split()), cli(*line.split(), "-C", project.root)
    assert (plain.code, plain.out) == (0, through_click.out)
