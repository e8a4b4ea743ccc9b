"""A contract that no Rust test registers or calls."""

from collections.abc import Iterator

from ...model import ContractNode, Finding, Graph, Rule, TestsEdge

RULE = Rule(
    "untested-contract",
    "tests",
    "info",
    "No test exercises a contract",
    "No Rust test in this project was seen to register the contract or to call it through a client. "
    "Tests in other languages, and those that a macro writes, are not seen.",
    "Register the contract in a test with `env.register`, and call its entry points through the generated client.",
)


def check(graph: Graph) -> Iterator[Finding]:
    tested = {edge.target for edge in graph.edges if isinstance(edge, TestsEdge)}
    for contract in graph.of_kind(ContractNode):
        if contract.id not in tested and contract.is_own:
            yield RULE.finding(contract, f"No Rust test was seen to register or call `{contract.title}`.")
