import pytest

from soroban_memory.scanner.scan import scan
from soroban_memory.scanner.workspace.cargo import read_crates
from soroban_memory.scanner.workspace.tree import MemoryTree

CONTRACT = "use soroban_sdk::*;\n#[contract]\npub struct C;\n#[contractimpl]\nimpl C { pub fn f() {} }\n"
WORKSPACE = {
    "Cargo.toml": '[workspace]\nmembers = ["contracts/*"]\nexclude = ["contracts/old"]',
    "contracts/a/Cargo.toml": '[package]\nname = "a"\n[dependencies]\nsoroban-sdk = "25"\nb = { path = "../../b" }',
    "contracts/a/src/lib.rs": CONTRACT,
    "b/Cargo.toml": '[package]\nname = "b"',
    "b/src/lib.rs": "pub fn f() {}",
}


def problems(files):
    return [(each.kind, each.path) for each in scan(MemoryTree(files), "p").problems]


def test_a_manifest_in_toml_1_1_is_read():
    text = '[package]\nname = "a"\ndescription = "\\x41\\e"\n[dependencies]\nb = {\n  version = "1", # why\n}\n'
    crates, found = read_crates(MemoryTree({"Cargo.toml": text}))
    assert (found, crates[""].description, crates[""].dependencies[0].version) == ([], "A\x1b", "1")


@pytest.mark.parametrize("around", [WORKSPACE, {}], ids=["in a workspace's folder", "alone"])
@pytest.mark.parametrize(
    "template",
    [
        {"t/Cargo.toml": "[package]\nname = {{project-name}}"},
        {"t/Cargo.toml": '[package]\nname = "{{project-name}}"'},
        {"t/Cargo.toml": '[package]\nname = "t"\n{% if sdk %}\n{% endif %}'},
        {"t/Cargo.toml": '[package]\nname = "<%= name %>"'},
        {"t/Cargo.toml": '[package]\nname = "t"', "t/cargo-generate.toml": ""},
        {"t/Cargo.toml": '[workspace]\nmembers = ["*"]', "t/c/Cargo.toml": "{{x}}", "t/cargo-generate.toml": ""},
    ],
)
def test_a_template_is_no_crate_and_no_problem(around, template):
    files = around | template | {"t/src/lib.rs": "#[contract]\npub struct {{name}};"}
    assert problems(files) == []
    assert "t" not in read_crates(MemoryTree(files))[0]


@pytest.mark.parametrize("folder", ["fixtures/bad", "contracts/old", "contracts/a/tests/data"])
def test_a_broken_manifest_that_no_build_needs_is_only_mentioned(folder):
    files = WORKSPACE | {f"{folder}/Cargo.toml": "[package", f"{folder}/src/lib.rs": CONTRACT}
    assert problems(files) == [("config", f"{folder}/Cargo.toml")]


@pytest.mark.parametrize("text", ["[package", '[package]\nname = "{{name}}"'])
@pytest.mark.parametrize("path", ["Cargo.toml", "contracts/a/Cargo.toml", "b/Cargo.toml"])
def test_a_broken_manifest_that_a_build_needs_hides_code(path, text):
    assert problems(WORKSPACE | {path: text}) == [("manifest", path)]


def test_a_contract_under_no_workspace_is_its_own():
    files = {"a/Cargo.toml": "[package", "a/src/lib.rs": CONTRACT, "junk/Cargo.toml": "[package"}
    assert problems(files) == [("manifest", "a/Cargo.toml"), ("config", "junk/Cargo.toml")]


@pytest.mark.parametrize("fault", ["x =", 'x = "a', "x = 'a", 'x = """a', 'x = [\n"a",', "x = { a = 1,", "[lib"])
def test_the_line_of_a_fault_is_named(fault):
    text = '[package]\nname = "a"\n' + "\n" * 44 + fault + "\n\n# the end\n"
    assert [each.line for each in read_crates(MemoryTree({"Cargo.toml": text}))[1]] == [47]
