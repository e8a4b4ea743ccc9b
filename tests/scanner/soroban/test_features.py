"""Code that Cargo features add, remove or change."""

import pytest

from soroban_memory.base.features import label_words
from soroban_memory.scanner import parallel
from soroban_memory.scanner.analysis.analyser import Analyser
from soroban_memory.scanner.cache import Cache
from soroban_memory.scanner.chain.projection import as_deployed
from soroban_memory.scanner.chain.versions import Index, Version
from soroban_memory.scanner.coverage import coverage
from soroban_memory.scanner.rules.compare import compare
from soroban_memory.scanner.rust import builds
from soroban_memory.scanner.scan import scan
from soroban_memory.scanner.workspace.tree import MemoryTree
from support.facts import PRELUDE, cases, effects, exported, scan_crate
from support.workspaces import workspace

FEATURES = "[features]\na = []\nb = []\n"
A, B = 'feature = "a"', 'feature = "b"'
REPLACE = "e.deployer().update_current_contract_wasm(code)"
UPGRADE = f"pub fn upgrade(e: Env, code: BytesN<32>) {{ {REPLACE} }}"
IMPL = f"#[contractimpl] impl C {{ {UPGRADE} }}"
SIGN = "admin(&e).require_auth()"
WITH_A = "When built with the Cargo feature `a`"


def upgrade_after(check, items=""):
    return f"#[contractimpl] impl C {{ pub fn upgrade(e: Env, code: BytesN<32>) {{ {check} {REPLACE} }} }} {items}"


def warnings(graph):
    """What each says before its first colon."""
    assert graph.problems == []
    return [each.message.partition(":")[0] for each in graph.findings if each.severity == "warn"]


def label(graph, node="function:C.upgrade"):
    return graph.nodes[node].label


ADDED = {
    "function": (f"#[contractimpl] impl C {{ #[cfg({A})] {UPGRADE} }}", [["a"]]),
    "impl": (f"#[cfg({A})] {IMPL}", [["a"]]),
    "module": (f"#[cfg({A})] mod m {{ use super::*; {IMPL} }}", [["a"]]),
    "file": (f"#[cfg({A})] mod m;\n//- c/src/m.rs\nuse super::*; {IMPL}", [["a"]]),
    "inner attribute": (f"mod m;\n//- c/src/m.rs\n#![cfg({A})]\nuse super::*; {IMPL}", [["a"]]),
    "cfg_attr": (f"#[cfg_attr({A}, contractimpl)] impl C {{ {UPGRADE} }}", [["a"]]),
    "cfg_if": (f"cfg_if::cfg_if! {{ if #[cfg(not({A}))] {{}} else {{ {IMPL} }} }}", [["a"]]),
    "macro": (f"macro_rules! m {{ () => {{ #[cfg({A})] {IMPL} }} }} m!();", [["a"]]),
    "all": (f"#[cfg(all({A}, {B}))] {IMPL}", [["a", "b"]]),
    "two attributes": (f"#[cfg({A})] #[cfg({B})] {IMPL}", [["a", "b"]]),
    "nested": (f"#[cfg({A})] #[contractimpl] impl C {{ #[cfg({B})] {UPGRADE} }}", [["a", "b"]]),
    "any": (f"#[cfg(any({A}, {B}))] {IMPL}", [["a"], ["b"]]),
    "one and not the other": (f"#[cfg(all({A}, not({B})))] {IMPL}", [["a"]]),
    "tests or a feature": (f"#[cfg(any(test, {A}))] {IMPL}", [["a"]]),
    "needs another": (f'#[cfg(all({A}, not({B})))] compile_error!("b too"); #[cfg({A})] {IMPL}', [["a", "b"]]),
}


@pytest.mark.parametrize(("code", "needs"), **cases(ADDED))
def test_what_a_feature_adds_is_labelled_and_judged(code, needs):
    graph = scan_crate(code, FEATURES)
    contract = graph.nodes["contract:C"].data_json()
    assert label(graph) == needs
    assert warnings(graph) == [f"When built {label_words(needs)}"]
    assert (contract["functions"], contract["upgradeable"], "features" in contract) == ([], None, False)
    assert [(each.function, each.label) for each in graph.nodes["contract:C"].optional_upgrades] == [("upgrade", needs)]


