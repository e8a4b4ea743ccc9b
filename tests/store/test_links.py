from soroban_memory.scanner.model import EDGE_KINDS
from soroban_memory.store.queries.links import LABELS


def test_every_kind_of_edge_has_its_words():
    assert LABELS.keys() == EDGE_KINDS.keys()
