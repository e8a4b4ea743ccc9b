"""Holds step trees against the Soroban host, on random calls. Run by `make oracle`; ORACLE_CALLS says how many."""

import os
import re
from collections import defaultdict
from pathlib import Path

import pytest

from oracle.comparison import compare
from oracle.examples import EXAMPLES, request_for
from oracle.host import started_host
from oracle.scenarios import random_runs
from oracle.scenarios.idioms import PARAMETER_TYPES, Idioms
from soroban_memory.scanner.behaviour import behaviours
from soroban_memory.scanner.flow import steps
from soroban_memory.scanner.model import ErrorNode, FunctionNode
from soroban_memory.scanner.scan import scan
from soroban_memory.scanner.workspace.disk import DiskTree
from soroban_memory.scanner.workspace.tree import MemoryTree

DEMO, CONTRACTS = Path(__file__).parents[2] / "demo", Path(__file__).with_name("contracts")
CALLS, FIRST_SEED = int(os.environ.get("ORACLE_CALLS", 6_000)), int(os.environ.get("ORACLE_SEED", 0))

CANNOT_FAIL = {
    "Auction.price",
    "EmployeeRegistry.salary_of",
    "Payroll.pay_token",
    "Payroll.set_pay_token",
    "Pool.reserves",
    "Token.allowance",
    "Token.balance",
    "Token.total_supply",
    "Token.unit",
    "Treasury.spent",
    "Vault.queued",
}

# The host runs the true source, and the model is made from this edit of it: file, old text, new text, what differs.
WRONG_SOURCES = {
    "boundary": ("auction/src/lib.rs", "if offer < asked", "if offer <= asked", "error"),
    "signer": ("pool/src/lib.rs", "Config::load(&env).admin.require_auth()", "to.require_auth()", "error"),
    "extra-signer": (
        "token/src/lib.rs",
        "let previous = admin(&e);",
        "let previous = admin(&e); previous.require_auth();",
        "error",
    ),
    "error-code": ("pool/src/lib.rs", "Err(PoolError::Expired)", "Err(PoolError::Paused)", "error"),
    "clock": ("vote/src/proposal.rs", "env.ledger().sequence() <=", "env.ledger().timestamp() as u32 <=", "error"),
    "overflow": ("common/src/lib.rs", "x.checked_mul(y)?", "x * y", "error"),
    "rounding": ("pool/src/math.rs", "BPS, Rounding::Up", "BPS, Rounding::Down", "value"),
    "order-of-division": (
        "common/src/lib.rs",
        "self * i128::from(rate) / BPS",
        "self / BPS * i128::from(rate)",
        "value",
    ),
    "loop-exit": ("vault/src/lib.rs", "paid == at_most ||", "paid == 1 ||", "value"),
    "stale-read": (
        "token/src/lib.rs",
        "balance::spend(e, &from, amount);\n    balance::receive(e, &to, amount);",
        "let old = balance::read(e, &to); balance::spend(e, &from, amount);"
        "common::save(e, &DataKey::Balance(to.clone()), &(old + amount));",
        "storage",
    ),
    "list-end": ("vault/src/lib.rs", "keepers.push_back", "keepers.push_front", "storage"),
    "tier": (
        "token/src/lib.rs",
        "temporary().set(&DataKey::Successor",
        "persistent().set(&DataKey::Successor",
        "storage",
    ),
    "lifetime": ("common/src/lib.rs", "30 * DAY_IN_LEDGERS", "31 * DAY_IN_LEDGERS", "lifetimes"),
    "payee": ("auction/src/lib.rs", "lot.deliver(env, winner)", "lot.deliver(env, &lot.seller)", "transfers"),
    "event-field": (
        "pool/src/lib.rs",
        "token_in, amount_in, amount_out }",
        "token_in, amount_in: amount_out, amount_out }",
        "events",
    ),
}


def model(edit=None):
    paths = (*CONTRACTS.rglob("*.rs"), *CONTRACTS.rglob("Cargo.toml"))
    files = {path.relative_to(CONTRACTS).as_posix(): path.read_text() for path in paths}
    if edit:
        path, old, new = edit
        assert files[path].count(old) == 1
        files[path] = files[path].replace(old, new)
    return {**behaviours(DiskTree(DEMO)), **behaviours(MemoryTree(files))}


