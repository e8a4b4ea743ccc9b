import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from soroban_memory.scanner.model import CrateNode
from soroban_memory.scanner.scan import scan
from soroban_memory.scanner.workspace.cargo import read_crates
from soroban_memory.scanner.workspace.disk import DiskTree
from soroban_memory.scanner.workspace.tree import MemoryTree
from support.workspaces import commit_all, write_files


def package(name, rest=""):
    return f'[package]\nname = "{name}"\n{rest}'


def dependencies(files, folder="a"):
    crates, problems = read_crates(MemoryTree(files))
    assert problems == []
    return {each.name: each for each in crates[folder].dependencies}


def test_a_workspace_dependency_is_inherited():
    shared = (
        '[workspace.dependencies]\nmy-b = { path = "b", package = "b", features = ["x"], default_features = false }'
    )
    own = '[dependencies]\nmy-b = { workspace = true, features = ["y"] }'
    found = dependencies({"Cargo.toml": shared, "a/Cargo.toml": package("a", own), "b/Cargo.toml": package("b")})[
        "my_b"
    ]
    assert (found.package, found.folder, found.features, found.default_features) == ("b", "b", ("x", "y"), False)


def test_a_patch_points_a_dependency_into_the_tree():
    files = {
        "Cargo.toml": '[workspace]\n[patch.crates-io]\nb = { path = "fork" }\nc = { path = "fork" }',
        "a/Cargo.toml": package("a", '[dependencies]\nb = "1"\nc = { git = "https://example.invalid/c" }'),
        "fork/Cargo.toml": package("b", '[lib]\nname = "bee"'),
    }
    assert {name: each.folder for name, each in dependencies(files).items()} == {"bee": "fork", "c": None}


@pytest.mark.parametrize(
    ("target", "applies"),
    [
        ('cfg(target_family = "wasm")', True),
        ('cfg(not(target_family="wasm"))', False),
        ('cfg(any(unix, target_arch = "wasm32"))', True),
        ('cfg(all(unix, target_arch = "wasm32"))', False),
        ("wasm32v1-none", True),
        ("x86_64-unknown-linux-gnu", False),
    ],
)
def test_only_the_wasm_targets_dependencies_count(target, applies):
    assert (
        "b" in dependencies({"a/Cargo.toml": package("a", f"[target.'{target}'.dependencies]\nb = '1'")})
    ) == applies


@pytest.mark.parametrize("text", ["[package", "[package]", "package = 3", "", 'lib = 1\n[package]\nname = "a"'])
def test_a_broken_manifest_is_reported_and_stands_as_committed(project, text):
    write_files(project.root, {"Cargo.toml": package("a")})
    commit_all(project.root)
    write_files(project.root, {"Cargo.toml": text})
    crates, problems = read_crates(DiskTree(project.root))
    assert crates[""].name == "a"
    assert [(each.kind, each.path) for each in problems] == [("manifest", "Cargo.toml")]


KEYS = "name version workspace path package features dependencies lib target patch crates-io crate-type a git"


def inline_table(pairs):
    return "{" + ", ".join(f"{key} = {value}" for key, value in pairs.items()) + "}"


values = st.recursive(
    st.sampled_from([1, True, "a", "../a", "", [], ["a", 1]]).map(json.dumps),
    lambda inner: st.dictionaries(st.sampled_from(KEYS.split()), inner, max_size=4).map(inline_table),
    max_leaves=8,
)
sections = st.sampled_from(["package.version", "package.workspace", "lib", "features", "target.wasm32", "patch.a"])


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(st.dictionaries(sections, values, max_size=3), values, values)
def test_any_shape_of_toml_gives_a_crate_or_a_problem(extra, dependency, workspace):
    lines = {"package.name": '"a"', "dependencies.a": dependency, "workspace": workspace, **extra}
    crates, problems = read_crates(MemoryTree({"Cargo.toml": "\n".join(f"{k} = {v}" for k, v in lines.items())}))
    assert len(crates) + len(problems) == 1


def test_crates_that_share_a_name_each_get_a_node_and_their_own_edges():
    files = {
        "one/Cargo.toml": package("token"),
        "two/Cargo.toml": package("token"),
        "user/Cargo.toml": package("user", '[dev-dependencies]\ntoken = { path = "../two" }'),
    }
    graph = scan(MemoryTree(files), "p")
    assert [node.id for node in graph.of_kind(CrateNode)] == ["crate:token", "crate:token@two", "crate:user"]
    assert [(e.source, e.target, e.data_json()) for e in graph.edges] == [
        ("crate:user", "crate:token@two", {"dev": True})
    ]


CHECKS = "[profile.release]\noverflow-checks = true\n"


@pytest.mark.parametrize(
    ("root", "member", "config", "expected"),
    [
        ("", "", "", False),
        (CHECKS, "", "", True),
        ("", CHECKS, "", False),  # Cargo ignores a member's profile
        (CHECKS.replace("release", "dev"), "", "", False),
        (CHECKS + "[profile.release.package.a]\noverflow-checks = false\n", "", "", False),
        ("", "", CHECKS, True),
        (CHECKS, "", CHECKS.replace("true", "false"), False),
        ("", "", '[target.wasm32v1-none]\nrustflags = ["-C", "overflow-checks=on"]\n', True),
    ],
)
def test_overflow_checks_come_from_where_cargo_reads_them(root, member, config, expected):
    files = {
        "Cargo.toml": f'[workspace]\nmembers = ["a"]\n{root}',
        "a/Cargo.toml": f'[package]\nname = "a"\n{member}',
        "a/src/lib.rs": "",
        ".cargo/config.toml": config,
    }
    assert read_crates(MemoryTree(files))[0]["a"].checks_overflow is expected
