"""Each file in tests/cases states the warnings that it must get, and gets no other.

//! warn: auth set_fee      the category, then the function or key (a|b allows either)
//! rule: open-config       the rules that give those warnings, where it matters
//! note: never-extended X  a note that it must get, and `//! no-note:` one that it must not
"""

import re
from pathlib import Path

import pytest

from soroban_memory.scanner.rules.catalog import all_rules
from soroban_memory.scanner.rules.judge import FOLDERS
from support.workspaces import scan_text

CASES = sorted((Path(__file__).parents[2] / "cases").glob("*.rs"))


def stated(text, word):
    return [line.split() for line in re.findall(rf"(?m)^//! {word}: (.+)", text)]


def subject(finding):
    return re.split(r"[.:]", finding.node_id or "project")[-1]


@pytest.mark.parametrize("path", CASES, ids=lambda path: path.stem)
def test_case(path):
    text = path.read_text()
    graph = scan_text(text)
    warnings = [each for each in graph.findings if each.severity == "warn"]
    notes = [[each.rule, subject(each)] for each in graph.findings if each.severity == "info"]

    assert not graph.problems
    assert sorted([each.category, subject(each)] for each in warnings) == sorted(stated(text, "warn"))
    assert all({each.rule for each in warnings} == set(rules) for rules in stated(text, "rule"))
    assert all(each in notes for each in stated(text, "note"))
    assert not any(each in notes for each in stated(text, "no-note"))
    assert all(each.evidence and each.fix for each in warnings)


def test_every_rule_has_a_case_that_fires():
    text = "".join(path.read_text() for path in CASES)
    named = {rule for rules in stated(text, "rule") for rule in rules} | {each[0] for each in stated(text, "note")}
    assert {rule.id for rule in all_rules() if rule.category in FOLDERS} == named
