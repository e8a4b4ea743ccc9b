"""Values are followed through locals, branches, loops, closures and structs."""

import pytest

from support.facts import cases, does, scan_body

PICK = "fn pick(first: bool) -> Key { match first { true => Key::A, false => Key::B } }"
ONLY_A = {
    "shadowing": ("let k = Key::B; let k = Key::A; put(&e, k)", ""),
    "shadowing ends with its block": ("let k = Key::A; { let k = Key::B; } put(&e, k)", ""),
    "shadowing ends with its arm": ("let k = Key::A; if let Some(k) = Some(Key::B) {} put(&e, k)", ""),
    "assignment": ("let mut k = Key::B; k = Key::A; put(&e, k)", ""),
    "late initialisation": ("let k; k = Key::A; put(&e, k)", ""),
    "tuple": ("let (_, k) = (Key::B, Key::A); put(&e, k)", ""),
    "array index": ("let keys = [Key::B, Key::A]; put(&e, keys[1])", ""),
    "field": ("let s = S { x: Key::B, y: Key::A }; put(&e, s.y)", "struct S { x: Key, y: Key }"),
    "struct update": (
        "let s = S { y: Key::A, ..S { x: Key::B, y: Key::B } }; put(&e, s.y)",
        "struct S { x: Key, y: Key }",
    ),
    "mutable borrow": ("let mut k = Key::B; swap(&mut k); put(&e, k)", "fn swap(k: &mut Key) { *k = Key::A }"),
    "mutating method": (
        "let mut s = S(Key::B); s.flip(); put(&e, s.0)",
        "struct S(Key); impl S { fn flip(&mut self) { self.0 = Key::A } }",
    ),
    "literal picks an arm": ("put(&e, pick(true))", PICK),
    "variant picks an arm": (
        "put(&e, Role::X.key())",
        "enum Role { X, Y } impl Role { fn key(&self) -> Key { match self { Self::Y => Key::B, Self::X => Key::A } } }",
    ),
    "number picks an arm": ("put(&e, match ONE { 0 => Key::B, 1 => Key::A, _ => Key::B })", "const ONE: u32 = 3 - 2;"),
    "option": ("put(&e, Some(Key::A).unwrap_or(Key::B))", ""),
    "let else": ("let Some(k) = Some(Key::A) else { return put(&e, Key::B) }; put(&e, k)", ""),
    "after a return": ("put(&e, Key::A); return; put(&e, Key::B)", ""),
    "only on the way to a panic": ("if flag { put(&e, Key::B); panic!() } put(&e, Key::A)", ""),
    "closure never called": ("let later = || put(&e, Key::B); put(&e, Key::A)", ""),
    "closure captures": ("let k = Key::A; run(|| put(&e, k))", "fn run(f: impl Fn()) { f() }"),
    "closure of an unknown adaptor": ("(0..n).take_while(|_| { put(&e, Key::A); true }).count();", ""),
    "function given to an unknown adaptor": ("[&e].iter().flat_map(go).count();", "fn go(e: &Env) { put(e, Key::A) }"),
    "find_map": ("put(&e, (0..n).find_map(|_| Some(Key::A)).unwrap())", ""),
    "filter_map": ("for k in (0..n).filter_map(|_| Some(Key::A)) { put(&e, k) }", ""),
    "loop value": ("let k = loop { if flag { break Key::A; } }; put(&e, k)", ""),
    "labelled block": ("let k = 'found: { if flag { break 'found Key::A; } panic!() }; put(&e, k)", ""),
    "cloned in a loop": ("let k = Key::A; for _ in 0..n { put(&e, k.clone()) }", ""),
    "recursion": ("go(&e, n)", "fn go(e: &Env, n: i128) { if n > 0 { go(e, n - 1) } else { put(e, Key::A) } }"),
    "inside assert": ("assert!({ put(&e, Key::A); flag }); debug_assert!({ put(&e, Key::B); flag });", ""),
    "inside vec": ("vec![&e, put(&e, Key::A)];", ""),
    "inside a repeated array": ("let _ = [put(&e, Key::A); 2];", ""),
}
BOTH = {
    "if": ("put(&e, if flag { Key::A } else { Key::B })", ""),
    "every arm": ("put(&e, pick(flag))", PICK),
    "assigned in a branch": ("let mut k = Key::A; if flag { k = Key::B } put(&e, k)", ""),
    "list": ("for k in [Key::A, Key::B] { put(&e, k) }", ""),
    "constant list": ("KEYS.iter().for_each(|k| put(&e, k.clone()))", "const KEYS: [Key; 2] = [Key::A, Key::B];"),
    "flag changed between rounds": ("let mut first = true; while flag { put(&e, pick(first)); first = false; }", PICK),
    "counter": ("let mut i = 0; while i < n { put(&e, pick(i == 0)); i += 1; }", PICK),
    "flag changed by a closure": (
        "let mut first = true; (0..n).for_each(|_| { put(&e, pick(first)); first = false; });",
        PICK,
    ),
    "key changed between rounds": ("let mut k = Key::A; for _ in 0..n { put(&e, k); k = Key::B; }", ""),
    "after a labelled break": ("'outer: for _ in 0..n { loop { put(&e, Key::A); break 'outer; } } put(&e, Key::B)", ""),
    "trait object": (
        "let x: &dyn P = if flag { &S } else { &T }; put(&e, x.key())",
        "trait P { fn key(&self) -> Key { Key::A } } struct S; struct T; impl P for S {}"
        "impl P for T { fn key(&self) -> Key { Key::B } }",
    ),
    "guarded arm": ("put(&e, match Some(n) { Some(x) if x > 0 => Key::A, _ => Key::B })", ""),
    "changed through a borrow": (
        "let mut first = true; let r = &mut first; if flag { *r = false; } put(&e, pick(first))",
        PICK,
    ),
    "changed through a borrowed array": (
        "let mut flags = [true]; if flag { lower(&mut flags) } put(&e, pick(flags[0]))",
        PICK + "fn lower(flags: &mut [bool; 1]) { flags[0] = false }",
    ),
    "swapped": (
        "let (mut x, mut y) = (true, false); if flag { core::mem::swap(&mut x, &mut y); } put(&e, pick(x))",
        PICK,
    ),
    "option filled in place": ("let mut x = None; if flag { x.replace(1); } put(&e, pick(x.is_some()))", PICK),
    "option emptied in place": ("let mut x = Some(1); if flag { x.take(); } put(&e, pick(x.is_some()))", PICK),
}


@pytest.mark.parametrize(("body", "items"), **cases(ONLY_A))
def test_only_the_value_that_arrives_is_reported(body, items):
    assert does(body, items) == {"writes Key::A"}


@pytest.mark.parametrize(("body", "items"), **cases(BOTH))
def test_every_value_that_can_arrive_is_reported(body, items):
    assert does(body, items) == {"writes Key::A", "writes Key::B"}


@pytest.mark.parametrize(
    ("body", "always"),
    [
        ("put(&e, Key::A)", True),
        ("if flag { panic!() } put(&e, Key::A)", True),
        ("if flag { put(&e, Key::A) } else { panic!() }", True),
        ("if flag { put(&e, Key::A) }", False),
        ("if flag { return; } put(&e, Key::A)", False),
        ("for _ in 0..n { put(&e, Key::A) }", False),
        ("flag.then(|| put(&e, Key::A));", False),
        ("'skip: { if flag { break 'skip; } put(&e, Key::A) }", False),
    ],
)
def test_an_edge_says_whether_every_successful_call_takes_it(body, always):
    assert [edge.always for edge in scan_body(body).edges if edge.kind == "writes"] == [always]
