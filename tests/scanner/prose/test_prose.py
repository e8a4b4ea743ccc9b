import pytest

from soroban_memory.scanner.model import DecisionNode, TaskNode
from soroban_memory.scanner.scan import scan
from soroban_memory.scanner.workspace.tree import MAX_FILE_BYTES, MemoryTree
from support.workspaces import workspace

POOL = """
//- pool/src/lib.rs
use soroban_sdk::{contract, contractimpl, Env};
#[contract]
pub struct Pool;
#[contractimpl]
impl Pool {
    pub fn swap(env: Env) {
        // TODO: charge a fee
    }
    pub fn quote(env: Env) {}
}
"""


def scanned(files):
    return scan(MemoryTree(files), "p")


def tasks(path, text):
    return [(node.line, node.title) for node in scanned({path: text}).of_kind(TaskNode)]


def targets(path, text, kind):
    graph = scanned({**workspace(POOL), path: text})
    return {edge.target for edge in graph.edges if edge.kind == kind and graph.nodes[edge.source].path == path}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_the_purpose_is_the_readmes_first_prose(encoding):
    readme = """---\ntitle: Not this\n---\n<!-- nor this one -->\nName\n====\n[![CI](a.svg)](b) [Docs](c) | [Chat](d)

```sh\nmake it all\n```\n\nPays **café** staff\nin [a token](e).\n- first point\n"""
    graph = scanned({"README.md": readme.replace("\n", "\r\n").encode(encoding), "docs/README.md": "Other words."})
    assert graph.nodes["project:p"].summary == "Pays café staff in a token."


def test_an_indented_heading_is_no_part_of_the_purpose():
    graph = scanned({"README.md": " # The Till\nPays the staff.\n"})
    assert graph.nodes["project:p"].summary == "Pays the staff."


def test_a_task_is_a_comment_that_starts_with_a_marker():
    text = """fn f<'a>() { let s = "// TODO: a string"; let q = '"'; let r = r#"" // TODO: raw"#; } // FIXME(me): beside
// not its second line
/// TODO: runs over
/// two lines
// let old = 1;
// the TODO list, and TODOS
/* outer /* inner */
 * HACK - in a block */
"""
    assert tasks("a.rs", text) == [(1, "beside"), (3, "runs over two lines"), (8, "in a block")]
    assert tasks("a.sh", 'echo "# TODO: no" ${#TODO}\n# TODO: yes\n') == [(2, "yes")]


def test_open_checkboxes_are_tasks_outside_code_and_templates():
    text = "- [x] done\n- [ ] open\n  and wrapped\n  1. [ ] nested\n```\n- [ ] sample\n```\n<!-- TODO: hidden -->\n"
    assert tasks("plan.md", text) == [(2, "open and wrapped"), (4, "nested"), (8, "hidden")]
    assert tasks(".github/PULL_REQUEST_TEMPLATE.md", text) == []


def test_a_tasks_id_survives_a_move_and_a_rewrap():
    before = scanned({"a.rs": "// TODO: cap the fee\n\n// TODO: cap the fee\n"}).of_kind(TaskNode)
    after = scanned({"a.rs": "// TODO: new\n\n// TODO: cap\n// the fee\n\n// TODO: cap the fee\n"}).of_kind(TaskNode)
    assert len(before) == 2
    assert [node.id for node in before] == [node.id for node in after[1:]]


def test_a_task_mentions_the_function_that_it_stands_in():
    edges = scanned(workspace(POOL)).edges
    assert {edge.target for edge in edges if edge.kind == "mentions"} == {"contract:Pool", "function:Pool.swap"}


def test_decisions_are_told_by_folder_or_by_shape():
    record = "# Use one pool\n## Status\nSuperseded\n## Context\nSome history.\n## Decision\nOne pool serves all.\n"
    graph = scanned({"notes/pool.md": record, "docs/adr/2.md": "# Fees", "docs/adr/README.md": "# Index"})
    assert [(node.title, node.summary, node.status) for node in graph.of_kind(DecisionNode)] == [
        ("Fees", None, None),
        ("Use one pool", "One pool serves all.", "superseded"),
    ]


@pytest.mark.parametrize(
    ("path", "text", "expected"),
    [
        ("a.md", "Pool your funds. The Pool is open.", set()),
        ("a.md", "Call `Pool::swap`.", {"contract:Pool", "function:Pool.swap"}),
        ("docs/a.md", "See [it](../pool/src/lib.rs#L3).", {"contract:Pool"}),
        ("pool/README.md", "Swaps tokens.", {"contract:Pool"}),
    ],
)
def test_a_page_documents_only_the_contracts_that_it_names_or_links(path, text, expected):
    assert targets(path, text, "documents") == expected


@pytest.mark.parametrize(
    "text",
    [
        'DIR=target/release\nW="$DIR/pool.optimized.wasm"\nID=$(stellar contract deploy \\\n  --wasm "${W}")',
        'H="$(soroban contract install --wasm out/pool.wasm)"\nsoroban contract deploy --wasm-hash $H',
        "for name in other pool; do\n  stellar contract deploy --wasm out/$name.wasm\ndone",
        "W := out/pool.wasm\ndeploy:\n\t@stellar contract deploy --wasm $(W)",
        "stellar contract deploy --package pool --network testnet",
    ],
)
def test_a_script_deploys_the_contract_whose_wasm_it_names(text):
    assert targets("deploy.sh", text, "deploys") == {"contract:Pool"}


@pytest.mark.parametrize(
    "text",
    [
        "# stellar contract deploy --wasm pool.wasm",
        'echo "now run stellar contract deploy --wasm pool.wasm"',
        "stellar contract upload --wasm pool.wasm",
        "stellar contract deploy --wasm other.wasm --alias pool -- --wasm pool.wasm",
        "stellar contract deploy --wasm ${1}pool.wasm",
    ],
)
def test_a_name_in_a_script_is_not_a_deployment(text):
    assert targets("deploy.sh", text, "deploys") == set()


def test_an_over_large_file_is_named_and_the_rest_is_scanned():
    graph = scanned({"big.md": "x" * (MAX_FILE_BYTES + 1), "small.md": "- [ ] work"})
    assert [(each.kind, each.path) for each in graph.problems] == [("limit", "big.md")]
    assert len(graph.of_kind(TaskNode)) == 1
