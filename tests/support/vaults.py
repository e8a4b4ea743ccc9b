"""Small graphs written straight to a vault, and questions about what a vault holds."""

import re

from soroban_memory.scanner.model import (
    ContractNode,
    DefinesEdge,
    FunctionNode,
    Graph,
    ProjectNode,
    StorageNode,
    WritesEdge,
    source,
)
from soroban_memory.scanner.packed import PackedGraph
from soroban_memory.store.by_file import ByFile
from soroban_memory.store.history import log
from soroban_memory.store.notes import writer

PAY = "functions/payroll.pay.md"
WITHDRAW = "functions/bank.withdraw.md"
SOURCE = "bank/src/lib.rs"
BANK = """
//- bank/src/lib.rs
#![no_std]
use soroban_sdk::{contract, contractimpl, contracttype, Address, Env};
mod ledger;

#[contracttype]
pub enum Key { Admin, Total }

#[contract]
pub struct Bank;

#[contractimpl]
impl Bank {
    pub fn set_admin(env: Env, admin: Address) {
        env.storage().instance().set(&Key::Admin, &admin);
    }

    pub fn withdraw(env: Env, amount: i128) {
        let admin: Address = env.storage().instance().get(&Key::Admin).unwrap();
        admin.require_auth();
        ledger::book(&env, amount);
    }
}
//- bank/src/ledger.rs
use soroban_sdk::Env;

pub fn book(env: &Env, amount: i128) {
    env.storage().persistent().set(&crate::Key::Total, &(amount + 1));
}
"""


def payroll(
    function="pay", contract="Payroll", tier="temporary", body="b1", reach="r1", line=10, extra=(), summary=None
):
    """One contract whose one function writes one key."""
    path, owner = "payroll/src/lib.rs", f"contract:{contract}"
    facts = {"contract": owner, "auth_summary": "Anyone may call it."}
    facts |= {"end_line": line + 5, "body_hash": body, "reach_hash": reach}
    key = {"contract": owner, "durability": tier, "key": "DataKey::Paid", "ledger_name": "Paid", "encoding": "variant"}
    nodes = [
        ProjectNode("project:project", "project"),
        ContractNode(owner, contract, path, 3, upgradeable=False),
        FunctionNode(f"function:{contract}.{function}", function, path, line, summary, **facts),
        StorageNode(f"storage:{contract}.{tier}.DataKey::Paid", f"DataKey::Paid ({tier})", path, 12, **key),
        *extra,
    ]
    edges = [
        DefinesEdge(owner, nodes[2].id),
        WritesEdge(nodes[2].id, nodes[3].id, "`set`", provenance=[source(path, 12)], always=True),
    ]
    return Graph({node.id: node for node in nodes}, edges)


def record(project, graph, scanner=""):
    log.record(project, ByFile(PackedGraph.of(graph)), scanner)


def write_vault(project, graph, sections=None, progress=lambda *_: None):
    record(project, graph)
    return writer.write_vault(project, ByFile(PackedGraph.of(graph)), sections or {}, writer.Options(progress))


def note(project, path=PAY):
    return project.vault / "notes" / path


def add_text(path, text):
    path.write_bytes(path.read_bytes() + f"\n{text}\n".encode())


def edit(project, old, new, path=SOURCE):
    text = (project.root / path).read_text()
    assert old in text
    (project.root / path).write_text(text.replace(old, new))


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def dead_links(project):
    notes = project.vault / "notes"
    dead = []
    for path in notes.rglob("*.md"):
        text = path.read_text()
        names = re.findall(r"\[\[([^\]|]*)", text.partition("\n---\n")[2])
        targets = [
            (project.vault if name.startswith(("memories/", "rules/")) else notes) / f"{name}.md" for name in names
        ]
        targets += [path.parent / name for name in re.findall(r"\]\((\.\./[^)]*\.md)\)", text)]
        dead += [
            target
            for target in targets
            if not target.is_file() or "/." in str(target.resolve())[len(str(project.vault)) :]
        ]
    return dead
