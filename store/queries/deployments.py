"""What front doors say about deployments and builds."""

from ...scanner.model import ContractNode, DeploymentNode, Finding, Graph

_SECONDS_A_LEDGER = 5


def nothing_compared(graph: Graph) -> str | None:
    """Why no deployment could be compared with a build; None if one was."""
    deployments = graph.of_kind(DeploymentNode)
    if not deployments:
        return "No deployment is known, so drift was not checked. Name one with `stellar-memory deployment add`."
    if any(node.drift in ("in-sync", "stale") for node in deployments):
        return None
    reasons = " ".join(f"{node.title}: {node.verdict_text or 'Not checked.'}" for node in deployments[:5])
    return f"No deployment could be compared with a local build. {reasons}"


def upgrade_findings(graph: Graph) -> list[Finding]:
    """What the source breaks, against the deployed spec and against the commit that is deployed."""
    return [finding for finding in graph.findings if finding.category in ("upgrade", "abi")]


def describe(node: ContractNode | DeploymentNode) -> list[str]:
    """Lines about a deployment, or about a contract's local build or imported Wasm."""
    if isinstance(node, DeploymentNode):
        return _deployment(node)
    if not (build := node.build):
        return [f"Exports {signature}" for signature in node.interface or ()]
    age = ", older than the source" if build.older_than_source else ""
    exports = [f"Exports {signature}" for signature in build.interface]
    return [f"Local build: {build.path}{age}", f"Hash: {build.hash}", f"Built with {build.toolchain}", *exports]


def _deployment(node: DeploymentNode) -> list[str]:
    lines = [f"{node.contract_id} on {node.network}"]
    if node.verdict:
        lines.append(f"{node.verdict}: {node.verdict_text}")
    lines += node.interface_diff
    if node.checked_at:
        lines.append(f"Read on {node.checked_at[:10]}" + ("" if node.ledger is None else f" at ledger {node.ledger}"))
    values = {
        "Deployed hash:": node.on_chain_wasm_hash,
        "Deployed code built with": node.toolchain,
        "Local build made with": node.local_toolchain,
        "Built from commit": node.baseline,
    }
    lines += [f"{label} {value}" for label, value in values.items() if value]
    if reference := node.external_ref:
        lines.append(f"Runs whatever code {reference.owner} holds under the tag `{reference.tag}`")
    lines += [f"TTL of the {part}: {_lifetime(left)}" for part, left in node.ttl.items()]
    admins = {each.key for each in node.admins}
    for each in node.addresses:
        known = f" ({each.name})" if each.name else ""
        signs = ", whose signature some functions need" if each.key in admins else ""
        lines.append(f"{each.key} is {each.address}{known}{signs}")
    return lines


def _lifetime(ledgers: int) -> str:
    if ledgers < 0:
        return "archived"
    hours = ledgers * _SECONDS_A_LEDGER / 3600
    span = f"{hours / 24:.0f} days" if hours >= 48 else f"{hours:.1f} hours"
    return f"{ledgers:,} ledgers when read (about {span})"
