import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from soroban_memory.base.secrets.redact import redact_file
from soroban_memory.scanner.outline.languages import LANGUAGES, language_of
from soroban_memory.scanner.outline.tags import outline, redacted_outline
from support.memories import noise, strkey

# Each: the source, then its symbols (`+` public, `-` private, calls after `>`), imports and implementations.
SAMPLES = {
    "a.rs": (
        """use soroban_sdk::{Env, Address};
        pub struct Vault { total: i128 }
        const SECRET: &str = "hidden";
        impl<'a> api::Store<u32> for &'a Vault {
            fn put(
                env: Env, // the host
                amount: i128,
            ) -> u32 { fn inner() {} 1 }
        }
        impl Vault { fn own() {} }
        pub trait Store { fn put(env: Env); }""",
        [
            "+struct Vault: pub struct Vault",
            "-constant SECRET: const SECRET: &str",
            "+method Vault.put: fn put(env: Env, amount: i128) -> u32",
            "-method Vault.own: fn own()",
            "+trait Store: pub trait Store",
            "+method Store.put: fn put(env: Env)",
        ],
        ["soroban_sdk"],
        ["Vault:Store"],
    ),
    "a.ts": (
        """import { x } from "./net";
        export interface Signer extends Base<T> { sign(a: string): void }
        export class Wallet extends ui.Panel implements Signer, Other {
            private async sign(a: string): Promise<void> { this.send(); log(a) }
        }
        export const pay = async (to: string): Promise<void> => { const inner = () => 1; new Wallet() };
        export const KEY = "hidden";
        type Id = string;""",
        [
            "+interface Signer: interface Signer extends Base<T>",
            "+method Signer.sign: sign(a: string): void",
            "+class Wallet: class Wallet extends ui.Panel implements Signer, Other",
            "-method Wallet.sign: private async sign(a: string): Promise<void> > send log",
            "+function pay: pay = async (to: string): Promise<void> > Wallet",
            "+constant KEY: KEY",
            "-type Id: type Id",
        ],
        ["./net"],
        ["Signer:Base", "Wallet:Other", "Wallet:Panel", "Wallet:Signer"],
    ),
    "a.tsx": (
        "export default function App(p: Props) { return <div><Button /></div> }",
        ["+function App: function App(p: Props) > Button"],
        [],
        [],
    ),
    "a.js": (
        "const fs = require('fs');\nfunction deploy(name) { fs.read() }\n"
        "module.exports.run = function (a) { deploy() }",
        ["-function deploy: function deploy(name) > read", "+function run: module.exports.run = function (a) > deploy"],
        ["fs"],
        [],
    ),
    "a.py": (
        "import os.path as p\nfrom .net import x\nLIMIT = 3\n"
        "class A(m.Base, metaclass=M):\n    def _go(self, n=1) -> int:\n        # why\n        return run(n)\n",
        [
            "+constant LIMIT: LIMIT",
            "+class A: class A(m.Base, metaclass=M)",
            "-method A._go: def _go(self, n=1) -> int > run",
        ],
        ["os.path", ".net"],
        ["A:Base"],
    ),
    "a.go": (
        'package a\nimport "net/http"\ntype Pool struct { n int }\n'
        "func (p *Pool) Swap(n int) error { return check(n) }\n",
        ["+struct Pool: Pool struct", "+method Pool.Swap: func (p *Pool) Swap(n int) error > check"],
        ["net/http"],
        [],
    ),
    "a.c": (
        '#include "pool.h"\nstatic char *name(int n) { return find(n); }',
        ["-function name: static char *name(int n) > find"],
        ["pool.h"],
        [],
    ),
    "a.cpp": (
        "class Pool : public Base { int size() { return 1; } };\nvoid Pool::swap(int n) { size(); }",
        [
            "+class Pool: class Pool : public Base",
            "+method Pool.size: int size()",
            "+method Pool.swap: void Pool::swap(int n) > size",
        ],
        [],
        ["Pool:Base"],
    ),
    "A.java": (
        "import a.b.C;\npublic class A extends B implements I { private int go(int n) { return run(n); } }",
        ["+class A: public class A extends B implements I", "-method A.go: private int go(int n) > run"],
        ["a.b.C"],
        ["A:B", "A:I"],
    ),
    "a.rb": (
        "require 'json'\nclass A < B\n  def go(n)\n    run(n)\n  end\nend\n",
        ["+class A: class A < B", "+method A.go: def go(n) > run"],
        ["json"],
        ["A:B"],
    ),
    "a.scala": (
        "import a.b.C\nclass A extends B { def go(n: Int): Int = run(n) }",
        ["+class A: class A extends B", "+method A.go: def go(n: Int): Int > run"],
        ["a.b.C"],
        ["A:B"],
    ),
    "a.swift": (
        "import UIKit\nclass A: B {\n  func go(n: Int) -> Int { return run(n) }\n}\n",
        ["+class A: class A: B", "+method A.go: func go(n: Int) -> Int > run"],
        ["UIKit"],
        ["A:B"],
    ),
    "a.html": ('<div id="app"></div><script src="main.js"></script>', ["+id app: app"], ["main.js"], []),
    "a.css": ('@import "base.css";\n.card > a { color: red }', ["+rule .card > a: .card > a"], ["base.css"], []),
    "a.json": ('{"name": "hidden", "scripts": {"x": 1}}', ["+key name: name", "+key scripts: scripts"], [], []),
}


