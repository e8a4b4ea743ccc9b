import hashlib
import json
import shutil
from contextlib import closing

import pytest
from stellar_sdk import scval

from soroban_memory.app.pipeline.rescan import current
from soroban_memory.scanner.chain.networks import PASSPHRASES
from soroban_memory.store.project import Project
from support.rpc import LEDGER, LIVE, Rpc, account_id, contract_id
from support.till import till_wasm
from support.wasm import error_enum, function, struct, wasm
from support.workspaces import commit_all, git, write_files

TILL, PRICES = contract_id("till"), contract_id("prices")
BUILD = till_wasm()


@pytest.fixture
def listed(till, cli, server):
    till.build(BUILD)
    assert cli("deployment", "add", TILL, "--network", "testnet", "--contract", "Till").code == 0
    return till


@pytest.mark.parametrize(
    ("deploy", "verdict", "drift", "warnings"),
    [
        (lambda rpc: rpc.deploy(TILL, BUILD), "identical", "in-sync", []),
        (lambda rpc: rpc.deploy(TILL, till_wasm(cliver="26.1.0")), "metadata-differs", "in-sync", []),
        (lambda rpc: rpc.deploy(TILL, till_wasm(code=b"other")), "code-differs", "stale", ["drift-differs"]),
        (
            lambda rpc: rpc.deploy(TILL, till_wasm(item="u64")),
            "interface-differs",
            "stale",
            ["abi-deployed-functions", "drift-differs"],
        ),
        (lambda rpc: rpc.deploy(TILL, BUILD, code_until=0), "archived", "unknown", ["drift-archived"]),
        (lambda rpc: None, "not-found", "unknown", []),
        (lambda rpc: rpc.deploy_asset(TILL), "asset-contract", "unknown", []),
        (lambda rpc: rpc.deploy_reference(TILL, PRICES, b"v1", BUILD), "identical", "in-sync", []),
        (lambda rpc: rpc.deploy_reference(TILL, PRICES, b"v1"), "not-found", "unknown", []),
        (lambda rpc: rpc.deploy(TILL, till_wasm(code=b"x"), code_until=None), "not-checked", "unknown", []),
        (lambda rpc: setattr(rpc, "passphrase", "Other"), "not-checked", "unknown", []),
    ],
)
def test_each_state_of_a_deployment_gets_its_verdict(listed, cli, server, deploy, verdict, drift, warnings):
    deploy(server)
    assert cli("scan").code == 0
    found = listed.deployments[TILL]
    assert (found["verdict"], found["drift"], listed.warnings) == (verdict, drift, warnings)
    assert cli("check", "--fail-on", "drift").code == {"in-sync": 0, "stale": 1, "unknown": 2}[drift]


def test_accepted_drift_does_not_cover_the_next_deployed_code(listed, cli, server):
    server.deploy(TILL, till_wasm(code=b"first"))
    cli("scan")
    [drift] = cli("check", "--json", "--fail-on", "drift").json["failing"]
    assert cli("accept", drift["id"], "--reason", "Built with an older compiler").code == 0
    assert cli("check", "--fail-on", "drift").code == 0
    server.deploy(TILL, till_wasm(code=b"second"))
    cli("scan")
    assert cli("check", "--fail-on", "drift").code == 1


def test_a_difference_shows_both_toolchains_and_the_interface(listed, cli, server):
    server.deploy(TILL, till_wasm(function("refund"), empty=7, rsver="1.84.0"))
    cli("scan")
    shown = cli("deployment", "list").out
    for expected in ("rustc 1.84.0", "rustc 1.90.0", "Only deployed: `fn refund()`", "Empty = 7", "about 10 days"):
        assert expected in shown
    assert "older" not in shown
    assert {each.path for each in listed.graph.findings if each.category == "drift"} == {"till/src/lib.rs"}
    assert listed.deployments[TILL]["ttl"] == {"instance": LIVE - LEDGER, "code": LIVE - LEDGER}
    assert listed.warnings == ["abi-deployed-errors", "abi-deployed-functions", "drift-differs"]
    assert listed.graph.nodes["error:till.Error"].deployed_check == "differs"


