import re

import pytest

from soroban_memory.app.services.demo import SOURCE
from soroban_memory.scanner.cache import Cache
from soroban_memory.scanner.scan import scan
from soroban_memory.scanner.workspace.disk import DiskTree
from soroban_memory.scanner.workspace.tree import MemoryTree


@pytest.fixture(scope="module")
def files():
    tree = DiskTree(SOURCE)
    return {path: tree.read(path).decode() for path in tree.stamps}


def test_the_demos_tests_scripts_and_crates_lead_to_its_contracts(files):
    graph = scan(MemoryTree(files), "payroll")
    edges = {(edge.source, edge.kind, edge.target) for edge in graph.edges}
    assert graph.problems == []
    assert edges >= {
        ("project:payroll", "defines", "contract:Payroll"),
        ("crate:treasury", "defines", "error:treasury.TreasuryError"),
        ("crate:payroll", "depends_on", "crate:payroll-interfaces"),
        ("script:scripts/deploy.sh", "deploys", "contract:EmployeeRegistry"),
        ("test:contracts/payroll/src/test.rs", "tests", "function:Payroll.pay"),
        ("test:contracts/payroll/src/test.rs", "tests", "function:Treasury.deposit"),
    }
    mocked = {finding.node_id for finding in graph.findings if finding.rule == "mocked-gates"}
    assert mocked == {"contract:Payroll", "contract:EmployeeRegistry"}


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        ("contracts/payroll/src/lib.rs", "fn next_period", "fn advance"),
        ("contracts/payroll/src/test.rs", "env.mock_all_auths();", ""),
        ("contracts/registry/Cargo.toml", "employee-registry", "staff"),
        ("README.md", "- [ ] Decide", "- [x] Decide"),
    ],
)
def test_a_rescan_equals_a_fresh_scan(files, tmp_path, path, old, new):
    before = scan(MemoryTree(files), "payroll", Cache(tmp_path))
    edited = MemoryTree({**files, path: files[path].replace(old, new)})
    assert before != scan(edited, "payroll", Cache(tmp_path)) == scan(edited, "payroll")


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r\n").encode("utf-16"),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: text.encode("cp1252"),
        lambda text: text.encode("utf-8-sig").replace("ï".encode(), b"\xef"),
    ],
)
def test_line_ends_and_encodings_change_nothing(files, save):
    files = {**files, "README.md": f"# Café\n\nA naïve café.\n\n{files['README.md']}"}
    saved = {path: save(text) for path, text in files.items()}
    assert scan(MemoryTree(saved), "payroll") == scan(MemoryTree(files), "payroll")


def test_a_check_after_a_lone_cr_in_a_comment_is_no_check(files):
    path = "contracts/payroll/src/lib.rs"
    start = re.search(r"fn set_pay_token.*", files[path])[0]
    edited = files[path].replace(start, f"{start} // checked\r storage::require_admin(&env);")
    graph = scan(MemoryTree({**files, path: edited}), "payroll")
    assert "function:Payroll.set_pay_token" in [each.node_id for each in graph.findings if each.severity == "warn"]
