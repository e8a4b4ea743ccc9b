"""Scans a few lines of Rust, and tells what an entry point does in short phrases."""

from support.workspaces import scan_text

PRELUDE = """
use soroban_sdk::{contract, contracterror, contractevent, contractimpl, contracttype, panic_with_error, symbol_short};
use soroban_sdk::{token, vec, Address, BytesN, Env, IntoVal, Map, Symbol, TryFromVal, Val, Vec};
#[contracttype] pub enum Key { Admin, A, B, Of(Address) }
#[contracterror] pub enum Error { One = 1, Two = 2 }
fn put(e: &Env, key: Key) { e.storage().instance().set(&key, &1u32) }
fn admin(e: &Env) -> Address { e.storage().instance().get(&Key::Admin).unwrap() }
#[contract] pub struct C;
"""
PARAMETERS = "e: Env, who: Address, other: Address, n: i128, flag: bool"


def scan_crate(code, dependencies=""):
    """`code` follows the prelude in the crate `c`, and may go on with `//- ` files."""
    manifest = f'[package]\nname = "c"\n[dependencies]\nsoroban-sdk = "27"\n{dependencies}\n'
    files = f"//- c/Cargo.toml\n{manifest}" if dependencies else ""
    lines = "\n".join(line.strip() for line in code.splitlines())
    return scan_text(f"{files}//- c/src/lib.rs\n{PRELUDE}{lines}\n")


def scan_body(body, items="", dependencies="", returns="()"):
    """`body` is that of the entry point `C.f`."""
    function = f"#[contractimpl] impl C {{ pub fn f({PARAMETERS}) -> {returns} {{ {body} }} }}"
    graph = scan_crate(f"{function}\n{items}", dependencies)
    assert graph.problems == []
    return graph


def does(body, items="", dependencies="", returns="()"):
    return effects(scan_body(body, items, dependencies, returns))


def effects(graph, function="C.f"):
    node = graph.nodes[f"function:{function}"]
    found = {f"unseen {name}" for name in node.not_seen_through}
    found |= {verb for verb in ("upgrades", "deploys") if getattr(node, verb)}
    found |= {f"calls {call.method or '?'} at {call.address}" for call in node.unknown_calls}
    for edge in graph.edges:
        if edge.source == node.id:
            found.update(_phrases(edge, graph.nodes[edge.target]))
    return found


def _phrases(edge, target):
    if target.kind == "storage":
        tier = "" if target.durability == "instance" else f"{target.durability} "
        return [f"{edge.kind} {tier}{target.key}"]
    if target.kind == "error":
        return [f"raises {target.title}::{name}" for name in edge.variants]
    if target.kind == "event":
        return [f"emits {target.topic}"]
    place = " or ".join(edge.addresses)
    if target.kind == "contract":
        return [f"calls {target.title}.{method} at {place}" for method in edge.methods]
    moved = {flow.method: f" {flow.direction}" for flow in edge.flows}
    return [f"{target.token_kind} {method}{moved.get(method, '')} at {place}" for method in edge.methods]


def authority(graph, function="C.f"):
    """Such as `role who Admin`; one that is not needed on every path ends in `?`."""
    return {
        " ".join([each.kind, each.who, *([each.key.rpartition("::")[2]] if each.kind == "role" else [])])
        + ("" if each.always else "?")
        for each in graph.nodes[f"function:{function}"].authority
    }


def exported(graph, contract="C"):
    return set(graph.nodes[f"contract:{contract}"].functions)


def cases(table):
    """Arguments for `parametrize`, from rows by name."""
    return {"argvalues": list(table.values()), "ids": list(table)}