@pytest.fixture(scope="module")
def host():
    with started_host() as started:
        yield started


@pytest.fixture(scope="module")
def runs(host):
    return random_runs(host, CALLS, FIRST_SEED)


@pytest.fixture(scope="module")
def calls(runs):
    return [run for run in runs if run.request.function != "__constructor"]


def test_the_calls_reach_deep_states(calls):
    errors = defaultdict(set)
    for run in calls:
        errors[run.name].add(run.outcome.error)
    graphs = [scan(DiskTree(root), root.name) for root in (DEMO, CONTRACTS)]
    entry_points = {node.id.removeprefix("function:") for graph in graphs for node in graph.of_kind(FunctionNode)}
    entry_points = {name for name in entry_points if not re.search(r"^Idioms\.|__constructor", name)}
    enums = [node for graph in graphs for node in graph.of_kind(ErrorNode) if not node.id.startswith("error:idioms.")]
    codes = {each.code for node in enums for each in node.variants}
    successes = sum(run.outcome.error is None for run in calls)
    print(f"\n{successes} of {len(calls)} calls succeed, on {len(entry_points)} entry points with {len(codes)} codes")

    assert {name for name, seen in errors.items() if None in seen} == entry_points
    assert {name for name, seen in errors.items() if seen == {None}} == CANNOT_FAIL
    assert codes <= set().union(*errors.values())
    assert successes > len(calls) / 2


def test_step_trees_predict_the_host(runs):
    verdict = compare(model(), runs)
    print(f"\n{verdict.agreed} of {len(runs)} calls and deployments agree; no prediction: {dict(verdict.unpredicted)}")

    assert verdict.told() == []
    assert verdict.agreed >= 0.9 * len(runs)


def test_step_trees_are_never_wrong_about_an_idiom(host):
    runs = [run for seed in range(CALLS // 500) for run in Idioms(host, FIRST_SEED + seed).play(500)]
    verdict = compare(model(), runs)
    unsure = {name for name, _ in verdict.unpredicted}
    print(f"\n{verdict.agreed} of {len(runs)} calls agree; {len(unsure)} of {len(PARAMETER_TYPES)} idioms lack some")

    assert verdict.told() == []
    assert verdict.agreed >= 0.8 * len(runs)


@pytest.mark.parametrize(("function", "arguments", "result"), EXAMPLES)
def test_the_examples_of_the_plain_tests_are_true(host, function, arguments, result):
    host.reset()
    outcome = host.call(request_for(host.deploy("Idioms").request.contract, function, arguments)).outcome
    assert (outcome.error or outcome.value) == result


def is_noticed(wrong, runs, aspect):
    return any(aspect in found for run in runs for _, found in compare(wrong, [run]).disagreements)


@pytest.mark.parametrize("kind", WRONG_SOURCES)
def test_a_model_of_other_source_is_caught(runs, kind):
    *edit, aspect = WRONG_SOURCES[kind]
    assert is_noticed(model(edit), runs, aspect)


def without(block, kind):
    for step in block:
        for name in ("then", "otherwise", "body"):
            if hasattr(step, name):
                setattr(step, name, without(getattr(step, name), kind))
    return [step for step in block if not isinstance(step, kind)]


@pytest.mark.parametrize(
    ("kind", "aspect"),
    [
        (steps.Sign, "error"),
        (steps.Require, "error"),
        (steps.Compute, "error"),
        (steps.Write, "storage"),
        (steps.Extend, "lifetimes"),
        (steps.Invoke, "transfers"),
        (steps.Emit, "events"),
        (steps.Read, "tree"),
        (steps.Loop, "tree"),
    ],
)
def test_a_tree_that_lost_one_kind_of_step_is_caught(runs, kind, aspect):
    wrong = model()
    for summary in {each for behaviour in wrong.values() for each in steps.summaries_under(behaviour.summary)}:
        summary.steps = without(summary.steps, kind)
    assert is_noticed(wrong, runs, aspect)