CHECK_REMOVED = {
    "statement": (f"#[cfg(not({A}))] {SIGN};", ""),
    "block": (f"#[cfg(not({A}))] {{ {SIGN}; }}", ""),
    "cfg!": (f"if !cfg!({A}) {{ {SIGN}; }}", ""),
    "constant": (f"if !OPEN {{ {SIGN}; }}", f"const OPEN: bool = cfg!({A});"),
    "helper": ("check(&e);", f"#[cfg({A})] fn check(e: &Env) {{}} #[cfg(not({A}))] fn check(e: &Env) {{ {SIGN} }}"),
    "match arm": (f"match true {{ #[cfg({A})] _ => (), #[cfg(not({A}))] _ => {SIGN} }};", ""),
    "element": (f"let _ = [#[cfg(not({A}))] {SIGN}];", ""),
    "field": (f"let _ = S {{ #[cfg(not({A}))] x: {SIGN} }};", f"struct S {{ #[cfg(not({A}))] x: () }}"),
    "macro": (
        "check!(e);",
        f"macro_rules! check {{ ($e:ident) => {{ #[cfg(not({A}))] admin(&$e).require_auth(); }} }}",
    ),
}


@pytest.mark.parametrize(("check", "items"), **cases(CHECK_REMOVED))
def test_a_feature_that_removes_a_check(check, items):
    graph = scan_crate(upgrade_after(check, items), FEATURES)
    data = graph.nodes["function:C.upgrade"].data_json()
    assert warnings(graph) == [WITH_A]
    assert data["requiresAuth"] and "features" not in data and graph.nodes["contract:C"].upgradeable
    assert data["underFeatures"] == [{"features": ["a"], "requiresAuth": False, "authSummary": "Anyone may call it."}]


def test_one_feature_takes_the_check_from_what_another_adds():
    helper = f"fn check(e: &Env) {{ #[cfg(not({B}))] {SIGN}; }}"
    graph = scan_crate(f"#[cfg({A})] {upgrade_after('check(&e);', helper)}", FEATURES)
    assert label(graph) == [["a"]]
    assert warnings(graph) == ["When built with the Cargo features `a` and `b`"]


def test_a_fault_of_every_build_is_told_once_and_keeps_its_id():
    plain, graph = scan_crate(IMPL), scan_crate(f"{IMPL} #[cfg({A})] fn more() {{}}", FEATURES)
    assert graph.findings == plain.findings
    assert scan_crate(f"#[cfg({A})] {IMPL}", FEATURES).findings[0].id != plain.findings[0].id


def test_a_feature_that_enables_another_adds_no_label():
    graph = scan_crate(f"#[cfg({A})] {IMPL}", '[features]\na = []\nall = ["a"]')
    assert graph.nodes["function:C.upgrade"].features == ["a"]


def test_an_optional_dependency_is_a_feature():
    graph = scan_crate(f"#[cfg({A})] {IMPL}", 'a = { version = "1", optional = true }')
    assert warnings(graph) == [WITH_A]


LIBRARY = """
//- kit/Cargo.toml
[package]
name = "kit"
[features]
lax = []
testutils = []
//- kit/src/lib.rs
pub fn check(who: soroban_sdk::Address) { GATE who.require_auth(); }
"""
LAX = '#[cfg(not(feature = "lax"))]'


@pytest.mark.parametrize(
    ("enables", "told"),
    [('"kit/lax"', [WITH_A]), ('"kit?/lax"', [WITH_A]), ("", []), ('"kit/lax", "kit/testutils"', [])],
)
def test_a_feature_of_a_dependency_counts_when_the_contract_passes_it_on(enables, told):
    code = upgrade_after("kit::check(admin(&e));", LIBRARY.replace("GATE", LAX))
    assert warnings(scan_crate(code, f'kit = {{ path = "../kit" }}\n[features]\na = [{enables}]')) == told


FOR_TESTS = {
    "by name": ("testutils", "testutils = []", ""),
    "turns on the SDK's": ("a", 'a = ["soroban-sdk/testutils"]', ""),
    "turns on another": ("a", 'a = ["test-utils"]\ntest-utils = []', ""),
    "of dev-dependencies": ("a", "a = []", '[dev-dependencies]\nc = { path = "../c", features = ["a"] }'),
    "not declared": ("a", "b = []", ""),
}


@pytest.mark.parametrize(("name", "features", "user"), **cases(FOR_TESTS))
def test_features_that_no_release_has_stay_out(name, features, user):
    code = f'#[cfg(feature = "{name}")] {IMPL}\n//- user/Cargo.toml\n[package]\nname = "user"\n{user}'
    graph = scan_crate(code, f"[features]\n{features}")
    assert "function:C.upgrade" not in graph.nodes
    assert graph.nodes["contract:C"].upgradeable is False


