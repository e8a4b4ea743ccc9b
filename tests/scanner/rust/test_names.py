"""A name means what rustc would take it to mean. In each case the right function writes `A` and a decoy `B`."""

import pytest

from support.facts import cases, does, effects, scan_body

A = "{ crate::put(e, crate::Key::A) }"
B = "{ crate::put(e, crate::Key::B) }"
GO = "fn go(e: &soroban_sdk::Env)"

MODULES = {
    "namesakes": ("a::go(&e)", f"mod b {{ pub {GO} {B} }} mod a {{ pub {GO} {A} }}"),
    "renamed import": ("run(&e)", f"use a::go as run; mod a {{ pub {GO} {A} pub fn run(e: &Env) {B} }}"),
    "self in a list": ("x::go(&e)", f"use a::{{self as x}}; mod a {{ pub {GO} {A} }} {GO} {B}"),
    "re-export": ("b::go(&e)", f"mod a {{ pub {GO} {A} }} mod b {{ pub use crate::a::*; }} {GO} {B}"),
    "a glob of a module that a glob brings": (
        "go(&e)",
        f"use b::*; use a::*; mod a {{ pub mod b {{ pub {GO} {A} }} }}",
    ),
    "item beats glob": ("go(&e)", f"use b::*; mod b {{ pub {GO} {B} }} {GO} {A}"),
    "import beats glob": ("go(&e)", f"use b::*; use a::go; mod b {{ pub {GO} {B} }} mod a {{ pub {GO} {A} }}"),
    "a glob skips what is private": ("go(&e)", f"use b::*; use a::*; mod b {{ {GO} {B} }} mod a {{ pub {GO} {A} }}"),
    "a glob skips private imports": (
        "go(&e)",
        f"use m::*; use a::*; mod m {{ use crate::b::go; use crate::b::*; }} mod b {{ pub {GO} {B} }}"
        f"mod a {{ pub(crate) {GO} {A} }}",
    ),
    "a child sees private names": ("m::run(&e)", f"{GO} {A} mod m {{ use super::*; pub fn run(e: &Env) {{ go(e) }} }}"),
    "globs in a cycle": (
        "b::go(&e)",
        f"mod a {{ pub use crate::b::*; pub {GO} {A} }} mod b {{ pub use crate::a::*; }}",
    ),
    "super twice": (
        "a::b::run(&e)",
        f"{GO} {A} mod a {{ {GO} {B} pub mod b {{ pub fn run(e: &crate::Env) {{ super::super::go(e) }} }} }}",
    ),
    "item in a block": (f"{GO} {A} go(&e)", f"{GO} {B}"),
    "import in a block": ("use a::go; go(&e)", f"mod a {{ pub {GO} {A} }} {GO} {B}"),
    "a block sees outer names past a foreign glob": ("use soroban_sdk::xdr::*; go(&e)", f"{GO} {A}"),
    "local beats function": ("let go = |e: &Env| put(e, Key::A); go(&e)", f"{GO} {B}"),
    "variants by glob": ("use Key::*; put(&e, A)", ""),
    "raw identifier": ("r#move(&e)", f"fn r#move(e: &Env) {A}"),
    "file": (
        "a::b::go(&e)",
        f"mod a;\n//- c/src/a.rs\npub mod b;\n//- c/src/a/b/mod.rs\npub {GO} {A}\n//- c/src/b.rs\npub {GO} {B}",
    ),
    "path attribute": (
        "a::go(&e)",
        f'#[path = "x/y.rs"] mod a;\n//- c/src/x/y.rs\npub {GO} {A}\n//- c/src/a.rs\npub {GO} {B}',
    ),
    "include": ("go(&e)", f'include!("more.rs");\n//- c/src/more.rs\n{GO} {A}'),
    "cfg_if": (
        "a::go(&e)",
        f"cfg_if::cfg_if! {{ if #[cfg(test)] {{ mod a {{ pub {GO} {B} }} }} "
        f"else {{ mod a; }} }}\n//- c/src/a.rs\npub {GO} {A}",
    ),
    "cfg on an item": (
        "go(&e)",
        f'#[cfg(target_family = "wasm")] {GO} {A} #[cfg(not(target_family = "wasm"))] {GO} {B}',
    ),
    "cfg inside cfg_attr": ("go(&e)", f"{GO} {A} #[cfg_attr(not(test), cfg(test))] {GO} {B}"),
    "cfg on a statement": ("#[cfg(test)] put(&e, Key::B); #[cfg(not(test))] { put(&e, Key::A); }", ""),
    "cfg as a condition": ("if cfg!(debug_assertions) { put(&e, Key::B) } else { put(&e, Key::A) }", ""),
    "code after oddly closed tests": ("go(&e)", f"#[cfg(test)]\nmod t {{\nfn x() {{}} }}\n{GO} {{\nput(e, Key::A)\n}}"),
}

