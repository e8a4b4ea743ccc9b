"""What readers are told of unknown code, errors, tests and events, through the CLI and MCP."""

from support.facts import PRELUDE
from support.mcp import data
from support.workspaces import workspace, write_files

MANIFEST = '[package]\nname = "c"\n[lib]\ncrate-type = ["cdylib"]\n[dependencies]\nsoroban-sdk = "27"\nabsent = "1"\n'


def write(project, cli, functions, rest=""):
    code = f"//- c/src/lib.rs\n{PRELUDE}#[contractimpl] impl C {{\n{functions}\n}}\n{rest}"
    write_files(project.root, workspace(f"//- c/Cargo.toml\n{MANIFEST}{code}"))
    cli("scan", "--offline")
    return (project.root / "c/src/lib.rs").read_text().splitlines()


def story(project, name):
    return "\n".join(data(project, "describe_node", id=name)["story"])


def test_what_unseen_code_may_do_is_null_and_lists_say_that_they_are_partial(project, cli):
    write(project, cli, "pub fn f(e: Env) { absent::run(&e); e.storage().persistent().set(&Key::A, &1u32) }")

    (contract,) = data(project, "list_contracts")["contracts"]
    (function,) = contract["functions"]
    layout, surface = data(project, "storage_layout"), data(project, "value_surface")
    (key,) = layout["keys"]

    assert function["requires_auth"] is function["upgrades"] is key["ttl_extended"] is key["can_expire"] is None
    assert all(each["complete"] is False for each in (contract, function, key, layout, surface))
    assert data(project, "describe_node", id="C")["node"]["data"]["extendsInstance"] is None


def test_value_may_move_through_a_call_to_an_unknown_contract(project, cli):
    write(project, cli, 'pub fn f(e: Env) { e.invoke_contract::<()>(&admin(&e), &symbol_short!("sweep"), vec![&e]) }')

    (caveat,) = data(project, "value_surface")["may_also_move"]
    assert caveat.endswith("sweep at `Admin`") and caveat in story(project, "C.f")
    assert caveat in cli("explain", "who can move funds?").out


def test_an_upgrade_of_one_contract_replaces_the_other_of_its_wasm(project, cli):
    other = "#[contract] pub struct D; #[contractimpl] impl D { pub fn hello() {} }"
    write(project, cli, "pub fn renew(e: Env, h: BytesN<32>) { e.deployer().update_current_contract_wasm(h) }", other)

    assert "C.renew" in cli("explain", "who can upgrade D?").out


def test_each_error_has_the_line_that_raises_it(project, cli):
    checks = "if n == 1 { return Err(Error::One) }\nif n == 2 { return Err(Error::Two) }"
    lines = write(project, cli, f"pub fn f(n: u32) -> Result<(), Error> {{\n{checks}\nOk(()) }}")

    for name, code in (("One", 1), ("Two", 2)):
        line = 1 + next(at for at, text in enumerate(lines) if f"Err(Error::{name})" in text)
        assert f"Error: {name} = {code}  [c/src/lib.rs:{line}]" in story(project, "C.f")


TESTS = """
#[cfg(test)] mod tests {
    use super::*;
    fn deployed(e: &Env) -> CClient { let c = CClient::new(e, &e.register(C, ())); c.open(); c.pay(); c }
    fn pay_twice(c: &CClient) { c.pay(); c.pay(); }
    #[test] fn a_helper_pays() { let e = Env::default(); let c = deployed(&e); pay_twice(&c); }
    #[test] fn nothing_more() { let e = Env::default(); deployed(&e); }
    #[test] fn refused() { let e = Env::default(); let c = deployed(&e); c.try_pay(); }
}
"""


def test_tests_are_functions_with_direct_callers_first(project, cli):
    write(project, cli, "pub fn open() {} pub fn pay() {}", TESTS)
    note = project.root / data(project, "describe_node", id="C.pay")["note_path"]

    for told in (story(project, "C.pay"), note.read_text()):
        direct, helped = (f"`cargo test -p c --lib tests::{name} -- --exact`" for name in ("refused", "a_helper_pays"))
        assert told.index(direct) < told.index(f"{helped}, through `pay_twice`")
        assert "nothing_more" not in told
    assert "Only shared set-up calls it" in story(project, "C.open")


def test_text_and_anchors_follow_an_event_whose_id_gains_topics(project, cli):
    publishing = "pub fn f(e: Env) {{ e.events().publish(({}), 1); e.events().publish(({}), 2) }}"
    write(project, cli, publishing.format('"shop",', '"shop",'))
    note = project.root / data(project, "describe_node", id="event:C.shop")["note_path"]
    note.write_text(f"{note.read_text()}\nThe indexer needs these.\n")
    saved = cli("save", "--title", "Indexed", "--what", "Do not rename.", "--anchor", "event:C.shop", "--json").json

    write(project, cli, publishing.format('"shop", "opened"', '"shop", "paid"'))

    found = data(project, "describe_node", id="event:C.shop")
    assert (found["node"]["id"], found["human_text"].strip()) == ("event:C.shop:opened", "The indexer needs these.")
    (anchor,) = cli("get", saved["id"], "--json").json["anchors"]
    assert (anchor["target"], anchor["state"]) == ("event:C.shop:opened", "current")
