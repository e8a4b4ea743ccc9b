"""Compiles rules' examples. In the Soroban host, the harm must happen to each, and not to its mended twin.

`harms/<rule>.rs` tries the harm in `fn harm() -> bool`, and is put beside both versions. Run by `make oracle`.
`ORACLE_HARMS=a-rule,another` compiles only those.
"""

import os
from pathlib import Path

import pytest

from soroban_memory.scanner.rules.catalog import all_checks
from support.cargo import cargo
from support.examples import FAULTY, MENDED, example_source
from support.workspaces import write_files

HERE = Path(__file__).parent
HARMS = {path.stem.replace("_", "-"): path for path in sorted(HERE.glob("harms/*.rs"))}
RULES = [rule for rule in HARMS if rule in os.environ.get("ORACLE_HARMS", rule).split(",")]
VERSIONS = {"faulty": FAULTY, "mended": MENDED}
MANIFEST = """[package]
name = "harms"
version = "0.1.0"
edition = "2021"

[workspace]

[dependencies]
soroban-sdk = { version = "29.0.1", features = ["testutils"] }

# As in the driver, so that both share one build of the host.
[profile.dev]
debug = false

# As in a release build whose profile does not ask for them.
[profile.dev.package.harms]
overflow-checks = false
"""
IMPORTS = "use crate::world::*;\nuse soroban_sdk::{testutils::{Address as _, Ledger as _}, vec};\n"


@pytest.fixture(scope="module")
def outcomes(tmp_path_factory):
    """By rule and version: "Some(true)" if the harm happened, and "None" if the attempt itself broke."""
    examples = {check.rule.id: check.example for check in all_checks()}
    files = {"Cargo.toml": MANIFEST, "src/world.rs": (HERE / "world.rs").read_text()}
    modules, attempts = ["mod world;"], []
    for rule in RULES:
        for version, left_out in VERSIONS.items():
            module = f"{HARMS[rule].stem}_{version}"
            files[f"src/{module}.rs"] = example_source(examples[rule], left_out) + IMPORTS + HARMS[rule].read_text()
            modules.append(f"mod {module};")
            attempts.append(f'println!("{rule} {version} {{:?}}", std::panic::catch_unwind({module}::harm).ok());')
    files["src/main.rs"] = "\n".join(["#![allow(unused)]", *modules, "fn main() {", *attempts, "}"])
    write_files(root := tmp_path_factory.mktemp("harms"), files)
    return dict(line.rsplit(" ", 1) for line in cargo(root, "run", "--quiet").splitlines())


@pytest.mark.parametrize("rule", RULES)
def test_the_harm_happens_to_the_example_and_not_to_its_twin(outcomes, rule):
    assert [outcomes[f"{rule} {version}"] for version in VERSIONS] == ["Some(true)", "Some(false)"]


def test_every_rule_of_logic_has_its_harm_tried():
    rules = [check.rule for check in all_checks() if check.rule.severity == "warn"]
    assert {rule.id for rule in rules if rule.category in ("state", "growth", "value")} <= HARMS.keys()
