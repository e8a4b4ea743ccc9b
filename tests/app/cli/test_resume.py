import subprocess
import sys
import time

from support.shop import FEE_GATE, edit, open_shop
from support.workspaces import commit_all, git


def test_the_first_look(project, cli):
    open_shop(project, cli)
    text = cli("resume").out
    for part in ("Refunds buyers in one coin.", "Open the shop", "upgradeable through renew", "round the fee up"):
        assert part in text
    told = cli("resume", "--json").json
    assert told["firstScan"] is True
    assert told["entryPoints"] == ["Shop"]
    assert {contract["title"]: contract["functions"] for contract in told["contracts"]} == {"Shop": 6, "Ledger": 1}
    assert told["git"]["branch"] == "main"
    assert told.keys() >= {"project", "purpose", "lastScan", "changeWindow", "deployments", "openTasks", "signals"}


def test_an_edit_shows_with_no_scan_and_the_tree_stays_clean(project, cli):
    open_shop(project, cli)
    cli("resume")
    edit(project, "amount > 100", "amount > 200")
    edit(project, FEE_GATE, "")
    commit_all(project.root)
    text = cli("resume").out
    assert "function Shop.refund: body changed" in text
    assert "set_fee" in text.partition("Warnings")[2]
    assert "function:Shop.refund" in [node["id"] for node in cli("resume", "--json").json["changedSinceLastScan"]]
    assert git(project.root, "status", "--porcelain") == ""


def test_it_imports_nothing_heavy(project, cli):
    open_shop(project, cli)
    time.sleep(0.05)  # a file that was written a moment ago has a provisional stamp
    cli("scan", "--offline")
    command = [sys.executable, "-P", "-X", "importtime", "-m", "soroban_memory.app", "-C", project.root, "resume"]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    imported = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "soroban_memory.store.queries.briefing_text" in imported
    assert not imported & {"msgspec", "textual", "mcp", "networkx", "stellar_sdk", "whoosh", "rich"}
