from collections.abc import Iterator

from ...chain.verdict import Judgement
from ...model import DeploymentNode, Finding, Rule

RULE = Rule(
    "drift-not-compared",
    "drift",
    "info",
    "A deployment could not be compared",
    "The network was not read or has no such contract, or there is no local build. Nothing is known about drift.",
    "Build the contract, then run `stellar-memory scan` without --offline. After a network reset, remove the old id.",
)


def check(deployment: DeploymentNode, judgement: Judgement) -> Iterator[Finding]:
    if deployment.verdict in ("not-checked", "not-found", "no-local-build"):
        yield RULE.finding(deployment, f"{deployment.title}: {deployment.verdict_text}")