def test_a_default_feature_is_turned_off_only_for_code_that_asks_for_it():
    on_by_default = f'{FEATURES}default = ["a"]'
    assert warnings(scan_crate(upgrade_after(f"#[cfg({A})] {SIGN};"), on_by_default)) == []
    graph = scan_crate(f"#[cfg(not({A}))] #[contractimpl] impl C {{ #[cfg({B})] {UPGRADE} }}", on_by_default)
    assert label(graph) == [["b", "not(a)"]]
    assert warnings(graph) == ["When built with the Cargo feature `b` and without `a`"]


@pytest.mark.parametrize("refusal", ["", f'#[cfg(all({A}, {B}))] compile_error!("one of them");'])
def test_a_feature_that_excludes_a_default_one_replaces_it(refusal):
    checks = f"#[cfg({B})] fn check(e: &Env) {{}} #[cfg({A})] fn check(e: &Env) {{ {SIGN} }}"
    graph = scan_crate(upgrade_after("check(&e);", checks + refusal), f'{FEATURES}default = ["a"]')
    assert warnings(graph) == ["When built with the Cargo feature `b` and without `a`"]


def test_builds_that_do_not_compile_are_not_judged():
    refusals = f'#[cfg(all({A}, {B}))] compile_error!("one"); #[cfg(not(any({A}, {B})))] compile_error!("choose");'
    checks = f"#[cfg(all({A}, not({B})))] {SIGN}; #[cfg(all({B}, not({A})))] {SIGN};"
    graph = scan_crate(upgrade_after(checks, refusals), FEATURES)
    assert warnings(graph) == label(graph) == []


def test_a_feature_is_built_with_the_one_whose_helper_it_calls():
    code = f"#[cfg({A})] " + upgrade_after("check(&e);", f"#[cfg({B})] fn check(e: &Env) {{ {SIGN} }}")
    graph = scan_crate(code, FEATURES)
    assert (label(graph), warnings(graph)) == ([["a", "b"]], [])
    assert graph.nodes["function:C.upgrade"].requires_auth


def test_a_build_that_only_seems_not_to_compile_is_judged():
    private = "#[contractimpl] impl C { fn upgrade() {} } trait U { fn upgrade(e: Env, code: BytesN<32>); }"
    public = f"#[cfg({A})] #[contractimpl] impl U for C {{ {UPGRADE.removeprefix('pub')} }}"
    assert warnings(scan_crate(private + public, FEATURES)) == [WITH_A]


@pytest.mark.parametrize(
    ("command", "is_released"),
    [
        ("stellar contract build --features a", True),
        ('cargo build --release \\\n --features "b c/a"', True),
        ("cargo build && cargo test --features a", False),
    ],
)
def test_a_tested_feature_that_a_script_builds_is_released(command, is_released):
    user = f'//- user/Cargo.toml\n[package]\nname = "user"\n{FOR_TESTS["of dev-dependencies"][2]}'
    graph = scan_crate(f"#[cfg({A})] {IMPL}\n{user}\n//- build.sh\n{command}", FEATURES)
    assert ("function:C.upgrade" in graph.nodes) is is_released


def test_a_refusal_that_no_feature_lifts_hides_nothing():
    assert warnings(scan_crate(f'#[cfg(not(custom))] compile_error!("no"); #[cfg({A})] {IMPL}', FEATURES)) == [WITH_A]


def test_one_name_for_another_contract_in_each_build():
    def module(name, condition, check):
        return f"#[cfg({condition})] mod {name} {{ use super::*; #[contract] pub struct D;\n" + upgrade_after(
            check, "}\n"
        ).replace("impl C", "impl D")

    graph = scan_crate(module("one", f"not({A})", f"{SIGN};") + module("other", A, ""), FEATURES)
    node, [finding] = graph.nodes["function:D.upgrade"], [each for each in graph.findings if each.severity == "warn"]
    assert warnings(graph) == [WITH_A]
    assert finding.line == node.under_features[0].line != node.line


def test_a_contract_that_only_a_feature_builds_takes_nobodys_id():
    other = f"""
        //- d/Cargo.toml
        [package]
        name = "d"
        {FEATURES}
        //- d/src/lib.rs
        #![cfg({A})]
        {PRELUDE} {IMPL}
    """
    graph = scan_crate(other)
    assert (label(graph, "contract:C"), label(graph, "contract:d.C")) == ([], [["a"]])
    assert exported(graph, "d.C") == {"upgrade"}
    assert graph.nodes["contract:d.C"].upgradeable is True


