"""A finding tells the calls that do the harm, its steps and the sibling that does it right, once for each cause."""

import pytest

from support.sample import ADMIN, FEE, sample_files, scan_sample, subject
from support.workspaces import write_files


def warnings(graph):
    return [each for each in graph.findings if each.severity == "warn"]


def test_a_story_gives_the_calls_the_steps_and_the_sibling():
    code = subject("assert!(who == admin(&env));", ADMIN)
    [finding] = warnings(scan_sample(code))
    lines = sample_files(code)["sample/src/lib.rs"].splitlines()
    told = [(each.text, lines[each.line - 1].strip()) for each in finding.evidence]

    assert [(text, line.partition("(env")[0]) for text, line in told] == [
        ("call `subject` with the address in `Admin`, which is public, as `who`", "pub fn subject"),
        ("then call `set_fee` as the one whom `Admin` now names", "pub fn set_fee"),
        ("`who` is only compared", "assert!(who == admin(&env));"),
        ("anyone can set `Admin`", ADMIN),
        ("by contrast, `set_fee` has `Admin` sign", "admin(&env).require_auth();"),
    ]
    assert "require_auth" in finding.fix


@pytest.mark.parametrize(
    ("code", "words"),
    [("code", "their own `code`."), ("env.crypto().sha256(&code.into())", "which they pick with `code`.")],
)
def test_an_open_upgrade_names_the_argument_that_picks_the_code(code, words):
    [finding] = warnings(scan_sample(subject(f"env.deployer().update_current_contract_wasm({code});")))
    assert finding.message.endswith(words)


BROKEN = "fn only_admin(env: &Env, who: &Address) { assert!(*who == admin(env)); }"


def callers(*names):
    bodies = {"first": FEE, "second": ADMIN, "third": "env.storage().instance().set(&Key::Oracle, &to);"}
    return "".join(subject("only_admin(&env, &who);", bodies[name]).replace("subject", name) for name in names)


def test_a_broken_helper_is_one_finding_whose_id_outlasts_its_callers():
    [two], [three] = (
        warnings(scan_sample(callers(*each), BROKEN)) for each in (("first", "second"), ("first", "second", "third"))
    )

    assert "The cause is in `only_admin`" in two.message
    assert sample_files(callers("first", "second"), BROKEN)["sample/src/lib.rs"].splitlines()[two.line - 1] == BROKEN
    assert two.id == three.id
    assert two.marks < three.marks


def test_a_helper_is_not_blamed_if_another_caller_makes_up_for_it():
    careful = subject("who.require_auth(); only_admin(&env, &who);", FEE)
    found = warnings(scan_sample(callers("first", "second") + careful, BROKEN))
    assert sorted(each.node_id for each in found) == ["function:Sample.first", "function:Sample.second"]


def test_accepting_a_broken_helper_covers_its_callers_and_no_later_harm(project, cli):
    def failing(*names):
        write_files(project.root, sample_files(callers(*names), BROKEN))
        cli("scan", "--offline")
        return cli("check", "--json", "--fail-on", "auth").json["failing"]

    [whole] = failing("first", "second")
    cli("accept", whole["id"], "--reason", "a demo")

    assert failing("first", "second") == failing("second") == []
    assert [each["nodeId"] for each in failing("first", "second", "third")] == ["function:Sample.third"]


def test_an_acceptance_of_one_caller_still_covers_it(project, cli):
    write_files(project.root, sample_files(callers("first"), BROKEN))
    cli("scan", "--offline")
    [alone] = cli("check", "--json", "--fail-on", "auth").json["failing"]
    cli("accept", alone["id"], "--reason", "a demo")
    write_files(project.root, sample_files(callers("first", "second"), BROKEN))

    failing = cli("check", "--json", "--fail-on", "auth").json["failing"]
    assert [each["nodeId"] for each in failing] == ["function:Sample.second"]