def test_an_error_enum_that_a_build_numbered_is_held_against_its_own_source(listed, cli, server):
    def spec(library, own, empty=1):
        entries = error_enum(library, Locked=1, Empty=2, Late=3), error_enum(own, Empty=empty)
        return wasm(function("sell", item="u32"), function("takings", "i128"), *entries)

    listed.build(spec("::a_library::Error", "::till::Error"))
    server.deploy(TILL, spec("Error", "Error2"))
    cli("scan")
    assert (listed.deployments[TILL]["verdict"], listed.warnings) == ("metadata-differs", [])
    server.deploy(TILL, spec("Error", "Error2", empty=5))
    cli("scan")
    assert listed.warnings == ["abi-deployed-errors", "drift-differs"]
    assert listed.graph.nodes["error:till.Error"].deployed_mismatch.endswith("`Empty` is 1 in source and 5 on chain")


def test_types_that_share_a_name_stay_apart_whichever_were_stripped(listed, cli, server):
    ours = {"count": "u32"}
    both = struct("::a::Order", id="u64"), struct("::till::Order", **ours)
    listed.build(till_wasm(function("place", order="::till::Order"), *both))
    server.deploy(TILL, till_wasm(function("place", order="Order"), struct("Order", **ours)))
    cli("scan")
    assert listed.deployments[TILL]["verdict"] == "metadata-differs"
    server.deploy(TILL, till_wasm(function("place", order="Order"), struct("Order", count="u32", paid="bool")))
    cli("scan")
    assert listed.deployments[TILL]["interfaceDiff"] == ["`Order` has `paid: bool` only when deployed"]


def test_offline_the_observation_is_judged_again(listed, cli, server):
    server.deploy(TILL, BUILD)
    cli("scan")
    asked = len(server.requests)
    listed.build(till_wasm(code=b"rebuilt"))
    cli("scan", "--offline")
    assert (listed.deployments[TILL]["verdict"], listed.deployments[TILL]["ledger"]) == ("code-differs", LEDGER)
    shutil.rmtree(listed.project.root / "target")
    assert listed.deployments[TILL]["verdict"] == "no-local-build"
    assert cli("check", "--fail-on", "drift").code == 2
    assert len(server.requests) == asked


@pytest.mark.parametrize(("deployed", "warnings"), [(BUILD, []), (till_wasm(code=b"x"), ["drift-differs"])], ids="ab")
def test_a_network_that_is_down_is_never_in_sync_and_changes_no_warning(listed, cli, server, deployed, warnings):
    server.deploy(TILL, deployed)
    cli("scan")
    server.faults = [(503, b"", {})] * 2
    assert "testnet was not checked" in cli("scan").err
    found = listed.deployments[TILL]
    assert (found["verdict"], found["drift"], found["ledger"]) == ("not-checked", "unknown", LEDGER)
    assert listed.warnings == warnings
    assert cli("check", "--fail-on", "drift").code == 2
    cli("scan")
    assert listed.deployments[TILL]["verdict"] != "not-checked"


def test_a_reset_network_is_not_found(listed, cli, server):
    server.deploy(TILL, BUILD)
    cli("scan")
    server.entries.clear()
    cli("scan")
    assert listed.deployments[TILL]["verdict"] == "not-found"


def test_with_no_deployment_nothing_is_contacted(till, cli, server):
    assert cli("scan").code == 0
    assert server.requests == []
    assert cli("check", "--fail-on", "drift").code == 2


def test_only_the_named_networks_are_read(listed, cli, server):
    assert "Not read: testnet" in cli("scan", "--network", "futurenet").err
    assert server.requests == []


def test_instance_storage_names_the_admin_and_confirms_a_call(listed, cli, server):
    storage = {"Boss": scval.to_address(account_id(1)), "Prices": scval.to_address(PRICES)}
    server.deploy(TILL, BUILD, storage=storage)
    server.deploy(PRICES, wasm(function("price", "i128", item="u32")))
    cli("deployment", "add", PRICES, "--network", "testnet", "--contract", "prices")
    cli("scan")

    def confirmed():
        calls = [edge for edge in listed.graph.edges if edge.kind == "calls" and edge.source == "function:Till.sell"]
        return [edge.data_json().get("confirmedOn") for edge in calls]

    assert listed.deployments[TILL]["admins"] == [{"key": "Boss", "address": account_id(1)}]
    assert confirmed() == [[f"deployment:testnet.{TILL}"]]
    server.deploy(TILL, BUILD, storage=storage | {"Prices": scval.to_address(TILL)})
    cli("scan")
    assert confirmed() == [None]


