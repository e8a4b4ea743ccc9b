"""The graph's types give its JSON, take it back, and survive the cache."""

import json
from pathlib import Path

import pytest
from msgspec import structs

from soroban_memory.scanner.model import (
    EDGE_KINDS,
    NODE_KINDS,
    BuildDifference,
    CallsEdge,
    ContractNode,
    DefinesEdge,
    Edge,
    ErrorCode,
    ErrorNode,
    FunctionNode,
    Graph,
    Node,
    Run,
    RunNode,
    TokenFlow,
    source,
)
from soroban_memory.scanner.packed import PackedGraph, pack

ROOT = Path(__file__).parents[2]
INDEXES = sorted(ROOT.glob("tests/fixtures/format-*/project/.stellar-memory/index.json"))


@pytest.mark.parametrize("path", INDEXES, ids=lambda path: path.parts[-4])
def test_a_stored_index_comes_back_byte_for_byte(path):
    stored = json.loads(path.read_bytes())
    assert stored["nodes"] and stored["edges"]
    for part, kind in (("nodes", Node), ("edges", Edge)):
        assert json.dumps([kind.from_json(raw).to_json() for raw in stored[part]]) == json.dumps(stored[part])


def test_unknown_is_null_and_unset_is_left_out():
    contract = ContractNode("contract:a", "a", external=True)
    assert contract.data_json() == {"external": True, "functions": [], "extendsInstance": None, "upgradeable": None}
    assert DefinesEdge("a", "b").to_json() == {"from": "a", "to": "b", "kind": "defines", "provenance": []}


def test_another_build_can_lack_a_field():
    lacking = BuildDifference(features=["a"], returns=None)
    function = FunctionNode("function:C.f", "f", returns="u32", upgrades=True, under_features=[lacking])
    assert function.data_json()["underFeatures"] == [{"features": ["a"], "returns": None}]
    built = function.with_difference(lacking)
    assert (built.returns, built.upgrades) == (None, True)


@pytest.mark.parametrize("data", [{"params": 3}, {"authority": [None]}, {"requiresAuth": "yes"}])
def test_a_field_of_the_wrong_type_is_refused(data):
    with pytest.raises(ValueError, match="Expected"):
        Node.from_json({"id": "function:C.f", "kind": "function", "title": "f", "data": data})


@pytest.mark.parametrize(("path", "code"), [("lib.rs", 1), ("not-utf8-\udcff.rs", 1), ("lib.rs", 2**70)])
def test_a_graph_is_unpacked_as_it_was_packed(path, code):
    graph = Graph()
    graph.add(ErrorNode("error:c.E", "E", path, 3, variants=[ErrorCode("X", code=code)]))
    graph.add(RunNode("run:1", "A run", run=Run("1", cost=2)))
    flows = [TokenFlow(method="transfer", direction="out", recipient="to")]
    graph.edges.append(CallsEdge("a", "b", None, [source(path, 4)], sites={"transfer": (path, 4)}, flows=flows))
    assert PackedGraph(pack(graph)).whole() == graph
    assert PackedGraph(PackedGraph.of(graph).parts).whole() == graph


def test_where_a_run_is_kept_is_no_part_of_it():
    run = Run("1", task="Mend it")
    assert structs.replace(run, shared=True) in [run]
    assert (structs.replace(run, shared=True) != run, structs.replace(run, task="") != run) == (False, True)


def test_every_kind_is_documented():
    rows = [line for line in (ROOT / "docs/graph.md").read_text("utf-8").splitlines() if line.startswith("| ")]
    documented = {kind for row in rows for kind in row.split("|")[1].strip().split(", ")}
    assert {*NODE_KINDS, *EDGE_KINDS} - documented == {"deployment", "deployed_as"}  # those are in deployments.md
