"""A contract whose gates are only ever passed with every signature mocked."""

from collections import defaultdict
from collections.abc import Iterator

from ...model import ContractNode, Evidence, Finding, FunctionNode, Graph, Rule, TestsEdge, only

RULE = Rule(
    "mocked-gates",
    "tests",
    "info",
    "Tests only ever mock a contract's gates",
    "`mock_all_auths` approves every signature, so these tests would still pass if a `require_auth` were deleted or "
    "asked the wrong address.",
    "Assert `env.auths()` after a gated call, or make the call under `mock_auths` with the wrong signer and expect it "
    "to fail.",
)
_SHOWN = 3


def check(graph: Graph) -> Iterator[Finding]:
    gated_calls = defaultdict[str, list[TestsEdge]](list)
    for edge in only(TestsEdge, graph.edges):
        if (function := graph.get(edge.target, FunctionNode)) and _is_gated(function):
            gated_calls[function.contract].append(edge)
    for contract_id, calls in gated_calls.items():
        contract = graph.get(contract_id, ContractNode)
        if not contract or contract.test_only or any(call.auth != "mocked" for call in calls):
            continue
        places = sorted({graph.nodes[call.target].title: call.provenance[-1] for call in calls}.items())
        names = ", ".join(f"`{name}`" for name, _ in places[:_SHOWN])
        more = f" and {len(places) - _SHOWN} more" if len(places) > _SHOWN else ""
        message = (
            f"Tests pass the gates of `{contract.title}` ({names}{more}) only under `mock_all_auths`, "
            "and never check who signed."
        )
        steps = [Evidence(at.file, at.line or 1, f"`{name}` runs with auth mocked") for name, at in places[:_SHOWN]]
        yield RULE.finding(contract, message, steps)


def _is_gated(node: FunctionNode) -> bool:
    return any(each.kind in ("stored", "role") for each in node.authority)
