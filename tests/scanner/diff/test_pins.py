"""What is kept of a behaviour, held against a later version."""

import json
from dataclasses import asdict

import pytest

from soroban_memory.scanner.behaviour import behaviours
from soroban_memory.scanner.diff.pins import fingerprint, pins, standings
from soroban_memory.scanner.model.changes import Pin
from soroban_memory.scanner.model.traces import all_steps
from soroban_memory.scanner.trace.render import render
from soroban_memory.scanner.workspace.tree import MemoryTree
from support.versions import BANK, edited
from support.workspaces import workspace

WITHDRAW = "function:Bank.withdraw"
REFACTORED = "owner", "holder", "held", "theirs", "positive", "check", "amount <= 0", "!(amount > 0)", ";\n", ";\n\n"


def version(*edit):
    return behaviours(MemoryTree(workspace(edited(BANK, *edit))))


def pinned(words):
    """As it would come back from a file."""
    known = version()
    step = next(each for each in all_steps(render(WITHDRAW, known).steps) if words in f"{each.word} {each.text}")
    found = pins(known[WITHDRAW], step.kind, step.sites)
    assert found
    return [Pin(**json.loads(json.dumps(asdict(each)))) for each in found]


def test_a_fingerprint_changes_with_behaviour_and_not_with_a_refactoring():
    edits = (), REFACTORED, ("* 30", "* 31"), ("owner.require_auth();", "")
    first, refactored, *others = (fingerprint(version(*each)[WITHDRAW]) for each in edits)
    assert first == refactored
    assert len({first, *others}) == 3


@pytest.mark.parametrize(
    ("words", "edit", "states"),
    [
        *((words, REFACTORED, ["holds"]) for words in ("signs", "Negative", "writes", "-> to", "emits")),
        ("signs", ("owner.require_auth();", ""), ["gone"]),
        ("signs", ("owner.require_auth();", "if amount > 9 { owner.require_auth(); }"), ["changed"]),
        ("Negative", ("amount <= 0", "amount < 1"), ["holds"]),
        ("Negative", ("amount <= 0", "amount < 10"), ["holds"]),
        ("Negative", ("Error::Negative", "Error::Paused"), ["holds"]),
        ("Negative", ("amount <= 0", "amount < 0"), ["changed"]),
        ("Locked", ("env.ledger().timestamp() < held.until", "false"), ["gone"]),
        ("TooMuch", ("amount > held.shares || ", ""), ["gone", "holds"]),
        ("writes", ("held.shares -= amount", "held.shares += amount"), ["changed"]),
        ("writes", ("store(&env, &owner, &held);", ""), ["gone"]),
    ],
)
def test_what_becomes_of_a_pinned_step(words, edit, states):
    assert [each.state for each in standings(version(*edit)[WITHDRAW], pinned(words))] == states