def test_an_effect_that_a_feature_adds_is_labelled():
    body = f"put(&e, Key::A); #[cfg({A})] put(&e, Key::B);"
    graph = scan_crate(f"#[contractimpl] impl C {{ pub fn f(e: Env) {{ {body} }} }}", FEATURES)
    written = {edge.target[-1]: edge.label for edge in graph.edges if edge.kind == "writes"}
    assert effects(graph) == {"writes Key::A", "writes Key::B"}
    assert written == {"A": [], "B": [["a"]]}
    assert label(graph, "storage:C.instance.Key::B") == [["a"]]


def test_what_hides_code_in_one_build_leaves_the_function_unjudged():
    graph = scan_crate(upgrade_after(f"{SIGN}; #[cfg({A})] guard::check(&e);"), f'guard = "1"\n{FEATURES}')
    assert {name: [node.id for node in nodes] for name, nodes in coverage(graph).by_source.items()} == {
        "guard": ["function:C.upgrade"]
    }


def test_many_features_in_one_function_are_tried_one_by_one():
    names = [f"f{at}" for at in range(20)]
    body = "".join(f'#[cfg(feature = "{name}")] put(&e, Key::A);' for name in names)
    features = "[features]\n" + "".join(f"{name} = []\n" for name in names)
    graph = scan_crate(f"#[contractimpl] impl C {{ pub fn f(e: Env) {{ {body} }} }}", features)
    assert graph.problems == []
    assert label(graph, "storage:C.instance.Key::A") == [[name] for name in sorted(names)]


def test_a_further_harm_under_a_feature_is_a_finding_of_its_own():
    store = "e.storage().instance().set(&Key::{}, &who);".format
    signed = "e.storage().instance().get::<_, Address>(&Key::A).unwrap().require_auth();"
    functions = f"pub fn f(e: Env, who: Address) {{ {store('A')} #[cfg({A})] {store('Admin')} }}"
    functions += f"pub fn g(e: Env) {{ {SIGN}; {signed} put(&e, Key::B) }}"
    found = [each.message for each in _with(functions).findings if each.severity == "warn"]
    assert sorted((message.startswith(WITH_A), "Admin" in message) for message in found) == [
        (False, False),
        (True, True),
    ]


def test_too_many_builds_are_reported(monkeypatch):
    monkeypatch.setattr(builds, "MOST_BUILDS", 1)
    graph = scan_crate(f"#[cfg({A})] fn one() {{}} #[cfg({B})] fn other() {{}}", FEATURES)
    assert [(each.kind, each.path) for each in graph.problems] == [("limit", "c/Cargo.toml")]


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        ("kit/src/lib.rs", "{  who", f"{{ {LAX} who"),
        ("c/src/m.rs", "kit::check(admin(&e));", ""),
        ("c/src/lib.rs", A, B),
        ("c/Cargo.toml", '"kit/lax"', '"kit/testutils"'),
    ],
)
def test_a_rescan_equals_a_fresh_scan(tmp_path, path, old, new):
    files = workspace(
        f'//- c/Cargo.toml\n[package]\nname = "c"\n[dependencies]\nkit = {{ path = "../kit" }}\n'
        f'[features]\na = []\nb = ["kit/lax"]\n//- c/src/lib.rs\n{PRELUDE}#[cfg({A})] mod m;\n'
        f"//- c/src/m.rs\nuse super::*; {upgrade_after('kit::check(admin(&e));')}{LIBRARY.replace('GATE', '')}"
    )
    files["c/src/lib.rs"] += '#[cfg(feature = "b")] fn more() {}' * (path == "c/Cargo.toml")
    files["kit/src/lib.rs"] = files["kit/src/lib.rs"].replace("{  who", f"{{ {LAX} who" if "toml" in path else "{  who")
    before = scan(MemoryTree(files), "p", Cache(tmp_path))
    edited = MemoryTree({**files, path: files[path].replace(old, new)})
    assert before != scan(edited, "p", Cache(tmp_path)) == scan(edited, "p")
    assert scan(MemoryTree(files), "p", Cache(tmp_path)) == before


def _with(functions):
    return scan_crate(f"#[contractimpl] impl C {{ {functions} }}", FEATURES)


