"""The graph is written by hand, and the memories' ids and dates are fixed.

After a deliberate change: `pytest tests/app/tui/test_pictures.py --snapshot-update`, and look at the result.
"""

import pytest

from soroban_memory.app.services.lineage.bases import HEAD
from soroban_memory.app.services.lineage.behaviour import judged
from soroban_memory.app.services.lineage.excerpts import Excerpts
from soroban_memory.app.services.live.updates import Compared, Failed, Reviewed, Settled
from soroban_memory.app.tui.settings import Settings
from soroban_memory.scanner.model import Graph, ProjectNode
from soroban_memory.scanner.model.changes import BehaviourChange, Comparison
from soroban_memory.scanner.workspace.tree import MemoryTree
from soroban_memory.store.history.ledger import Change
from soroban_memory.store.memory.model import Memory, MemoryFields
from soroban_memory.store.snapshot import Snapshot
from soroban_memory.store.team.distill import Proposal
from support.tui import CODE, LIB, NARROW, PAY, SET_TOKEN, WIDE, Driver, scanned, till_app, till_graph, write_memory

SIZES = pytest.mark.parametrize("size", [WIDE, NARROW], ids=["120x36", "80x24"])
SCREENS = {
    "overview": "0",
    "roles": "0 j j j l j j",
    "contracts": "",
    "function": "j l",
    "storage": "2 G",
    "findings": "3",
    "memories": "4",
    "more": "6 G",
}
DIALOGS = {"filter": "/ t o k", "menu": "4 m", "retire": "4 m r", "forget": "4 m f", "new": "j m n"}


@pytest.fixture
def compare(project, snap_compare):
    write_memory(project, "guard", "The guard stops a second payment", "On testnet a retry paid twice.", PAY, day=2)
    write_memory(project, "fees", "Fees are paid by the shop", "The buyer never holds lumens.")

    def run(keys="", size=WIDE, graph=None, settings=None, updates=()):
        async def drive(pilot):
            for update in updates:
                pilot.app.apply(update)
            await Driver(pilot).press(*keys.split())

        return snap_compare(till_app(project, graph, settings), terminal_size=size, run_before=drive)

    return run


@SIZES
@pytest.mark.parametrize("screen", SCREENS)
def test_screen(compare, screen, size):
    assert compare(SCREENS[screen], size)


@pytest.mark.parametrize("dialog", DIALOGS)
def test_dialog(compare, dialog):
    assert compare(DIALOGS[dialog], NARROW)


def test_evidence(compare):
    assert compare("j enter j j j")


@SIZES
def test_changes(compare, project, size):
    edited = Change(SET_TOKEN, "function", "set_token", LIB, "body-changed")
    updates = scanned(Snapshot(project, till_graph(fixed=True))), Settled([edited], False, [], "HEAD", [])
    assert compare("5 j", size, updates=updates)


@SIZES
def test_review(compare, project, size):
    def change(id, kind, reason, before, after, line, **more):
        return BehaviourChange(id, PAY, kind, reason, before, after, (), (), (LIB, line), id, **more)

    paid = "amount of Token: Till -> to"
    signer = change("a", "signs", "signer is gone", "the stored Owner", None, 14, lost=True, harms=("a",))
    amount = change("b", "moves", "amount changed", paid, paid.replace("amount", "amount * 2"), 17)
    edited = CODE.replace("        owner(&env).require_auth();\n", "").replace("&amount)", "&(amount * 2))")
    comparison, excerpts = Comparison([signer, amount]), Excerpts(MemoryTree({LIB: CODE}), MemoryTree({LIB: edited}))
    hunks = {cause.changes[0].id: excerpts.of(cause) for cause in comparison.causes}
    assert compare("5", size, updates=[Compared(HEAD, "3f2a91c", judged(project, comparison), hunks, [SET_TOKEN])])


def test_proposal(compare):
    source = Memory("A retry paid twice", "The guard had expired.", id="nod_retry")
    entry = MemoryFields("Pay runs need a persistent guard", "A temporary one expires.", anchors=[PAY])
    assert compare("4", updates=[Reviewed({}, [Proposal("fact", entry, [source], "three runs agree")])])


@SIZES
def test_conflict(compare, project, size):
    write_memory(project, "old", "The fee is 30 bps", "Agreed with the shop at launch.", day=3)
    write_memory(project, "new", "The fee is 50 bps", "Raised by the vote in March.", day=4)
    assert compare("4", size)


def test_failed_scan(compare):
    assert compare("5", updates=[Failed("The disk is full.")])


def test_no_contract(compare):
    graph = till_graph()
    assert compare(size=NARROW, graph=Graph({node.id: node for node in graph.of_kind(ProjectNode)}))


@pytest.mark.parametrize("theme", ["light", "terminal"])
def test_theme(compare, theme):
    assert compare("j", settings=Settings(theme))


def test_no_color(compare, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    assert compare("j")
