"""Code that looks like a loop and is none, and code that is written and never runs."""

import pytest

from support.facts import cases, does, scan_body
from support.traces import told

PUT = "e.storage().instance().set(&Key::A, &n);"
LISTED = "let all: Vec<Address> = e.storage().instance().get(&Key::B).unwrap();"
SIGNING = "all.iter().map(|each| each.require_auth())"

BLOCKS = {
    "no break": (f"'a: {{ {PUT} }}", ["writes A = n"]),
    "a break skips the rest": (
        f"'a: {{ if flag {{ break 'a; }} {PUT} }} who.require_auth();",
        ["if not flag", "  writes A = n", "signs who"],
    ),
    "a value": (
        "let m = 'a: { if flag { break 'a 1; } n }; e.storage().instance().set(&Key::A, &m);",
        ["writes A = if flag then 1 else n"],
    ),
    "a break on some paths of an arm": (
        f"'a: {{ if flag {{ who.require_auth(); if n > 0 {{ break 'a; }} }} {PUT} }}",
        [
            "block that runs once",
            "  if flag",
            "    signs who",
            "    if n > 0",
            "      breaks out of the block",
            "  writes A = n",
        ],
    ),
}


@pytest.mark.parametrize(("body", "steps"), **cases(BLOCKS))
def test_a_labelled_block_is_no_loop(body, steps):
    assert told(body) == steps


def test_what_a_labelled_block_starts_with_happens_on_every_path():
    graph = scan_body(f"'a: {{ {PUT} if flag {{ break 'a; }} put(&e, Key::B); }}")
    assert {edge.target[-1]: edge.always for edge in graph.edges if edge.kind == "writes"} == {"A": True, "B": False}


@pytest.mark.parametrize("statement", ["{};", "let _ = {};", "let _unused = {};", "let unused = {}.enumerate();"])
def test_an_iterator_that_nothing_consumes_does_not_run(statement):
    body = f"{LISTED} {statement.format(SIGNING)} {PUT}"
    assert told(body) == ["writes A = n"]
    assert scan_body(body).nodes["function:C.f"].requires_auth is False


@pytest.mark.parametrize("statement", ["{}.count();", "let _all = {}; _all.count();", "for _ in {} {{}}"])
def test_one_that_is_consumed_runs(statement):
    assert scan_body(f"{LISTED} {statement.format(SIGNING)}").nodes["function:C.f"].requires_auth


def test_the_map_of_an_option_runs_at_once():
    assert "writes Key::A" in does("e.storage().instance().get::<_, u32>(&Key::B).map(|_| put(&e, Key::A));")


@pytest.mark.parametrize(("literal", "number"), [("b'a'", 97), (r"b'\n'", 10), (r"b'\x7f'", 127), (r"b'\''", 39)])
def test_a_byte_literal_is_its_number(literal, number):
    assert told(f"if n as u8 == {literal} {{ panic!() }}") == [f"requires n as u8 != {number}, else panic"]
    assert told(f"match n as u8 {{ {literal} => panic!(), _ => () }}") == [f"requires n as u8 != {number}, else panic"]