TWO = f"trait P {{ {GO}; }} trait Q {{ {GO}; }} struct S; impl Q for S {{ {GO} {B} }} impl P for S {{ {GO} {A} }}"
TYPES = {
    "Self": ("Self::go(&e)", f"impl C {{ {GO} {A} }} {GO} {B}"),
    "receiver": (
        "S.go(&e)",
        f"struct T; struct S; impl T {{ fn go(&self, e: &Env) {B} }} impl S {{ fn go(&self, e: &Env) {A} }}",
    ),
    "receiver from a function": (
        "make().go(&e)",
        f"struct S; struct T; fn make() -> S {{ S }} impl T {{ fn go(&self, e: &Env) {B} }} "
        f"impl S {{ fn go(&self, e: &Env) {A} }}",
    ),
    "inherent beats trait": ("S::go(&e)", f"struct S; trait P {{ {GO} {B} }} impl P for S {{}} impl S {{ {GO} {A} }}"),
    "default": ("S::go(&e)", f"struct S; trait P {{ {GO} {A} }} impl P for S {{}}"),
    "override": (
        "S::run(&e)",
        f"struct S; trait P {{ {GO} {B} fn run(e: &Env) {{ Self::go(e) }} }} impl P for S {{ {GO} {A} }}",
    ),
    "named trait": ("<S as P>::go(&e)", TWO),
    "named trait beats inherent": ("<S as P>::go(&e)", f"{TWO} impl S {{ {GO} {B} }}"),
    "trait by path": (
        "P::go(&S, &e)",
        f"struct S; trait P {{ fn go(&self, e: &Env); }} impl S {{ fn go(&self, e: &Env) {B} }} "
        f"impl P for S {{ fn go(&self, e: &Env) {A} }}",
    ),
    "a default calls its own trait": (
        "S::run(&e)",
        f"struct S; trait P {{ {GO} {A} fn run(e: &Env) {{ Self::go(e) }} }} impl P for S {{}} impl S {{ {GO} {B} }}",
    ),
    "type parameter": (
        "run::<S>(&e)",
        f"trait P {{ {GO}; }} struct T; struct S; impl P for T {{ {GO} {B} }} impl P for S {{ {GO} {A} }}"
        "fn run<X: P>(e: &Env) { X::go(e) }",
    ),
    "associated type": (
        "C::run(&e)",
        f"struct S; struct T; impl S {{ {GO} {A} }} impl T {{ {GO} {B} }} impl P for C {{ type Kind = S; }}"
        "trait P { type Kind; fn run(e: &Env) { Self::Kind::go(e) } } impl P for T { type Kind = T; }",
    ),
    "associated type of a named trait": (
        "<C as P>::Kind::go(&e)",
        f"struct S; struct T; impl S {{ {GO} {A} }} impl T {{ {GO} {B} }} trait P {{ type Kind; }} "
        f"trait Q {{ type Kind; }}"
        "impl Q for C { type Kind = T; } impl P for C { type Kind = S; }",
    ),
    "associated type of the trait at hand": (
        "C::run(&e)",
        f"struct S; struct T; impl S {{ {GO} {A} }} impl T {{ {GO} {B} }} trait Q {{ type Kind; }}"
        "trait P { type Kind; fn run(e: &Env) { Self::Kind::go(e) } }"
        "impl Q for C { type Kind = T; } impl P for C { type Kind = S; }",
    ),
    "associated constant": (
        "S::go(&e)",
        "trait P { const KEY: Key = Key::B; fn go(e: &Env) { put(e, Self::KEY) } } struct S; "
        "impl P for S { const KEY: Key = Key::A; }",
    ),
    "impls for different arguments": (
        "W::<S>::go(&e)",
        f"struct S; struct T; struct W<X>(X); impl W<T> {{ {GO} {B} }} impl W<S> {{ {GO} {A} }}",
    ),
    "alias": ("Other::go(&e)", f"struct S; type Other = S; impl S {{ {GO} {A} }}"),
    "aliased enum": ("put(&e, K::A)", "type K = Key;"),
    "blanket impl": ("who.go(&e)", f"trait P {{ fn go(&self, e: &Env) {A} }} impl<T> P for T {{}}"),
    "From picked by its argument": (
        "put(&e, Key::from(S))",
        "struct S; struct T; impl From<T> for Key { fn from(_: T) -> Key { Key::B } } "
        "impl From<S> for Key { fn from(_: S) -> Key { Key::A } }",
    ),
    "into": ("put(&e, S.into())", "struct S; impl From<S> for Key { fn from(_: S) -> Key { Key::A } }"),
    "into, from a foreign type": (
        "put(&e, n.into())",
        "impl From<i128> for Key { fn from(_: i128) -> Key { Key::A } }",
    ),
    "function as a value": ("run(&e, go)", f"{GO} {A} fn run(e: &Env, f: fn(&Env)) {{ f(e) }}"),
}


