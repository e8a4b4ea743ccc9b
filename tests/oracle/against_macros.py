"""Builds a small crate of procedural macros and expands it for real. Run by `make oracle`."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from soroban_memory.app.pipeline.rescan import current
from soroban_memory.app.tui.delta import Delta
from soroban_memory.scanner.local import cargo_build, macro_server
from soroban_memory.scanner.model import FunctionNode, StorageNode
from support.processes import COMMAND, FILL_THE_DISK
from support.workspaces import commit_all, git, write_files

HERE = Path(__file__).with_name("macros")
RUSTUP_HOME = os.environ.get("RUSTUP_HOME") or os.path.expanduser("~/.rustup")
TILL, MACROS = "till/src/lib.rs", "gates/src/lib.rs"
FILES = {
    "Cargo.toml": '[workspace]\nmembers = ["gates", "till"]\n[workspace.package]\nedition = "2021"\n'
    "[profile.release]\noverflow-checks = true\n",
    "gates/Cargo.toml": '[package]\nname = "gates"\nversion = "0.1.0"\nedition.workspace = true\n'
    "[lib]\nproc-macro = true\n",
    "till/Cargo.toml": '[package]\nname = "till"\nversion = "0.1.0"\n[lib]\ncrate-type = ["cdylib"]\n'
    '[dependencies]\nsoroban-sdk = "27"\ngates = { path = "../gates" }\n',
    "rust-toolchain.toml": '[toolchain]\nchannel = "1.83.0"\n',  # not installed, so the default one is used
    MACROS: (HERE / "lib.rs").read_text(),
    TILL: (HERE / "till.rs").read_text(),
}
GATE = "    #[only(Owner)]\n    pub fn pay"


@pytest.fixture(autouse=True)
def runs(project, cli, tmp_path, monkeypatch):
    """Gives a function that lists the macros that have run since it was last called."""
    monkeypatch.setenv("RUSTUP_HOME", RUSTUP_HOME)
    monkeypatch.setenv("MACRO_LOG", str(log := tmp_path / "log"))
    write_files(project.root, FILES)
    cli("scan", "--offline")
    commit_all(project.root)

    def since():
        log.touch()
        names = log.read_text().split()
        log.unlink()
        return names

    return since


def edit(project, path, old, new):
    text = (project.root / path).read_text()
    assert old in text
    (project.root / path).write_text(text.replace(old, new))


def expand(cli, *more):
    reply = cli("scan", "--offline", "--json", "--expand", *more)
    assert reply.code == 0, reply.err
    return [each["message"] for each in reply.json["problems"]]


def function(project, name):
    return current(project).graph.get(f"function:Till.{name}", FunctionNode)


def line_of(project, text):
    source = (project.root / TILL).read_text()
    return f"{TILL}:{source[: source.index(text)].count(chr(10)) + 1}"


def test_nothing_runs_unasked_and_check_names_the_way_out(project, cli, runs):
    reply = cli("check")
    assert reply.code == 2
    assert "check --expand" in reply.err
    assert runs() == []
    assert not (project.cache / "macros").exists()


def test_gates_keys_events_and_entry_points_are_seen(project, cli):
    assert expand(cli) == []
    keys = {each.id for each in current(project).of_kind(StorageNode)}
    assert {"storage:Till.instance.Owner", "storage:Till.persistent.Coin"} < keys
    assert function(project, "upgrade").requires_auth
    assert function(project, "pay").summary == "Pays out of the till."
    assert "event:Till.paid" in current(project).nodes
    report = cli("check", "--json")
    assert (report.code, report.json["coverage"]["judged"], report.json["coverage"]["entryPoints"]) == (0, 4, 4)


def test_steps_point_at_what_the_person_wrote_and_name_the_macro(project, cli):
    expand(cli)
    steps = {each["kind"]: each for each in cli("trace", "pay", "--json").json["steps"]}
    assert (steps["signs"]["sites"], steps["signs"]["via"]) == ([line_of(project, "#[only")], "#[only]")
    assert steps["moves"]["sites"] == [line_of(project, "coin.transfer")]
    assert steps["emits"]["sites"] == [line_of(project, "announce!(")]
    assert "via" not in steps["moves"]
    assert "via #[derive(Replaceable)]" in cli("trace", "upgrade").out
    pay = function(project, "pay")
    assert (f"{TILL}:{pay.line}", pay.end_line) == (line_of(project, "pub fn pay"), pay.line + 6)


def test_the_tree_and_the_vault_stay_as_in_any_other_clone(project, cli):
    before = function(project, "pay").reach_hash
    expand(cli)
    assert git(project.root, "status", "--porcelain", "--ignored") == ""
    assert function(project, "pay").reach_hash == before


def test_a_deleted_gate_is_a_warning(project, cli):
    edit(project, TILL, GATE, "    pub fn pay")
    reply = cli("check", "--expand", "--json")
    assert [(each["rule"], each["nodeId"]) for each in reply.json["failing"]] == [("open-payout", "function:Till.pay")]


def test_an_edit_elsewhere_runs_nothing_and_moves_the_lines(project, cli, runs):
    expand(cli)
    assert sorted(runs()) == ["Replaceable", "Role", "Role", "announce", "only", "only", "only"]
    edit(project, TILL, "Coin::save(&env, &coin);", "// Set once.\n\n        Coin::save(&env, &coin);")
    edit(project, TILL, "assert!(amount > 0);", "// Never a debit.\n        assert!(amount  >  0);")
    steps = {each["kind"]: each["sites"] for each in cli("trace", "pay", "--json").json["steps"]}
    assert (steps["signs"], steps["moves"]) == ([line_of(project, "#[only")], [line_of(project, "coin.transfer")])
    assert expand(cli) == []
    assert runs() == []


def test_an_edited_item_is_unseen_until_a_person_asks_again(project, cli, runs):
    expand(cli)
    runs()
    edit(project, TILL, "amount > 0", "amount > 5")
    (problem,) = cli("scan", "--offline", "--json").json["problems"]
    assert "`#[only]` is not seen" in problem["message"]
    assert (function(project, "pay").hidden_by, function(project, "set_note").hidden_by) == (["gates"], [])
    assert runs() == []
    assert expand(cli) == []
    assert runs() == ["only"]
    assert function(project, "pay").hidden_by == []


def test_an_edited_macro_makes_all_its_expansions_stale(project, cli, runs):
    expand(cli)
    edit(project, MACROS, ".require_auth();", ";")
    assert "not built as they are now" in cli("scan", "--offline").err
    assert function(project, "pay").hidden_by == ["gates"]
    assert "role-never-signs" in cli("check", "--expand").out


def test_a_remembered_choice_lets_readers_run_macros_but_not_build_them(project, cli, runs):
    expand(cli, "--remember")
    edit(project, TILL, "amount > 0", "amount > 5")
    assert function(project, "pay").hidden_by == []
    edit(project, MACROS, "A macro may print.", "Other code.")
    runs()
    assert function(project, "pay").hidden_by == ["gates"]
    assert runs() == []
    assert cli("scan", "--offline", "--json").json["problems"] == []
    assert function(project, "pay").hidden_by == []
    cli("scan", "--offline", "--no-expand")
    assert function(project, "pay").hidden_by == ["gates"]


def test_every_kind_of_token_survives_the_trip(project, cli):
    body = r"""
        #[gates::relexed]
        pub fn odd<'a>(env: Env, r#type: u32) -> u32 {
            let (_a, _b, _c, _d) = (b'\'', r#"x "y" // z"#, b"\x00\"", 1.5e-3f64);
            'outer: for n in 0..=3u32 { if n >= 0x1_F && !(n << 2 == 0b10) { break 'outer; } }
            env.storage().instance().set(&symbol_short!("odd"), &(-1_000i128, (1, 2).0, '"'));
            r#type
        }"""
    edit(project, TILL, "impl Till {", "impl Till {" + body)
    assert expand(cli) == []
    assert function(project, "odd").hidden_by == []
    assert "-1000" in cli("trace", "odd").out.replace("_", "")


@pytest.mark.parametrize(
    ("macro", "cause"),
    [
        ("panics", "panicked: no such role"),
        ("refuses", "refused the code: name a role"),
        ("crashes", "crashed"),
        ("hangs", "did not end in 5 seconds"),
        ("repeats", "expands too far"),
    ],
)
def test_a_macro_that_fails_hides_only_its_own_item(project, cli, monkeypatch, macro, cause):
    monkeypatch.setattr(macro_server, "MOST_SECONDS", 5)
    edit(project, TILL, GATE, f"    #[gates::{macro}]\n    pub fn pay")
    (message,) = expand(cli)
    assert cause in message
    assert message.startswith(TILL)
    assert (function(project, "pay").hidden_by, function(project, "set_note").hidden_by) == (["gates"], [])


def test_a_crate_that_does_not_build_is_named_with_its_error(project, cli):
    edit(project, MACROS, "text.parse()", "txet.parse()")
    (message,) = expand(cli)
    assert f"{MACROS}:14: cannot find value `txet`" in message
    assert function(project, "pay").hidden_by == ["gates"]


def test_a_build_that_hangs_is_stopped(project, cli, monkeypatch):
    monkeypatch.setattr(cargo_build, "MOST_SECONDS", 3)
    write_files(project.root, {"gates/build.rs": "fn main() { loop { std::thread::park() } }"})
    (message,) = expand(cli)
    assert "did not end in 3 seconds" in message


def test_the_base_of_a_comparison_is_expanded_with_its_own_macros(project, cli):
    edit(project, MACROS, ".require_auth();", ";")
    failing = cli("check", "--expand", "--against", "HEAD", "--json").json["failing"]
    assert "function:Till.pay" in {each["nodeId"] for each in failing if each["category"] == "behaviour"}


def test_a_stale_expansion_is_no_lost_protection(project, cli):
    cli("check", "--expand", "--against", "HEAD")
    edit(project, TILL, "struct Owner;", "pub struct Owner;")
    report = cli("check", "--against", "HEAD", "--json").json
    assert [each["message"] for each in report["failing"]] == []
    assert cli("impact", "--json").json["behaviour"] == []


def test_a_comparison_that_was_made_without_macros_is_made_again_with_them(project, cli):
    edit(project, TILL, "#[only(Owner)]\n    pub fn pay", "#[only(Coin)]\n    pub fn pay")
    expand(cli)
    assert "Pass --expand" in cli("check", "--against", "HEAD").err
    assert "signer changed" in cli("check", "--expand", "--against", "HEAD").out


def test_a_stale_expansion_makes_no_finding_look_fixed(project, cli):
    edit(project, MACROS, ".require_auth();", ";")
    expand(cli)
    before = current(project)
    edit(project, MACROS, "A macro may print.", "Other code.")
    delta = Delta.between(before, current(project))
    assert (delta.fixed, delta.unlinked, delta.unseen_findings > 0) == ([], [], True)


def test_an_anchor_is_not_gone_while_a_macro_hides_its_code(project, cli):
    def outdated():
        return {each["target"]: state for state, rows in cli("validate", "--json").json.items() for each in rows}

    expand(cli)
    anchors = ["contract:Till", "function:Till.upgrade", "storage:Till.instance.Owner"]
    assert (
        cli("save", "--title", "Keys", "--what", "Held by three.", *(f"--anchor={each}" for each in anchors)).code == 0
    )
    cli("scan", "--offline", "--no-expand")
    assert outdated() == {}
    assert cli("validate", "--end-stale").code == 0
    edit(project, TILL, "#[derive(Replaceable)]\n", "")
    expand(cli)
    assert outdated() == {"function:Till.upgrade": "gone"}


def test_a_lock_file_that_git_ignores_counts(project, cli):
    write_files(project.root, {".gitignore": "Cargo.lock\n", "Cargo.lock": "version = 3\n"})
    assert expand(cli) == []
    assert function(project, "pay").hidden_by == []
    write_files(project.root, {"Cargo.lock": "version = 3\n# updated\n"})
    assert function(project, "pay").hidden_by == ["gates"]


def _cut_short(path):
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])


@pytest.mark.parametrize(
    ("files", "damage"),
    [("built/*/macros.*", Path.unlink), ("**/*.so", _cut_short), ("**/*", _cut_short)],
    ids=["library lost", "libraries cut short", "all cut short"],
)
def test_a_damaged_build_is_made_again(project, cli, files, damage):
    expand(cli, "--remember")
    for path in filter(Path.is_file, list((project.cache / "macros").glob(files))):
        damage(path)
    edit(project, TILL, "amount > 0", "amount > 5")
    assert function(project, "pay").hidden_by == ["gates"]
    assert cli("scan", "--offline", "--json").json["problems"] == []
    assert function(project, "pay").requires_auth


def test_several_expand_at_once(project, cli):
    command = [*COMMAND, "--cwd", project.root, "check", "--expand", "--json"]
    checks = [subprocess.Popen(command, stdout=subprocess.PIPE) for _ in range(3)]
    assert [json.loads(each.communicate()[0])["coverage"]["judged"] for each in checks] == [4, 4, 4]
    assert function(project, "pay").requires_auth


@pytest.mark.parametrize("room", [0, 100_000])
def test_a_full_disk_leaves_nothing_that_stops_the_next_expansion(project, cli, room):
    script = FILL_THE_DISK + "from soroban_memory.app.cli.main import main\nsys.exit(main(sys.argv[3:]))"
    for amount in ("amount > 1", "amount > 2"):  # before the build, and after it
        edit(project, TILL, "assert!(amount > ", f"assert!({amount} && amount > ")
        words = "", str(room), "--cwd", project.root, "check", "--expand"
        done = subprocess.run([sys.executable, "-P", "-c", script, *words], capture_output=True, text=True)
        assert "Traceback" not in done.stderr
        assert expand(cli) == []
        assert function(project, "pay").requires_auth