COMPARED = {
    "moved behind a feature": ("pub fn f() {}", f"#[cfg({A})] pub fn f() {{}}", ["`C.f` was exported"]),
    "moved into the default": (f"#[cfg({A})] pub fn f() {{}}", "pub fn f() {}", []),
    "gone from a feature": (f"#[cfg({A})] pub fn f() {{}}", "", [f"{WITH_A}: `C.f` was exported"]),
    "taken out by a feature": ("pub fn f() {}", f"#[cfg(not({A}))] pub fn f() {{}}", [f"{WITH_A}: `C.f` was exported"]),
    "changed by a feature": ("pub fn f() {}", f"pub fn f(#[cfg({A})] n: u32) {{}}", [f"{WITH_A}: `C.f` has changed"]),
    "gone from every build": (
        f"pub fn f() {{}} #[cfg({A})] pub fn g() {{}}",
        f"#[cfg({A})] pub fn g() {{}}",
        ["`C.f`"],
    ),
}


@pytest.mark.parametrize(("old", "new", "told"), **cases(COMPARED))
def test_an_upgrade_is_compared_build_by_build(old, new, told):
    found = compare(_with(old), _with(new), "main")
    assert [each.message[: len(start)] for each, start in zip(found, told, strict=True)] == told


@pytest.mark.parametrize("names", [["x"], ["x", "y"]])
def test_a_deployment_is_held_against_the_build_that_it_is_most_like(names):
    graph = _with(f"pub fn f(x: u32, #[cfg({A})] y: u32) {{}}")
    function = {"name": "f", "params": [{"name": name, "type": "u32"} for name in names]}
    built = as_deployed(Version(Index(graph), graph.nodes["contract:C"]), {"functions": [function], "types": {}})
    assert [each.name for each in built.functions["f"].params] == names


@pytest.mark.parametrize(
    ("condition", "config", "is_on"),
    [
        ("mainnet", '[build]\nrustflags = ["--cfg", "mainnet"]', True),
        ('net = "main"', "[target.wasm32v1-none]\nrustflags = '--cfg=net=\"main\"'", True),
        ("mainnet", '[target.x86_64-apple-darwin]\nrustflags = ["--cfg", "mainnet"]', False),
        ("mainnet", '[build]\nrustflags = "--cfg mainnet"\n[target.wasm32v1-none]\nrustflags = "-Copt-level=z"', False),
    ],
)
def test_a_cfg_option_from_the_cargo_configuration_is_on(condition, config, is_on):
    files = workspace(f"//- c/src/lib.rs\n{PRELUDE}#[cfg({condition})] {IMPL}") | {".cargo/config.toml": config}
    assert ("function:C.upgrade" in scan(MemoryTree(files), "project").nodes) == is_on


CHECK = f"fn check(e: &Env) {{ {SIGN} }}"
ONLY_WITH_A = {
    "a proof that nothing calls": (f"{CHECK}\n#[cfg({A})] mod proofs {{ use super::*; fn prove() {{}} }}", 1, []),
    "another helper": (f"#[cfg(not({A}))] {CHECK} #[cfg({A})] fn check(e: &Env) {{}}", 2, [WITH_A]),
    "another helper, imported under a new name": (
        f"use m::inner as check; mod m {{ use super::*; #[cfg({A})] pub fn inner(e: &Env) {{}}\n"
        f"#[cfg(not({A}))] pub fn inner(e: &Env) {{ {SIGN} }} }}",
        2,
        [WITH_A],
    ),
    "a helper that hides one from a glob": (
        f"use m::*; mod m {{ use super::{{admin, Env}}; pub {CHECK} }}\n#[cfg({A})] fn check(e: &Env) {{}}",
        2,
        [WITH_A],
    ),
    "another constant": (
        f"#[cfg({A})] const ON: bool = false;\n#[cfg(not({A}))] const ON: bool = true;\n"
        f"fn check(e: &Env) {{ if ON {{ {SIGN} }} }}",
        2,
        [WITH_A],
    ),
}


@pytest.mark.parametrize(("items", "followed", "warned"), ONLY_WITH_A.values(), ids=ONLY_WITH_A)
def test_builds_that_run_the_same_code_are_followed_once(monkeypatch, items, followed, warned):
    monkeypatch.setattr(parallel, "MOST_WORKERS", 1)
    calls, follow = [], Analyser._follow
    monkeypatch.setattr(Analyser, "_follow", lambda *given: calls.append(given) or follow(*given))
    graph = scan_crate(upgrade_after("check(&e);", "\n" + items), FEATURES)
    assert (len(calls), warnings(graph)) == (followed, warned)
