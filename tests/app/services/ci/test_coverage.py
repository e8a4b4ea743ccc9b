import pytest

from support.workspaces import commit_all, scan_text, workspace, write_files

MANIFEST = """
//- till/Cargo.toml
[package]
name = "till"
version = "0.1.0"
[lib]
crate-type = ["cdylib"]
[dependencies]
soroban-sdk = "27"
far-away = "1"
makers = "1"
"""
PLAIN, HIDDEN = "1", "far_away::total(&env)"


def till(*bodies, items="", on_contract=""):
    functions = "".join(f"pub fn f{at}(env: Env) -> u32 {{ {body} }}\n" for at, body in enumerate(bodies))
    return f"""{MANIFEST}//- till/src/lib.rs
use soroban_sdk::{{contract, contractimpl, Env}};
{items}
#[contract]
{on_contract}
pub struct Till;
#[contractimpl]
impl Till {{ {functions} }}
"""


@pytest.fixture
def write(project, cli):
    def write(*bodies, **parts):
        write_files(project.root, workspace(till(*bodies, **parts)))
        assert cli("scan", "--offline").code == 0

    return write


def test_a_pass_says_how_much_it_judged(write, cli):
    write(PLAIN, PLAIN)
    assert "Judged 2 of 2 entry points" in cli("check").out
    write(PLAIN, PLAIN, PLAIN, HIDDEN)
    passed = cli("check")
    assert passed.code == 0
    assert "Judged 3 of 4 entry points" in passed.out
    assert "`far_away` hides code in 1." in passed.out


@pytest.mark.parametrize("name", ["far_away", "far-away"])
def test_over_a_quarter_unjudged_stops_the_gate_until_a_person_vouches(write, cli, name):
    write(PLAIN, PLAIN, HIDDEN)
    stopped = cli("check")
    assert stopped.code == 2
    assert "accept far_away --reason" in stopped.err
    assert cli("check", "--json").json["error"] == "not_judged"
    assert cli("accept", name).code == 2
    assert cli("accept", name, "--reason", "It only adds").code == 0
    report = cli("check", "--json").json
    assert report["ok"]
    assert report["coverage"] == {
        "entryPoints": 3,
        "judged": 2,
        "hiddenBy": [{"name": "far_away", "entryPoints": 1, "accepted": True}],
    }
    write(PLAIN, PLAIN, f"{HIDDEN} + makers::more(&env)")
    assert cli("check", "--json").json["hiddenBy"] == ["makers"]
    write(PLAIN, PLAIN, HIDDEN)
    assert cli("accept", name, "--undo").code == 0
    assert cli("check").code == 2


def test_findings_are_printed_although_too_little_was_judged(write, cli):
    upgrade = "pub fn swap(env: Env, to: soroban_sdk::BytesN<32>) { env.deployer().update_current_contract_wasm(to); }"
    write(HIDDEN, items=f"#[contractimpl] impl Till {{ {upgrade} }}")
    stopped = cli("check")
    assert stopped.code == 2
    assert "warn open-upgrade" in stopped.out


def test_against_counts_only_what_is_newly_hidden(write, project, cli):
    write(PLAIN, HIDDEN, HIDDEN)
    commit_all(project.root)
    assert cli("check", "--against", "HEAD").code == 0
    write(HIDDEN, HIDDEN, HIDDEN)
    assert cli("check", "--against", "HEAD").code == 2


def test_a_contract_whose_functions_a_macro_writes_is_not_judged(write, cli):
    write(on_contract="#[derive(makers::Everything)]")
    assert cli("check", "--json").json["hiddenBy"] == ["makers"]


@pytest.mark.parametrize(
    ("body", "items", "source"),
    [
        ("far_away::Book::open(&env).total()", "", "far_away"),
        ("far_away::guard!(env); 1", "", "far_away"),
        ("Fee::load(&env).amount()", '#[derive(makers::Stored)] #[tier("instance")] struct Fee(u32);', "makers"),
        ("Fee(1).save(&env)", "#[derive(makers::Stored)] struct Fee(u32);", "makers"),
        ("keys::fee(&env)", "mod keys { #[makers::storage] enum Key { Fee } }", "makers"),
        ("helper(&env)", "#[makers::guarded] fn helper(env: &Env) -> u32 { 1 }", "makers"),
        ("mystery!(env); 1", "", "mystery!"),
    ],
)
def test_hidden_code_is_attributed_to_its_crate_or_else_its_macro(body, items, source):
    assert scan_text(till(body, items=items)).nodes["function:Till.f0"].hidden_by == [source]