@pytest.mark.parametrize(("body", "items"), **cases(MODULES | TYPES))
def test_a_name_leads_to_its_own_definition(body, items):
    assert does(body, items) == {"writes Key::A"}


def test_an_associated_type_that_cannot_be_told_is_not_guessed():
    items = f"""struct S; struct T; impl S {{ {GO} {A} }} impl T {{ {GO} {B} }} trait P<X> {{ type Out; }}
        impl P<u32> for C {{ type Out = T; }} impl P<u64> for C {{ type Out = S; }}"""
    assert "writes Key::B" not in does("<C as P<u64>>::Out::go(&e)", items)


def test_calls_cross_crates_and_their_re_exports():
    items = """
        //- facade/src/lib.rs
        pub use inner::deep::mark as go;
        //- inner/src/lib.rs
        pub mod deep { pub fn mark<K>(e: &soroban_sdk::Env, key: &K) { e.storage().temporary().set(key, &1) } }
    """
    assert does("facade::go(&e, &Key::A)", items) == {"writes temporary Key::A"}


@pytest.mark.parametrize(
    ("asked", "key"),
    [("", "A"), (", default-features = false", "B"), (', default-features = false, features = ["all"]', "A")],
)
def test_a_dependency_is_built_with_the_features_asked_of_it(asked, key):
    items = """
        //- lib/Cargo.toml
        [package]
        name = "lib"
        [features]
        default = ["all"]
        all = ["one"]
        one = []
        //- lib/src/lib.rs
        pub const ON: bool = cfg!(feature = "one");
    """
    body = "put(&e, if lib::ON { Key::A } else { Key::B })"
    assert does(body, items, f'lib = {{ path = "../lib"{asked} }}') == {f"writes Key::{key}"}


UNSEEN = {
    "function": ("guard::check(&e);", "", "guard::check"),
    "function by glob, beside the SDK's": ("check(&e);", "use soroban_sdk::*; use guard::*;", "guard::check"),
    "type by glob, beside the SDK's": ("Gate::check(&e);", "use soroban_sdk::*; use guard::*;", "guard::Gate::check"),
    "function that a macro may have made": ("check(&e);", "use soroban_sdk::*; guard::helpers!();", "check"),
    "type that a macro may have made": ("Gate::check(&e);", "guard::helpers!();", "Gate::check"),
    "macro": ("guard::check!(e);", "", "check!"),
    "macro by macro_use": ("check!(e);", "#[macro_use] extern crate guard;", "check!"),
    "macro whose arguments are not Rust": ("guard::check!(admin of e);", "", "check!"),
    "attribute": ("go(&e)", "#[guard::only_admin] fn go(e: &Env) {}", "#[only_admin]"),
    "attribute by glob": ("go(&e)", "use guard::*; #[only_operator] fn go(e: &Env) {}", "#[only_operator]"),
    "attribute by macro_use": ("go(&e)", "#[macro_use] extern crate guard; #[gated] fn go(e: &Env) {}", "#[gated]"),
    "extension method on Env": ("e.check_admin();", "use guard::Checks;", ".check_admin()"),
    "extension method on an address": ("who.check_admin();", "use guard::Checks;", ".check_admin()"),
    "method that is handed Env": ("Key::A.save(&e, 1);", "use guard::Stored;", ".save()"),
}


@pytest.mark.parametrize(("body", "items", "name"), **cases(UNSEEN))
def test_absent_code_that_could_act_is_named_and_leaves_the_contract_in_doubt(body, items, name):
    graph = scan_body(body, items, 'guard = "1"')
    assert effects(graph) == {f"unseen {name}"}
    assert graph.nodes["function:C.f"].authority[0].kind == "unknown"
    assert graph.nodes["contract:C"].upgradeable is None


HARMLESS = {
    "no Env or address": ("guard::square(n);", ""),
    "the compiler's attributes": (
        "go(&e)",
        "#[inline(always)] #[allow(unused)] #[rustfmt::skip] #[must_use] fn go(e: &Env) {}",
    ),
    "core's macros": ('assert!(n > 0, "{}", n); let _ = core::format_args!("{:?}", who); matches!(n, 1 | 2);', ""),
    "the SDK by glob": (
        'let _ = (String::from_str(&e, "a"), U256::from_u32(&e, 1), bytes!(&e, 0x01));',
        "use soroban_sdk::*;",
    ),
    "conversions": (
        "go::<_>(&e, n.into_val(&e)); who.to_xdr(&e); who.to_string(); Key::A.into_val(&e);",
        "fn go<V>(e: &Env, v: Val) { V::try_from_val(e, &v); }",
    ),
}


@pytest.mark.parametrize(("body", "items"), **cases(HARMLESS))
def test_absent_code_that_cannot_act_raises_no_doubt(body, items):
    assert does(body, items, 'guard = "1"') == set()
