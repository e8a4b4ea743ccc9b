import pytest

from support.mcp import call
from support.workspaces import workspace, write_files

RUST = """
//- access/src/lib.rs
pub mod roles;
pub trait Guarded { fn guard(e: &Env); }
fn hidden() {}
//- access/src/roles.rs
pub fn check(e: &Env) { load(e); }
fn load(e: &Env) {}
//- vault/src/lib.rs
use access::roles::check as verify;
#[contract]
pub struct Vault;
#[contractimpl]
impl Vault {
    /// Pays out.
    pub fn withdraw(e: Env) {
        verify(&e);
    }
}
impl access::Guarded for Vault { fn guard(e: &Env) { check(); } }
fn check() {}
macro_rules! getter { ($name:ident) => { pub fn $name() { check(); } }; }
getter!(get_fee);
#[cfg(test)]
mod test {
    #[test]
    fn withdraws() { super::check(); }
}
"""
WEB = {
    "web/net.ts": "export function send() {}\nexport interface Signer { sign(): void }\n",
    "web/other.ts": "export function send() {}\n",
    "web/pay.ts": 'import { send } from "./net";\nexport class Wallet implements Signer {\n sign() { send() }\n}\n',
    "web/stray.ts": "function stray(socket) { socket.send(); send() }\n",
    "tools/send.py": "def relay():\n    send()\n",
}


@pytest.fixture(autouse=True)
def sources(project):
    write_files(project.root, {**workspace(RUST), **WEB})


def names(rows):
    return [row["name"] for row in rows]


def test_rust_calls_follow_imports_and_not_names(cli):
    found = cli("symbol", "access::roles::check", "--json").json
    assert (names(found["callers"]), names(found["callees"])) == (["withdraw"], ["load"])
    assert found["matchedBy"] == "resolver"
    assert names(cli("symbol", "vault/src/lib.rs:check", "--json").json["callers"]) == ["guard", "get_fee"]


def test_a_walk_goes_as_deep_as_asked(project):
    text = call(project, "graph_symbol", symbol="function:Vault.withdraw", depth=2, direction="callees").content[0].text
    assert "7\t    pub fn withdraw(e: Env) {\n8\t        verify(&e);" in text
    assert "2 calls away:\naccess/src/roles.rs\n  2 fn load(e: &Env) (via check)" in text
    assert "Callers" not in text


def test_an_ambiguous_name_lists_places_that_can_be_asked_for(cli):
    candidates = cli("symbol", "check", "--json").json["candidates"]
    assert len(candidates) == 2
    for each in candidates:
        assert cli("symbol", f"{each['path']}:{each['line']}", "--json").json["signature"] == each["signature"]


def test_members_and_implementers(cli):
    assert names(cli("symbol", "Guarded", "--json").json["implementers"]) == ["Vault"]
    assert [each["owner"] for each in cli("symbol", "Guarded::guard", "--json").json["implementers"]] == ["Vault"]
    vault = cli("symbol", "Vault", "--json").json
    assert (names(vault["members"]), vault["implements"]) == (["withdraw", "guard"], ["Guarded"])
    assert names(cli("symbol", "Signer", "--json").json["implementers"]) == ["Wallet"]


def test_other_languages_say_that_they_are_matched_by_name(cli):
    assert names(cli("symbol", "net.send", "--json").json["callers"]) == ["sign"]
    assert "## Callers: none found" in cli("symbol", "web/other.ts:send").out
    assert "matched by name" in cli("symbol", "Wallet.sign").out


def test_a_package_lists_what_is_public_and_who_uses_it(project, cli):
    text = call(project, "graph_package", package="access").content[0].text
    assert "1 pub fn check(e: &Env) <- Vault.withdraw" in text
    assert "hidden" not in text and "load" not in text
    assert names(cli("symbol", "access::roles", "--package", "--json").json["symbols"]) == ["check"]
    assert names(cli("symbol", "tools.send", "--package", "--json").json["symbols"]) == ["relay"]


def test_a_chart_counts_tests_and_does_not_list_them(cli):
    text = cli("chart", "vault").out
    assert "1 test function not listed" in text and "withdraws" not in text


@pytest.mark.parametrize(
    ("words", "code", "hint"),
    [
        (["withdrew"], 3, "Did you mean withdraw"),
        ([""], 3, "No symbol"),
        (["withdraw", "--depth", "0"], 2, "from 1 to 6"),
        (["acces", "--package"], 3, "Did you mean access"),
    ],
)
def test_bad_input(cli, words, code, hint):
    reply = cli("symbol", *words)
    assert (reply.code, hint in reply.err) == (code, True)


def test_project_state_is_what_people_wrote(project, cli):
    def state(**arguments):
        return call(project, "get_project_state", **arguments).content[0].text

    cli("scan", "--offline")
    assert "No crate, module or contract note has human text" in state()
    assert ".stellar-memory/notes/crates/access.md" in state(id="access")
    note = project.vault / "notes/crates/access.md"
    note.write_text(note.read_text() + "\nRoles are being reworked.\nAsk before renaming.\n")
    assert '- crate:access (46 characters): "Roles are being reworked. Ask before renaming."' in state()
    assert "> Roles are being reworked.\n> Ask before renaming." in state(id="crate:access")


def test_a_method_with_one_implementation_means_that_one(cli):
    assert cli("symbol", "guard", "--json").json["owner"] == "Vault"
