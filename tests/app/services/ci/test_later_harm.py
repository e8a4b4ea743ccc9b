"""What was accepted, or was there at the ref, covers no later harm."""

import json

import pytest

from soroban_memory.scanner.model import finding_id
from support.sample import ADMIN, FEE, ONLY_COMPARED, PAYOUT, UPGRADE, put, sample_files, subject
from support.workspaces import commit_all, write_files

OTHER_PAYOUT = "token::Client::new(&env, &token).transfer(&this(&env), &to, &amount);"
TAKE = "who.require_auth(); token::Client::new(&env, &token).transfer(&who, &this(&env), &amount);"
CONFIG = "let mut c = config(&env); c.fee = amount as u32; {}" + put("Config", "c")
# The statements before and after, the warning as release 5c6d9ce told it, and words of the later harm.
CHANGES = [
    ([FEE], [FEE, ADMIN], "open-config", "Through `subject`, anyone can set `Fee`.", "`Admin`"),
    ([FEE], [ADMIN], "open-config", "Through `subject`, anyone can set `Fee`.", "`Admin`"),
    (
        [UPGRADE],
        [UPGRADE, FEE],
        "open-upgrade",
        "Through `subject`, anyone can replace the code with their own `code`.",
        "`Fee`",
    ),
    (
        [ONLY_COMPARED, FEE],
        [ONLY_COMPARED, FEE, ADMIN],
        "compared-not-signed",
        "`subject` checks `who` against `Admin` but never asks it to sign, so anyone can pass that address and set "
        "`Fee`.",
        "set `Admin`",
    ),
    (
        [PAYOUT],
        [PAYOUT, OTHER_PAYOUT],
        "open-payout",
        "Through `subject`, anyone can send the contract's tokens to any `to`.",
        "at `token`",
    ),
    (
        [TAKE, "set_balance(&env, &who, balance(&env, &who) + amount);"],
        [TAKE, "set_balance(&env, &who, balance(&env, &who) + amount);", PAYOUT],
        "any-token-accepted",
        "`subject` takes payment in any `token` that the caller names, and goes on to write `Balance` without "
        "checking or recording that token.",
        "`Coin`",
    ),
]
each_change = pytest.mark.parametrize(("before", "after", "rule", "message", "later"), CHANGES)


@pytest.fixture
def write(project, cli):
    """The first version that is written is scanned and committed."""

    def write(*statements, above=""):
        is_first = not (project.root / "sample").exists()
        write_files(
            project.root, sample_files(subject(*statements, above=above) + "pub fn version() {}" + "pub fn ping() {}")
        )
        if is_first:
            cli("scan", "--offline")
            commit_all(project.root)

    return write


def failing(cli, *flags):
    return cli("check", "--json", "--fail-on", "all", *flags).json["failing"]


def told(cli, *flags):
    return " ".join(each["message"] for each in failing(cli, *flags))


def accept_as_released(project, rule, message):
    name, node = finding_id(rule, "function:Sample.subject", ""), "function:Sample.subject"
    front = f'format: 1\nfinding: "{name}"\nrule: "{rule}"\nnode: "{node}"\nmessage: {json.dumps(message)}\n'
    write_files(project.root, {f".stellar-memory/accepted/{name}.md": f'---\n{front}date: "2026-01-01"\n---\n\nOld.\n'})
    return name


@each_change
def test_an_acceptance_covers_no_later_harm(write, cli, before, after, rule, message, later):
    write(*before)
    [warning] = failing(cli)
    assert (warning["rule"], warning["message"]) == (rule, message)
    cli("accept", warning["id"], "--reason", "First.")
    assert failing(cli) == []
    write(*after)
    assert later in told(cli)
    assert later in told(cli, "--against", "HEAD")
    for each in failing(cli):
        assert cli("accept", each["id"], "--reason", "Second.").code == 0
    assert failing(cli) == []
    write(*before)
    assert failing(cli) == []
    assert "First." in cli("accept").out


@each_change
def test_a_released_acceptance_covers_what_its_message_names(write, project, cli, before, after, rule, message, later):
    write(*before)
    accept_as_released(project, rule, message)
    assert failing(cli) == []
    assert cli("accept", "--json").json["unmatched"] == []
    write(*after)
    assert later in told(cli)


def test_a_released_acceptance_goes_on_beside_a_later_harm_and_can_be_withdrawn(write, project, cli):
    write(FEE)
    [warning] = failing(cli)
    name = accept_as_released(project, "open-config", warning["message"])
    write(FEE, ADMIN)
    assert told(cli) == "Through `subject`, anyone can set `Admin`."
    assert cli("accept", warning["id"], "--undo").code == 0
    assert told(cli) == "Through `subject`, anyone can set `Fee` and set `Admin`."
    assert cli("accept", name, "--reason", "Which?").code == 3
    write(FEE)
    assert cli("accept", name, "--reason", "By its old id.", "--json").json["id"] == warning["id"]


def test_another_field_of_a_struct_is_another_harm(write, cli):
    write(CONFIG.format(""))
    cli("accept", failing(cli)[0]["id"], "--reason", "Any fee will do.")
    write(CONFIG.format("c.admin = to;"))
    assert "`admin`" in told(cli)


def test_fewer_harms_are_nothing_new(write, cli):
    write(ONLY_COMPARED, FEE, ADMIN)
    write(ONLY_COMPARED, FEE)
    assert [each["rule"] for each in failing(cli, "--against", "HEAD")] == ["lost-protection"]


def test_a_comment_does_not_pass_to_a_harm_that_replaces_its_own(write, cli):
    write(FEE, above="// stellar-memory: accept open-config by design")
    write(ADMIN, above="// stellar-memory: accept open-config by design")
    assert "`Admin`" in told(cli, "--against", "HEAD")
    write(ADMIN, above="// stellar-memory: accept open-config(Admin) by design")
    assert [each["rule"] for each in failing(cli, "--against", "HEAD")] == ["lost-protection"]


def test_a_new_role_write_fails_though_absent_code_may_be_its_gate(write, cli):
    gate = "#[absent::only_owner]"
    write(UPGRADE, above=gate)
    assert failing(cli, "--against", "HEAD") == []
    write(UPGRADE, ADMIN, above=gate)
    assert failing(cli) == []
    [new] = failing(cli, "--against", "HEAD")
    assert new["message"].endswith("Unless there is one in `#[only_owner]`, anyone can set `Admin`.")
    cli("accept", new["id"], "--reason", "The attribute is the gate.")
    assert failing(cli, "--against", "HEAD") == []


def test_an_accepted_break_covers_no_later_one(write, project, cli):
    def edit(old, new):
        source = project.root / "sample/src/lib.rs"
        source.write_text(source.read_text().replace(old, new))

    write("admin(&env).require_auth(); panic_with_error!(&env, Refusal::No);")
    edit("No = 1", "No = 7")
    [warning] = failing(cli, "--against", "HEAD")
    cli("accept", warning["id"], "--reason", "Never raised.", "--against", "HEAD")
    assert failing(cli, "--against", "HEAD") == []
    edit("Again = 2", "Again = 8")
    assert "`Again`" in told(cli, "--against", "HEAD")
