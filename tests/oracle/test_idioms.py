"""Step trees mean what the Rust that they come from means. Needs no cargo."""

from pathlib import Path

import pytest

from oracle.bindings import NoPrediction
from oracle.evaluator import predict
from oracle.examples import EXAMPLES, request_for
from oracle.ledger import Ledger
from oracle.values import Address
from soroban_memory.scanner.behaviour import behaviours
from soroban_memory.scanner.workspace.disk import DiskTree

IDIOMS = Address(b"", "idioms")


@pytest.fixture(scope="module")
def run():
    model = behaviours(DiskTree(Path(__file__).with_name("contracts")))
    ledger = Ledger(names={IDIOMS: "Idioms"})
    return lambda function, arguments: predict(model, ledger, request_for(IDIOMS, function, arguments))


@pytest.mark.parametrize(("function", "arguments", "result"), EXAMPLES)
def test_the_tree_gives_what_the_host_gave(run, function, arguments, result):
    outcome = run(function, arguments)
    assert (outcome.error or outcome.value) == result


@pytest.mark.parametrize(
    ("function", "arguments"),
    [
        ("returned_reference", (0, 1)),
        ("reference_in_struct", (1,)),
        ("reference_in_option", (1, 2)),
        ("option_in_place", (2, 5)),
        ("captured", (1, 1)),
        ("own_order", (1, 2)),
        ("own_equality_inside", (-1, 1)),
        ("unsorted_search", ((0, -2, 5, 2), 0)),
    ],
)
def test_what_is_not_followed_is_not_guessed(run, function, arguments):
    with pytest.raises(NoPrediction):
        run(function, arguments)
