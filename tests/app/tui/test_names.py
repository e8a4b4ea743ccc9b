import pytest

from soroban_memory.app.tui.names import Names
from soroban_memory.scanner.model import ContractNode, Graph, StorageNode
from soroban_memory.store.snapshot import Snapshot


def names_of(project, nodes):
    names = Names(Snapshot(project, Graph({node.id: node for node in nodes})))
    return [names.of(node) for node in nodes]


@pytest.mark.parametrize(
    ("ids", "shown"),
    [
        (["my-pool-contract.Pool", "my-pool-stable-contract.Pool", "Till"], ["Pool", "Pool (stable)", "Till"]),
        (["a-b.Pool", "b-a.Pool"], ["a-b.Pool", "b-a.Pool"]),
    ],
)
def test_contracts_of_one_name_are_told_apart(project, ids, shown):
    assert names_of(project, [ContractNode(f"contract:{id}", id) for id in ids]) == shown


def test_a_key_keeps_only_what_tells_it_from_its_contracts_other_keys(project):
    def key(tier, name):
        data = {"contract": "contract:Till", "key": name}
        return StorageNode(f"storage:Till.{tier}.{name}", f"{name} ({tier})", **data)

    keys = [key("instance", name) for name in ("Key::Owner", "Key::Fee", "Old::Fee", "Key::Paid")]
    assert names_of(project, [*keys, key("temporary", "Key::Paid")]) == [
        "Till.Owner",
        "Till.Key::Fee",
        "Till.Old::Fee",
        "Till.Key::Paid (instance)",
        "Till.Key::Paid (temporary)",
    ]
