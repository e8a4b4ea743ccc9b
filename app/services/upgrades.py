"""What an upgrade from here would break."""

from ...scanner.cache import Cache
from ...scanner.model import DeploymentNode, Finding, Graph
from ...scanner.rules.compare import compare
from ...scanner.workspace.disk import DiskTree
from ...store.accepted import mark_accepted
from ...store.errors import Misuse
from ...store.queries.deployments import upgrade_findings
from ...store.queries.findings import open_warnings
from ...store.snapshot import Snapshot
from ..pipeline.baseline import graphs_to_compare, local_graph_at


def broken_since(snapshot: Snapshot, ref: str, name: str | None = None) -> tuple[Graph, list[Finding]]:
    """The graph at `ref`, and what an upgrade from it would break, with acceptances of both kinds marked.

    Messages call it `name`.
    """
    before, now = graphs_to_compare(snapshot.project, ref, snapshot.graph)
    findings = compare(before, now, name or ref)
    if now is not snapshot.graph:
        before = local_graph_at(snapshot.project, ref)
    if findings:
        from ...scanner.rules.accepted import accept, read_acceptances

        accept(snapshot.graph, findings, read_acceptances(DiskTree(snapshot.project.root), Cache()))
    return before, mark_accepted(snapshot.project, findings)


def upgrade_risks(snapshot: Snapshot, ref: str = "HEAD", name: str = "HEAD") -> tuple[str | None, list[Finding]]:
    """The baseline and the open warnings against it. What is deployed, where that is known, comes before HEAD."""
    findings = upgrade_findings(snapshot.graph)
    deployed = sorted({node.baseline for node in snapshot.of_kind(DeploymentNode) if node.baseline})
    if deployed and ref == "HEAD":
        return ", ".join(deployed), open_warnings(findings)
    try:
        _, since = broken_since(snapshot, ref, name)
    except Misuse:  # no git, no commit yet, or a commit that does not parse
        return None, open_warnings(findings)
    return name, open_warnings({finding.id: finding for finding in since + findings}.values())
