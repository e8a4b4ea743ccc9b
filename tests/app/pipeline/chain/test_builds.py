import hashlib

import pytest

from support.till import till_wasm
from support.wasm import function, wasm
from support.workspaces import write_files

BUILD = till_wasm()
HASH = hashlib.sha256(BUILD).hexdigest()


def facts(till):
    return till.graph.nodes["contract:Till"].data_json()


@pytest.mark.parametrize(
    "path",
    [
        "target/wasm32v1-none/release/till.wasm",
        "target/wasm32-unknown-unknown/release/till.optimized.wasm",
        "till/target/wasm32v1-none/release-with-logs/till.wasm",
    ],
)
def test_a_build_is_found_where_cargo_puts_it(till, path):
    assert "build" not in facts(till)
    till.build(BUILD, path)
    assert (facts(till)["wasmPath"], facts(till)["localWasmHash"]) == (path, HASH)
    assert "fn sell(item: u32)" in facts(till)["build"]["interface"]


def test_a_build_is_found_in_cargo_target_dir(till, tmp_path, monkeypatch):
    write_files(tmp_path, {"out/wasm32v1-none/release/till.wasm": BUILD})
    assert "build" not in facts(till)
    monkeypatch.setenv("CARGO_TARGET_DIR", str(tmp_path / "out"))
    assert facts(till)["localWasmHash"] == HASH


def test_a_leftover_of_the_other_target_does_not_count(till):
    till.build(till_wasm(code=b"old"), "target/wasm32-unknown-unknown/release/till.wasm")
    till.edit("Empty = 1", "Empty = 2")
    till.build(BUILD)
    assert facts(till)["localWasmHash"] == HASH


def test_only_its_own_source_makes_a_build_old(till):
    till.build(BUILD)
    till.write({"README.md": "Hello", "till/tests/sell.rs": "#[test]\nfn sells() {}\n"})
    assert facts(till)["build"]["olderThanSource"] is False
    till.edit("Empty = 1", "Empty = 2")
    assert facts(till)["build"]["olderThanSource"] is True


@pytest.mark.parametrize(("content", "cause"), [(BUILD[:-9], "is cut short"), (b"PK\3\4", "is not a Wasm")], ids="ab")
def test_a_bad_build_is_named_and_the_scan_goes_on(till, cli, content, cause):
    till.build(content)
    reply = cli("scan", "--offline")
    assert reply.code == 0
    assert f"release/till.wasm {cause}" in reply.err


def test_a_link_out_of_the_project_is_not_read(till, tmp_path):
    write_files(tmp_path, {"out/release/till.wasm": BUILD})
    (till.project.root / "target").mkdir()
    (till.project.root / "target/wasm32v1-none").symlink_to(tmp_path / "out")
    assert "build" not in facts(till)


@pytest.mark.parametrize(("folder", "tracked"), [("vendor", True), ("target", False)])
def test_imported_wasm_is_an_external_contract_with_its_true_functions(till, cli, folder, tracked):
    till.edit("target/wasm32v1-none/release/prices.wasm", f"{folder}/oracle.wasm")
    assert till.graph.nodes["contract:oracle"].functions == []
    till.build(wasm(function("price", "i128", item="u32"), function("decimals", "u32")), f"{folder}/oracle.wasm")
    cli("scan", "--offline")
    assert till.graph.nodes["contract:oracle"].functions == ["decimals", "price"]
    assert "fn price(item: u32) -> i128" in cli("explain", "contract:oracle").out
    price = till.graph.nodes["function:oracle.price"].data_json()
    assert (price["params"], price["returns"], price["requiresAuth"]) == (
        [{"name": "item", "type": "u32"}],
        "i128",
        None,
    )
    assert ("function:oracle.price" in (till.project.vault / "index.json").read_text()) == tracked
