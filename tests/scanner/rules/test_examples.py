"""Each rule's file holds an example of its fault, and the lines that mend it."""

import pytest

from soroban_memory.scanner.cache import Cache
from soroban_memory.scanner.model.changes import Cause
from soroban_memory.scanner.rules.catalog import all_checks
from soroban_memory.scanner.rules.compare import compare
from soroban_memory.scanner.scan import scan
from soroban_memory.scanner.workspace.tree import MemoryTree
from support.examples import FAULTY, MENDED, example_source
from support.versions import compared
from support.workspaces import scan_text, workspace

# These look at a deployment, a project's tests or its vault, which a few lines of a contract cannot show.
WITHOUT_EXAMPLE = ("drift-", "abi-deployed-", "mocked-gates", "untested-contract", "invariant-")
CHECKS = [each for each in all_checks() if not each.rule.id.startswith(WITHOUT_EXAMPLE)]


def text_of(check, left_out):
    manifest = '//- Cargo.toml\n[workspace]\nmembers = ["example"]\n' if check.rule.id == "wrapping-arithmetic" else ""
    return f"{manifest}//- example/src/lib.rs\n{example_source(check.example, left_out)}"


def scanned(check, left_out):
    graph = scan_text(text_of(check, left_out))
    assert graph.problems == []
    return graph


@pytest.mark.parametrize("check", CHECKS, ids=lambda check: check.rule.id)
def test_the_example_gets_the_finding_and_its_mended_twin_does_not(check):
    faulty, mended = scanned(check, FAULTY), scanned(check, MENDED)
    if check.subject is Cause:
        was, now = (f"//- example/src/lib.rs\n{example_source(check.example, each)}" for each in (MENDED, FAULTY))
        found, left = ([one for cause in compared(was, each).causes for one in check.run(cause)] for each in (now, was))
    elif check.rule.category in ("abi", "upgrade"):  # the twin is also the version that is upgraded from
        found, left = compare(mended, faulty, "v1"), compare(mended, mended, "v1")
    else:
        found, left = faulty.findings, mended.findings
    assert check.rule.id in {each.rule for each in found}
    assert [each.message for each in left if each.rule == check.rule.id or each.severity == "warn"] == []


@pytest.mark.parametrize("left_out", [FAULTY, MENDED])
@pytest.mark.parametrize("check", CHECKS, ids=lambda check: check.rule.id)
def test_effects_from_the_cache_are_judged_as_fresh_ones_are(check, left_out, tmp_path):
    before, after = (workspace(f"{text_of(check, left_out)}\nfn unused() -> u32 {{ {n} }}\n") for n in (1, 2))
    scan(MemoryTree(before), "project", Cache(tmp_path))
    assert scan(MemoryTree(after), "project", Cache(tmp_path)) == scan(MemoryTree(after), "project")
