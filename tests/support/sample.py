"""A contract with an `Admin`, a `Coin` and helpers, to which a test adds entry points."""

from pathlib import Path

from support.workspaces import scan_text, workspace

FRAME = (Path(__file__).parents[1] / "cases" / "variations" / "frame.rs").read_text()
MANIFEST = """//- sample/Cargo.toml
[package]
name = "sample"
version = "0.1.0"
[lib]
crate-type = ["cdylib"]
[dependencies]
soroban-sdk = "27"
absent = "1"
"""


def put(key, value):
    return f"env.storage().instance().set(&Key::{key}, &{value});"


def subject(*statements, above=""):
    parameters = "env: Env, who: Address, to: Address, token: Address, amount: i128, code: BytesN<32>"
    return "\n".join([above, f"pub fn subject({parameters}) {{", *statements, "}"])


def _text(entry_points, items):
    return f"{MANIFEST}//- sample/src/lib.rs\n{FRAME.replace('// VARIATION', entry_points)}{items}"


def sample_files(entry_points, items=""):
    return workspace(_text(entry_points, items))


def scan_sample(entry_points, items=""):
    return scan_text(_text(entry_points, items))


FEE, ADMIN, ORACLE = put("Fee", "amount"), put("Admin", "to"), put("Oracle", "to")
UPGRADE = "env.deployer().update_current_contract_wasm(code);"
PAYOUT = "coin(&env).transfer(&this(&env), &to, &amount);"
ONLY_COMPARED = "assert!(who == admin(&env));"
