import pytest

from soroban_memory.store.queries.questions.passages import passage
from soroban_memory.store.queries.statements import Fact, Section


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("withdraw: `from` must sign", "withdraw"),
        ("DataKey::Admin (instance) holds Address", "DataKey::Admin"),
        ("deposit, on some paths: anyone", "deposit"),
        ("(Vault, deposit) with amount: i128", "(Vault, deposit)"),
        ("No signature, write or token move seen in: name, symbol", "No signature, write or token move seen"),
        ("It is test only.", "It is test only"),
    ],
)
def test_a_fact_that_is_cut_keeps_its_whole_name(text, name):
    facts = [Fact("first"), Fact(text), Fact("last")]
    assert passage("Vault", [Section("Facts", facts)]).lines(1)[-1].strip() == f"and 2 more: {name}, last"
