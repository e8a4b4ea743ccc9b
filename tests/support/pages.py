"""A small graph with one of everything that the page draws, and a running `ui`."""

import subprocess
from contextlib import contextmanager

from soroban_memory.scanner.model import (
    CallsEdge,
    ContractNode,
    DefinesEdge,
    DeployedAsEdge,
    DeploymentNode,
    Evidence,
    FunctionNode,
    Graph,
    ProjectNode,
    Rule,
    StorageNode,
    WritesEdge,
    source,
)
from support.processes import COMMAND

AWKWARD = "</script><script>window.ran=1</script><img src=x onerror='window.ran=1'> #[contractimpl] [/x] \x1b[31m$title"
KEY = "storage:Payroll.instance.DataKey::Token"
PATH = "payroll/src/lib.rs"
CONTRACT = """
//- till/src/lib.rs
use soroban_sdk::{contract, contractimpl, symbol_short, Env};
#[contract]
pub struct Till;
#[contractimpl]
impl Till {
    pub fn fill(e: Env, amount: i128) { e.storage().instance().set(&symbol_short!("cash"), &amount); }
    // more
}
"""


def sample(text="Pays people", line=20):
    """`text` goes wherever a repository's author chooses the words."""
    graph = Graph()
    graph.add(ProjectNode("project:pay", f"pay {text}", summary=text))
    for name, functions in (("Payroll", ["set_token"]), ("Treasury", [])):
        fields = {"crate": name.lower(), "functions": functions, "upgradeable": False}
        graph.add(ContractNode(f"contract:{name}", name, PATH, 5, text, **fields))
    fields = {"contract": "contract:Payroll", "auth_summary": "Anyone may call it."}
    function = graph.add(FunctionNode("function:Payroll.set_token", "set_token", PATH, line, text, **fields))
    fields = {"contract": "contract:Payroll", "durability": "instance", "key": "DataKey::Token", "value_type": text}
    graph.add(StorageNode(KEY, "DataKey::Token (instance)", PATH, 9, **fields))
    graph.add(DeploymentNode("deployment:testnet.CABC", f"{text} @ testnet", network="testnet", contract_id="CABC"))
    graph.edges += [
        DefinesEdge("contract:Payroll", function.id),
        WritesEdge(function.id, KEY, "`set`", provenance=[source(PATH, line + 1)], always=True),
        CallsEdge(function.id, "contract:Treasury", methods=["withdraw"]),
        CallsEdge("contract:Payroll", "contract:Treasury", methods=["withdraw"]),
        DeployedAsEdge("contract:Payroll", "deployment:testnet.CABC"),
    ]
    rule = Rule("auth-open", "auth", "warn", "Open write", "Why.", "Ask the admin to sign.")
    graph.findings.append(rule.finding(function, f"Anyone can set the token. {text}", [Evidence(PATH, line + 1, text)]))
    return graph


@contextmanager
def running_ui(project, *flags):
    """The process, with the address that it printed as `.url`."""
    command = [*COMMAND, "-C", project.root, "ui", "--no-open", *flags]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            process.url = process.stdout.readline().strip()
            assert process.url, process.stderr.read()
            yield process
        finally:
            process.terminate()
