import json

from soroban_memory.scanner.model import (
    ContractNode,
    DefinesEdge,
    DocNode,
    FunctionNode,
    Graph,
    StorageNode,
    WritesEdge,
)
from soroban_memory.store.queries.diagrams import architecture, dot, mermaid
from soroban_memory.store.snapshot import Snapshot
from support.shop import open_shop


def ids(reply):
    return {node["id"] for node in reply.json["nodes"]}


def test_each_format(shop, cli):
    assert "writes: DataKey::Fee (instance)" in cli("graph").out
    assert cli("graph", "-f", "mermaid").out.startswith("graph TD\n")
    assert '"contract:Shop" -> "contract:Ledger" [label="calls"];' in cli("graph", "-f", "dot").out
    unknown = cli("graph", "-f", "png")
    assert (unknown.code, unknown.out) == (0, cli("graph").out)
    assert "no format png" in unknown.err
    assert cli("graph", "-f", "json", "-o", "out/g.json").out == ""
    assert json.loads((shop.root / "out/g.json").read_text()).keys() == {"nodes", "edges"}
    assert cli("graph", "-f", "html").code == 0
    assert "Shop" in (shop.root / "stellar-memory-graph.html").read_text()


def test_focus_takes_an_id_a_name_or_words(shop, cli):
    near = ids(cli("graph", "--json", "--focus", "function:Shop.fee"))
    assert near >= {"function:Shop.fee", "contract:Shop", "storage:Shop.instance.DataKey::Fee"}
    assert "function:Shop.set_fee" not in near
    assert "function:Shop.set_fee" in ids(cli("graph", "--json", "--focus", "Shop.fee", "--depth", "2"))
    assert "written by" in cli("graph", "--focus", "last refund").out
    assert cli("graph", "--focus", "zzyzx").code == 1
    assert cli("graph", "--focus", "Shop", "-f", "html").code == 1


def test_titles_cannot_break_a_diagram():
    graph = Graph({'doc:a"\\': DocNode('doc:a"\\', 'x"] <b>\nclick')})
    assert mermaid(graph) == 'graph TD\n  n0["x#34;] #60;b#62; click"]'
    assert r'"doc:a\"\\" [label="x\"] <b> click", shape=box];' in dot(graph)


def test_a_graph_too_large_for_mermaid_is_drawn_without_its_functions(project):
    graph = Graph()
    graph.add(ContractNode("contract:A", "A"))
    graph.add(StorageNode("storage:A.k", "k"))
    for at in range(300):
        function = graph.add(FunctionNode(f"function:A.f{at}", f"f{at}", contract="contract:A"))
        graph.edges += [DefinesEdge("contract:A", function.id), WritesEdge(function.id, "storage:A.k")]
    assert mermaid(architecture(Snapshot(project, graph))).split("\n")[1:] == [
        '  n0[["A"]]',
        '  n1[("k")]',
        "  n0 -->|writes| n1",
    ]


def test_out_never_follows_a_link_out_of_the_project(project, cli, tmp_path):
    open_shop(project, cli)
    (tmp_path / "elsewhere").mkdir()
    (project.root / "pictures").symlink_to(tmp_path / "elsewhere")
    assert cli("graph", "-f", "dot", "-o", "pictures/graph.dot").code == 5
    assert list((tmp_path / "elsewhere").iterdir()) == []
    assert "is a folder" in cli("graph", "-o", "shop").err