def row(symbol):
    name = ".".join(filter(None, (symbol.owner, symbol.name)))
    calls = " > " + " ".join(call.name for call in symbol.calls) if symbol.calls else ""
    return f"{'+' if symbol.public else '-'}{symbol.kind} {name}: {symbol.signature}{calls}"


def test_every_language_has_a_sample():
    assert {language_of(path).name for path in SAMPLES} == set(LANGUAGES)


@pytest.mark.parametrize("path", SAMPLES)
def test_symbols_imports_and_implementations(path):
    source, symbols, imports, implementations = SAMPLES[path]
    found = outline(source, language_of(path))
    assert [row(symbol) for symbol in found.symbols] == symbols
    assert list(found.imports) == imports
    assert [f"{each.name}:{each.base}" for each in found.implementations] == implementations
    assert found.note is None


def test_rust_tests_are_marked():
    source = "fn a() {}\n#[test]\n#[should_panic]\nfn b() {}\n#[cfg(test)]\nmod t { fn c() {} }\n"
    source += "#[cfg(not(test))]\nfn d() {}"
    found = outline(source, language_of("a.rs"))
    assert [symbol.name for symbol in found.symbols if symbol.test] == ["b", "t", "c"]


def test_a_broken_file_says_so_and_keeps_what_parses():
    found = outline("def good():\n    pass\ndef bad(:\n", language_of("a.py"))
    assert found.symbols[0].name == "good"
    assert "does not parse" in found.note


def test_very_deep_nesting_is_survived():
    found = outline("function f() { return " + "g(\n" * 20_000 + ")" * 20_000 + " }", language_of("a.js"))
    assert [row(symbol) for symbol in found.symbols] == ["-function f: function f() > g"]


@settings(max_examples=150, deadline=None, derandomize=True)
@given(st.sampled_from(sorted(SAMPLES)), st.integers(0, 400), st.integers(0, 40), st.text(max_size=8))
def test_any_edit_gives_symbols_inside_the_file(path, at, removed, added):
    source = SAMPLES[path][0]
    found = outline(source[:at] + added + source[at + removed :], language_of(path))
    assert all(1 <= each.line <= each.end_line <= found.lines and "\n" not in each.signature for each in found.symbols)


SEED, TOKEN = strkey("S"), f"ghp_{noise(36)}"
WITH_SECRETS = {
    "default.py": 'def connect(\n    password=\n    "hunter22",\n): pass',
    "cut_short.py": f'def pay({"amount, " * 26}keys=["{SEED}"]): pass',
    "wrapped.py": f'def pay(keys=["{SEED[:28]}"\n    "{SEED[28:]}"]): pass',
    "import.ts": f'import x from "https://ada:{noise(20)}@example.com/x"',
    "name.ts": f'class A {{\n"{TOKEN}"() {{}}\n}}',
    "base.ts": f'class A extends\nsigned("{SEED}") {{}}',
    "type.rs": f"impl Key for\n{SEED}\n{{\nfn a() {{}}\n}}",
    "key.json": f'{{"{SEED}": 1}}',
    "broken.c": f"-----BEGIN PRIVATE KEY-----\n{noise(64)};\nint\nAbCdEfGhIjKlMnOpQr();\n-----END PRIVATE KEY-----",
}


@pytest.mark.parametrize("path", WITH_SECRETS)
def test_an_outline_that_would_quote_a_secret_is_that_of_the_redacted_file(path):
    source, language = WITH_SECRETS[path], language_of(path)
    assert redacted_outline(path, source, language) == outline(redact_file(path, source), language)
    assert redacted_outline(path, source, language) != outline(source, language)


def test_a_secret_in_a_body_leaves_the_outline_alone():
    source = f'def pay():\n    sign(\n        "{SEED}")\n'
    assert redacted_outline("a.py", source, language_of("a.py")) == outline(source, language_of("a.py"))
