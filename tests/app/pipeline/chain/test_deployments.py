import json

import pytest

from soroban_memory.scanner.chain.networks import PASSPHRASES
from support.rpc import account_id, contract_id
from support.till import till_wasm
from support.wasm import function, wasm
from support.workspaces import write_files

A, B, C, D, E = map(contract_id, range(5))


def alias(each, network="testnet"):
    return json.dumps({"ids": {PASSPHRASES[network]: each}})


def test_add_list_and_remove(till, cli):
    added = cli("deployment", "add", A, "--network", "testnet", "--json")
    assert added.json["id"] == f"deployment:testnet.{A}"
    assert cli("deployment", "add", A, "--network", "testnet").code == 5
    assert cli("deployment", "add", A, "--network", "testnet", "--contract", "till").code == 0
    [found] = cli("deployment", "list", "--json").json["deployments"]
    assert (found["contract"], found["verdict"], found["drift"]) == ("contract:Till", "not-checked", "unknown")
    assert cli("deployment", "remove", A).code == 0
    assert cli("deployment", "remove", A).code == 3
    assert till.deployments == {}


@pytest.mark.parametrize(
    ("words", "code", "cause"),
    [
        ((A[:-1] + ("A" if A[-1] != "A" else "B"), "-n", "testnet"), 2, "not a contract id"),
        ((account_id(1), "-n", "testnet"), 2, "not a contract id"),
        ((A, "-n", "testent"), 2, "futurenet, local, mainnet, testnet"),
        ((A, "-n", "testnet", "--contract", "Nope"), 3, "Prices, Till"),
        ((A, "-n", "testnet", "--wasm", "nope.wasm"), 3, "does not exist"),
        ((A, "-n", "testnet", "--wasm", "Cargo.toml"), 1, "not a Wasm module"),
        ((A, "-n", "testnet", "--wasm", ".."), 2, "outside the project"),
    ],
)
def test_bad_input_lists_nothing(till, cli, words, code, cause):
    reply = cli("deployment", "add", *words)
    assert reply.code == code
    assert cause in reply.err
    assert till.deployments == {}


def test_a_named_wasm_is_what_is_compared(till, cli, server):
    till.build(till_wasm(code=b"usual"))
    till.build(till_wasm(), "releases/v1.wasm")
    server.deploy(A, till_wasm())
    cli("deployment", "add", A, "-n", "testnet", "--contract", "Till", "--wasm", "releases/v1.wasm")
    cli("scan")
    assert (till.deployments[A]["verdict"], till.deployments[A].get("baseline")) == ("identical", None)


def test_deployments_are_found_in_every_kind_of_file(till, home):
    assert till.deployments == {}
    scaffold = f'[staging.network]\nname = "futurenet"\n[staging.contracts.prices]\nid = "{C}"\n'
    till.write({".stellar/contract-ids/till.json": alias(A), "environments.toml": scaffold})
    till.write({"till/.soroban/contract-ids/other.json": "\ufeff" + alias(B, "local")})
    write_files(home / "config/stellar/contract-ids", {"till_contract.json": alias(D, "mainnet")})
    write_files(home / "config/stellar/contract-ids", {"chess.json": alias(E), "till.json": alias(A)})
    assert {key: (d["network"], d["origin"], d.get("contract")) for key, d in till.deployments.items()} == {
        A: ("testnet", "alias", "contract:Till"),
        B: ("local", "alias", None),
        C: ("futurenet", "scaffold", "contract:Prices"),
        D: ("mainnet", "global-alias", "contract:Till"),
    }


def test_a_global_alias_of_another_projects_code_is_dropped(till, cli, server, home):
    write_files(home, {"config/stellar/contract-ids/till.json": alias(A)})
    server.deploy(A, wasm(function("plough"), function("sow")))
    cli("scan")
    assert (till.deployments, till.warnings) == ({}, [])


def test_a_repository_alias_that_the_stellar_cli_has_moved_on_from_is_said_to_be_stale(till, cli, home):
    till.write({".stellar/contract-ids/till.json": alias(A)})
    write_files(home, {"config/stellar/contract-ids/till.json": alias(A)})
    assert "stale" not in cli("scan", "--offline").err
    write_files(home, {"config/stellar/contract-ids/till.json": alias(B)})
    assert ".stellar/contract-ids/till.json may be stale" in cli("scan", "--offline").err
    assert till.deployments.keys() == {A, B}
    assert B not in (till.project.root / ".stellar-memory/index.json").read_text()


def test_remove_refuses_a_deployment_that_an_alias_names(till, cli):
    till.write({".stellar/contract-ids/till.json": alias(A)})
    reply = cli("deployment", "remove", A)
    assert reply.code == 5
    assert ".stellar/contract-ids/till.json" in reply.err


def test_ids_in_other_json_are_offered_and_not_assumed(till, cli, server):
    till.write({"public/mainnet.contracts.json": json.dumps({"ids": {"usdc": B, "till": A, "ices": C}})})
    cli("scan")
    listed = cli("deployment", "list", "--json").json
    assert (listed["deployments"], server.requests) == ([], [])
    assert [(offer["contractId"], offer.get("contract")) for offer in listed["offers"]] == [
        (A, "Till"),
        (C, "Prices"),
        (B, None),
    ]
    assert f"deployment add {A} --network mainnet --contract Till" in cli("deployment", "list").out


@pytest.mark.parametrize(
    ("path", "content", "cause"),
    [
        (".stellar/contract-ids/till.json", "{", "is not an alias file"),
        (".stellar/contract-ids/till.json", '{"ids": {"x": 5}}', "is not an alias file"),
        ("environments.toml", "[oops", "cannot be read as TOML"),
        (".stellar-memory/deployments/x.json", "<<<<<<< HEAD", "is damaged"),
        (".stellar-memory/deployments/x.json", '{"version": 2}', "was written by a newer"),
        (".stellar-memory/deployments/x.json", '{"network": "a", "contractId": "../b"}', "holds no valid contract id"),
        (f".stellar-memory/deployments/observed/testnet.{B}.json", '{"interface": {"functions": 1}}', "is damaged"),
    ],
)
def test_a_damaged_file_is_named_and_the_rest_is_read(till, cli, path, content, cause):
    cli("deployment", "add", B, "-n", "testnet")
    till.write({path: content})
    reply = cli("scan", "--offline")
    assert (reply.code, list(till.deployments)) == (0, [B])
    assert f"{path} {cause}" in reply.err


def test_the_deployments_of_a_version_1_vault_are_kept(till, cli):
    node_id, seen = f"deployment:local.{A}", "ab" * 32
    data = {"network": "local", "contractId": A, "alias": "shop", "onChainWasmHash": seen, "drift": "stale"}
    node = {"id": node_id, "kind": "deployment", "title": "shop @ local", "data": data, "provenance": []}
    edge = {"from": "contract:Till", "to": node_id, "kind": "deployed_as", "provenance": []}
    index = {"version": 1, "project": {"name": "shop", "networks": []}, "nodes": [node], "edges": [edge], "scans": []}
    till.write({".stellar-memory/index.json": json.dumps(index)})
    before = till.deployments
    assert (before[A]["contract"], before[A]["onChainWasmHash"]) == ("contract:Till", seen)
    assert not (till.project.vault / "deployments").exists()
    cli("scan", "--offline")
    assert till.deployments == before
