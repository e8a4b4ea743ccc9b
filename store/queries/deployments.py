"""What front doors say about deployments and builds."""

from ...scanner.model import Finding, Graph, Json, Node

_SECONDS_A_LEDGER = 5


def nothing_compared(graph: Graph) -> str | None:
    """Why no deployment could be compared with a build; None if one was."""
    deployments = graph.of_kind("deployment")
    if not deployments:
        return "No deployment is known, so drift was not checked. Name one with `stellar-memory deployment add`."
    if any(node.data.get("drift") in ("in-sync", "stale") for node in deployments):
        return None
    reasons = " ".join(f"{node.title}: {node.data.get('verdictText', 'Not checked.')}" for node in deployments[:5])
    return f"No deployment could be compared with a local build. {reasons}"


def upgrade_findings(graph: Graph) -> list[Finding]:
    """What the source breaks, against the deployed spec and against the commit that is deployed."""
    return [finding for finding in graph.findings if finding.category in ("upgrade", "abi")]


def describe(node: Node) -> list[str]:
    """Lines about a deployment, or about a contract's local build or imported Wasm."""
    if node.kind == "deployment":
        return _deployment(node.data)
    if not (build := node.data.get("build")):
        return [f"Exports {signature}" for signature in node.data.get("interface", ())]
    age = ", older than the source" if build["olderThanSource"] else ""
    return [f"Local build: {build['path']}{age}", f"Hash: {build['hash']}", f"Built with {build['toolchain']}"] + [
        f"Exports {signature}" for signature in build["interface"]
    ]


def _deployment(data: Json) -> list[str]:
    lines = [f"{data['contractId']} on {data['network']}"]
    if "verdict" in data:
        lines.append(f"{data['verdict']}: {data['verdictText']}")
    lines += data.get("interfaceDiff", [])
    if "checkedAt" in data:
        lines.append(f"Read on {data['checkedAt'][:10]}" + (f" at ledger {data['ledger']}" if "ledger" in data else ""))
    labels = {
        "onChainWasmHash": "Deployed hash:",
        "toolchain": "Deployed code built with",
        "localToolchain": "Local build made with",
        "baseline": "Built from commit",
    }
    lines += [f"{label} {data[key]}" for key, label in labels.items() if key in data]
    if reference := data.get("externalRef"):
        lines.append(f"Runs whatever code {reference['owner']} holds under the tag `{reference['tag']}`")
    lines += [f"TTL of the {part}: {_lifetime(left)}" for part, left in data.get("ttl", {}).items()]
    admins = {each["key"] for each in data.get("admins", [])}
    for each in data.get("addresses", []):
        known = f" ({each['name']})" if "name" in each else ""
        signs = ", whose signature some functions need" if each["key"] in admins else ""
        lines.append(f"{each['key']} is {each['address']}{known}{signs}")
    return lines


def _lifetime(ledgers: int) -> str:
    if ledgers < 0:
        return "archived"
    hours = ledgers * _SECONDS_A_LEDGER / 3600
    span = f"{hours / 24:.0f} days" if hours >= 48 else f"{hours:.1f} hours"
    return f"{ledgers:,} ledgers when read (about {span})"
