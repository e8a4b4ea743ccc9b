"""A syntax error is reported where it is, however much of the file the parser gave up on."""

import pytest

from support.facts import cases
from support.workspaces import scan_text

BEFORE = "#![no_std]\nuse soroban_sdk::Env;\n" + "fn fine(e: &Env) -> char {\n    '{' // (\n}\n\n" * 10 + "impl C {\n"
AFTER = '\n    pub fn last(e: Env) {\n        log("a");\n    }\n}\n'
FUNCTION = """    pub fn go(e: Env, n: u32) {
        let m = add(n, 1);
        if m > 2 {
            put(&e, m);
        }
    }
"""
FAULTS = {  # what is replaced, by what, and which line of the function is blamed
    "unclosed block": ("put(&e, m);\n        }", "put(&e, m);", 3),
    "unclosed function": ("}\n    }", "}", 1),
    "unopened block": ("2 {", "2", 5),
    "stray brace": ("add(n, 1);", "add(n, 1); }", 2),
    "unclosed call": ("put(&e, m)", "put(&e, m", 4),
    "stray bracket": ("put(&e, m)", "put(&e, m))", 4),
    "missing semicolon": ("1);", "1)\n\n        // next\n", 2),
    "missing comma": ("Env, n", "Env n", 1),
    "missing value": ("add(n, 1)", "", 2),
    "stray token": ("m > 2", "m > @ 2", 3),
    "unclosed string": ("n, 1", 'n, "1', 2),
    "unclosed comment": ("put(", "/* put(", 4),
    "merge conflict": ("        if", "<<<<<<< HEAD\n        if", 3),
}


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("fault", **cases(FAULTS))
def test_the_line_of_the_fault_is_named(fault, newline):
    old, new, line = fault
    code = (BEFORE + FUNCTION.replace(old, new) + AFTER).replace("\n", newline)
    (problem,) = scan_text(f"//- c/src/lib.rs\n{code}").problems
    assert problem.line == BEFORE.count("\n") + line
    assert problem.message.startswith(f"c/src/lib.rs:{problem.line} ")
