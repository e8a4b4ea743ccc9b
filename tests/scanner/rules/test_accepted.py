import pytest

from soroban_memory.scanner.cache import Cache
from soroban_memory.scanner.model import Accepted, Rule
from soroban_memory.scanner.rules.accepted import accept, read_acceptances
from soroban_memory.scanner.scan import scan
from soroban_memory.scanner.workspace.tree import MemoryTree
from support.workspaces import workspace

SOURCE = """
//- shop/src/lib.rs
use soroban_sdk::{contract, contractimpl, contracttype, Env};
#[contracttype]
pub enum Key {
    @price
    Price,
    @stock
    Stock,
}
@contract
#[contract]
pub struct Shop;
#[contractimpl]
impl Shop {
    @above
    /// Sets the price.
    #[allow(
        unused
    )]
    pub fn set_price(env: Env, price: u32) {
        env.storage().persistent().set(&Key::Price, &price); @beside
    }
    @next
    pub fn set_stock(env: Env, stock: u32) {
        env.storage().persistent().set(&Key::Stock, &stock);
    }
}
"""
RULE = Rule("some-rule", "auth", "warn", "title", "explanation", "fix")
SET_PRICE, PRICE = "function:Shop.set_price", "storage:Shop.persistent.Key::Price"


def tree_with(place, comment):
    text = SOURCE.replace(f"@{place}", comment)
    for other in ("price", "stock", "contract", "above", "beside", "next"):
        text = text.replace(f"@{other}", "")
    return MemoryTree(workspace(text))


@pytest.mark.parametrize(
    ("place", "rule", "expected"),
    [
        ("above", "some-rule", {SET_PRICE}),
        ("beside", "some-rule", {SET_PRICE, PRICE}),
        ("price", "some-rule", {PRICE}),
        ("next", "some-rule", set()),
        ("stock", "some-rule", set()),
        ("contract", "some-rule", set()),
        ("above", "other-rule", set()),
    ],
)
def test_a_comment_accepts_its_rule_where_it_stands(place, rule, expected):
    tree = tree_with(place, f"// stellar-memory: accept {rule} by design")
    graph = scan(tree, "p")
    findings = [RULE.finding(graph.nodes[node], "message") for node in (SET_PRICE, PRICE)]
    accept(graph, findings, read_acceptances(tree, Cache()))
    assert {finding.node_id for finding in findings if finding.accepted} == expected


def untested(comment):
    graph = scan(tree_with("contract", comment), "p")
    return next(each for each in graph.findings if each.rule == "untested-contract").accepted, graph.problems


def test_a_reason_runs_over_plain_comment_lines():
    accepted, problems = untested("// stellar-memory: accept untested-contract: tested\n// from Python\n/// A shop.")
    assert (accepted, problems) == (Accepted("tested from Python", "shop/src/lib.rs", 9), [])


@pytest.mark.parametrize(
    ("words", "fault"), [("untested-contract", "no reason"), ("untested-contracts why", "mean `untested-contract`")]
)
def test_a_faulty_comment_is_reported_and_not_honoured(words, fault):
    accepted, (problem,) = untested(f"// stellar-memory: accept {words}\n// An unrelated remark.")
    assert accepted is None
    assert fault in problem.message
