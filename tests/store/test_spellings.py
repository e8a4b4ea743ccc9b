import pytest

from soroban_memory.scanner.model import AssetNode, ContractNode, DecisionNode, StorageNode, TaskNode
from soroban_memory.store.errors import NotFound
from soroban_memory.store.snapshot import Snapshot
from support.vaults import payroll

PAID = "storage:Payroll.temporary.DataKey::Paid"
NODES = [
    StorageNode("storage:Payroll.instance.COUNTER", "COUNTER", encoding="symbol", ledger_name="N"),
    AssetNode("asset:Payroll.token.DataKey::Coin", "token", contract="contract:Payroll"),
    TaskNode("task:README.md#0a1b2c3d", "Test it", "README.md", 5),
    ContractNode("contract:a.Pool", "Pool"),
    ContractNode("contract:b.Pool", "Pool"),
    ContractNode("contract:a.Vault", "Vault"),
    ContractNode("contract:Bank", "Bank", crate="a"),
    DecisionNode("decision:adr/1.md", "One"),
]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (f"{PAID}(employee)", PAID),
        ("storage:Payroll.temporary.types::DataKey::Paid(a.clone(), b)", PAID),
        ("storage:payroll.Payroll.temporary.DataKey::Paid(who)", PAID),
        ('storage:Payroll.instance.symbol_short!("N")', NODES[0].id),
        ("asset:Token.DataKey::Coin", NODES[1].id),
        ("task:README.md#5", NODES[2].id),
        ("project:old-folder", "project:project"),
        ("function:payroll.Payroll.pay", "function:Payroll.pay"),
        ("contract:Vault", "contract:a.Vault"),
        ("contract:b.Vault", None),
        ("contract:a.Bank", "contract:Bank"),
        ("contract:b.Bank", None),
        ("doc:adr/1.md", "decision:adr/1.md"),
        ("contract:Pool", None),
        ("storage:Payroll.persistent.DataKey::Paid(who)", None),
        ("storage:Payroll.temporary.OtherKey::Paid", None),
        ("", None),
    ],
)
def test_old_spellings(project, old, new):
    node = Snapshot(project, payroll(extra=NODES)).node(old)
    assert (node and node.id) == new


def test_a_missing_node_suggests_close_ones(project):
    with pytest.raises(NotFound, match=r"Did you mean function:Payroll\.pay"):
        Snapshot(project, payroll()).require("function:Payrol.pay")
