"""The parts of a review that need no screen: bases, hunks, and comparing save after save."""

import pytest

from soroban_memory.app.pipeline.behaviour import changes
from soroban_memory.app.pipeline.comparer import Comparer
from soroban_memory.app.services.demo import copy_demo
from soroban_memory.app.services.lineage import bases
from soroban_memory.app.services.lineage.excerpts import MOST_LINES, Excerpts
from soroban_memory.scanner.model import DeploymentNode, Graph
from soroban_memory.scanner.model.changes import BehaviourChange, Cause
from soroban_memory.scanner.workspace.disk import DiskTree
from soroban_memory.scanner.workspace.tree import MemoryTree
from soroban_memory.store.errors import Misuse
from soroban_memory.store.project import Project
from soroban_memory.store.snapshot import Snapshot
from support.workspaces import commit_all, git

PAYROLL, TREASURY = "contracts/payroll/src/lib.rs", "contracts/treasury/src/lib.rs"


@pytest.fixture
def demo(tmp_path):
    copy_demo(tmp_path / "payroll")
    return Project(tmp_path / "payroll")


def excerpts(old, new, line, sites=()):
    change = BehaviourChange("id", "function:C.f", "writes", "changed", "a", "b", (), sites, ("a.rs", line), "cause")
    return Excerpts(MemoryTree({"a.rs": old}), MemoryTree({"a.rs": new})).of(Cause([change]))


def test_save_after_save_it_tells_what_a_fresh_comparison_does(demo):
    comparer, counts = Comparer(demo, git(demo.root, "rev-parse", "HEAD").strip()), []
    for path, old, new in [
        (PAYROLL, "period(&env) + 1", "period(&env) + 22"),
        (TREASURY, "spender.require_auth();", "// open"),
        (PAYROLL, "#![no_std]", "#![no_std]\n\n"),
        (PAYROLL, "period(&env) + 22", "period(&env) + 1"),
        (TREASURY, "// open", "spender.require_auth();"),
    ]:
        (demo.root / path).write_text((demo.root / path).read_text().replace(old, new))
        comparison = comparer.compare(DiskTree(demo.root)).comparison
        assert comparison == changes(demo, "HEAD")
        counts.append(len(comparison.causes))
    assert counts == [1, 2, 2, 1, 0]


def test_what_is_deployed_counts_whole_and_a_branch_from_where_this_one_left_it(demo):
    start = git(demo.root, "rev-parse", "HEAD").strip()
    git(demo.root, "switch", "-qc", "hotfix")
    (demo.root / "notes.md").write_text("never merged")
    commit_all(demo.root)
    fix = git(demo.root, "rev-parse", "HEAD").strip()
    git(demo.root, "switch", "-q", "main")
    live = DeploymentNode("deployment:x", "x", network="testnet", contract="contract:Payroll", baseline=fix)
    listed = {each.base.name: each.base for each in bases.choices(Snapshot(demo, Graph({live.id: live})))}
    assert list(listed) == ["HEAD", f"{fix[:7]} on testnet", "main", "hotfix", start[:7]]
    assert [bases.commit_for(demo.root, each) for each in listed.values()] == [start, fix, start, start, start]


@pytest.mark.parametrize(("ref", "advice"), [("nonesuch", "spelling"), ("--all", "spelling"), ("a..b", "impact a..b")])
def test_a_base_that_is_no_commit_is_refused(demo, ref, advice):
    with pytest.raises(Misuse, match=advice):
        bases.named(demo.root, ref)


def test_an_excerpt_holds_its_own_hunk_whatever_the_line_ends():
    old = [f"line {number}" for number in range(1, 30)]
    new = ["first", *old[1:19], *old[20:]]
    (found,) = excerpts("\n".join(old), "\ufeff" + "\r\n".join(new), 20)
    assert [f"{each.sign}{each.text}" for each in found.lines][2:5] == [" line 19", "-line 20", " line 21"]
    assert len(found.lines) == 7


def test_of_a_long_hunk_the_part_around_the_step_is_shown():
    (found,) = excerpts("", "".join(f"line {number}\n" for number in range(1, 501)), 1, (("a.rs", 300),))
    assert ("+", 300, "line 300") in found.lines and (found.line, found.left_out) == (300, 500 - MOST_LINES)


def test_a_secret_that_an_edit_removes_is_not_shown():
    secret = "ghp_" + "a1B2c3D4e5F6" * 3
    (found,) = excerpts(f'let token = "{secret}";\n', "let token = read();\n", 1)
    assert [each.sign for each in found.lines] == ["-", "+"] and secret not in repr(found)
