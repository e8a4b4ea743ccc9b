"""Each rule's file holds an example of its fault, and the lines that mend it."""

import re

import pytest

from soroban_memory.scanner.rules.catalog import all_checks
from soroban_memory.scanner.rules.compare import compare
from support.workspaces import scan_text

FRAME = """//- example/src/lib.rs
use soroban_sdk::*;
#[contracttype]
pub enum Key {{ {keys} }}
{types}
#[contract]
pub struct Example;
#[contractimpl]
impl Example {{
{functions}
}}
"""
DECLARATION = r"(?m)^#\[contract(?:type|error)\]\n.*\n"
# These look at a deployment or at a project's tests, which a few lines of a contract cannot show.
WITHOUT_EXAMPLE = ("drift-", "abi-deployed-", "mocked-gates", "untested-contract")
CHECKS = [each for each in all_checks() if not each.rule.id.startswith(WITHOUT_EXAMPLE)]


def scanned(example, left_out):
    code = "".join(f"{line[2:]}\n" for line in example.splitlines() if not line.startswith(left_out))
    keys = dict(re.findall(r"Key::(\w+)(\([^)]*(?:\(\)[^)]*)*\))?", re.sub(r"\.clone\(\)", "", example)))
    variants = (name + re.sub(r"\w+", "Address", payload) for name, payload in keys.items())
    types, functions = "".join(re.findall(DECLARATION, code)), re.sub(DECLARATION, "", code)
    graph = scan_text(FRAME.format(keys=", ".join(variants), types=types, functions=functions))
    assert graph.problems == []
    return graph


@pytest.mark.parametrize("check", CHECKS, ids=lambda check: check.rule.id)
def test_the_example_gets_the_finding_and_its_mended_twin_does_not(check):
    faulty, mended = scanned(check.example, "+"), scanned(check.example, "-")
    if check.rule.category in ("abi", "upgrade"):  # the twin is also the version that is upgraded from
        found, left = compare(mended, faulty, "v1"), compare(mended, mended, "v1")
    else:
        found, left = faulty.findings, mended.findings
    assert check.rule.id in {each.rule for each in found}
    assert [each.message for each in left if each.rule == check.rule.id or each.severity == "warn"] == []