def test_tracked_files_hold_nothing_of_this_machine(listed, cli, server, home):
    server.deploy(TILL, till_wasm(code=b"deployed"))
    cli("scan")
    before = listed.vault_text()
    alias = json.dumps({"ids": {PASSPHRASES["testnet"]: PRICES}})
    write_files(home, {"config/stellar/contract-ids/prices.json": alias})
    listed.build(till_wasm(code=b"deployed"), "target/wasm32v1-none/release/prices.wasm")
    listed.build(till_wasm(code=b"rebuilt"))
    server.deploy(TILL, till_wasm(code=b"deployed"), until=LIVE + 5)
    cli("scan")
    assert PRICES in listed.deployments
    assert listed.deployments[TILL]["ttl"]["instance"] == LIVE + 5 - LEDGER
    assert listed.vault_text() == before
    assert hashlib.sha256(BUILD).hexdigest() not in "".join(before.values())


def test_the_deployed_commit_is_the_default_baseline_in_every_clone(listed, cli, server, tmp_path):
    commit = git(listed.project.root, "rev-parse", "HEAD").strip()
    server.deploy(TILL, BUILD)
    cli("scan")
    listed.edit("Takings", "Revenue")
    commit_all(listed.project.root)
    git(tmp_path, "clone", "-q", str(listed.project.root), "clone")
    assert listed.deployments[TILL]["baseline"] == commit
    assert listed.warnings == ["upgrade-key-changed"]
    assert "upgrade-key-changed" in [each.rule for each in current(Project(tmp_path / "clone")).findings]


@pytest.mark.parametrize("then", ["build", "commit"])
def test_a_build_of_other_source_gives_no_baseline(till, cli, server, then):
    till.build(BUILD)
    till.edit("Empty = 1", "Empty = 1, Full = 2")
    till.build(BUILD) if then == "build" else commit_all(till.project.root)
    server.deploy(TILL, BUILD)
    cli("deployment", "add", TILL, "--network", "testnet")
    cli("scan")
    found = till.deployments[TILL]
    assert (found["verdict"], found["contract"], found.get("baseline")) == ("identical", "contract:Till", None)


@pytest.mark.parametrize("fault", [None, (401, b"bad key", {}), (200, b"?", {})])
def test_keys_are_sent_to_the_users_server_and_never_stored_or_printed(listed, cli, server, home, monkeypatch, fault):
    key = hashlib.sha256(b"made up").hexdigest()[:20]
    monkeypatch.delenv("STELLAR_RPC_URL")
    settings = f'rpc_url = "{server.url}/{key}"\nnetwork_passphrase = "{server.passphrase}"\n'
    write_files(home, {"config/stellar/network/fast.toml": f'{settings}rpc_headers = [["X-Key", "{key}"]]\n'})
    server.faults = [fault]
    replies = [cli("scan"), cli("deployment", "list", "--json"), cli("graph", "--format", "json")]
    assert (server.requests[0]["path"], server.requests[0]["headers"]["X-Key"]) == (f"/{key}", key)
    assert not any(key in reply.out + reply.err for reply in replies)
    files = [path for folder in (listed.project.root, home / "cache") for path in folder.rglob("*") if path.is_file()]
    assert not any(key.encode() in path.read_bytes() for path in files)


@pytest.mark.parametrize("network", ["testnet", "mainnet"])
def test_a_repositorys_server_gets_no_header_and_is_not_believed_about_mainnet(till, cli, monkeypatch, network):
    monkeypatch.setenv("STELLAR_RPC_HEADERS", "X-Key: the-users")
    with closing(Rpc(network)) as theirs:
        told = f'rpc-url = "{theirs.url}"\nnetwork-passphrase = "{theirs.passphrase}"\n'
        till.write({"environments.toml": f'[live.network]\n{told}[live.contracts.till]\nid = "{TILL}"\n'})
        said = cli("scan").err
    if network == "mainnet":
        assert theirs.requests == []
        assert "export STELLAR_RPC_URL" in said
    else:
        assert theirs.requests
        assert not any("X-Key" in request["headers"] for request in theirs.requests)


def test_with_no_build_the_imported_copy_is_compared(till, cli, server):
    copy = wasm(function("price", "i128", item="u32"))
    till.edit("target/wasm32v1-none/release/prices.wasm", "copies/prices.wasm")
    till.build(copy, "copies/prices.wasm")
    server.deploy(PRICES, copy)
    cli("deployment", "add", PRICES, "--network", "testnet")
    cli("scan")
    found = till.deployments[PRICES]
    assert (found["contract"], found["verdictText"]) == ("contract:Prices", "Identical to copies/prices.wasm.")
