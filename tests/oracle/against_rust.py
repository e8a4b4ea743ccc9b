"""Holds the scanner's facts about the demo against the compiler and the Soroban host. Run by `make oracle`."""

import re
from pathlib import Path
from types import SimpleNamespace

import pytest

from soroban_memory.app.services.demo import copy_demo
from soroban_memory.scanner.model import ContractNode
from soroban_memory.scanner.scan import scan
from soroban_memory.scanner.workspace.disk import DiskTree
from support.cargo import HostRecord, cargo, compiled_spec, type_name

CONTRACTS = {"Payroll": "payroll", "Treasury": "treasury", "EmployeeRegistry": "employee-registry"}
each_contract = pytest.mark.parametrize("contract", CONTRACTS)


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    root = tmp_path_factory.mktemp("oracle") / "payroll"
    copy_demo(root)
    graph = scan(DiskTree(root), "payroll")
    cargo(root, "test")
    specs = {contract: compiled_spec(root, crate) for contract, crate in CONTRACTS.items()}
    owners = {name: contract for contract, spec in specs.items() for name in functions(spec)}
    return SimpleNamespace(root=root, graph=graph, specs=specs, host=HostRecord(root, owners))


@pytest.fixture(scope="module")
def by_tier(demo):
    """With the guard in each tier: what the host does on a second `pay`, and the keys that we warn of."""
    source = demo.root / "contracts/payroll/src"
    with (source / "test.rs").open("a") as tests:
        tests.write(Path(__file__).with_name("expiry.rs").read_text())
    outcomes = {}
    for tier in ("temporary", "persistent"):
        (source / "storage.rs").write_text((source / "storage.rs").read_text().replace(".temporary()", f".{tier}()"))
        printed = cargo(demo.root, "test", "-p", "payroll", "--lib", "a_second_pay", "--", "--nocapture")
        findings = scan(DiskTree(demo.root), "payroll").findings
        warned = [each.node_id for each in findings if each.category == "ttl" and each.severity == "warn"]
        outcomes[tier] = re.search("OUTCOME (.*)", printed)[1], warned
    return outcomes


def functions(spec):
    return {each.function_v0.name.sc_symbol.decode(): each.function_v0 for each in spec if each.function_v0}


def ours(demo, kind, contract):
    nodes = [node for node in demo.graph.nodes.values() if node.kind == kind]
    if kind in ("function", "storage"):
        return [node for node in nodes if node.contract == f"contract:{contract}"]
    return [node for node in nodes if node.id.startswith(f"{kind}:{CONTRACTS[contract]}.")]


def typed(fields):
    return [(each["name"], each["type"].replace(" ", "")) for each in fields if each["type"] != "Env"]


def test_the_contracts_are_the_compiled_ones(demo):
    assert {node.title: node.crate for node in demo.graph.of_kind(ContractNode)} == CONTRACTS
    assert all(functions(spec) for spec in demo.specs.values())


@each_contract
def test_functions_match_the_spec(demo, contract):
    compiled = {
        name: (
            [(each.name.decode(), type_name(each.type)) for each in function.inputs],
            "".join(map(type_name, function.outputs)),
        )
        for name, function in functions(demo.specs[contract]).items()
    }
    assert compiled == {
        node.title: (typed(node.data_json()["params"]), node.data_json().get("returns", "").replace(" ", ""))
        for node in ours(demo, "function", contract)
    }


@each_contract
def test_errors_match_the_spec(demo, contract):
    enums = [each.udt_error_enum_v0 for each in demo.specs[contract] if each.udt_error_enum_v0]
    compiled = {enum.name.decode(): {case.name.decode(): case.value.uint32 for case in enum.cases} for enum in enums}
    assert compiled
    assert compiled == {
        node.title: {variant["name"]: variant["code"] for variant in node.data_json()["variants"]}
        for node in ours(demo, "error", contract)
    }


@each_contract
def test_types_and_events_match_the_spec(demo, contract):
    spec = demo.specs[contract]
    types = [each.udt_struct_v0 or each.udt_union_v0 for each in spec if each.udt_struct_v0 or each.udt_union_v0]
    assert {node.title for node in ours(demo, "type", contract)} == {each.name.decode() for each in types}
    topics = {each.event_v0.prefix_topics[0].sc_symbol.decode() for each in spec if each.event_v0}
    assert topics
    assert {node.topic for node in ours(demo, "event", contract)} == topics


@each_contract
def test_keys_tiers_and_extensions_match_the_hosts_ledger(demo, contract):
    keys = {(node.ledger_name, node.durability): node for node in ours(demo, "storage", contract)}
    assert keys
    assert set(keys) == demo.host.keys[contract]
    assert {key for key, node in keys.items() if node.has_ttl_extension} == demo.host.extended[contract]


def test_signatures_match_those_that_the_host_asked_for(demo):
    signed = {(name, node.title) for name in CONTRACTS for node in ours(demo, "function", name) if node.requires_auth}
    assert signed == demo.host.signed
    assert ("Payroll", "set_pay_token") not in signed


def test_an_expired_temporary_guard_pays_twice_and_we_warn_of_it(by_tier):
    assert by_tier["temporary"] == ("salaries=2 refused=false", ["storage:Payroll.temporary.DataKey::LastPaid"])


def test_an_expired_persistent_guard_still_refuses_and_we_stay_quiet(by_tier):
    assert by_tier["persistent"] == ("salaries=1 refused=true", [])
