"""Where code is too large to follow exactly, an edit is never told as the same. `benchmarks/limits.py` goes further."""

import pytest

from soroban_memory.scanner.behaviour import behaviours
from soroban_memory.scanner.diff.pins import pins, standings
from soroban_memory.scanner.flow.interpreter.frame import MAX_BRANCHES, MAX_WRITING_BRANCHES
from soroban_memory.scanner.trace.render import render
from soroban_memory.scanner.workspace.tree import MemoryTree
from support.facts import PRELUDE, cases
from support.traces import told
from support.versions import compared, edited
from support.workspaces import scan_text, workspace

GATE = "admin(&e).require_auth();"
SET = "e.storage().instance().set(&Key::A, &x);"
START = "let mut x = n + 1_000;\n"


def lines(count, text):
    return "".join(f"{text.replace('@', str(at))}\n" for at in range(count))


def source(body, items=""):
    function = f"pub fn f(e: Env, n: i128, m: i128, flag: bool) {{\n{GATE}\n{body}\n}}"
    return f"//- c/src/lib.rs\n{PRELUDE}#[contractimpl] impl C {{ {function} }}\n{items}\n"


DOUBLING = lines(70, "x = x * x + m;")
SAVE = f"fn save(e: &Env, x: i128) {{ {SET} e.events().publish((x,), x); }}\n"
MANY_CALLS = lines(220, "save(&e, m + @);")
LARGE = {
    "a sum that doubles": source(START + DOUBLING + SET),
    "an edit in its middle": source(f"let mut x = n;\n{DOUBLING}x += 1_000;\n{DOUBLING}{SET}"),
    "one that starts from unseen code": source(f"let n: i128 = absent::n(&e);\n{START}{DOUBLING}{SET}"),
    "one that starts from a constant": source(f"let mut x = n + K;\n{DOUBLING}{SET}", "const K: i128 = 1_000;"),
    "one in a helper": source(f"let x = g(n, m); {SET}", f"fn g(n: i128, m: i128) -> i128 {{\n{START}{DOUBLING}x }}"),
    "choices": source(START + lines(130, "if x > @ { x += m } else { x *= 2 }") + SET),
    "a condition that doubles": source(
        f"{START}let mut c = flag;\n{lines(40, 'c = (c && x > @) || (!c && m < @);')}assert!(c); put(&e, Key::A);"
    ),
    "an argument after many calls": source(f"{MANY_CALLS}save(&e, n + 1_000);", SAVE),
    "a constant after many calls": source(f"{MANY_CALLS}save(&e, n + K);", f"{SAVE}const K: i128 = 1_000;"),
}


@pytest.mark.parametrize("text", **cases(LARGE))
def test_an_edit_is_told_and_a_comment_is_not(text):
    assert compared(text, edited(text, "1_000", "2_000")).changes
    assert [each.kind for each in compared(text, edited(text, GATE, "")).changes if each.lost] == ["signs"]
    assert compared(text, edited(text, GATE, f"// Only the admin.\nlet unused = 1;\n{GATE}")).changes == []


def test_a_pin_on_a_long_calculation_does_not_outlast_an_edit_at_its_start():
    text = LARGE["a sum that doubles"]
    old, new = (behaviours(MemoryTree(workspace(each))) for each in (text, edited(text, "1_000", "2_000")))
    write = render("function:C.f", old).steps[-1]
    pinned = pins(old["function:C.f"], write.kind, write.sites)
    assert [standings(each["function:C.f"], pinned)[0].state for each in (old, new)] == ["holds", "changed"]


WRITE = "e.storage().instance().set(&@u32, &m);"
BRANCHES = {
    "in a row": lambda count: lines(count, f"if n == @ {{ {WRITE} }}"),
    "in a chain": lambda count: lines(count, f"if n == @ {{ {WRITE} }} else") + "{}",
    "early returns": lambda count: lines(count, f"if n == @ {{ return; }} {WRITE}"),
}


@pytest.mark.parametrize("branches", **cases(BRANCHES))
def test_too_many_branches_that_write_are_refused_and_hide_no_lost_signer(branches):
    few, many = source(branches(3)), source(branches(MAX_WRITING_BRANCHES + 1))
    graph = scan_text(many)
    assert [(each.kind, "branches" in each.message) for each in graph.problems] == [("limit", True)]
    assert [each.kind for each in graph.nodes["function:C.f"].authority] == ["unknown"]
    assert any(each.lost for each in compared(few, edited(many, GATE, "")).changes)


def test_the_trace_of_a_refused_function_says_why():
    body = lines(MAX_BRANCHES + 1, "if n == @ { who.require_auth() }")
    assert told(body)[0] == "unseen the whole function: it nests or branches too far to follow"
