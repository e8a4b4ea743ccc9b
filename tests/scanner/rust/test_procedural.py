"""Which procedural macro runs on what, and when. Python stands in for the macros; `make oracle` has real ones."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from soroban_memory.scanner.model import FunctionNode
from soroban_memory.scanner.rust.additions import Additions
from soroban_memory.scanner.rust.items import Origin
from soroban_memory.scanner.rust.token_stream import lex, spelled
from soroban_memory.scanner.scan import scan
from soroban_memory.scanner.workspace.tree import MemoryTree
from support.facts import PRELUDE, does, effects
from support.workspaces import workspace

MANIFEST = '//- m/Cargo.toml\n[package]\nname = "m"\n[lib]\nproc-macro = true\n//- m/src/lib.rs\n'


def own(text):
    return [(token.text, 0) for token in lex(text, Origin(""))]


class Macros:
    def __init__(self):
        self.macros = dict.fromkeys(["gate", "contractimpl", "twin", "bare"], "attribute")
        self.macros |= {"Stored": "derive", "entry": "call"}
        self.helpers = frozenset(["option"])

    def expand(self, name, arguments, given, _user):
        kept = [(word, span) for span, word in enumerate(given, 1 + len(arguments or ()))]
        return getattr(self, name)(given, kept)

    def gate(self, words, kept):
        body = words.index("{") + 1
        return [*kept[:body], *own("admin(&e).require_auth();"), *kept[body:]]

    def contractimpl(self, _, kept):
        return [*own("#[soroban_sdk::contractimpl]"), *kept]

    def twin(self, words, kept):
        made = own("pub fn twin(e: Env) {}")
        return [*kept[:-1], *made, kept[-1]] if "impl" in words else [*kept, *made]

    def bare(self, words, kept):
        return kept[words.index("impl") :]

    def Stored(self, words, _):
        name = words[words.index("struct") + 1]
        return own(f"impl {name} {{ fn store(e: &Env) {{ put(e, Key::B) }} }}")

    def entry(self, words, _):
        return own(f"#[contractimpl] impl C {{ #[m::gate] pub fn {words[0]}(e: Env) {{ put(&e, Key::A) }} }}")


def expanded(code):
    files = workspace(f"{MANIFEST}//- c/src/lib.rs\n{PRELUDE}{code}\n// m::\n")
    graph = scan(MemoryTree(files), "project", additions=Additions({"m": Macros()}))
    assert graph.problems == []
    return graph


def exports(graph):
    return {node.title.rpartition(".")[2]: node for node in graph.of_kind(FunctionNode)}


@pytest.mark.parametrize(
    ("before", "attribute"),
    [
        ("", "m::gate"),
        ("use m::gate;", "gate"),
        ("use m::*;", "gate"),
        ("use m::gate as only;", "only"),
        ("#[macro_use] extern crate m;", "gate"),
        ("mod all { pub use soroban_sdk::*; pub use m::*; } use all::gate;", "gate"),
        ("", "cfg_attr(not(test), m::gate)"),
    ],
)
def test_a_macro_is_found_by_any_of_its_names(before, attribute):
    graph = expanded(f"{before} #[contractimpl] impl C {{ #[{attribute}] pub fn f(e: Env) {{ put(&e, Key::A) }} }}")
    assert (exports(graph)["f"].requires_auth, exports(graph)["f"].hidden_by) == (True, [])


def test_a_namesake_from_elsewhere_is_not_run():
    graph = expanded("use other::gate; #[contractimpl] impl C { #[gate] pub fn f(e: Env) { put(&e, Key::A) } }")
    assert exports(graph)["f"].hidden_by


@pytest.mark.parametrize(
    ("code", "names"),
    [
        ("#[m::twin] #[contractimpl] impl C { pub fn f(e: Env) {} }", {"f", "twin"}),
        ("#[contractimpl] #[m::twin] impl C { pub fn f(e: Env) {} }", {"f"}),
        ("#[contractimpl] impl C { #[m::twin] pub fn f(e: Env) {} }", {"f"}),
        ("#[contractimpl] #[m::bare] impl C { pub fn f(e: Env) {} }", {"f"}),
        ("#[m::contractimpl] impl C { pub fn f(e: Env) {} }", {"f"}),
        ("m::entry!(made);", {"made"}),
        ("macro_rules! r { () => { #[m::contractimpl] impl C { pub fn f(e: Env) {} } } } r!();", {"f"}),
    ],
)
def test_the_sdk_exports_what_it_is_shown(code, names):
    found = exports(expanded(code))
    assert found.keys() == names
    assert not any(node.hidden_by for node in found.values())


def test_a_derive_adds_to_its_item_and_its_options_hide_nothing():
    code = """#[contract] #[derive(Clone, m::Stored)] #[option(1)] pub struct D;
        #[contractimpl] impl D { pub fn f(e: Env) { D::store(&e) } }"""
    graph = expanded(code)
    assert effects(graph, "D.f") == {"writes Key::B"}
    assert graph.nodes["contract:D"].hidden_by == []


def test_a_finding_names_the_macro_that_wrote_its_step():
    graph = expanded("""#[derive(m::Stored)] struct S;
        #[contractimpl] impl C {
            pub fn open(e: Env) { S::store(&e) }
            pub fn closed(e: Env) { admin(&e).require_auth(); S::store(&e) }
            pub fn go(e: Env) { assert!(e.storage().instance().get::<_, u32>(&Key::B).is_none()); put(&e, Key::A) }
        }""")
    assert any("in code from `#[derive(Stored)]`" in step.text for each in graph.findings for step in each.evidence)


def test_a_constant_that_names_an_absent_enums_variant_decides_a_match():
    items = "const TIER: host::Tier = host::Tier::Short;"
    body = "match TIER { host::Tier::Long => put(&e, Key::A), host::Tier::Short => put(&e, Key::B) }"
    assert does(body, items, 'host = "1"') == {"writes Key::B"}


def test_keys_whose_constants_share_a_name_stay_apart():
    items = """trait Named { const KEY: Symbol; fn save(e: &Env) { e.storage().instance().set(&Self::KEY, &1u32) } }
        struct Fee; impl Named for Fee { const KEY: Symbol = symbol_short!("fee"); }
        struct Cap; impl Named for Cap { const KEY: Symbol = symbol_short!("cap"); }"""
    assert does("Fee::save(&e); Cap::save(&e);", items) == {"writes fee", "writes cap"}


_PIECES = ["a", "r#b", "'c", "'d'", '"e\n//"', 'r#"""#', "1.5", "0..2", "::", "->", ".", "#", "(", "]", "\n", " "]


@settings(max_examples=200, deadline=None)
@given(st.lists(st.sampled_from([*_PIECES, "/* x */", "// y\n", ",", "&", "<"])).map(" ".join))
def test_spelling_keeps_every_token_on_its_line(text):
    tokens = lex(text, Origin("lib.rs"))
    assert lex(*spelled(tokens, "lib.rs")) == tokens
